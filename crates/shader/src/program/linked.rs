//! A linked pair of shaders.

use std::fmt;
use std::sync::OnceLock;

use goldraster_core::Result;

use super::attribute::Attribute;
use super::codes::{Codes, Tracked, assemble};
use super::layout::UniformLayout;
use super::link::Linkage;
use crate::ir::{CompileTracked, Module};
use crate::source::{PerStage, Source, Span, Stage};

/// A vertex and a fragment shader, linked and ready to run.
pub struct Program {
    sources: PerStage<Source>,
    attributes: Vec<Attribute>,
    layout: UniformLayout,
    colors: usize,
    pub(super) linkage: Linkage,
    pub(super) codes: Codes,
    compile_tracked: PerStage<CompileTracked>,
    /// Compiled when a replay first asks for it.
    tracked: OnceLock<Option<Tracked>>,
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
            compile_tracked: PerStage {
                vertex: vertex.compile_tracked,
                fragment: fragment.compile_tracked,
            },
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
        let compile = |stage| self.compile_tracked.of(stage)(self.source(stage)).ok();
        let link = || {
            let vertex = &compile(Stage::Vertex)?;
            let fragment = &compile(Stage::Fragment)?;
            Tracked::new(&self.sources, PerStage { vertex, fragment }, &self.linkage).ok()
        };
        self.tracked.get_or_init(link).as_ref()
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Program({:?}, {:?})", self.sources.vertex.path, self.sources.fragment.path)
    }
}
