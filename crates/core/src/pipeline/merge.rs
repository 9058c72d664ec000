//! The output merger: blends a shaded batch into a tile's colour.

use fearless_simd::{Simd, dispatch};

use super::batch::Batch;
use super::blocks::{BLOCKS, Block};
use super::merge8::{self, AlphaBlend};
use super::outputs::Outputs;
use super::store::{Layout, Tile};
use super::{Blend, State, varied};
use crate::lanes::{
    LANES, Mask, Vec4s, level, math, ones, varies_blends, varies_colors, vectorize,
};
use crate::texture::Format;

type Plane = [Block; BLOCKS];

/// Room for a batch's colours on their way out of the tile and back.
#[repr(align(64))]
pub(super) struct Merger {
    words: [[u32; LANES]; 4],
    destination: [[f32; LANES]; 4],
    blended: [[f32; LANES]; 4],
}

impl Merger {
    pub fn new() -> Self {
        Self { words: [[0; LANES]; 4], destination: [[0.0; LANES]; 4], blended: [[0.0; LANES]; 4] }
    }

    /// Draws each of the closure's colours to the batch's samples in its target.
    #[inline(never)]
    pub fn run(
        &mut self,
        tiles: &mut [&mut Tile],
        layouts: &[Layout],
        batch: &Batch,
        outputs: &mut Outputs,
    ) {
        let chunk = batch.runs[0].chunk;
        let (state, colors) = (&chunk.draw.state, &mut outputs.colors[..chunk.draw.colors]);
        for ((tile, layout), color) in tiles.iter_mut().zip(layouts).zip(colors) {
            if varies_colors() {
                varied::color(color.lists_mut(), layout.format);
            }
            match &chunk.alpha_blend {
                Some(blend) if layout.format == Format::Rgba8 => {
                    dispatch!(level(), simd => self.merge8(simd, tile.color(layout), batch, color, blend));
                }
                _ => self.merge(tile, batch, color, state, layout),
            }
        }
    }

    #[inline(always)]
    fn merge8<S: Simd>(
        &mut self,
        simd: S,
        planes: &mut [Plane],
        batch: &Batch,
        color: &Vec4s,
        blend: &AlphaBlend,
    ) {
        let replaces = blend.replaces(color);
        for (plane, lanes) in
            planes.iter_mut().zip(batch.samples.0).filter(|&(_, lanes)| lanes != 0)
        {
            let whole = batch.block.filter(|_| lanes == !0);
            let words = match whole {
                Some(block) => &mut plane[block].0,
                None => {
                    if !replaces {
                        load(plane, batch, &mut self.words[0]);
                    }
                    &mut self.words[0]
                }
            };
            if replaces {
                merge8::pack(simd, color, words)
            } else {
                blend.apply(simd, color, words)
            }
            if whole.is_none() {
                store(&self.words[0], lanes, 0, batch, plane);
            }
        }
    }

    #[inline(never)]
    fn merge(
        &mut self,
        tile: &mut Tile,
        batch: &Batch,
        color: &mut Vec4s,
        state: &State,
        layout: &Layout,
    ) {
        let (format, kept) = (layout.format, kept_bits(state.color_mask, layout.format));
        let samples = tile.color(layout).chunks_exact_mut(format.words()).zip(batch.samples.0);
        vectorize(
            #[inline(always)]
            || {
                let blends = prepare(color, state.blend, format);
                if !blends {
                    format.encode(color.lists(), &mut self.words);
                }
                for (planes, lanes) in samples.filter(|&(_, lanes)| lanes != 0) {
                    if blends {
                        self.blend(planes, batch, color, state.blend, format);
                    }
                    for ((plane, words), kept) in planes.iter_mut().zip(&self.words).zip(kept) {
                        store(words, lanes, kept, batch, plane);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn blend(
        &mut self,
        planes: &[Plane],
        batch: &Batch,
        color: &Vec4s,
        blend: Blend,
        format: Format,
    ) {
        for (plane, words) in planes.iter().zip(&mut self.words) {
            load(plane, batch, words);
        }
        format.decode(&self.words, &mut self.destination);
        blend.apply(color.lists(), &self.destination, &mut self.blended);
        if varies_blends() {
            varied::blended(&mut self.blended, format);
        }
        format.encode(&self.blended, &mut self.words);
    }
}

/// Whether the stored colours play a part. If they do, an 8-bit target's inputs are clamped.
#[inline(always)]
fn prepare(color: &mut Vec4s, blend: Blend, format: Format) -> bool {
    if blend == Blend::NONE || format.is_float() {
        return blend != Blend::NONE;
    }
    if blend == Blend::NORMAL && color.w.cmpge(1.0).all() {
        return false;
    }
    for value in color.lists_mut().as_flattened_mut() {
        *value = math::saturate(*value);
    }
    true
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
fn load(plane: &Plane, batch: &Batch, words: &mut [u32; LANES]) {
    match batch.block {
        Some(block) => *words = plane[block].0,
        None => gather(plane, batch.pixels(), words),
    }
}

#[inline(always)]
fn store(words: &[u32; LANES], lanes: u64, kept: u32, batch: &Batch, plane: &mut Plane) {
    match batch.block {
        Some(block) if lanes == !0 && kept == 0 => plane[block].0 = *words,
        Some(block) => {
            let drawn = Mask::from_bits(lanes);
            // Hiding what is kept stops this from becoming a masked store, which is slow on AMD.
            let kept = std::hint::black_box(kept);
            for (lane, stored) in plane[block].0.iter_mut().enumerate() {
                let written = drawn.0[lane] as u32 & !kept;
                *stored = *stored & !written | words[lane] & written;
            }
        }
        None => scatter(words, lanes, kept, batch.pixels(), plane),
    }
}

// These two stay out of line: plain moves beat the gather and scatter instructions.
#[inline(never)]
fn gather(plane: &Plane, pixels: &[u16; LANES], words: &mut [u32; LANES]) {
    let all = bytemuck::cast_slice::<_, u32>(plane);
    for (word, &pixel) in words.iter_mut().zip(pixels) {
        *word = all[usize::from(pixel) % (BLOCKS * LANES)];
    }
}

#[inline(never)]
fn scatter(words: &[u32; LANES], lanes: u64, kept: u32, pixels: &[u16; LANES], plane: &mut Plane) {
    let all = bytemuck::cast_slice_mut::<_, u32>(plane);
    let place = |lane: usize| usize::from(pixels[lane]) % (BLOCKS * LANES);
    if lanes == !0 && kept == 0 {
        (0..LANES).for_each(|lane| all[place(lane)] = words[lane]);
    } else {
        ones(lanes)
            .for_each(|lane| all[place(lane)] = all[place(lane)] & kept | words[lane] & !kept);
    }
}
