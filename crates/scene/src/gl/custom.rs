//! Draws with a game's own shaders.

use std::collections::HashMap;

use glam::UVec2;

use super::cache::cached;
use super::driver::{Geometry, Gl, GlTexture, Location, Program, Source, Value};
use super::textures::Textures;
use crate::glsl::{Desktop, Type, desktop_name};
use crate::scene::{Custom, Draw, Picture};
use crate::{GlslProgram, Image, Lighting, Mesh, Result, Sampler};

/// Programs and meshes are known by their addresses, since the scene is borrowed.
#[derive(Default)]
pub(super) struct CustomDraws<'a> {
    programs: HashMap<Source, Program>,
    pairs: HashMap<(*const GlslProgram, *const Mesh, bool), Pair<'a>>,
    /// What stands in for a texture: white, black, and a black cube map.
    blanks: Option<[GlTexture; 3]>,
}

/// A program, and a mesh as that program reads it.
struct Pair<'a> {
    program: Program,
    geometry: Geometry<'a>,
    tint: Option<Location>,
    /// The uniforms that the driver has a use for, by their places in the layout.
    uniforms: Vec<(usize, Location)>,
}

/// What a draw needs to know of its pass.
pub struct Setting<'s> {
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
        setting: &Setting,
    ) -> Result<()> {
        let [white, black, black_cube] = match self.blanks {
            Some(blanks) => blanks,
            None => *self.blanks.insert([blank(gl, 255, 1)?, blank(gl, 0, 1)?, blank(gl, 0, 6)?]),
        };
        let (program, is_cut_out) = (&*custom.program, setting.is_cut_out);
        let new = |_: &_| Pair::new(gl, program, draw.mesh, is_cut_out, &mut self.programs);
        let pair = cached(&mut self.pairs, (program, draw.mesh, is_cut_out), new)?;
        pair.program.bind(gl);
        pair.tint.iter().for_each(|tint| gl.set_uniform(tint, Value::Vec4(draw.material.color)));

        let mut pictures: HashMap<_, _> = custom.pictures().collect();
        pictures.extend(draw.material.texture.map(|id| (0, Picture::Flat(id))));
        let (values, mut units) = (custom.uniforms(draw, setting.lighting, setting.size), 0..);
        for (index, location) in &pair.uniforms {
            let (ty, mut words) =
                (program.layout.all[*index].ty.element(), values.get(*index).to_vec());
            for (word, unit) in words.iter_mut().filter(|_| ty.has_sampler()).zip(&mut units) {
                let texture = match pictures.get(&(*word as usize)) {
                    Some(&Picture::Flat(id)) => setting.textures.get(id),
                    Some(&Picture::Cube(index)) => setting.textures.cube_maps[index],
                    None if *word == 0 => white,
                    None if *ty == Type::SamplerCube => black_cube,
                    None => black,
                };
                texture.bind(gl, unit);
                *word = unit;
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
        is_cut_out: bool,
        programs: &mut HashMap<Source, Program>,
    ) -> Result<Self> {
        let Desktop { vertex, fragment, columns } = glsl.desktop(mesh, is_cut_out)?;
        let program =
            *cached(programs, Source { vertex, fragment }, |source| Program::new(gl, source))?;
        let geometry = Geometry::new(gl, mesh)?;
        for (location, column) in columns.iter().enumerate() {
            let floats =
                (0..mesh.vertices().len()).flat_map(|index| column.read(mesh, index).to_array());
            gl.set_attribute(location, 4, &floats.collect::<Vec<_>>())?;
        }
        if mesh.is_tiled() {
            let floats = mesh.vertices().iter().flat_map(|vertex| vertex.uv_bounds.to_array());
            gl.set_attribute(columns.len(), 4, &floats.collect::<Vec<_>>())?;
        }
        let uniforms = glsl.layout.all.iter().enumerate();
        let uniforms = uniforms.filter_map(|(index, it)| {
            Some((index, program.location(gl, &desktop_name(&it.name))?))
        });
        Ok(Self {
            program,
            geometry,
            tint: program.location(gl, "tint"),
            uniforms: uniforms.collect(),
        })
    }
}

fn blank(gl: &Gl, level: u8, faces: usize) -> Result<GlTexture> {
    let texel = Image::from_rgba8(1, 1, vec![level, level, level, 255])?;
    GlTexture::upload(gl, &vec![texel; faces], Sampler::new())
}
