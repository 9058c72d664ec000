//! Joins the vertex stage's outputs to the fragment stage's inputs, by name.

use std::collections::HashMap;

use goldraster_base::limits;
use goldraster_base::suggest::guess;
use goldraster_core::{Error, Result};

use crate::ir::{Global, Module, SystemValue};

/// Where a word of the fragment stage's inputs comes from.
#[derive(Clone, Copy)]
pub enum Feed {
    Varying {
        word: usize,
    },
    FragCoord {
        axis: usize,
    },
    FrontFacing,
    PointCoord,
    /// Nothing reads it.
    Unused,
}

#[derive(Default)]
pub struct Linkage {
    /// Those that the fragment stage reads, each with its first word among them.
    pub varyings: Vec<Global>,
    /// For each of their words, its place among the vertex stage's.
    pub sources: Vec<usize>,
    pub feeds: Vec<Feed>,
}

impl Linkage {
    pub fn new(vertex: &Module, fragment: &Module) -> Result<Self> {
        let outputs: HashMap<_, _> = vertex.outputs.iter().map(|it| (&it.name, it)).collect();
        let mut linkage = Self::default();
        for input in &fragment.inputs {
            let Global { name, ty, span, .. } = input;
            let words = 0..ty.words();
            let error = |message: String| Err(fragment.source.error(*span, message));
            match (input.system_value, outputs.get(name)) {
                (Some(value), _) => linkage.feeds.extend(words.map(|axis| match value {
                    SystemValue::FragCoord => Feed::FragCoord { axis },
                    SystemValue::FrontFacing => Feed::FrontFacing,
                    SystemValue::PointCoord => Feed::PointCoord,
                })),
                (_, Some(output)) if output.ty != *ty => {
                    let file = vertex.source.path.display();
                    let there = &output.ty;
                    return error(format!(
                        "the varying `{name}` is a `{ty}` here, but a `{there}` in {file}"
                    ));
                }
                _ if !input.is_used => linkage.feeds.extend(words.map(|_| Feed::Unused)),
                (_, Some(output)) => linkage.hand_on(input, output),
                (_, None) => return Err(missing(input, vertex, fragment)),
            }
            if linkage.sources.len() > limits::VARYING_WORDS {
                let most = limits::VARYING_WORDS;
                return error(format!("with this, the varyings hold more than {most} numbers"));
            }
        }
        Ok(linkage)
    }

    fn hand_on(&mut self, input: &Global, output: &Global) {
        let first = self.sources.len();
        let words = input.ty.words();
        self.sources.extend(output.word..output.word + words);
        self.feeds.extend((first..first + words).map(|word| Feed::Varying { word }));
        self.varyings.push(Global { word: first, ..input.clone() });
    }
}

fn missing(input: &Global, vertex: &Module, fragment: &Module) -> Error {
    let message = format!("{} has no varying `{}`", vertex.source.path.display(), input.name);
    let cure = guess(&input.name, vertex.varyings()).unwrap_or("declare it there too".into());
    fragment.source.error(input.span, message).help(cure)
}
