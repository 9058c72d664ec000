//! A program's machine code.

use goldraster_base::limits;
use goldraster_core::Result;

use super::link::Linkage;
use crate::ir::{EntryPoint, Site, Value};
use crate::machine::{self, Code};
use crate::source::{PerStage, Source, Span, Stage};

/// One of the three things that the pipeline asks for.
#[derive(Clone, Copy)]
pub enum Task {
    Positions,
    /// Asked for only where a vertex may be seen.
    Varyings,
    Colors,
}

impl Task {
    pub fn stage(self) -> Stage {
        match self {
            Self::Positions | Self::Varyings => Stage::Vertex,
            Self::Colors => Stage::Fragment,
        }
    }
}

/// The code for each [`Task`].
pub struct Codes([Code; 3]);

impl Codes {
    pub fn new(
        sources: &PerStage<Source>,
        PerStage { vertex, fragment }: PerStage<&EntryPoint>,
        linkage: &Linkage,
    ) -> Result<Self> {
        let varyings: Vec<_> = linkage.sources.iter().map(|&word| vertex.varyings[word]).collect();
        Ok(Self([
            assemble(&sources.vertex, vertex, &vertex.results)?,
            assemble(&sources.vertex, vertex, &varyings)?,
            assemble(&sources.fragment, fragment, &fragment.results)?,
        ]))
    }

    pub fn of(&self, task: Task) -> &Code {
        &self.0[task as usize]
    }
}

pub fn assemble(source: &Source, entry_point: &EntryPoint, outputs: &[Value]) -> Result<Code> {
    machine::assemble(entry_point, outputs).ok_or_else(|| {
        let most = limits::SHADER_LIVE_NUMBERS;
        source.error(Span::PREAMBLE, format!("the shader keeps more than {most} numbers at once"))
    })
}

/// A program compiled again, to find the results that its language leaves undefined. Its outputs
/// have the bits of the plain code's.
pub struct Tracked {
    pub codes: Codes,
    /// Each site in words, with its file and line.
    pub causes: PerStage<Vec<String>>,
}

impl Tracked {
    pub fn new(
        sources: &PerStage<Source>,
        entry_points: PerStage<&EntryPoint>,
        linkage: &Linkage,
    ) -> Result<Self> {
        let vertex = causes(&sources.vertex, entry_points.vertex);
        let fragment = causes(&sources.fragment, entry_points.fragment);
        let codes = Codes::new(sources, entry_points, linkage)?;
        Ok(Self { codes, causes: PerStage { vertex, fragment } })
    }
}

fn causes(source: &Source, entry_point: &EntryPoint) -> Vec<String> {
    let describe = |site: &Site| {
        let line = source.error(site.span, "").line().map(|line| format!(":{line}"));
        format!("{} ({}{})", site.cause, source.path.display(), line.unwrap_or_default())
    };
    entry_point.sites.iter().map(describe).collect()
}
