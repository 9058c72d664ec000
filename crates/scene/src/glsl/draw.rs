//! A program with values for its uniforms.

use std::fmt;

use glam::{Mat4, Vec4};

use super::GlslProgram;
use super::closures::Shaders;
use super::code::Bound;
use super::types::Type;
use super::uniforms::Uniforms;
use crate::pipeline::Closures;
use crate::{Camera, CubeMap, Mesh, Pass, Result, State, Texture};

/// Draws with a [`GlslProgram`]. Uniforms start at zero, and samplers opaque black.
///
/// ```
/// use goldraster::glam::Mat4;
/// use goldraster::{Camera, Glsl, GlslProgram, Mesh, Pass, State, Target};
///
/// let program = GlslProgram::from_text(None, "
///     varying vec2 v_vTexcoord;
///     uniform float u_blue;
///     void main() { gl_FragColor = vec4(v_vTexcoord, u_blue, 1.0); }
/// ")?;
/// let mut shader = Glsl::new(&program);
/// shader.set("u_blue", &[1.0])?;
///
/// let (mut target, screen) = (Target::new(64, 64)?, Mesh::screen());
/// let mut pass = Pass::new();
/// shader.draw(&mut pass, &screen, Mat4::IDENTITY, &Camera::IDENTITY, State::new());
/// pass.render(&mut target)?;
/// assert_eq!(target.to_image().pixel(0, 0).map(|color| color.z), Some(1.0));
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Glsl<'a> {
    /// `gm_BaseTexture`; white if there is none.
    pub texture: Option<&'a Texture>,
    /// Multiplies `in_Colour`.
    pub color: Vec4,
    pub(crate) program: &'a GlslProgram,
    pub(crate) uniforms: Uniforms<'a>,
    /// By their samplers' slots.
    pub(crate) textures: Vec<Bound<'a>>,
}

impl<'a> Glsl<'a> {
    /// White, with no uniform set.
    pub fn new(program: &'a GlslProgram) -> Self {
        let textures = vec![Bound::Plain(Vec4::W); program.layout.samplers];
        Self {
            texture: None,
            color: Vec4::ONE,
            program,
            uniforms: Uniforms::new(&program.layout),
            textures,
        }
    }

    /// Sets a uniform from floats, ints or bools. A matrix goes column by column, and the end of an
    /// array may be left out. A struct is set field by field: `lights[0].color`.
    ///
    /// GameMaker's uniforms for fog and lights, such as `gm_FogColour`, are set in this way too.
    pub fn set<T: Copy + Into<f64>>(&mut self, name: &str, numbers: &[T]) -> Result<()> {
        let index = self.program.layout.find(name)?;
        let numbers: Vec<_> = numbers.iter().map(|&number| number.into()).collect();
        self.uniforms.set(index, &self.program.layout.all[index].encode(&numbers)?);
        Ok(())
    }

    /// Sets a `sampler2D` from one texture, or an array of them from several.
    pub fn set_textures(&mut self, name: &str, textures: &[&'a Texture]) -> Result<()> {
        self.bind(name, &Type::Sampler2d, textures.iter().map(|texture| Bound::Flat(texture)))
    }

    /// Sets a `samplerCube` from one cube map, or an array of them from several.
    pub fn set_cube_maps(&mut self, name: &str, cubes: &[&'a CubeMap]) -> Result<()> {
        self.bind(name, &Type::SamplerCube, cubes.iter().map(|cube| Bound::Cube(cube)))
    }

    fn bind(
        &mut self,
        name: &str,
        ty: &Type,
        new: impl ExactSizeIterator<Item = Bound<'a>>,
    ) -> Result<()> {
        let uniform = &self.program.layout.all[self.program.layout.find(name)?];
        if uniform.ty.element() != ty || new.len() > uniform.length() {
            return Err(uniform.needs(&format!("another value than {} of `{ty}`", new.len())));
        }
        self.textures[uniform.slot..].iter_mut().zip(new).for_each(|(slot, new)| *slot = new);
        Ok(())
    }

    /// Records a draw of `mesh`. `world` and `camera` make `gm_Matrices`, and the state's alpha
    /// test only sets `gm_AlphaTestEnabled` and `gm_AlphaRefValue`, as in GameMaker.
    ///
    /// If a loop does not end, rendering the pass gives an error that points at it.
    pub fn draw(
        &self,
        pass: &mut Pass<'a>,
        mesh: &'a Mesh,
        world: Mat4,
        camera: &Camera,
        state: State,
    ) {
        self.clone().record(pass, mesh, world, camera, state);
    }

    /// Where the vertex shader puts each of a mesh's vertices, if `gm_Matrices` is set.
    pub(crate) fn positions(self, mesh: &'a Mesh) -> Result<Vec<Vec4>> {
        let (shaders, all) = (self.shaders(mesh), 0..mesh.vertices().len() as u32);
        let positions = shaders.positions(&all.collect::<Vec<_>>());
        shaders.outcome().map(|()| positions)
    }

    fn shaders(mut self, mesh: &'a Mesh) -> Shaders<'a> {
        self.textures[0] = self.texture.map_or(Bound::Plain(Vec4::ONE), Bound::Flat);
        let has_mipmaps = self.textures.iter().any(Bound::takes_derivatives);
        let has_helpers = self.program.fragment_code.takes_derivatives(has_mipmaps);
        Shaders::new(self, mesh, has_helpers)
    }

    pub(crate) fn record(
        mut self,
        pass: &mut Pass<'a>,
        mesh: &'a Mesh,
        world: Mat4,
        camera: &Camera,
        state: State,
    ) {
        self.uniforms.place(world, camera, &state);
        let (discards, shaders) = (self.program.fragment_code.discards(), self.shaders(mesh));
        let state = State { alpha_test: None, ..state }.front(camera.front);
        let state = state.derivatives(shaders.has_helpers).discards(discards);
        pass.draw_untyped(mesh, state, shaders.words(), Box::new(shaders));
    }
}

impl fmt::Debug for Glsl<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Glsl").field("program", self.program).finish_non_exhaustive()
    }
}
