//! A scene's images, cube maps and canvases on the driver.

use std::collections::HashMap;

use goldraster_core::{CubeMap, Result, Texture};

use super::cache::cached;
use super::driver::{Buffers, Framebuffer, Gl, GlTexture};
use crate::Scene;
use crate::scene::{Canvas, DrawList, TextureId};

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
