//! What is uploaded or compiled once, and used by every frame.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use super::driver::{Buffers, Framebuffer, Gl, GlTexture, Location, Program, Source, Value};
use super::twins::{DRAW_UNIFORMS, Twin};
use crate::scene::{Canvas, Draw, DrawList, TextureId};
use crate::{CubeMap, Lighting, Result, Scene, Texture};

/// Everything that a material can sample, in the scene's order.
pub(super) struct Textures {
    images: Vec<GlTexture>,
    pub cube_maps: Vec<GlTexture>,
    canvases: HashMap<usize, Framebuffer>,
    has_stencil: bool,
}

impl Textures {
    pub fn upload(gl: &Gl, scene: &Scene) -> Result<Self> {
        let flat = |image: &Texture| GlTexture::upload(gl, &[image.to_image()], image.sampler());
        let cube = |cube: &CubeMap| GlTexture::upload(gl, &cube.to_faces(), cube.sampler());
        Ok(Self {
            images: scene.assets.textures.iter().map(flat).collect::<Result<_>>()?,
            cube_maps: scene.assets.cube_maps.iter().map(cube).collect::<Result<_>>()?,
            canvases: HashMap::new(),
            has_stencil: scene.uses_stencil(),
        })
    }

    /// One for each of a pass's targets.
    pub fn framebuffers(&mut self, gl: &Gl, list: &DrawList) -> Result<Vec<Framebuffer>> {
        let framebuffer = |&(index, canvas): &(usize, &Canvas)| {
            let buffers = Buffers {
                size: list.size,
                format: canvas.format,
                samples: canvas.samples,
                sampler: canvas.sampler,
                depth_sampler: canvas.shows_depth.then(|| canvas.depth_sampler()),
                has_stencil: self.has_stencil,
            };
            cached(&mut self.canvases, index, |_| Framebuffer::new(gl, buffers)).copied()
        };
        list.targets.iter().map(framebuffer).collect()
    }

    /// A surface is there by the time that it is asked for, being drawn before what samples it.
    pub fn get(&self, id: TextureId) -> GlTexture {
        match id {
            TextureId::Image(index) => self.images[index],
            TextureId::Surface(canvas) => self.canvases[&canvas].texture,
            TextureId::Depth(canvas) => self.canvases[&canvas].depth.expect("it has a name"),
        }
    }
}

/// A twin that is compiled, and knows where its uniforms go.
pub(super) struct Effect {
    pub program: Program,
    textures: Vec<GlTexture>,
    uniforms: Vec<(Location, Value)>,
    draw_uniforms: [Option<Location>; DRAW_UNIFORMS.len()],
}

impl Effect {
    /// Materials that differ only in their values share one of `programs`.
    pub fn new(gl: &Gl, twin: Twin, programs: &mut HashMap<Source, Program>) -> Result<Self> {
        let program = *cached(programs, twin.source(), |source| Program::new(gl, source))?;
        let place = |&(name, value): &(_, _)| Some((program.location(gl, name)?, value));
        Ok(Self {
            program,
            uniforms: twin.uniforms.iter().filter_map(place).collect(),
            draw_uniforms: DRAW_UNIFORMS.map(|(name, _)| program.location(gl, name)),
            textures: twin.textures,
        })
    }

    pub fn bind(&self, gl: &Gl) {
        self.program.bind(gl);
        (0..).zip(&self.textures).for_each(|(unit, texture)| texture.bind(gl, unit));
        self.uniforms.iter().for_each(|(location, value)| gl.set_uniform(location, *value));
    }

    /// Sets the uniforms of one draw.
    pub fn place(&self, gl: &Gl, draw: &Draw, lighting: &Lighting) {
        for (location, (_, value)) in self.draw_uniforms.iter().zip(DRAW_UNIFORMS) {
            if let Some(location) = location {
                gl.set_uniform(location, value(draw, lighting));
            }
        }
    }
}

/// The value for `key`, made now if there is none yet.
pub(super) fn cached<K: Eq + Hash, V>(
    cache: &mut HashMap<K, V>,
    key: K,
    make: impl FnOnce(&K) -> Result<V>,
) -> Result<&mut V> {
    match cache.entry(key) {
        Entry::Occupied(entry) => Ok(entry.into_mut()),
        Entry::Vacant(entry) => make(entry.key()).map(|value| entry.insert(value)),
    }
}
