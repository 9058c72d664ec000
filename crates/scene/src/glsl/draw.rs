//! A program with values for its uniforms.

use std::fmt;

use glam::{Mat4, Vec4};
use goldraster_base::limits;
use goldraster_core::pipeline::{FragmentShader, Interface, VertexShader};
use goldraster_core::{CubeMap, Device, Pass, Result, State, Texture};
use goldraster_shader::{Bindings, BoundTexture, ProgramClosures};

use super::attributes::Column;
use super::program::GlslProgram;
use super::tiles::{OnTiles, TILE_WORDS};
use super::uniforms::{BASE_TEXTURE_SLOT, GameMakerUniforms, check_settable};
use crate::{Camera, Mesh};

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
/// let mut target = Target::new(64, 64)?;
/// let screen = Mesh::screen();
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
    program: &'a GlslProgram,
    pub(crate) bindings: Bindings<'a>,
}

impl<'a> Glsl<'a> {
    /// White, with no uniform set.
    pub fn new(program: &'a GlslProgram) -> Self {
        Self { texture: None, color: Vec4::ONE, program, bindings: Bindings::new(&program.linked) }
    }

    /// Sets a uniform from floats, ints or bools. A matrix goes column by column, and the end of an
    /// array may be left out. A struct is set field by field: `lights[0].color`.
    ///
    /// GameMaker's uniforms for fog and lights, such as `gm_FogColour`, are set in this way too.
    pub fn set<T: Copy + Into<f64>>(&mut self, name: &str, numbers: &[T]) -> Result<()> {
        check_settable(name)?;
        self.bindings.set(name, numbers)
    }

    /// Sets a `sampler2D` from one texture, or an array of them from several.
    pub fn set_textures(&mut self, name: &str, textures: &[&'a Texture]) -> Result<()> {
        check_settable(name)?;
        self.bindings.set_textures(name, textures)
    }

    /// Sets a `samplerCube` from one cube map, or an array of them from several.
    pub fn set_cube_maps(&mut self, name: &str, cubes: &[&'a CubeMap]) -> Result<()> {
        check_settable(name)?;
        self.bindings.set_cube_maps(name, cubes)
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
        let all: Vec<_> = (0..mesh.vertices().len() as u32).collect();
        let closures = self.into_closures(mesh);
        let positions = closures.run(&Device::current(), &all).positions;
        closures.outcome().map(|()| positions)
    }

    pub(crate) fn record(
        mut self,
        pass: &mut Pass<'a>,
        mesh: &'a Mesh,
        world: Mat4,
        camera: &Camera,
        mut state: State,
    ) {
        self.bindings.uniforms.place(world, camera, &state);
        let own_words = self.program.linked.varying_words();
        let has_room = own_words + TILE_WORDS <= limits::VARYING_WORDS;
        let sheet = self.texture.filter(|_| mesh.is_tiled() && has_room);
        let closures = self.into_closures(mesh);
        // The alpha test is the shader's own job.
        state.alpha_test = None;
        let state = closures.fit(state.front(camera.front));
        match sheet {
            None => pass.draw_program(mesh.into(), 1, state, closures.interface(), closures),
            Some(sheet) => {
                let interface = Interface { words: own_words + TILE_WORDS, ..closures.interface() };
                let closures = OnTiles { closures, own_words, mesh, sheet };
                pass.draw_program(mesh.into(), 1, state, interface, closures);
            }
        }
    }

    fn into_closures(self, mesh: &'a Mesh) -> ProgramClosures<'a, impl Fn(usize, usize) -> Vec4> {
        let Self { texture, color, program, mut bindings } = self;
        bindings.textures[BASE_TEXTURE_SLOT] =
            texture.map_or(BoundTexture::Plain(Vec4::ONE), BoundTexture::Texture);
        let columns = program.columns(mesh);
        bindings.into_closures(mesh.topology(), move |vertex, location| match columns[location] {
            Column::Color => mesh.vertices()[vertex].color * color,
            column => column.read(mesh, vertex),
        })
    }
}

impl fmt::Debug for Glsl<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Glsl").field("program", self.program).finish_non_exhaustive()
    }
}
