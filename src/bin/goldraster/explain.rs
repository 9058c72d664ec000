//! `goldraster explain`: how one pixel got its colour.

use clap::Args;
use goldraster::glam::Vec4;
use goldraster::{ExplainedFragment, Explanation, History, SurfaceHistory, Varying};
use goldraster_base::to_byte;
use serde_json::{Map, Value, json};

use crate::input::Input;
use crate::judging::node_json;
use crate::report::{Report, Result};
use crate::scene_args::SceneArgs;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct ExplainArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// The pixel's column, from 0 at the left
    #[arg(value_parser = coordinate)]
    x: u32,
    /// The pixel's row, from 0 at the top
    #[arg(value_parser = coordinate)]
    y: u32,
    /// Explain a pixel of this surface, not of the output
    #[arg(long, value_name = "NAME")]
    surface: Option<String>,
    /// Stop a capture after this draw, and explain a pixel of what it draws on
    #[arg(long, value_name = "N")]
    draw: Option<usize>,
}

impl ExplainArgs {
    pub fn run(&self) -> Result<Report> {
        let mut input = Input::open(&self.scene)?;
        input.select(self.surface.as_deref(), self.draw)?;
        let pixel = [self.x, self.y];
        Ok(match input {
            Input::Scene(scene) => {
                let found = scene.explain(self.x, self.y)?;
                Report::new(found.to_string(), pixel_json(pixel, found.color, Some(&found)))
            }
            Input::Capture(capture) => {
                let history = capture.explain(self.x, self.y)?;
                Report::new(history.to_string(), history_json(pixel, &history))
            }
        })
    }
}

fn pixel_json([x, y]: [u32; 2], color: Vec4, drawn: Option<&Explanation>) -> Value {
    json!({
        "x": x,
        "y": y,
        "color": color.to_array().map(to_byte),
        "float_color": numbers(color.to_array()),
        "depth": drawn.map(|it| number(it.depth)),
        "stencil": drawn.map(|it| it.stencil),
        "clear_color": drawn.map(|it| numbers(it.clear_color.to_array())),
        "clear_depth": drawn.map(|it| number(it.clear_depth)),
        "fragments": drawn.iter().flat_map(|it| &it.fragments).map(fragment).collect::<Value>(),
    })
}

/// A scene's keys tell of the first surface that is drawn on.
fn history_json(pixel: [u32; 2], history: &History) -> Value {
    let surface = |SurfaceHistory { name, pixel, color, origin, drawn, .. }: &SurfaceHistory| {
        let mut json = pixel_json(*pixel, *color, drawn.as_ref());
        json["surface"] = json!(name);
        json["origin"] = json!(origin);
        json
    };
    let drawn = history.surfaces.iter().find_map(|surface| surface.drawn.as_ref());
    let mut json = pixel_json(pixel, history.color, drawn);
    json["history"] = history.surfaces.iter().map(surface).collect();
    json["nan"] = json!(history.nan);
    json
}

fn fragment(fragment: &ExplainedFragment) -> Value {
    let ExplainedFragment { node, material, surfaces, trace, reads, .. } = fragment;
    let mut json = json!({
        "node": node_json(node),
        "node_index": node.index,
        "material": material,
        "surfaces": surfaces,
        "triangle": trace.primitive,
        "outcome": trace.outcome.to_string().replace(' ', "_"),
        "front": trace.is_front,
        "barycentrics": numbers(trace.barycentrics.to_array()),
        "depth": number(trace.depth),
        "varyings": named(&trace.varyings),
        "output": numbers(trace.output.to_array()),
        "covered_samples": trace.covered_samples,
        "drawn_samples": trace.drawn_samples,
        "color_after": numbers(trace.color_after.to_array()),
        "depth_after": number(trace.depth_after),
        "stencil_after": trace.stencil_after,
    });
    if let Some(pass) = node.pass {
        json["pass"] = pass.into();
        json["instance"] = trace.instance.into();
        json["outputs"] = named(&trace.inspection.outputs).into();
        json["reads"] = named(reads).into();
    }
    json
}

fn named(all: &[Varying]) -> Map<String, Value> {
    let value = |value: &[f64]| numbers(value.iter().map(|&number| number as f32));
    all.iter().map(|varying| (varying.name.clone(), value(&varying.value))).collect()
}

fn numbers(values: impl IntoIterator<Item = f32>) -> Value {
    values.into_iter().map(number).collect()
}

/// With a float's own shortest digits: 0.1, and not the 0.10000000149 of widening it.
fn number(value: f32) -> Value {
    value.to_string().parse::<f64>().ok().into()
}

fn coordinate(text: &str) -> std::result::Result<u32, &'static str> {
    text.parse().map_err(|_| "pixels are counted in whole numbers from 0")
}
