//! A scene's images, cube maps and render targets on the driver.

use std::collections::HashMap;

use goldraster_core::{CubeMap, Result, Texture};

use super::cache::cached;
use super::driver::{Buffers, Framebuffer, Gl, GlTexture};
use crate::scene::Content;
use crate::scene::{DrawList, RenderTarget, TextureId};

/// Everything that a material can sample, in the scene's order.
pub(super) struct Textures {
    images: Vec<GlTexture>,
    pub cube_maps: Vec<GlTexture>,
    render_targets: HashMap<usize, Framebuffer>,
    has_stencil: bool,
}

impl Textures {
    pub fn upload(gl: &Gl, content: &Content) -> Result<Self> {
        let flat = |image: &Texture| GlTexture::upload(gl, &[image.to_image()], image.sampler());
        let cube = |cube: &CubeMap| GlTexture::upload(gl, &cube.to_faces(), cube.sampler());
        Ok(Self {
            images: content.assets.textures.iter().map(flat).collect::<Result<_>>()?,
            cube_maps: content.assets.cube_maps.iter().map(cube).collect::<Result<_>>()?,
            render_targets: HashMap::new(),
            has_stencil: content.uses_stencil(),
        })
    }

    /// One for each of a pass's targets.
    pub fn framebuffers(&mut self, gl: &Gl, list: &DrawList) -> Result<Vec<Framebuffer>> {
        let framebuffer = |&(index, render_target): &(usize, &RenderTarget)| {
            let buffers = Buffers {
                size: list.size,
                format: render_target.format,
                samples: render_target.samples,
                sampler: render_target.sampler,
                depth_sampler: render_target.shows_depth.then(|| render_target.depth_sampler()),
                has_stencil: self.has_stencil,
            };
            cached(&mut self.render_targets, index, |_| Framebuffer::new(gl, buffers)).copied()
        };
        list.targets.iter().map(framebuffer).collect()
    }

    /// A surface is there by the time that it is asked for, being drawn before what samples it.
    pub fn get(&self, id: TextureId) -> GlTexture {
        match id {
            TextureId::Image(index) => self.images[index],
            TextureId::Surface(render_target) => self.render_targets[&render_target].texture,
            TextureId::Depth(render_target) => {
                self.render_targets[&render_target].depth.expect("it has a name")
            }
        }
    }
}
