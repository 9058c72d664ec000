//! The output merger: blends a shaded batch into a tile's colours.

use fearless_simd::{Simd, dispatch};

use super::blend::Operands;
use super::merge8::AlphaBlend;
use super::model::misround;
use crate::device::{Device, FastPath};
use crate::format::{Format, Numeric, Words};
use crate::lanes::{LANES, Mask, Vec4s, math, ones};
use crate::pipeline::blend::Blend;
use crate::pipeline::blocks::Block;
use crate::pipeline::geometry::chunk::Chunk;
use crate::pipeline::shading::batch::Batch;
use crate::pipeline::tile::{Planes, Tile};

/// How a draw's colours go into one target.
#[derive(Clone, Copy)]
struct Merge {
    target: usize,
    format: Format,
    blend: Blend,
    constant: [f32; 4],
    /// The bits of each stored word that the colour mask protects.
    kept: [u32; 4],
    fast: Option<AlphaBlend>,
}

impl Merge {
    fn of(Chunk { draw, layout, .. }: &Chunk, target: usize) -> Option<Self> {
        let format = layout.colors[target]?;
        let mask = draw.state.color_mask_of(target);
        let kept = format.bits_of(mask.map(|is_written| !is_written));
        let blend = if format.is_integer() { Blend::NONE } else { draw.state.blend_of(target) };
        let is_exact =
            blend == Blend::NONE || layout.device.model().is_none_or(|gpu| !gpu.changes_blending());
        let fast = AlphaBlend::of(blend, format).filter(|_| is_exact && kept == [0; 4]);
        let fast = fast.filter(|_| layout.device.takes(FastPath::AlphaBlend));
        let mut constant = draw.state.blend_constant.to_array();
        clamp_operands(&mut constant, format);
        (mask != [false; 4]).then_some(Self { target, format, blend, constant, kept, fast })
    }
}

pub(in crate::pipeline) struct Merger {
    /// The number of the last batch's draw, and what it does to each target.
    draw: Option<usize>,
    merges: Vec<Merge>,
    room: Room,
}

/// For a batch's colours on their way out of the tile and back.
#[repr(align(64))]
struct Room {
    words: Words<LANES>,
    destination: [[f32; LANES]; 4],
    blended: [[f32; LANES]; 4],
}

impl Merger {
    pub fn new() -> Self {
        let room = Room { words: [[0; _]; 4], destination: [[0.0; _]; 4], blended: [[0.0; _]; 4] };
        Self { draw: None, merges: Vec::new(), room }
    }

    /// Draws each of the closure's `colors` to the batch's samples in its target.
    #[inline(never)]
    pub fn run(&mut self, tile: &mut Tile, batch: &Batch, colors: &mut [Vec4s]) {
        dispatch!(batch.chunk().layout.device.level(), simd => {
            let chunk = batch.chunk();
            if self.draw != Some(chunk.draw.number) {
                self.start_draw(chunk);
            }
            let device = chunk.layout.device;
            for merge in &self.merges {
                let color = &mut colors[merge.target];
                if let Some(bug) = device.bug() {
                    bug.in_colors(color.lists_mut());
                }
                if let Some(gpu) = device.model() {
                    misround(device, color.lists_mut(), gpu.color_error, merge.format);
                }
                let planes = tile.color(merge.target);
                match &merge.fast {
                    Some(blend) => self.room.merge8(simd, planes, batch, color, blend),
                    None => self.room.merge(device, &mut { planes }, batch, color, merge),
                }
            }
        });
    }

    #[inline(never)]
    fn start_draw(&mut self, chunk: &Chunk) {
        self.draw = Some(chunk.draw.number);
        self.merges.clear();
        let targets = 0..chunk.draw.interface.colors;
        self.merges.extend(targets.filter_map(|target| Merge::of(chunk, target)));
    }
}

impl Room {
    #[inline(always)]
    fn merge8<S: Simd>(
        &mut self,
        simd: S,
        mut planes: Planes,
        batch: &Batch,
        color: &Vec4s,
        blend: &AlphaBlend,
    ) {
        let replaces = blend.replaces(color);
        for (sample, lanes) in drawn(batch) {
            let plane = planes.plane_mut(sample);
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
                blend.pack(simd, color, words)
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
        device: &Device,
        planes: &mut Planes,
        batch: &Batch,
        color: &mut Vec4s,
        merge: &Merge,
    ) {
        device.vectorize(
            #[inline(always)]
            || {
                let Merge { format, blend, constant, kept, .. } = *merge;
                let words = format.words();
                let may_replace = format.has_levels() && blend.is_replacing_when_opaque();
                let blends = blend != Blend::NONE && !(may_replace && color.w.cmpge(1.0).all());
                if blends {
                    clamp_operands(color.lists_mut().as_flattened_mut(), format);
                } else {
                    format.encode(device, color.lists(), &mut self.words);
                }
                for (sample, lanes) in drawn(batch) {
                    if blends {
                        for word in 0..words {
                            load(planes.plane(sample * words + word), batch, &mut self.words[word]);
                        }
                        format.decode(device, &self.words, &mut self.destination);
                        let operands = Operands {
                            source: color.lists(),
                            destination: &self.destination,
                            constant,
                        };
                        operands.blend(blend, &mut self.blended);
                        if let Some(gpu) = device.model() {
                            misround(device, &mut self.blended, gpu.blend_error, format);
                        }
                        format.encode(device, &self.blended, &mut self.words);
                    }
                    for (word, (list, kept)) in self.words.iter().zip(kept).enumerate().take(words)
                    {
                        store(list, lanes, kept, batch, planes.plane_mut(sample * words + word));
                    }
                }
            },
        );
    }
}

/// The numbers of the samples that a batch draws, each with its lanes.
#[inline(always)]
fn drawn<'a>(batch: &'a Batch) -> impl Iterator<Item = (usize, u64)> + 'a {
    let lanes = batch.samples.0.iter().copied().take(batch.chunk().layout.samples.len());
    lanes.enumerate().filter(|&(_, lanes)| lanes != 0)
}

/// What is blended into fixed point is first held to its range; NaN gives 0.
#[inline(always)]
fn clamp_operands(values: &mut [f32], format: Format) {
    match format.numeric() {
        Numeric::Unorm | Numeric::Srgb => {
            for value in values {
                *value = math::saturate(*value);
            }
        }
        Numeric::Snorm => values
            .iter_mut()
            .for_each(|value| *value = math::saturate(value.abs()).copysign(*value)),
        _ => {}
    }
}

#[inline(always)]
fn load(plane: &[Block], batch: &Batch, words: &mut [u32; LANES]) {
    match batch.block {
        Some(block) => *words = plane[block].0,
        None => gather(plane, batch.pixels(), words),
    }
}

#[inline(always)]
fn store(words: &[u32; LANES], lanes: u64, kept: u32, batch: &Batch, plane: &mut [Block]) {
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
fn gather(plane: &[Block], pixels: &[u16; LANES], words: &mut [u32; LANES]) {
    let all = bytemuck::cast_slice::<_, u32>(plane);
    for (word, &pixel) in words.iter_mut().zip(pixels) {
        *word = all[usize::from(pixel)];
    }
}

#[inline(never)]
fn scatter(
    words: &[u32; LANES],
    lanes: u64,
    kept: u32,
    pixels: &[u16; LANES],
    plane: &mut [Block],
) {
    let all = bytemuck::cast_slice_mut::<_, u32>(plane);
    let place = |lane: usize| usize::from(pixels[lane]);
    if lanes == !0 && kept == 0 {
        (0..LANES).for_each(|lane| all[place(lane)] = words[lane]);
    } else {
        ones(lanes)
            .for_each(|lane| all[place(lane)] = all[place(lane)] & kept | words[lane] & !kept);
    }
}
