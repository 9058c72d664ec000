//! Making a mip level from the one before.

use glam::UVec3;
use rayon::prelude::*;

use super::address::Taps;
use super::mix::mix_safely;
use super::texels::{Channels, Texels, store};
use crate::device::Device;
use crate::lanes::{LANES, each};

/// Fills `bytes` with a level of `size`, whose z counts its layers or slices. It filters `source`
/// at the centres of the smaller level's texels. That is a box of two each way for even sizes, and
/// keeps the picture in place for odd ones.
pub(super) fn halve(device: &Device, source: &Texels, size: UVec3, bytes: &mut [u8]) {
    let texel_bytes = source.texel_bytes;
    bytes.par_chunks_mut(size.x as usize * texel_bytes).enumerate().for_each(|(number, row)| {
        let height = size.y as usize;
        let slices = centres::<1>(|_| number / height, size.z, source.slices);
        let [front, back] = [slices.before, slices.after].map(|[slice]| {
            let mut rows = centres(|_| number % height, size.y, source.size.y);
            for row in rows.before.iter_mut().chain(&mut rows.after) {
                *row += slice * source.size.y;
            }
            rows
        });
        let mut color = [[0.0; LANES]; 4];
        let mut behind = [[0.0; LANES]; 4];
        let mut words = [[0; LANES]; 4];
        for (piece, texels) in row.chunks_mut(LANES * texel_bytes).enumerate() {
            let columns = centres(|lane| piece * LANES + lane, size.x, source.size.x);
            source.bilinear(device, &columns, &front, &mut Channels::all(&mut color));
            if slices.fraction != [0.0] {
                source.bilinear(device, &columns, &back, &mut Channels::all(&mut behind));
                for (value, &behind) in
                    color.as_flattened_mut().iter_mut().zip(behind.as_flattened())
                {
                    *value = mix_safely(*value, behind, slices.fraction[0]);
                }
            }
            source.format.encode(device, &color, &mut words);
            store(&words, texel_bytes, texels);
        }
    });
}

/// The taps among `many` texels at the centres of some of `few`.
fn centres<const N: usize>(texel: impl Fn(usize) -> usize, few: u32, many: u32) -> Taps<N> {
    let place: [f32; N] = each!(i => (texel(i) as f32 + 0.5) * (many as f32 / few as f32) - 0.5);
    Taps {
        before: each!(i => (place[i] as u32).min(many - 1)),
        after: each!(i => (place[i] as u32 + 1).min(many - 1)),
        fraction: each!(i => place[i] - place[i] as u32 as f32),
    }
}
