//! The output merger: blends a shaded batch into a tile's colour.

use super::batch::Batch;
use super::blocks::{BLOCKS, Block};
use super::target::{Layout, Tile};
use super::{Blend, State};
use crate::lanes::{LANES, Mask, Vec4s, each, ones, vectorize};
use crate::texture::{Format, Words};

type Plane = [Block<u32>; BLOCKS];

/// Draws `color` to the batch's samples. `words` is scratch space.
#[inline(never)]
pub(super) fn merge(
    tile: &mut Tile,
    batch: &Batch,
    color: &Vec4s,
    words: &mut Words,
    state: &State,
    layout: &Layout,
) {
    let (format, blends) = (layout.format, state.blend != Blend::NONE);
    let kept_bits = kept_bits(state.color_mask, format);
    if !blends {
        format.encode(color, words);
    }
    vectorize(
        #[inline(always)]
        || {
            let samples = tile.color(layout).chunks_exact_mut(format.words()).zip(batch.samples.0);
            for (planes, lanes) in samples.filter(|&(_, lanes)| lanes != 0) {
                if blends {
                    for (plane, words) in planes.iter().zip(&mut *words) {
                        *words = load(plane, batch);
                    }
                    let source = if format.is_float() { color } else { &color.saturate() };
                    format.encode(&state.blend.apply(source, &format.decode(words)), words);
                }
                for ((plane, words), kept) in planes.iter_mut().zip(&*words).zip(kept_bits) {
                    store(plane, batch, words, lanes, kept);
                }
            }
        },
    );
}

/// The bits of each stored word that the colour mask protects.
fn kept_bits(color_mask: [bool; 4], format: Format) -> [u32; 4] {
    if format.is_float() {
        color_mask.map(|written| if written { 0 } else { !0 })
    } else {
        [u32::from_le_bytes(color_mask.map(|written| if written { 0 } else { !0 })); 4]
    }
}

#[inline(always)]
fn load(plane: &Plane, batch: &Batch) -> [u32; LANES] {
    match batch.block {
        Some(block) => plane[block].0,
        None => each!(lane => {
            let pixel = usize::from(batch.pixels[lane]);
            plane[pixel / LANES % BLOCKS].0[pixel % LANES]
        }),
    }
}

#[inline(always)]
fn store(plane: &mut Plane, batch: &Batch, words: &[u32; LANES], lanes: u64, kept: u32) {
    if let Some(block) = batch.block {
        let drawn = Mask::from_bits(lanes);
        for (lane, stored) in plane[block].0.iter_mut().enumerate() {
            let written = drawn.0[lane] as u32 & !kept;
            *stored = *stored & !written | words[lane] & written;
        }
    } else {
        for lane in ones(lanes) {
            let pixel = usize::from(batch.pixels[lane]);
            let stored = &mut plane[pixel / LANES % BLOCKS].0[pixel % LANES];
            *stored = *stored & kept | words[lane] & !kept;
        }
    }
}
