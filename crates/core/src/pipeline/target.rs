//! What a pass draws into.

use std::fmt;

use glam::{IVec2, Vec4};
use rayon::prelude::*;

use super::blocks::{BLOCKS, TILE};
use super::read;
use super::store::{Layout, Tile, clear};
use crate::Result;
use crate::lanes::{LANES, math};
use crate::texture::{Format, Image, Sampler, Texture};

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
        let visit = |number: usize, read: &mut dyn FnMut(&Tile)| {
            read(&self.tiles[number]);
            Ok(())
        };
        read::picture(&self.layout, false, None, &visit).expect("reading cannot fail")
    }

    /// The first sample of the top-left pixel, for a target that has no other.
    pub fn first_pixel(&self) -> Vec4 {
        let (mut words, planes) =
            (self.layout.clear_color, self.tiles[0].color.iter().step_by(BLOCKS));
        words.iter_mut().zip(planes).for_each(|(word, block)| *word = block.0[0]);
        self.layout.format.decode_one(words)
    }

    /// The picture as a texture for later passes. An sRGB target's is always decoded when sampled.
    pub fn to_texture(&self, sampler: Sampler) -> Texture {
        Texture::new(self.to_image(), sampler.for_target(self.layout.format))
    }

    /// The depth of each pixel's first sample, in rows from the top.
    pub fn to_depth(&self) -> Vec<f32> {
        self.read(Tile::first_depth)
    }

    /// [`to_depth`](Self::to_depth) as a texture whose texels are (depth, 0, 0, 1): a shadow map,
    /// for [`Texture::compare`].
    pub fn to_depth_texture(&self, sampler: Sampler) -> Texture {
        Texture::of_depths(self.layout.size.as_uvec2(), self.to_depth(), sampler)
    }

    /// The stencil of each pixel's first sample, in rows from the top.
    pub fn to_stencil(&self) -> Vec<u8> {
        self.read(Tile::first_stencil)
    }

    fn read<P: Copy + Default + Send>(
        &self,
        block: fn(&Tile, usize, &Layout) -> [P; LANES],
    ) -> Vec<P> {
        let mut pixels = vec![P::default(); self.layout.size.element_product() as usize];
        (read::windows(&mut pixels, &self.layout).into_par_iter().zip(&self.tiles)).for_each(
            |(mut window, tile)| read::copy(&mut window, |at| block(tile, at, &self.layout)),
        );
        pixels
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height, format) = (self.width(), self.height(), self.format());
        write!(f, "Target({width}x{height}, {format:?}, {} samples)", self.samples())
    }
}
