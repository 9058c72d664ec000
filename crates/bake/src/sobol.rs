//! A Sobol sampler, whose numbers depend on nothing but a seed, a texel and a pass.
//!
//! Each sample is a point of the first two Sobol dimensions, with a shuffle and an Owen scramble of
//! its own, as in Burley's "Practical Hash-based Owen Scrambling". So a texel's first 2ⁿ passes are
//! stratified in every pair of dimensions, and more passes only add to them.

use glam::Vec2;
use goldraster_core::device::vectorize;
use goldraster_core::lanes::each;

/// Samples that are worked out together, one in each lane.
const BATCH: usize = 16;

/// The samples of a texel that owe nothing to one another.
#[derive(Clone, Copy)]
pub(super) enum Stream {
    Direct,
    Indirect,
    Parting,
    /// Each with its epoch.
    Survey(u32),
    Trial(u32),
}

impl Stream {
    /// From the bake's.
    #[inline(always)]
    pub fn seed(self, seed: u32) -> u32 {
        let number = match self {
            Self::Direct => 0,
            Self::Indirect => 1,
            Self::Parting => 2,
            Self::Survey(epoch) => 3 + 2 * epoch,
            Self::Trial(epoch) => 4 + 2 * epoch,
        };
        hash(seed).wrapping_add(number)
    }
}

pub(super) struct SobolSampler {
    key: u32,
    pass: u32,
    drawn: usize,
    ready: [[f32; BATCH]; 2],
}

impl SobolSampler {
    #[inline(always)]
    pub fn new(seed: u32, texel: u32, pass: u32) -> Self {
        Self { key: hash(hash(seed) ^ texel), pass, drawn: 0, ready: [[0.0; BATCH]; 2] }
    }

    /// Two numbers from 0 up to 1.
    #[inline(always)]
    pub fn next_2d(&mut self) -> Vec2 {
        let lane = self.drawn % BATCH;
        if lane == 0 {
            self.refill();
        }
        self.drawn += 1;
        Vec2::new(self.ready[0][lane], self.ready[1][lane])
    }

    #[inline(never)]
    fn refill(&mut self) {
        let key = self.key;
        let first = self.drawn as u32;
        let pass = self.pass.reverse_bits();
        vectorize(
            #[inline(always)]
            || {
                let keys: [u32; BATCH] = each!(i => hash(key.wrapping_add((first + i as u32).wrapping_mul(0x9e37_79b9))));
                let indices: [u32; BATCH] = each!(i => scramble(pass, keys[i]).reverse_bits());
                self.ready = [
                    each!(i => fraction(scramble(indices[i], hash(keys[i] ^ 1)))),
                    each!(i => fraction(scramble(pascal(indices[i]), hash(keys[i] ^ 2)))),
                ];
            },
        );
    }
}

/// Mixes every bit into every other.
#[inline(always)]
pub(super) fn hash(x: u32) -> u32 {
    let x = (x ^ x >> 16 ^ 0x5bd1_e995).wrapping_mul(0x7feb_352d);
    let x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
    x ^ x >> 16
}

/// Flips each bit by the key and the bits below it.
#[inline(always)]
fn scramble(x: u32, key: u32) -> u32 {
    let x = (x ^ x.wrapping_mul(0x3d20_adea)).wrapping_add(key).wrapping_mul(key >> 16 | 1);
    let x = x ^ x.wrapping_mul(0x0552_6c56);
    x ^ x.wrapping_mul(0x53a2_2864)
}

/// The product with Pascal's triangle modulo 2, which is the matrix of the second dimension.
#[inline(always)]
fn pascal(x: u32) -> u32 {
    let x = x ^ (x >> 1 & 0x5555_5555);
    let x = x ^ (x >> 2 & 0x3333_3333);
    let x = x ^ (x >> 4 & 0x0f0f_0f0f);
    let x = x ^ (x >> 8 & 0x00ff_00ff);
    x ^ x >> 16
}

/// The bits as the digits after the point, lowest first.
#[inline(always)]
fn fraction(digits: u32) -> f32 {
    (digits.reverse_bits() >> 8) as i32 as f32 / (1 << 24) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixteen_passes_of_any_sample_fill_every_grid_of_sixteen_cells() {
        for (texel, nth) in [(0, 0), (7, 1), (123_456, 15), (9, 16), (9, 40)] {
            let point = |pass| {
                let mut sampler = SobolSampler::new(1, texel, pass);
                std::iter::repeat_with(|| sampler.next_2d()).nth(nth).unwrap()
            };
            for columns in [1, 2, 4, 8, 16] {
                let grid = Vec2::new(columns as f32, (16 / columns) as f32);
                let cell = |pass| (point(pass) * grid).as_uvec2().to_array();
                let cells: std::collections::BTreeSet<_> = (0..16).map(cell).collect();
                assert_eq!(cells.len(), 16, "texel {texel}, sample {nth}, {columns} columns");
            }
        }
    }
}
