//! Joins the vertex stage's outputs to the fragment stage's inputs.

use std::collections::HashMap;

use super::code::Value;
use super::lower::{Global, Lowered};
use super::text::Source;
use crate::suggest::guess;
use crate::{Result, limits};

/// Where a word of the fragment stage's inputs comes from.
#[derive(Clone, Copy)]
pub enum Feed {
    Varying(usize),
    /// An axis of `gl_FragCoord`.
    Place(usize),
    Front,
    /// The middle of a point, which is one pixel large; or nothing that is read.
    Half,
}

#[derive(Default)]
pub struct Joint {
    pub varyings: Vec<Global>,
    /// Their words, in the vertex stage.
    pub values: Vec<Value>,
    pub feeds: Vec<Feed>,
}

pub fn join(
    sources: &[Source; 2],
    [vertex, fragment]: &[Lowered; 2],
    has_vertex_file: bool,
) -> Result<Joint> {
    let given: HashMap<_, _> =
        vertex.outputs.iter().map(|output| (output.name.as_str(), output)).collect();
    let mut joint = Joint::default();
    for input in &fragment.inputs {
        let (name, words) = (input.name.as_str(), 0..input.ty.words());
        let error = |message: String| sources[1].error(input.span, message);
        match (name, given.get(name)) {
            ("gl_FragCoord", _) => joint.feeds.extend(words.map(Feed::Place)),
            ("gl_FrontFacing", _) => joint.feeds.push(Feed::Front),
            (_, Some(output)) if output.ty != input.ty => {
                let (here, there, file) = (&input.ty, &output.ty, sources[0].path.display());
                return Err(error(format!(
                    "the varying `{name}` is a `{here}` here, but a `{there}` in {file}"
                )));
            }
            _ if !input.is_used || name == "gl_PointCoord" => {
                joint.feeds.extend(words.map(|_| Feed::Half))
            }
            (_, Some(output)) => {
                let word = joint.values.len();
                joint.values.extend(&vertex.results[output.word..][words.clone()]);
                joint.feeds.extend(words.map(|at| Feed::Varying(word + at)));
                joint.varyings.push(Global { word, ..input.clone() });
                if joint.values.len() > limits::VARYING_WORDS {
                    return Err(error(format!(
                        "with this, the varyings hold more than {} numbers",
                        limits::VARYING_WORDS
                    )));
                }
            }
            (_, None) => {
                let names = vertex
                    .outputs
                    .iter()
                    .map(|it| it.name.as_str())
                    .filter(|it| !it.starts_with("gl_"));
                let guess = guess(name, names);
                let cure = if has_vertex_file {
                    "declare it there too"
                } else {
                    "name the shader's `.vsh` as `vertex`"
                };
                let message = format!("{} has no varying `{name}`", sources[0].path.display());
                return Err(
                    error(message).help(guess.filter(|_| has_vertex_file).unwrap_or(cure.into()))
                );
            }
        }
    }
    Ok(joint)
}
