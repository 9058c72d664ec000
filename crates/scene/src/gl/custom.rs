//! Draws with a game's own shaders.

use std::collections::HashMap;

use glam::UVec2;
use goldraster_core::{Image, Result, Sampler};
use goldraster_shader::Type;
use goldraster_shader::glsl::desktop;

use super::cache::cached;
use super::custom_text::{self, Options, SHEET, TINT};
use super::driver::{Geometry, Gl, GlProgram, GlTexture, Location, ProgramText, UniformValue};
use super::textures::Textures;
use crate::glsl::BASE_TEXTURE_SLOT;
use crate::scene::{Custom, Draw, Picture, frame};
use crate::{GlslProgram, Lighting, Mesh};

/// It comes before those of the shader's own samplers, if it is used.
const SHEET_UNIT: u32 = 0;

#[derive(Default)]
pub(super) struct CustomDraws<'a> {
    programs: HashMap<ProgramText, GlProgram>,
    pairs: HashMap<PairKey, Pair<'a>>,
    blanks: Option<Blanks>,
}

/// Programs and meshes are known by their addresses, since the scene is borrowed.
#[derive(PartialEq, Eq, Hash)]
struct PairKey {
    program: *const GlslProgram,
    mesh: *const Mesh,
    options: Options,
}

/// A program, and a mesh as that program reads it.
struct Pair<'a> {
    program: GlProgram,
    geometry: Geometry<'a>,
    tint: Option<Location>,
    sheet: Option<Location>,
    /// The uniforms that the driver has a use for, by their indices in the layout.
    uniforms: Vec<(usize, Location)>,
}

/// What stands in for a texture that is not set.
#[derive(Clone, Copy)]
struct Blanks {
    white: GlTexture,
    black: GlTexture,
    black_cube: GlTexture,
}

/// What a draw needs to know of its pass.
pub(super) struct Surroundings<'s> {
    pub textures: &'s Textures,
    pub lighting: &'s Lighting,
    pub size: UVec2,
    pub is_cut_out: bool,
}

impl<'a> CustomDraws<'a> {
    pub fn draw(
        &mut self,
        gl: &Gl,
        custom: &Custom,
        draw: &Draw<'a>,
        around: &Surroundings,
    ) -> Result<()> {
        let blanks = match self.blanks {
            Some(blanks) => blanks,
            None => *self.blanks.insert(Blanks::new(gl)?),
        };
        let program = &*custom.program;
        let base = draw.material.texture.map(|id| around.textures.get(id));
        let tiles = base.filter(|_| draw.mesh.is_tiled()).map(|sheet| sheet.sampler);
        let options = Options { tiles, is_cut_out: around.is_cut_out };
        let new = |_: &_| Pair::new(gl, program, draw.mesh, options, &mut self.programs);
        let pair = cached(&mut self.pairs, PairKey { program, mesh: draw.mesh, options }, new)?;
        pair.program.bind(gl);
        if let Some(tint) = &pair.tint {
            gl.set_uniform(tint, UniformValue::Vec4(draw.material.color));
        }

        let pictures: HashMap<_, _> = custom.pictures().collect();
        let texture_in = |slot: usize, ty: &Type| match pictures.get(&slot) {
            Some(&Picture::Flat(id)) => around.textures.get(id),
            Some(&Picture::Cube(index)) => around.textures.cube_maps[index],
            None if slot == BASE_TEXTURE_SLOT => base.unwrap_or(blanks.white),
            None if *ty == Type::SamplerCube => blanks.black_cube,
            None => blanks.black,
        };
        let values = frame::uniforms(custom, draw, around.lighting, around.size);
        if let Some((location, sheet)) = pair.sheet.as_ref().zip(base) {
            sheet.for_own_filtering().bind(gl, SHEET_UNIT);
            gl.set_uniform(location, UniformValue::Unit(SHEET_UNIT));
        }
        let mut units = SHEET_UNIT + u32::from(pair.sheet.is_some())..;
        for (index, location) in &pair.uniforms {
            let ty = program.layout().uniforms()[*index].ty.element();
            let mut words = values.get(*index).to_vec();
            if ty.has_sampler() {
                for (slot, unit) in words.iter_mut().zip(&mut units) {
                    texture_in(*slot as usize, ty).bind(gl, unit);
                    *slot = unit;
                }
            }
            gl.set_uniform_array(location, ty, &words);
        }
        pair.geometry.draw(gl, Default::default())
    }
}

impl<'a> Pair<'a> {
    fn new(
        gl: &Gl,
        glsl: &GlslProgram,
        mesh: &'a Mesh,
        options: Options,
        programs: &mut HashMap<ProgramText, GlProgram>,
    ) -> Result<Self> {
        let columns = glsl.columns(mesh);
        let text = custom_text::text(&glsl.linked, &columns, options)?;
        let program = *cached(programs, text, |text| GlProgram::new(gl, text))?;
        let geometry = Geometry::new(gl, mesh)?;
        for (location, column) in columns.iter().enumerate() {
            let floats =
                (0..mesh.vertices().len()).flat_map(|index| column.read(mesh, index).to_array());
            gl.set_attribute(location, 4, &floats.collect::<Vec<_>>())?;
        }
        if options.tiles.is_some() {
            let floats = mesh.vertices().iter().flat_map(|vertex| vertex.uv_bounds.to_array());
            gl.set_attribute(columns.len(), 4, &floats.collect::<Vec<_>>())?;
        }
        let uniforms =
            glsl.layout().uniforms().iter().enumerate().filter_map(|(index, uniform)| {
                Some((index, program.location(gl, &desktop::name(&uniform.name))?))
            });
        let [tint, sheet] = [TINT, SHEET].map(|name| program.location(gl, name));
        Ok(Self { program, geometry, tint, sheet, uniforms: uniforms.collect() })
    }
}

impl Blanks {
    fn new(gl: &Gl) -> Result<Self> {
        let blank = |level: u8, faces: usize| {
            let texel = Image::from_rgba8(1, 1, vec![level, level, level, 255])?;
            GlTexture::upload(gl, &vec![texel; faces], Sampler::new())
        };
        Ok(Self { white: blank(255, 1)?, black: blank(0, 1)?, black_cube: blank(0, 6)? })
    }
}
