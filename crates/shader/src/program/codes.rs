//! A program's machine code.

use goldraster_base::limits;
use goldraster_core::Result;

use super::link::Linkage;
use crate::ir::{EntryPoint, Site, Value};
use crate::machine::{self, Code};
use crate::source::{PerStage, Source, Span, Stage};

/// The code of each stage. A vertex's outputs are its position, and then its varyings.
pub struct Codes(PerStage<Code>);

impl Codes {
    pub fn new(
        sources: &PerStage<Source>,
        PerStage { vertex, fragment }: PerStage<&EntryPoint>,
        linkage: &Linkage,
    ) -> Result<Self> {
        let varyings = linkage.sources.iter().map(|&word| vertex.varyings[word]);
        let outputs: Vec<_> = vertex.results.iter().copied().chain(varyings).collect();
        Ok(Self(PerStage {
            vertex: assemble(&sources.vertex, vertex, &outputs)?,
            fragment: assemble(&sources.fragment, fragment, &fragment.results)?,
        }))
    }

    pub fn of(&self, stage: Stage) -> &Code {
        self.0.of(stage)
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
