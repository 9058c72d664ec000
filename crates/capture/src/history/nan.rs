//! Finds what first made a NaN. A target of bytes stores one as 0, and a clamp may hide it, so the
//! fragments' outputs and reads count too.

use glam::{IVec2, Vec4};
use goldraster_base::Result;
use goldraster_core::{Device, Outcome};
use goldraster_driver::journal::Part;
use goldraster_driver::model::{Buffer, Transfer};

use super::reads::Source;
use super::tracing::{Fragment, Place, Traced};
use crate::frame::{Frame, Plan, first_samples};

#[derive(Default)]
pub struct Finding<'a> {
    /// What brought a NaN to this surface.
    pub cause: Option<String>,
    /// The surface that it was read from, and the step that read it.
    pub source: Option<(&'a Source, usize)>,
}

/// `color` is what the pixel holds in the end.
pub fn find<'a>(frame: &Frame, traced: &'a Traced, color: Vec4) -> Finding<'a> {
    let drawn: Vec<_> =
        traced.fragments.iter().filter(|it| it.is_drawn() && !it.is_integer).collect();
    let replacing = drawn.iter().rposition(|it| it.trace.outcome == Outcome::Written);
    let drawn = &drawn[replacing.unwrap_or(0)..];
    if let Some(found) = drawn.iter().find_map(|fragment| of_fragment(frame, fragment)) {
        return found;
    }
    let blended = drawn.iter().find(|it| it.trace.color_after.is_nan());
    let cause = match (traced.origin.filter(|_| replacing.is_none()), blended) {
        _ if !color.is_nan() => None,
        (Some(step), _) => {
            Some(format!("first written by {}", frame.outline.describe(step, &frame.steps[step])))
        }
        (None, Some(fragment)) => Some(format!("first made by {}, in blending", fragment.label)),
        (None, None) => Some("first written by a clear".into()),
    };
    Finding { cause, source: None }
}

fn of_fragment<'a>(frame: &Frame, fragment: &'a Fragment) -> Option<Finding<'a>> {
    let Fragment { label, trace, sources, step, .. } = fragment;
    let input = trace.varyings.iter().find(|it| it.value.iter().any(|value| value.is_nan()));
    let source = sources.iter().find(|source| source.value.is_nan());
    let cause = match (input, source, &fragment.nan_in_buffer) {
        (None, Some(source), _) => {
            let name = frame.outline.name_of(&source.slice);
            let cause = Some(format!("{label} read it from `{name}`"));
            return Some(Finding { cause, source: source.is_flat.then_some((source, *step)) });
        }
        _ if !trace.output.is_nan() => return None,
        (Some(input), ..) => {
            format!("first made by {label}, whose vertex shader gives it as `{}`", input.name)
        }
        (_, _, Some(word)) => format!(
            "first written by {} to a buffer, from which {label} read it",
            writer(frame, word.clone(), *step)
        ),
        _ => format!("first made by {label}, in its fragment shader"),
    };
    Some(Finding { cause: Some(cause), source: None })
}

/// What wrote a word of a buffer before the step `end`, through any copies.
fn writer(frame: &Frame, mut word: Buffer, mut end: usize) -> String {
    while let Some(step) = frame.last_writer(&Part::Bytes(word.clone()), end) {
        let Some(Transfer::CopyBuffer { source, target }) = frame.steps[step].transfer() else {
            return frame.outline.describe(step, &frame.steps[step]);
        };
        word = source.slice(word.offset().saturating_sub(target.offset()), 4);
        end = step;
    }
    "the same pass".into()
}

/// The texel that gave a read its NaN. A filter mixes in those next to the one that it names.
pub fn texel_of(
    frame: &Frame,
    device: &Device,
    plan: &Plan,
    source: &Source,
    end: usize,
) -> Result<Place> {
    frame.replay_until(device, plan, end)?;
    let last = source.slice.size().as_ivec2() - 1;
    let place = |step: IVec2| {
        let pixel = (source.pixel.as_ivec2() + step).clamp(IVec2::ZERO, last).as_uvec2();
        Place { slice: source.slice.clone(), pixel, end }
    };
    let texels = first_samples(&source.slice)?;
    let around = [0, -1, 1].into_iter().flat_map(|y| [0, -1, 1].map(|x| place(IVec2::new(x, y))));
    let mut found =
        around.filter(|it| texels.pixel(it.pixel.x, it.pixel.y).is_some_and(Vec4::is_nan));
    Ok(found.next().unwrap_or_else(|| place(IVec2::ZERO)))
}
