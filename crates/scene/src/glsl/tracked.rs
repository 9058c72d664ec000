//! A program compiled again for `verify`, to find the results that GLSL leaves undefined.

use super::code::{Code, Taint};
use super::lower::{Global, Lowered, Site, lower_tracked};
use super::parse::parse;
use super::text::{Source, preprocess};
use crate::lanes::{note_undefined, ones};

/// Its outputs have the bits of the plain code's, and each says where it is undefined.
pub struct Tracked {
    pub position_code: Code,
    pub varying_code: Code,
    pub fragment_code: Code,
    /// For each stage, its sites in words.
    causes: [Vec<String>; 2],
}

impl Tracked {
    /// `None` if the marks make the code grow past a limit.
    pub fn new(sources: &[Source; 2], varyings: &[Global]) -> Option<Self> {
        let vertex = compile(&sources[0])?;
        let fragment = compile(&sources[1])?;
        let handed_on = varyings.iter().flat_map(|varying| vertex.output(&varying.name));
        let handed_on: Vec<_> = handed_on.copied().collect();
        let assemble = |stage: &Lowered, outputs| stage.builder.assemble(outputs, stage.memory);
        Some(Self {
            position_code: assemble(&vertex, vertex.output("gl_Position"))?,
            varying_code: assemble(&vertex, &handed_on)?,
            fragment_code: assemble(&fragment, fragment.color_words())?,
            causes: [causes(&sources[0], &vertex), causes(&sources[1], &fragment)],
        })
    }

    /// Tells `verify` why `taint` is undefined in some `lanes`, and gives those where it is.
    pub fn report(&self, stage: usize, taint: &Taint, lanes: u64) -> u64 {
        let undefined = taint.lanes() & lanes;
        let mut sites: Vec<_> = ones(undefined).map(|lane| usize::from(taint.0[lane])).collect();
        sites.dedup();
        sites.into_iter().for_each(|site| note_undefined(&self.causes[stage][site - 1]));
        undefined
    }
}

fn causes(source: &Source, stage: &Lowered) -> Vec<String> {
    let cause = |site: &Site| {
        let line = source.error(site.span, "").line().map(|line| format!(":{line}"));
        format!("{} ({}{})", site.cause, source.path.display(), line.unwrap_or_default())
    };
    stage.sites.iter().map(cause).collect()
}

fn compile(source: &Source) -> Option<Lowered> {
    lower_tracked(source, &parse(source, &preprocess(source).ok()?).ok()?).ok()
}
