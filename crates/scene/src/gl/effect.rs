//! Draws with a built-in shader's twin.

use std::collections::HashMap;

use goldraster_core::Result;

use super::cache::cached;
use super::driver::{Gl, GlProgram, GlTexture, Location, ProgramText, UniformValue};
use super::twins::{DRAW_UNIFORMS, Twin};
use crate::Lighting;
use crate::scene::Draw;

/// A twin that is compiled, and knows where its uniforms go.
pub(super) struct Effect {
    pub program: GlProgram,
    textures: Vec<GlTexture>,
    uniforms: Vec<(Location, UniformValue)>,
    draw_uniforms: [Option<Location>; DRAW_UNIFORMS.len()],
}

impl Effect {
    /// Materials that differ only in their values share one of `programs`.
    pub fn new(
        gl: &Gl,
        twin: Twin,
        programs: &mut HashMap<ProgramText, GlProgram>,
    ) -> Result<Self> {
        let program = *cached(programs, twin.source(), |source| GlProgram::new(gl, source))?;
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
