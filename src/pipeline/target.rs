//! What a pass draws into.

use std::fmt;

use glam::{IVec2, Vec4};
use rayon::prelude::*;

use super::blocks::{BLOCK, BLOCKS, Block, TILE, pixel_at};
use super::store::{Layout, Tile, clear};
use crate::Result;
use crate::lanes::{LANES, each, math};
use crate::texture::{Format, Image, Pixels, Sampler, Texture};

/// Colour, 32-bit float depth and 8-bit stencil for every sample of a picture. Depth and stencil
/// take no memory until a draw uses them.
#[derive(Clone)]
pub struct Target {
    pub(super) layout: Layout,
    pub(super) tiles: Vec<Tile>,
}

impl Target {
    /// An 8-bit target with one sample a pixel, cleared to transparent black and depth 1.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Self::with_format(width, height, Format::Rgba8, 1)
    }

    /// Like [`new`](Self::new), with any format and 1, 2, 4 or 8 samples a pixel.
    pub fn with_format(width: u32, height: u32, format: Format, samples: u32) -> Result<Self> {
        let layout = Layout::new(width, height, format, samples)?;
        let grid = layout.tiles();
        let origins = (0..grid.x * grid.y).map(|at| IVec2::new(at % grid.x, at / grid.x) * TILE);
        let tiles = origins.map(|origin| Tile { origin, ..Tile::default() });
        Ok(Self { layout, tiles: tiles.collect() })
    }

    /// Width in pixels.
    pub fn width(&self) -> u32 {
        self.layout.size.x as u32
    }

    /// Height in pixels.
    pub fn height(&self) -> u32 {
        self.layout.size.y as u32
    }

    /// How colours are stored.
    pub fn format(&self) -> Format {
        self.layout.format
    }

    /// Samples in a pixel.
    pub fn samples(&self) -> u32 {
        self.layout.samples.len() as u32
    }

    /// Sets every sample's colour and depth, and its stencil to 0.
    pub fn clear(&mut self, color: Vec4, depth: f32) {
        self.clear_color(color);
        self.clear_depth(depth);
        self.clear_stencil(0);
    }

    /// Sets every sample's colour alone.
    pub fn clear_color(&mut self, color: Vec4) {
        self.layout.clear_color = self.layout.format.encode_one(color);
        let words = &self.layout.clear_color[..self.layout.format.words()];
        self.tiles.iter_mut().for_each(|tile| clear(&mut tile.color, words, &self.layout));
    }

    /// Sets every sample's depth alone. It is held within 0..1.
    pub fn clear_depth(&mut self, depth: f32) {
        self.layout.clear_depth = math::saturate(depth);
        let words = &[self.layout.clear_depth.to_bits()];
        self.tiles.iter_mut().for_each(|tile| clear(&mut tile.depth, words, &self.layout));
    }

    /// Sets every sample's stencil alone.
    pub fn clear_stencil(&mut self, stencil: u8) {
        self.layout.clear_stencil = stencil;
        self.tiles.iter_mut().for_each(|tile| tile.stencil.clear());
    }

    /// The colours as stored, each pixel the mean of its samples: bytes for the 8-bit formats, still
    /// encoded if sRGB, and floats for the others.
    pub fn to_image(&self) -> Image {
        let (layout, count) = (&self.layout, self.layout.size.element_product() as usize);
        let pixels = if layout.format.is_float() {
            let mut floats = vec![0.0; count * 4];
            self.read(floats.as_chunks_mut::<4>().0, |tile, block| {
                let words = tile.resolve(block, layout);
                each!(i => words.each_ref().map(|plane| f32::from_bits(plane[i])))
            });
            Pixels::Floats(floats)
        } else {
            let mut bytes = vec![0; count * 4];
            self.read(bytes.as_chunks_mut().0, |tile, block| match tile.color.get(block) {
                Some(Block(only)) if layout.samples.len() == 1 => only.map(u32::to_le_bytes),
                _ => tile.resolve(block, layout)[0].map(u32::to_le_bytes),
            });
            Pixels::Bytes(bytes)
        };
        Image::from_pixels(self.width(), self.height(), pixels)
    }

    /// The first sample of the top-left pixel, for a target that has no other.
    pub(crate) fn first_pixel(&self) -> Vec4 {
        let (mut words, planes) =
            (self.layout.clear_color, self.tiles[0].color.iter().step_by(BLOCKS));
        words.iter_mut().zip(planes).for_each(|(word, block)| *word = block.0[0]);
        self.layout.format.decode_one(words)
    }

    /// The picture as a texture for later passes. An sRGB target's is always decoded when sampled.
    pub fn to_texture(&self, sampler: Sampler) -> Texture {
        let srgb = sampler.srgb || self.layout.format == Format::Rgba8Srgb;
        Texture::new(self.to_image(), sampler.srgb(srgb))
    }

    /// The depth of each pixel's first sample, in rows from the top.
    pub fn to_depth(&self) -> Vec<f32> {
        let mut depths = vec![0.0; self.layout.size.element_product() as usize];
        self.read(&mut depths, |tile, block| tile.first_depth(block, &self.layout));
        depths
    }

    /// [`to_depth`](Self::to_depth) as a texture whose texels are (depth, 0, 0, 1): a shadow map,
    /// for [`Texture::compare`].
    pub fn to_depth_texture(&self, sampler: Sampler) -> Texture {
        Texture::of_depths(self.layout.size.as_uvec2(), self.to_depth(), sampler)
    }

    /// The stencil of each pixel's first sample, in rows from the top.
    pub fn to_stencil(&self) -> Vec<u8> {
        let mut values = vec![0; self.layout.size.element_product() as usize];
        self.read(&mut values, |tile, block| tile.first_stencil(block, &self.layout));
        values
    }

    /// Copies blocks into rows.
    fn read<P: Copy + Send>(
        &self,
        rows: &mut [P],
        block: impl Fn(&Tile, usize) -> [P; LANES] + Sync,
    ) {
        let width = self.layout.size.x as usize;
        rows.par_chunks_mut(width * BLOCK as usize).enumerate().for_each(|(band, rows)| {
            for left in (0..width).step_by(BLOCK as usize) {
                let corner = IVec2::new(left as i32, band as i32 * BLOCK);
                let tile = &self.tiles[self.layout.tile_at(corner)];
                let pixels = block(tile, pixel_at(corner.x, corner.y) / LANES);
                for (y, row) in rows.chunks_exact_mut(width).enumerate() {
                    let line: [P; 8] =
                        std::array::from_fn(|x| pixels[pixel_at(x as i32, y as i32 & 7)]);
                    match row[left..].first_chunk_mut() {
                        Some(whole) => *whole = line,
                        None => row[left..].copy_from_slice(&line[..width - left]),
                    }
                }
            }
        });
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height, format) = (self.width(), self.height(), self.format());
        write!(f, "Target({width}x{height}, {format:?}, {} samples)", self.samples())
    }
}
