//! A linked pair of shaders.

use std::fmt;
use std::sync::OnceLock;

use goldraster_core::Result;

use super::attribute::Attribute;
use super::codes::{Codes, Tracked, assemble};
use super::layout::UniformLayout;
use super::link::Linkage;
use crate::ir::{Builder, EntryPoint, Module, Recompile};
use crate::source::{PerStage, Source, Span, Stage};

/// A vertex and a fragment shader, linked and ready to run.
pub struct Program {
    sources: PerStage<Source>,
    attributes: Vec<Attribute>,
    layout: UniformLayout,
    colors: usize,
    pub(super) linkage: Linkage,
    pub(super) codes: Codes,
    pub(super) allows_halves: bool,
    recompile: PerStage<Recompile>,
    /// Each is compiled when a replay first asks for it.
    tracked: OnceLock<Option<Tracked>>,
    relaxed: OnceLock<Option<Codes>>,
}

impl Program {
    /// Matches varyings and uniforms by name.
    ///
    /// # Errors
    /// Stages that disagree or are swapped, and a program that passes a limit.
    pub fn link(vertex: Module, fragment: Module) -> Result<Self> {
        for (module, stage) in [(&vertex, Stage::Vertex), (&fragment, Stage::Fragment)] {
            if module.source.stage != stage {
                let message = "a program takes a vertex shader and then a fragment shader";
                return Err(module.source.error(Span::PREAMBLE, message));
            }
        }
        let linkage = Linkage::new(&vertex, &fragment)?;
        let layout = UniformLayout::new(&vertex, &fragment)?;
        let sources = PerStage { vertex: vertex.source, fragment: fragment.source };
        let entry_points =
            PerStage { vertex: &vertex.entry_point, fragment: &fragment.entry_point };
        Ok(Self {
            attributes: vertex.inputs.iter().flat_map(Attribute::columns_of).collect(),
            colors: fragment.entry_point.results.len() / 4,
            codes: Codes::new(&sources, entry_points, &linkage)?,
            allows_halves: vertex.entry_point.allows_halves || fragment.entry_point.allows_halves,
            recompile: PerStage { vertex: vertex.recompile, fragment: fragment.recompile },
            relaxed: OnceLock::new(),
            tracked: OnceLock::new(),
            sources,
            layout,
            linkage,
        })
    }

    /// Finds the mistakes that linking would find in one stage by itself.
    pub fn check(module: &Module) -> Result<()> {
        let entry_point = &module.entry_point;
        let outputs = [&entry_point.results[..], &entry_point.varyings].concat();
        assemble(&module.source, entry_point, &outputs).map(drop)
    }

    /// What a stage was compiled from.
    pub fn source(&self, stage: Stage) -> &Source {
        self.sources.of(stage)
    }

    /// By their locations, which follow the order of declaration.
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    /// Its uniforms and samplers.
    pub fn layout(&self) -> &UniformLayout {
        &self.layout
    }

    /// How many numbers a vertex hands on.
    pub fn varying_words(&self) -> usize {
        self.linkage.sources.len()
    }

    /// How many targets it writes to.
    pub fn colors(&self) -> usize {
        self.colors
    }

    /// `None` if the marks make the code grow past a limit.
    pub(super) fn tracked(&self) -> Option<&Tracked> {
        self.tracked.get_or_init(|| self.relink(Builder::tracked, Tracked::new)).as_ref()
    }

    /// Its code in halves, unless it allows none or that grows past a limit.
    pub(super) fn relaxed(&self) -> Option<&Codes> {
        let link = || self.allows_halves.then(|| self.relink(Builder::relaxing, Codes::new))?;
        self.relaxed.get_or_init(link).as_ref()
    }

    fn relink<T>(
        &self,
        builder: fn() -> Builder,
        link: impl Fn(&PerStage<Source>, PerStage<&EntryPoint>, &Linkage) -> Result<T>,
    ) -> Option<T> {
        let compile = |stage| self.recompile.of(stage)(builder(), self.source(stage)).ok();
        let vertex = &compile(Stage::Vertex)?;
        let fragment = &compile(Stage::Fragment)?;
        link(&self.sources, PerStage { vertex, fragment }, &self.linkage).ok()
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Program({:?}, {:?})", self.sources.vertex.path, self.sources.fragment.path)
    }
}
