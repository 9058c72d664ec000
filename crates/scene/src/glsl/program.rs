//! A compiled pair of shaders.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::attributes::Attribute;
use super::code::{Code, Value};
use super::link::{self, Feed};
use super::lower::{Global, Lowered, lower};
use super::parse::parse;
use super::text::{Source, Span, Stage, preprocess};
use super::tracked::Tracked;
use super::uniforms::Layout;
use crate::assets::extension;
use crate::{Error, Result, limits};

const PASS_THROUGH: &str = include_str!("preamble/pass-through.vsh");

/// The compiler recurses as deeply as a shader nests, which no caller's stack need allow for.
const STACK_BYTES: usize = 64 << 20;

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
    /// The vertex stage's, then the fragment stage's.
    pub(super) sources: [Source; 2],
    pub(super) attributes: Vec<Attribute>,
    /// Those that the fragment stage reads, each with its first word among them.
    pub(super) varyings: Vec<Global>,
    /// Where each word of the fragment stage's inputs comes from.
    pub(super) feeds: Vec<Feed>,
    pub(crate) layout: Layout,
    pub(super) position_code: Code,
    pub(super) varying_code: Code,
    pub(super) fragment_code: Code,
    /// Compiled when `verify` first asks for it.
    tracked: OnceLock<Option<Tracked>>,
    /// How many targets it writes to.
    pub(crate) colors: usize,
    /// Whether its vertex stage is the user's, which may put a mesh anywhere.
    pub(crate) moves_vertices: bool,
}

impl GlslProgram {
    /// Compiles a `.vsh` and a `.fsh`. Without the first, it uses GameMaker's pass-through, which
    /// gives `v_vTexcoord` and `v_vColour`.
    pub fn open(vertex: Option<&Path>, fragment: &Path) -> Result<Self> {
        let vertex = vertex.map(|path| Source::open(Stage::Vertex, path)).transpose()?;
        Self::new(vertex, Source::open(Stage::Fragment, fragment)?)
    }

    /// Like [`open`](Self::open), from the shaders' text.
    pub fn from_text(vertex: Option<&str>, fragment: &str) -> Result<Self> {
        let source =
            |stage, name: &str, text: &str| Source { stage, path: name.into(), text: text.into() };
        let vertex = vertex.map(|text| source(Stage::Vertex, "vertex shader", text));
        Self::new(vertex, source(Stage::Fragment, "fragment shader", fragment))
    }

    /// Whether a file's name is that of a shader: `.vsh` or `.fsh`, or else `.vert` or `.frag`.
    pub fn is_shader(path: impl AsRef<Path>) -> bool {
        stage_of(path.as_ref()).is_some()
    }

    /// Compiles one shader file by itself, only to find its mistakes.
    pub fn check(path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let unknown = || Error::new("a shader's name ends in `.vsh` or `.fsh`").in_file(path);
        let source = Source::open(stage_of(path).ok_or_else(unknown)?, path)?;
        with_deep_stack(|| {
            let stage = compile(&source)?;
            assemble(&source, &stage, &stage.results).map(drop)
        })
    }

    /// The names of the uniforms that the shaders read, without GameMaker's own. A struct has one
    /// for each field, such as `lights[0].color`.
    pub fn uniforms(&self) -> impl Iterator<Item = &str> {
        self.layout.own().filter(|uniform| uniform.is_used).map(|uniform| uniform.name.as_str())
    }

    fn new(vertex: Option<Source>, fragment: Source) -> Result<Self> {
        let moves_vertices = vertex.is_some();
        let path = PathBuf::from("GameMaker's pass-through vertex shader");
        let vertex =
            vertex.unwrap_or(Source { stage: Stage::Vertex, path, text: PASS_THROUGH.into() });
        let sources = [vertex, fragment];
        with_deep_stack(|| {
            let stages = [compile(&sources[0])?, compile(&sources[1])?];
            let [vertex, fragment] = &stages;
            let joint = link::join(&sources, &stages, moves_vertices)?;
            Ok(Self {
                attributes: Attribute::all(&vertex.inputs),
                layout: Layout::new(&sources, &stages)?,
                position_code: assemble(&sources[0], vertex, vertex.output("gl_Position"))?,
                varying_code: assemble(&sources[0], vertex, &joint.values)?,
                fragment_code: assemble(&sources[1], fragment, fragment.color_words())?,
                tracked: OnceLock::new(),
                varyings: joint.varyings,
                feeds: joint.feeds,
                sources,
                colors: fragment.colors.max(1),
                moves_vertices,
            })
        })
    }

    pub(super) fn tracked(&self) -> Option<&Tracked> {
        let compile = || with_deep_stack(|| Ok(Tracked::new(&self.sources, &self.varyings)));
        self.tracked.get_or_init(|| compile().ok().flatten()).as_ref()
    }

    pub(super) fn varying_words(&self) -> usize {
        self.varyings.iter().map(|varying| varying.ty.words()).sum()
    }
}

impl fmt::Debug for GlslProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GlslProgram({:?}, {:?})", self.sources[0].path, self.sources[1].path)
    }
}

fn stage_of(path: &Path) -> Option<Stage> {
    match extension(path).as_str() {
        "vsh" | "vert" => Some(Stage::Vertex),
        "fsh" | "frag" => Some(Stage::Fragment),
        _ => None,
    }
}

fn compile(source: &Source) -> Result<Lowered> {
    lower(source, &parse(source, &preprocess(source)?)?)
}

fn assemble(source: &Source, stage: &Lowered, outputs: &[Value]) -> Result<Code> {
    let most = limits::SHADER_LIVE_NUMBERS;
    let crowded = || {
        source.error(Span::PREAMBLE, format!("the shader keeps more than {most} numbers at once"))
    };
    stage.builder.assemble(outputs, stage.memory).ok_or_else(crowded)
}

pub(super) fn with_deep_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread =
            thread.map_err(|error| Error::new(format!("cannot start the compiler: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
