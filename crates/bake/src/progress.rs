//! The file that holds a bake's work so far: to resume it, or to merge its shards.
//!
//! All numbers are little-endian. After `MAGIC` come the format (32 bits), the fingerprint (64),
//! from format 2 on the passes that were asked for (32), and from format 3 on a 1 if the atlas has
//! the first layout (32). Each block that has begun has its number and passes (32 each), and then
//! its texels' floats. Last is a fingerprint of all that.
//!
//! Up to format 2 the layout is the first, and a texel has its mean and its number of samples. Now
//! it has two tallies, and in a directional bake two bearings follow for each texel.

use std::path::Path;

use glam::Vec4;
use goldraster_base::files::{read_bytes_up_to, write_whole};
use goldraster_base::{Error, Result, limits};
use rayon::prelude::*;

use crate::atlas::Atlas;
use crate::block::TexelBlock;
use crate::estimate::Estimate;
use crate::fingerprint::{Fingerprint, Sampling};
use crate::state::Bake;
use crate::tally::Tally;

const MAGIC: &[u8] = b"goldraster bake\n";
const FORMAT: u32 = 3;

/// The floats of a texel: in an older format, in its tallies, and in its bearings.
const MEAN_FLOATS: usize = 4;
const TALLY_FLOATS: usize = 10;
const BEARING_FLOATS: usize = 8;

/// More than the file of the largest atlas has.
const MOST_BYTES: u64 = 96 * (limits::ATLAS_SIDE as u64).pow(2);

/// The run that saved some progress.
#[doc(hidden)]
pub struct EarlierRun {
    /// Whether it stopped short of its passes, all of which this bake will do.
    pub was_interrupted: bool,
}

struct Progress<'a> {
    sampling: Sampling,
    passes_asked: u32,
    /// A blank one on its atlas, if that is not the bake's.
    estimate: Option<Estimate>,
    blocks: Vec<SavedBlock<'a>>,
}

struct SavedBlock<'a> {
    number: usize,
    passes: u32,
    floats: &'a [[u8; 4]],
}

impl Bake<'_> {
    /// Writes the work so far, whole or not at all.
    pub fn save_progress(&self, path: impl AsRef<Path>) -> Result<()> {
        self.guard().allow_named(path.as_ref())?;
        let fingerprint = self.fingerprint(self.atlas(), Sampling::Present);
        let mut bytes = [MAGIC, &FORMAT.to_le_bytes(), &fingerprint.to_le_bytes()].concat();
        let words = [self.options.passes, self.atlas().is_first_layout.into()];
        bytes.extend(words.map(u32::to_le_bytes).as_flattened());
        for (number, block) in (0_u32..).zip(&self.estimate.blocks).filter(|(_, it)| it.passes > 0)
        {
            bytes.extend([number, block.passes].map(u32::to_le_bytes).as_flattened());
            for tally in block.tallies.as_flattened() {
                bytes.extend(tally.to_array().map(f32::to_le_bytes).as_flattened());
            }
            for bearing in block.bearings.as_flattened() {
                bytes.extend(bearing.to_array().map(f32::to_le_bytes).as_flattened());
            }
        }
        bytes.extend(Fingerprint::of(&bytes).to_le_bytes());
        write_whole(path, bytes)
    }

    /// Takes over the work in a file wherever that is further on: an earlier run's, or a shard's.
    /// A bake that goldraster 0.1 began goes on in that version's atlas.
    ///
    /// # Errors
    /// The file is damaged, has more passes than this bake, or is of a scene or of options that
    /// give other samples. The bake is then as it was.
    pub fn load_progress(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.resume(path.as_ref()).map(drop)
    }

    /// Like [`load_progress`](Self::load_progress), and tells how far the earlier run meant to go.
    #[doc(hidden)]
    pub fn resume(&mut self, path: &Path) -> Result<EarlierRun> {
        let bytes = read_bytes_up_to(path, MOST_BYTES)?;
        let Progress { sampling, passes_asked, estimate, blocks } =
            self.decode(&bytes).map_err(|error| error.in_file(path))?;
        if let Some(other) = estimate {
            let share = |passes: f64, estimate: &Estimate| passes / estimate.blocks.len() as f64;
            let saved = blocks.iter().map(|block| f64::from(block.passes)).sum();
            let own = self.estimate.blocks.iter().map(|block| f64::from(block.passes)).sum();
            if share(saved, &other) <= share(own, &self.estimate) {
                let message = "this progress has another atlas than the work that is further on";
                return Err(Error::new(message).in_file(path));
            }
            self.estimate = other;
        }
        let Self { scenery, options, estimate: Estimate { canvas, blocks: own, .. }, .. } = self;
        let finished = blocks.iter().filter(|block| block.passes == passes_asked).count();
        let was_interrupted = finished < own.len() && passes_asked <= options.passes;
        let mut by_number = vec![None; own.len()];
        blocks.iter().for_each(|saved| by_number[saved.number] = Some(saved));
        own.par_iter_mut().zip(by_number).for_each(|(block, saved)| {
            let Some(saved) = saved.filter(|saved| saved.passes > block.passes) else { return };
            let floats: Vec<_> = saved.floats.iter().map(|&it| f32::from_le_bytes(it)).collect();
            block.passes = saved.passes;
            match sampling {
                Sampling::First => block.inherit(&vectors(&floats), scenery, canvas, options),
                Sampling::Present => restore(block, &floats),
            }
        });
        Ok(EarlierRun { was_interrupted })
    }

    fn decode<'b>(&self, bytes: &'b [u8]) -> Result<Progress<'b>> {
        let mut rest = bytes
            .strip_prefix(MAGIC)
            .ok_or_else(|| Error::new("this is not the progress of a bake"))?;
        let format = word(&mut rest)?;
        if !(1..=FORMAT).contains(&format) {
            return Err(Error::new("another version of goldraster wrote this progress"));
        }
        let (mut rest, sum) = rest.split_last_chunk::<8>().ok_or_else(damaged)?;
        if u64::from_le_bytes(*sum) != Fingerprint::of(&bytes[..bytes.len() - sum.len()]) {
            return Err(damaged());
        }
        let fingerprint = u64::from_le_bytes(take(&mut rest)?);
        let passes_asked = (format >= 2).then(|| word(&mut rest)).transpose()?;
        let sampling = if format < 3 { Sampling::First } else { Sampling::Present };
        let is_first_layout = format < 3 || word(&mut rest)? == 1;
        let other = (is_first_layout != self.atlas().is_first_layout)
            .then(|| self.other_atlas().ok_or_else(changed))
            .transpose()?;
        if fingerprint != self.fingerprint(other.as_ref().unwrap_or(self.atlas()), sampling) {
            return Err(changed());
        }
        let estimate = other.map(|atlas| Estimate::new(atlas, self.is_directional));
        let mut blocks = Vec::new();
        while !rest.is_empty() {
            let own = &estimate.as_ref().unwrap_or(&self.estimate).blocks;
            blocks.push(decode_block(&mut rest, own, sampling)?);
        }
        let most = blocks.iter().map(|block| block.passes).max().unwrap_or(0);
        if most > self.options.passes {
            let asked = self.options.passes;
            let message = format!("this progress has {most} passes, and {asked} are asked for");
            return Err(Error::new(message));
        }
        Ok(Progress { sampling, passes_asked: passes_asked.unwrap_or(most), estimate, blocks })
    }

    /// In the layout that it does not have.
    fn other_atlas(&self) -> Option<Atlas> {
        let Self { parts, scenery, options, .. } = self;
        match self.atlas().is_first_layout {
            true => Atlas::new(parts, &scenery.world, options, &mut Vec::new()).ok(),
            false => Atlas::first_layout(parts, &scenery.world, options),
        }
    }
}

fn decode_block<'b>(
    bytes: &mut &'b [u8],
    blocks: &[TexelBlock],
    sampling: Sampling,
) -> Result<SavedBlock<'b>> {
    let number = word(bytes)? as usize;
    let passes = word(bytes)?;
    let TexelBlock { tallies, bearings, .. } = blocks.get(number).ok_or_else(damaged)?;
    let count = match sampling {
        Sampling::First => tallies.len() * MEAN_FLOATS,
        Sampling::Present => tallies.len() * TALLY_FLOATS + bearings.len() * BEARING_FLOATS,
    };
    let floats = bytes.split_off(..4 * count).ok_or_else(damaged)?.as_chunks().0;
    Ok(SavedBlock { number, passes, floats })
}

fn restore(block: &mut TexelBlock, floats: &[f32]) {
    let (tallies, bearings) = floats.split_at(block.tallies.len() * TALLY_FLOATS);
    let tallies: Vec<_> = tallies.as_chunks().0.iter().copied().map(Tally::from_array).collect();
    block.tallies.as_flattened_mut().copy_from_slice(&tallies);
    block.bearings.as_flattened_mut().copy_from_slice(&vectors(bearings));
}

fn vectors(floats: &[f32]) -> Vec<Vec4> {
    floats.chunks(4).map(Vec4::from_slice).collect()
}

fn changed() -> Error {
    Error::new("the scene or the options have changed since this progress was saved")
}

fn damaged() -> Error {
    Error::new("the progress in this file is damaged or cut short")
}

fn word(bytes: &mut &[u8]) -> Result<u32> {
    take(bytes).map(u32::from_le_bytes)
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N]> {
    let (first, rest) = bytes.split_first_chunk().ok_or_else(damaged)?;
    *bytes = rest;
    Ok(*first)
}
