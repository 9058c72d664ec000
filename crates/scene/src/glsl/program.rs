//! A compiled pair of GameMaker's shaders.

use std::fmt;
use std::path::Path;

use glam::Vec4;
use goldraster_base::files::{extension, read_text_up_to};
use goldraster_base::limits;
use goldraster_core::{Error, Result};
use goldraster_shader::{Module, Program, Source, Stage, Uniform, UniformLayout, glsl};

use super::attributes::{Column, Roles};
use super::dialect::GAMEMAKER;
use super::uniforms::check_settable;
use crate::Mesh;

const PASS_THROUGH: &str = include_str!("preamble/pass-through.vsh");

/// What stands in for what a mesh lacks, as on a GPU.
const MISSING: Column = Column::Everywhere(Vec4::W);

/// A vertex and a fragment shader in GLSL ES 1.00, as GameMaker takes them, compiled and linked.
/// [`Glsl`](crate::Glsl) draws with it.
///
/// ```
/// let program = goldraster::GlslProgram::from_text(None, "
///     uniform vec4 u_tint;
///     void main() { gl_FragColor = u_tint; }
/// ")?;
/// assert!(program.uniforms().eq(["u_tint"]));
/// # Ok::<(), goldraster::Error>(())
/// ```
pub struct GlslProgram {
    pub(crate) linked: Program,
    roles: Roles,
    /// The uniforms that users must set. Of an array of structs, that is the first element.
    pub(crate) needed: Vec<usize>,
    /// Whether its vertex stage is the user's, which may put a mesh anywhere.
    pub(crate) moves_vertices: bool,
}

impl GlslProgram {
    /// Compiles a `.vsh` and a `.fsh`. Without the first, it uses GameMaker's pass-through, which
    /// gives `v_vTexcoord` and `v_vColour`.
    pub fn open(vertex: Option<&Path>, fragment: &Path) -> Result<Self> {
        let vertex = vertex.map(|path| read(Stage::Vertex, path)).transpose()?;
        Self::new(vertex, read(Stage::Fragment, fragment)?)
    }

    /// Like [`open`](Self::open), from the shaders' text.
    pub fn from_text(vertex: Option<&str>, fragment: &str) -> Result<Self> {
        let vertex = vertex.map(|text| Source::new(Stage::Vertex, "vertex shader", text));
        Self::new(vertex, Source::new(Stage::Fragment, "fragment shader", fragment))
    }

    /// Whether a file's name is that of a shader: `.vsh` or `.fsh`, or else `.vert` or `.frag`.
    pub fn is_shader(path: impl AsRef<Path>) -> bool {
        stage_of(path.as_ref()).is_some()
    }

    /// Compiles one shader file by itself, only to find its mistakes.
    pub fn check(path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let unknown = || Error::new("a shader's name ends in `.vsh` or `.fsh`").in_file(path);
        let source = read(stage_of(path).ok_or_else(unknown)?, path)?;
        Program::check(&compile(source)?)
    }

    /// The names of the uniforms that the shaders read, without GameMaker's own. A struct has one
    /// for each field, such as `lights[0].color`.
    pub fn uniforms(&self) -> impl Iterator<Item = &str> {
        self.layout().own().filter(|uniform| uniform.is_used).map(|uniform| uniform.name.as_str())
    }

    fn new(vertex: Option<Source>, fragment: Source) -> Result<Self> {
        let moves_vertices = vertex.is_some();
        let pass_through =
            || Source::new(Stage::Vertex, "GameMaker's pass-through vertex shader", PASS_THROUGH);
        let vertex = compile(vertex.unwrap_or_else(pass_through))?;
        let fragment = compile(fragment)?;
        let is_given = |name| vertex.varyings().any(|given| given == name);
        let cure = (!moves_vertices && !fragment.varyings().all(is_given))
            .then_some("name the shader's `.vsh` as `vertex`");
        let linked = Program::link(vertex, fragment).map_err(|error| error.help_if(cure))?;
        let uniforms = linked.layout().uniforms();
        let needed = (0..uniforms.len()).filter(|&index| is_needed(&uniforms[index])).collect();
        Ok(Self { roles: Roles::new(linked.attributes()), linked, needed, moves_vertices })
    }

    pub(crate) fn layout(&self) -> &UniformLayout {
        self.linked.layout()
    }

    /// The index of a uniform that users can set.
    pub(crate) fn find_uniform(&self, name: &str) -> Result<usize> {
        check_settable(name)?;
        self.layout().find(name)
    }

    /// What each attribute reads in `mesh`.
    pub(crate) fn columns<'a>(&self, mesh: &'a Mesh) -> Vec<Column<'a>> {
        self.roles.columns(mesh).map(|column| column.unwrap_or(MISSING)).collect()
    }

    /// A warning, if the shader reads an attribute that `mesh` lacks.
    pub(crate) fn unmatched(&self, mesh: &Mesh) -> Option<Error> {
        let mut pairs = self.linked.attributes().iter().zip(self.roles.columns(mesh));
        let (lacking, _) =
            pairs.find(|(attribute, column)| attribute.is_used && column.is_none())?;
        let message =
            format!("a mesh has nothing for `{}`, which so reads (0, 0, 0, 1)", lacking.name);
        let help = "attributes with names of their own take a vertex buffer's `uv`, `tangent` and \
            `float` elements in order";
        Some(self.linked.source(Stage::Vertex).error(lacking.span, message).help(help))
    }
}

impl fmt::Debug for GlslProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Glsl{:?}", self.linked)
    }
}

fn stage_of(path: &Path) -> Option<Stage> {
    match extension(path).as_str() {
        "vsh" | "vert" => Some(Stage::Vertex),
        "fsh" | "frag" => Some(Stage::Fragment),
        _ => None,
    }
}

fn read(stage: Stage, path: &Path) -> Result<Source> {
    Ok(Source::new(stage, path, read_text_up_to(path, limits::SHADER_BYTES)?))
}

fn compile(source: Source) -> Result<Module> {
    glsl::compile(source, GAMEMAKER)
}

fn is_needed(uniform: &Uniform) -> bool {
    uniform.is_used && !uniform.is_predeclared && !uniform.name.replace("[0]", "").contains('[')
}
