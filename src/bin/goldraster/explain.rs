//! `goldraster explain`: how one pixel got its colour.

use clap::Args;
use goldraster::{ExplainedFragment, TracedFragment};
use serde_json::{Map, Value, json};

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
}

impl ExplainArgs {
    pub fn run(&self) -> Result<Report> {
        let mut scene = self.scene.open()?;
        scene.select_surface(self.surface.as_deref())?;
        let pixel = scene.explain(self.x, self.y)?;
        let json = json!({
            "x": self.x,
            "y": self.y,
            "color": pixel.to_rgba8(),
            "float_color": numbers(pixel.color.to_array()),
            "depth": number(pixel.depth),
            "stencil": pixel.stencil,
            "clear_color": numbers(pixel.clear_color.to_array()),
            "clear_depth": number(pixel.clear_depth),
            "fragments": pixel.fragments.iter().map(fragment).collect::<Value>(),
        });
        Ok(Report::new(pixel.to_string(), json))
    }
}

fn fragment(fragment: &ExplainedFragment) -> Value {
    let ExplainedFragment { node, material, surfaces, trace, .. } = fragment;
    json!({
        "node": node_json(node),
        "node_index": node.index,
        "material": material,
        "surfaces": surfaces,
        "triangle": trace.primitive,
        "outcome": trace.outcome.to_string().replace(' ', "_"),
        "front": trace.is_front,
        "barycentrics": numbers(trace.barycentrics.to_array()),
        "depth": number(trace.depth),
        "varyings": varyings(trace),
        "output": numbers(trace.output.to_array()),
        "covered_samples": trace.covered_samples,
        "drawn_samples": trace.drawn_samples,
        "color_after": numbers(trace.color_after.to_array()),
        "depth_after": number(trace.depth_after),
        "stencil_after": trace.stencil_after,
    })
}

fn varyings(trace: &TracedFragment) -> Map<String, Value> {
    let value = |value: &[f64]| numbers(value.iter().map(|&number| number as f32));
    trace.varyings.iter().map(|varying| (varying.name.clone(), value(&varying.value))).collect()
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
