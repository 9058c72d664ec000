//! The file that holds a bake's work so far: to resume it, or to merge its shards.
//!
//! All numbers are little-endian. After `MAGIC` come the format (32 bits), the fingerprint (64) and,
//! from format 2 on, the passes that were asked for (32). Each block that has begun has its number
//! and passes (32 each), then four floats a texel. Last is a fingerprint of all that.

use std::path::Path;

use glam::Vec4;
use goldraster_base::files::{read_bytes, write_whole};
use goldraster_base::{Error, Result};

use crate::fingerprint::Fingerprint;
use crate::state::Bake;

const MAGIC: &[u8] = b"goldraster bake\n";
const FORMAT: u32 = 2;

/// The run that saved some progress.
#[doc(hidden)]
pub struct EarlierRun {
    /// Whether it stopped short of its passes, all of which this bake will do.
    pub was_interrupted: bool,
}

struct Progress {
    passes_asked: u32,
    blocks: Vec<SavedBlock>,
}

struct SavedBlock {
    number: usize,
    passes: u32,
    means: Vec<Vec4>,
}

impl Bake<'_> {
    /// Writes the work so far, whole or not at all.
    pub fn save_progress(&self, path: impl AsRef<Path>) -> Result<()> {
        self.guard().allow_named(path.as_ref())?;
        let mut bytes = [MAGIC, &FORMAT.to_le_bytes(), &self.fingerprint().to_le_bytes()].concat();
        bytes.extend(self.options.passes.to_le_bytes());
        for (number, block) in (0_u32..).zip(&self.blocks).filter(|(_, block)| block.passes > 0) {
            bytes.extend([number, block.passes].map(u32::to_le_bytes).as_flattened());
            for mean in &block.means {
                bytes.extend(mean.to_array().map(f32::to_le_bytes).as_flattened());
            }
        }
        bytes.extend(Fingerprint::of(&bytes).to_le_bytes());
        write_whole(path, bytes)
    }

    /// Takes over the work in a file wherever that is further on: an earlier run's, or a shard's.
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
        let Progress { passes_asked, blocks } =
            self.decode(&read_bytes(path)?).map_err(|error| error.in_file(path))?;
        let finished = blocks.iter().filter(|block| block.passes == passes_asked).count();
        let was_interrupted = finished < self.blocks.len() && passes_asked <= self.options.passes;
        for saved in blocks {
            let block = &mut self.blocks[saved.number];
            if saved.passes > block.passes {
                block.passes = saved.passes;
                block.means = saved.means;
            }
        }
        Ok(EarlierRun { was_interrupted })
    }

    fn decode(&self, bytes: &[u8]) -> Result<Progress> {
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
        if u64::from_le_bytes(take(&mut rest)?) != self.fingerprint() {
            let message = "the scene or the options have changed since this progress was saved";
            return Err(Error::new(message));
        }
        let passes_asked = (format >= 2).then(|| word(&mut rest)).transpose()?;
        let mut blocks = Vec::new();
        while !rest.is_empty() {
            blocks.push(self.decode_block(&mut rest)?);
        }
        let most = blocks.iter().map(|block| block.passes).max().unwrap_or(0);
        if most > self.options.passes {
            let asked = self.options.passes;
            let message = format!("this progress has {most} passes, and {asked} are asked for");
            return Err(Error::new(message));
        }
        Ok(Progress { passes_asked: passes_asked.unwrap_or(most), blocks })
    }

    fn decode_block(&self, bytes: &mut &[u8]) -> Result<SavedBlock> {
        let number = word(bytes)? as usize;
        let passes = word(bytes)?;
        let texels = self.blocks.get(number).ok_or_else(damaged)?.means.len();
        let floats = (0..texels * 4).map(|_| take(bytes).map(f32::from_le_bytes));
        let floats = floats.collect::<Result<Vec<_>>>()?;
        Ok(SavedBlock { number, passes, means: floats.chunks(4).map(Vec4::from_slice).collect() })
    }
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
