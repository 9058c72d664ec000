//! GameMaker pads each tile of a sheet with copies of its edge. Our sheets have no padding, so a
//! shader's reads of the base texture are held inside the tile wherever they are near it.

use glam::Vec4;
use goldraster_core::pipeline::{FragmentShader, Inputs, Outputs, VertexShader, Vertices};
use goldraster_core::{Device, Floats, Result, Texture, Varying, Vec4s};
use goldraster_shader::{LodMode, ProgramClosures, TextureRead, Textures};

use super::uniforms::BASE_TEXTURE_SLOT;
use crate::Mesh;
use crate::shaders::WHOLE;

/// GameMaker repeats a tile's edge for this many texels around it.
pub const TILE_BORDER: f32 = 2.0;

/// A tile's bounds are so many more varyings.
pub const TILE_WORDS: usize = 4;

/// A program's closures on a tile map. Each vertex's tile follows its own varyings.
pub struct OnTiles<'a, F> {
    pub closures: ProgramClosures<'a, F>,
    pub own_words: usize,
    pub mesh: &'a Mesh,
    pub sheet: &'a Texture,
}

impl<F: Fn(usize, usize) -> Vec4> VertexShader for OnTiles<'_, F> {
    fn run(&self, device: &Device, vertices: &[u32]) -> Vertices {
        let own = self.closures.run(device, vertices);
        Vertices { varyings: own.varyings.map(|words| self.with_bounds(&words, vertices)), ..own }
    }

    fn varyings(&self, device: &Device, vertices: &[u32]) -> Vec<f32> {
        self.with_bounds(&self.closures.varyings(device, vertices), vertices)
    }
}

impl<F> OnTiles<'_, F> {
    /// Each vertex's `own` varyings, and then its tile's bounds.
    fn with_bounds(&self, own: &[f32], vertices: &[u32]) -> Vec<f32> {
        let mut words = Vec::with_capacity(own.len() + vertices.len() * TILE_WORDS);
        for (place, &vertex) in vertices.iter().enumerate() {
            words.extend_from_slice(&own[place * self.own_words..][..self.own_words]);
            words.extend(self.mesh.vertices()[vertex as usize].uv_bounds.to_array());
        }
        words
    }
}

impl<F: Fn(usize, usize) -> Vec4> FragmentShader for OnTiles<'_, F> {
    fn shade(&self, inputs: &Inputs, outputs: &mut Outputs) {
        let [x, y, z, w] = [0, 1, 2, 3].map(|word| inputs.varyings[self.own_words + word].floats());
        let tile = Vec4s::new(x, y, z, w);
        let textures = Padded { sheet: self.sheet, tile, all: self.closures.textures() };
        self.closures.shade_with(&textures, inputs, outputs);
    }

    fn describe(&self, inputs: &Inputs, lane: usize) -> Vec<Varying> {
        self.closures.describe(inputs, lane)
    }

    fn outcome(&self) -> Result<()> {
        self.closures.outcome()
    }
}

/// One batch's textures.
struct Padded<'a> {
    sheet: &'a Texture,
    tile: Vec4s,
    all: &'a dyn Textures,
}

impl Textures for Padded<'_> {
    fn sample(&self, slot: usize, read: &TextureRead, texel: &mut Vec4s) {
        if slot != BASE_TEXTURE_SLOT || read.mode() != LodMode::Implicit {
            return self.all.sample(slot, read, texel);
        }
        let bounds = read.device().vectorize(
            #[inline(always)]
            || self.bounds(read.uv()),
        );
        read.perform(self.sheet, &read.lookup().within(&bounds), texel);
    }

    fn takes_derivatives(&self, slot: usize) -> bool {
        self.all.takes_derivatives(slot)
    }
}

impl Padded<'_> {
    /// The tile wherever the coordinate is on it or its border, and the whole sheet elsewhere.
    #[inline(always)]
    fn bounds(&self, [u, v]: [&Floats; 2]) -> Vec4s {
        let tile = &self.tile;
        let reach = TILE_BORDER / self.sheet.size().as_vec2();
        let is_near = u.cmpge(tile.x - reach.x)
            & u.cmple(tile.z + reach.x)
            & v.cmpge(tile.y - reach.y)
            & v.cmple(tile.w + reach.y);
        is_near.select(*tile, WHOLE)
    }
}
