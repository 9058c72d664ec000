//! The output merger: blends a shaded batch into a tile's colour.

use fearless_simd::{dispatch, mask32x16, prelude::*, u32x16};

use super::batch::Batch;
use super::blocks::{BLOCKS, Block};
use super::target::{Layout, Tile};
use super::{Blend, State};
use crate::lanes::{LANES, STRIP, STRIPS, Vec4s, channels, level, ones, up_to};
use crate::texture::Format;

type Plane = [Block<u32>; BLOCKS];

/// Draws `color` to the batch's samples. `scratch` holds stored words on their way to and from a
/// batch whose pixels are scattered.
#[inline(never)]
pub(super) fn merge(
    tile: &mut Tile,
    batch: &Batch,
    color: &Vec4s,
    scratch: &mut [Block<u32>; 4],
    state: &State,
    layout: &Layout,
) {
    let merger =
        Merger { color, blend: state.blend, kept: kept_bits(state.color_mask, layout.format) };
    let reads = state.blend != Blend::NONE || state.color_mask != [true; 4];
    let samples = tile.color(layout).chunks_exact_mut(layout.format.words()).zip(batch.samples.0);
    for (planes, lanes) in samples.filter(|&(_, lanes)| lanes != 0) {
        if let Some(block) = batch.block {
            merger.run(&mut planes.as_flattened_mut()[block..], BLOCKS, lanes, layout.format);
            continue;
        }
        for (plane, words) in planes.iter().zip(&mut *scratch).filter(|_| reads) {
            gather(plane, &batch.pixels, words);
        }
        merger.run(scratch, 1, lanes, layout.format);
        for (plane, words) in planes.iter_mut().zip(&*scratch) {
            scatter(words, lanes, &batch.pixels, plane);
        }
    }
}

struct Merger<'a> {
    color: &'a Vec4s,
    blend: Blend,
    /// The bits of each stored word that the colour mask protects.
    kept: [u32; 4],
}

impl Merger<'_> {
    /// Draws `lanes` into one block of each word, which lie `stride` apart in `stored`.
    #[inline(always)]
    fn run(&self, stored: &mut [Block<u32>], stride: usize, lanes: u64, format: Format) {
        // The same code, but with constants that remove its choices from the usual cases.
        dispatch!(level(), simd => match (format, self.blend) {
            (Format::Rgba8, Blend::NONE) => self.strips(simd, stored, stride, lanes, Format::Rgba8, Blend::NONE),
            (Format::Rgba8, Blend::NORMAL) => self.strips(simd, stored, stride, lanes, Format::Rgba8, Blend::NORMAL),
            (Format::Rgba8, blend) => self.strips(simd, stored, stride, lanes, Format::Rgba8, blend),
            (format, blend) => self.strips(simd, stored, stride, lanes, format, blend),
        });
    }

    #[inline(always)]
    fn strips<S: Simd>(
        &self,
        simd: S,
        stored: &mut [Block<u32>],
        stride: usize,
        lanes: u64,
        format: Format,
        blend: Blend,
    ) {
        let (words, blends) = (format.words(), blend != Blend::NONE);
        for strip in 0..STRIPS {
            let old = channels!(c => stored[c % words * stride].strip(simd, strip));
            let mut color = self.color.strip(simd, strip);
            if blends && !format.is_float() {
                color = channels!(c => up_to(color[c], 1.0));
            }
            if blends {
                color = blend.apply(color, format.decode(old));
            }
            let (new, drawn) =
                (format.encode(color), mask32x16::from_bitmask(simd, lanes >> (strip * STRIP)));
            for word in 0..words {
                let merged: u32x16<S> = old[word] & self.kept[word] | new[word] & !self.kept[word];
                stored[word * stride].set_strip(strip, drawn.select(merged, old[word]));
            }
        }
    }
}

fn kept_bits(color_mask: [bool; 4], format: Format) -> [u32; 4] {
    if format.is_float() {
        color_mask.map(|written| if written { 0 } else { !0 })
    } else {
        [u32::from_le_bytes(color_mask.map(|written| if written { 0 } else { !0 })); 4]
    }
}

fn gather(plane: &Plane, pixels: &[u16; LANES], words: &mut Block<u32>) {
    for (word, pixel) in words.0.iter_mut().zip(pixels.map(usize::from)) {
        *word = plane[pixel / LANES % BLOCKS].0[pixel % LANES];
    }
}

fn scatter(words: &Block<u32>, lanes: u64, pixels: &[u16; LANES], plane: &mut Plane) {
    let put = |lane: usize| {
        let pixel = usize::from(pixels[lane]);
        plane[pixel / LANES % BLOCKS].0[pixel % LANES] = words.0[lane];
    };
    if lanes == !0 { (0..LANES).for_each(put) } else { ones(lanes).for_each(put) }
}
