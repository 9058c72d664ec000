//! Plays a scene's passes, changing only the state that differs from draw to draw.

use std::collections::HashMap;

use goldraster_core::Result;

use super::cache::cached;
use super::custom::{CustomDraws, Surroundings};
use super::driver::{Framebuffer, Geometry, Gl, GlProgram, ProgramText};
use super::effect::Effect;
use super::textures::Textures;
use super::twins::{Features, Twin, light_block};
use crate::scene::{Content, frame};
use crate::scene::{DrawList, Material, Shader};
use crate::{Mesh, Tone};

/// The scene is borrowed, so its meshes and materials can be known by their addresses.
pub(super) struct Player<'a> {
    pub content: &'a Content,
    textures: Textures,
    meshes: HashMap<*const Mesh, Geometry<'a>>,
    programs: HashMap<ProgramText, GlProgram>,
    effects: HashMap<EffectKey, Effect>,
    custom: CustomDraws<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct EffectKey {
    material: *const Material,
    features: Features,
}

impl<'a> Player<'a> {
    pub fn new(gl: &Gl, content: &'a Content) -> Result<Self> {
        let textures = Textures::upload(gl, content)?;
        gl.set_uniform_block(&light_block(&content.lighting))?;
        Ok(Self {
            content,
            textures,
            meshes: HashMap::new(),
            programs: HashMap::new(),
            effects: HashMap::new(),
            custom: CustomDraws::default(),
        })
    }

    /// Draws every pass, and gives what holds the picture.
    pub fn frame(&mut self, gl: &Gl) -> Result<Framebuffer> {
        let (inputs, last) = frame::draw_lists(self.content, self.content.selected)?;
        inputs.iter().try_for_each(|list| self.play(gl, list).map(drop))?;
        self.play(gl, &last)
    }

    fn play(&mut self, gl: &Gl, list: &DrawList<'a>) -> Result<Framebuffer> {
        let targets = self.textures.framebuffers(gl, list)?;
        let lighting = &self.content.lighting;
        let tests =
            list.draws.iter().any(|draw| draw.state.uses_depth() || draw.state.uses_stencil());
        for (target, (_, render_target)) in
            targets.iter().zip(&list.targets).filter(|_| list.clears)
        {
            let needs_depth = tests || render_target.shows_depth || self.content.has_passes();
            target.clear(gl, render_target.clear, needs_depth.then_some(render_target.clear_depth));
        }
        targets[0].begin(gl, &targets[1..]);
        let mut last_state = None;
        let mut last_effect = None;
        for draw in &list.draws {
            if last_state.replace(draw.state) != Some(draw.state) {
                gl.set_state(&draw.state, list.size)?;
            }
            let is_cut_out = draw.state.alpha_to_coverage && list.render_target.samples == 1;
            if let Shader::Glsl(custom) = &draw.material.shader {
                let around = Surroundings {
                    textures: &self.textures,
                    lighting,
                    size: list.size,
                    is_cut_out,
                };
                gl.draw_on(custom.program.linked.colors().min(targets.len()));
                self.custom.draw(gl, custom, draw, &around)?;
                gl.draw_on(1);
                last_effect = None;
                continue;
            }
            let geometry = cached(&mut self.meshes, draw.mesh, |_| Geometry::new(gl, draw.mesh))?;
            let features = Features {
                has_colors: geometry.has_colors,
                is_tiled: draw.mesh.is_tiled(),
                has_probe: draw.probe(lighting).is_some(),
                has_tone: draw.tone != Tone::NONE,
                is_cut_out,
            };
            let key = EffectKey { material: draw.material, features };
            let effect = cached(&mut self.effects, key, |_| {
                let twin = Twin::new(draw, features, lighting, &self.textures);
                Effect::new(gl, twin, &mut self.programs)
            })?;
            if last_effect.replace(key) != Some(key) {
                effect.bind(gl);
            }
            effect.place(gl, draw, lighting);
            geometry.draw(gl, effect.program.attributes)?;
        }
        targets.iter().for_each(|target| target.finish(gl));
        Ok(targets[list.slot_of(list.index).unwrap_or(0)])
    }
}
