//! The output and the surfaces.

use glam::{UVec2, Vec4};
use goldraster_base::Result;
use goldraster_core::{Format, Sampler, Wrap};

use super::sampler::sampler;
use crate::Tone;
use crate::description::{Color, Output, Surface, Target};
use crate::scene::file::Place;
use crate::scene::render_target::{OUTPUT, RenderTarget, check_memory};

pub fn output(output: &Output, at: Place) -> Result<RenderTarget> {
    let render_target = RenderTarget {
        tone: Tone::new(output.exposure.unwrap_or(0.0), output.tone_curve.unwrap_or_default()),
        ..render_target(output.target, output.size.unwrap_or([640, 360]).into(), Vec4::W)
    };
    fit_in_memory(std::slice::from_ref(&render_target), at).map(|()| render_target)
}

pub fn surface(surface: &Surface, at: Place, output: &RenderTarget) -> Result<RenderTarget> {
    let size = surface.size.map_or(output.written_size, UVec2::from);
    Ok(RenderTarget {
        name: at.key.into(),
        follows_output: surface.size.is_none(),
        sampler: sampler(&surface.sampler, at, Wrap::Clamp)?,
        shows_depth: surface.depth.is_some(),
        camera: surface.camera,
        ..render_target(surface.target, size, Vec4::ZERO)
    })
}

/// Blames the `latest` render target if there is no room for it.
pub fn fit_in_memory(render_targets: &[RenderTarget], latest: Place) -> Result<()> {
    check_memory(render_targets, render_targets[OUTPUT].written_size)
        .map_err(|error| latest.blame(error))
}

fn render_target(target: Target, written_size: UVec2, clear: Vec4) -> RenderTarget {
    RenderTarget {
        name: String::new(),
        written_size,
        follows_output: true,
        clear: target.clear.map_or(clear, Color::rgba),
        clear_depth: target.clear_depth.unwrap_or(1.0),
        format: target.format.unwrap_or(Format::Rgba8),
        samples: target.samples.unwrap_or(1),
        tone: Tone::NONE,
        sampler: Sampler::new(),
        shows_depth: false,
        camera: None,
        inputs: Vec::new(),
    }
}
