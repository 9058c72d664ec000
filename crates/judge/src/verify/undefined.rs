//! The pixels that hang on a result which a shader language leaves undefined, or on an order.
//!
//! A shader follows such results to its outputs, and puts a stand-in there. Whatever changes with
//! the stand-in, through blending and later passes, may have any value.

use std::collections::BTreeSet;

use glam::{Vec4, vec4};
use goldraster_base::Result;
use goldraster_core::device::{Feature, GpuModel};

use super::channel::Channel;
use super::coverage::Coverage;
use super::picture::Picture;
use super::replay::Replayer;
use super::shading::Shading;
use super::tolerances::GpuTolerances;

/// Beyond any colour, and its square is still finite.
const FAR: f32 = 1e9;

/// Opaque white, opaque black, and nothing: whatever lies behind, one of them shows.
const STAND_INS: [Vec4; 3] = [Vec4::splat(FAR), vec4(-FAR, -FAR, -FAR, FAR), Vec4::splat(-FAR)];

const ALL_CHANNELS: u8 = 0b1111;

#[derive(Default)]
pub(super) struct Undefined {
    /// For each pixel, a bit for each channel that is undefined; empty if there is none.
    channels: Vec<u8>,
    pub causes: BTreeSet<String>,
    /// Whether a vertex may be anywhere, so that every pixel is in doubt.
    pub moves_vertices: bool,
    /// Whether some pixels hang on the order of atomics.
    pub is_unordered: bool,
}

impl Undefined {
    pub fn find<C: Channel>(
        replayer: &mut Replayer<C>,
        tolerances: GpuTolerances,
        base: GpuModel,
    ) -> Result<Self> {
        let mut found = Self::default();
        if !replayer.has_used(Feature::Shader) {
            return Ok(found);
        }
        let with = |stand_in, gpu| GpuModel { stand_in: Some(stand_in), ..gpu };
        let first = replayer.draw(with(STAND_INS[0], base))?;
        if replayer.undefined.is_empty() {
            return Ok(found);
        }
        found.moves_vertices = replayer.has_used(Feature::UndefinedPosition);
        let everywhere = if found.moves_vertices { ALL_CHANNELS } else { 0 };
        found.channels = vec![everywhere; first.grid().count()];
        // A later pass may respond only to greys, or only to differences between neighbours.
        let noise = |seed| with(STAND_INS[0], GpuModel { seed, ..base });
        let subtler = [with(Vec4::splat(0.5), base), noise(0x9e37_79b9), noise(0x85eb_ca6b)];
        for gpu in STAND_INS[1..].iter().map(|&stand_in| with(stand_in, base)).chain(subtler) {
            found.add_differences(&first, &replayer.draw(gpu)?);
        }
        for moved in tolerances.farthest(base) {
            let first = replayer.draw(with(STAND_INS[0], moved))?;
            for &stand_in in &STAND_INS[1..] {
                found.add_differences(&first, &replayer.draw(with(stand_in, moved))?);
            }
        }
        found.causes = replayer.undefined.clone();
        Ok(found)
    }

    /// Frees the pixels that a `replay` in another order changes, and the edges next to them.
    pub fn add_unordered<C: Channel>(
        &mut self,
        replay: &Picture<C>,
        shading: &Shading<C>,
        coverage: &Coverage<C>,
    ) {
        let grid = replay.grid();
        for changed in shading.strays(replay) {
            self.is_unordered = true;
            self.channels.resize(grid.count(), 0);
            for pixel in grid.around(changed, 1) {
                if pixel == changed || coverage.at(pixel).is_some() {
                    self.channels[pixel] = ALL_CHANNELS;
                }
            }
        }
    }

    fn add_differences<C: Channel>(&mut self, a: &Picture<C>, b: &Picture<C>) {
        for (channels, (a, b)) in self.channels.iter_mut().zip(a.colors().iter().zip(b.colors())) {
            *channels |= (0..4).fold(0, |bits, i| bits | u8::from(a[i] != b[i]) << i);
        }
    }

    /// A bit for each of a pixel's channels that is undefined.
    #[inline(always)]
    pub fn at(&self, pixel: usize) -> u8 {
        self.channels.get(pixel).copied().unwrap_or(0)
    }
}
