//! The file that holds a bake's work so far: to resume it, or to merge its shards.
//!
//! All numbers are little-endian. After `MAGIC` come the format (32 bits) and the fingerprint (64).
//! Each block that has begun has its number and passes (32 each), then four floats a texel. Last
//! is a fingerprint of all that.

use std::path::Path;

use glam::Vec4;

use super::Bake;
use super::fingerprint::Fingerprint;
use crate::{Error, Result};
use goldraster_base::files::{read_bytes, write_whole};

const MAGIC: &[u8] = b"goldraster bake\n";
const FORMAT: u32 = 1;

impl Bake<'_> {
    /// Writes the work so far, whole or not at all.
    pub fn save_progress(&self, path: impl AsRef<Path>) -> Result<()> {
        let mut bytes = [MAGIC, &FORMAT.to_le_bytes(), &self.fingerprint().to_le_bytes()].concat();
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
        let blocks =
            self.decode(&read_bytes(&path)?).map_err(|error| error.in_file(path.as_ref()))?;
        for (number, passes, means) in blocks {
            let block = &mut self.blocks[number];
            if passes > block.passes {
                (block.passes, block.means) = (passes, means);
            }
        }
        Ok(())
    }

    fn decode(&self, bytes: &[u8]) -> Result<Vec<(usize, u32, Vec<Vec4>)>> {
        let damaged = || Error::new("the progress in this file is damaged or cut short");
        let mut rest = bytes
            .strip_prefix(MAGIC)
            .ok_or_else(|| Error::new("this is not the progress of a bake"))?;
        if take(&mut rest).map(u32::from_le_bytes).ok_or_else(damaged)? != FORMAT {
            return Err(Error::new("another version of goldraster wrote this progress"));
        }
        let (mut rest, sum) = rest.split_last_chunk::<8>().ok_or_else(damaged)?;
        if u64::from_le_bytes(*sum) != Fingerprint::of(&bytes[..bytes.len() - sum.len()]) {
            return Err(damaged());
        }
        if take(&mut rest).map(u64::from_le_bytes) != Some(self.fingerprint()) {
            return Err(Error::new(
                "the scene or the options have changed since this progress was saved",
            ));
        }
        let mut blocks = Vec::new();
        while !rest.is_empty() {
            let mut word = || take(&mut rest).map(u32::from_le_bytes).ok_or_else(damaged);
            let (number, passes) = (word()? as usize, word()?);
            if passes > self.options.passes {
                let asked = self.options.passes;
                return Err(Error::new(format!(
                    "this progress has {passes} passes, and {asked} are asked for"
                )));
            }
            let texels = self.blocks.get(number).ok_or_else(damaged)?.means.len();
            let floats =
                (0..texels * 4).map(|_| word().map(f32::from_bits)).collect::<Result<Vec<_>>>()?;
            blocks.push((number, passes, floats.chunks(4).map(Vec4::from_slice).collect()));
        }
        Ok(blocks)
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    let first;
    (first, *bytes) = bytes.split_first_chunk()?;
    Some(*first)
}
