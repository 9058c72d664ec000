//! The output and the surfaces.

use glam::{UVec2, Vec4};
use goldraster_base::Result;
use goldraster_core::{Format, Sampler, Wrap};

use super::sampler::sampler;
use crate::description::{Color, Output, Surface, Target};
use crate::scene::canvas::{Canvas, OUTPUT, check_memory};
use crate::scene::file::Place;

pub fn output(output: &Output, at: Place) -> Result<Canvas> {
    let canvas = canvas(output.target, output.size.unwrap_or([640, 360]).into(), Vec4::W);
    fit_in_memory(std::slice::from_ref(&canvas), at).map(|()| canvas)
}

pub fn surface(surface: &Surface, at: Place, output: &Canvas) -> Result<Canvas> {
    let size = surface.size.map_or(output.written_size, UVec2::from);
    Ok(Canvas {
        name: at.key.into(),
        follows_output: surface.size.is_none(),
        sampler: sampler(&surface.sampler, at, Wrap::Clamp)?,
        shows_depth: surface.depth.is_some(),
        camera: surface.camera,
        ..canvas(surface.target, size, Vec4::ZERO)
    })
}

/// Blames the `latest` canvas if there is no room for it.
pub fn fit_in_memory(canvases: &[Canvas], latest: Place) -> Result<()> {
    check_memory(canvases, canvases[OUTPUT].written_size).map_err(|error| latest.blame(error))
}

fn canvas(target: Target, written_size: UVec2, clear: Vec4) -> Canvas {
    Canvas {
        name: String::new(),
        written_size,
        follows_output: true,
        clear: target.clear.map_or(clear, Color::rgba),
        clear_depth: target.clear_depth.unwrap_or(1.0),
        format: target.format.unwrap_or(Format::Rgba8),
        samples: target.samples.unwrap_or(1),
        sampler: Sampler::new(),
        shows_depth: false,
        camera: None,
        inputs: Vec::new(),
    }
}
