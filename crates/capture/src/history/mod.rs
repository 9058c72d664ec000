//! How a pixel of a capture got its colour: on the picture, and on the surfaces that fed it.

mod nan;
mod reads;
mod tracing;

use std::fmt;

use glam::{UVec2, Vec4};
use goldraster_base::{Error, Result, limits, printable};
use goldraster_core::{Device, Outcome};
use goldraster_judge::{Explanation, words};

use crate::frame::{Frame, Plan};
use tracing::{Place, Traced};

pub(crate) use tracing::trace_step;

/// How a pixel of a capture got its colour. Printing it tells the story.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct History {
    /// Its colour in the picture.
    pub color: Vec4,
    /// First the picture's own surface, and then each one that the one before copied or read there.
    pub surfaces: Vec<SurfaceHistory>,
    /// If a NaN reaches it: what first made that, in words.
    pub nan: Option<String>,
}

/// What happened at one pixel of one surface.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SurfaceHistory {
    /// The surface's name.
    pub name: String,
    /// The pixel's column and row there.
    pub pixel: [u32; 2],
    /// Its colour, as it was read.
    pub color: Vec4,
    /// What wrote it before any draw, unless a pass cleared it: a copy, or a dispatch.
    pub origin: Option<String>,
    /// The draws on it since then, if it is an attachment.
    pub drawn: Option<Explanation>,
    color_text: String,
}

impl History {
    pub(crate) fn new(frame: &Frame, device: &Device, plan: &Plan, pixel: UVec2) -> Result<Self> {
        let shown = frame.shown(plan);
        let UVec2 { x: width, y: height } = shown.size;
        if pixel.cmpge(shown.size).any() {
            let UVec2 { x, y } = pixel;
            return Err(Error::new(format!(
                "pixel ({x}, {y}) is outside the {width}x{height} picture"
            ))
            .help(format!(
                "x runs from 0 to {} and y from 0 to {}",
                width - 1,
                height - 1
            )));
        }
        let mut history = Self { color: Vec4::ZERO, surfaces: Vec::new(), nan: None };
        let mut next = Some(Place {
            slice: shown.slice.clone(),
            pixel: shown.origin + pixel,
            end: frame.end(plan),
        });
        while let Some(place) =
            next.take().filter(|_| history.surfaces.len() < limits::FOLLOWED_SURFACES)
        {
            let traced = Traced::new(frame, device, plan, &place)?;
            let texel = place.texel(device)?;
            let texel = if shown.is_presented && history.surfaces.is_empty() {
                texel.opaque()
            } else {
                texel
            };
            let color = texel.pixel(0, 0).unwrap_or_default();
            let name = frame.outline.name_of(&place.slice);
            let finding = nan::find(frame, &traced, color);
            if let Some(cause) = finding.cause {
                history.nan = Some(format!(
                    "{cause}, at ({}, {}) of surface `{name}`",
                    place.pixel.x, place.pixel.y
                ));
            }
            next = match finding.source {
                Some((source, end)) => Some(nan::texel_of(frame, device, plan, source, end)?),
                None => feeder(frame, &traced),
            };
            history.surfaces.push(SurfaceHistory {
                drawn: traced.explanation(frame, place.pixel)?,
                origin: traced.origin.map(|step| frame.outline.describe(step, &frame.steps[step])),
                color_text: words::pixel(&texel, UVec2::ZERO),
                pixel: place.pixel.into(),
                name,
                color,
            });
        }
        history.color = history.surfaces[0].color;
        Ok(history)
    }
}

/// The pixel of another surface that shows there: one that the topmost fragment read, or else the one
/// that was copied.
fn feeder(frame: &Frame, traced: &Traced) -> Option<Place> {
    for fragment in traced.fragments.iter().rev().filter(|it| it.is_drawn()) {
        if let Some(source) = fragment.sources.iter().find(|source| source.is_picture(frame)) {
            return Some(Place {
                slice: source.slice.clone(),
                pixel: source.pixel,
                end: fragment.step,
            });
        }
        if fragment.trace.outcome == Outcome::Written {
            return None;
        }
    }
    traced.copied.clone().filter(|place| frame.outline.is_surface(&place.slice))
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, surface) in self.surfaces.iter().enumerate() {
            let SurfaceHistory { name, pixel: [x, y], origin, drawn, color_text, .. } = surface;
            let lead = if number == 0 { "on" } else { "\n\nthat comes from" };
            writeln!(f, "{lead} surface `{}`:", printable(name))?;
            match (drawn, origin.as_deref().map(printable)) {
                (Some(drawn), None) => write!(f, "{drawn}"),
                (Some(drawn), Some(origin)) => {
                    write!(f, "{drawn}\n\nits start was written by {origin}")
                }
                (None, Some(origin)) => {
                    write!(f, "pixel ({x}, {y}) is {color_text}, written by {origin}")
                }
                (None, None) => {
                    write!(f, "pixel ({x}, {y}) is {color_text}, and nothing writes it")
                }
            }?;
        }
        self.nan.iter().try_for_each(|nan| write!(f, "\n\nNaN: {}", printable(nan)))
    }
}
