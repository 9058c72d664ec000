//! `[output]` and `[surfaces.NAME]`.

use glam::{UVec2, Vec4};

use super::{camera, textures};
use crate::scene::canvas::{Canvas, OUTPUT, check_memory};
use crate::scene::syntax::{Table, Value};
use crate::{Filter, Format, Result, Sampler, Wrap, limits};

const SHARED: &[&str] = &["size", "clear", "clear_depth", "format", "samples"];

/// The output, and whether the picture keeps its alpha.
pub fn output(value: Option<Value>) -> Result<(Canvas, bool)> {
    let mut output = blank(UVec2::new(640, 360), Vec4::W);
    let Some(value) = value else { return Ok((output, false)) };
    let table = value.table("`output`")?.only(&[SHARED, &["alpha"]].concat())?;
    fill(&mut output, table)?;
    fit_in_memory(std::slice::from_ref(&output), value)?;
    Ok((output, table.switch("alpha")?))
}

pub fn surface(value: Value, output: &Canvas) -> Result<Canvas> {
    let keys = [SHARED, textures::SAMPLER, &["camera", "depth"]].concat();
    let table = value.table("a surface")?.only(&keys)?;
    let mut surface = Canvas {
        name: value.key.into(),
        follows_output: !table.has("size"),
        sampler: textures::sampler(table, Wrap::Clamp)?,
        shows_depth: table.has("depth"),
        lens: table.read("camera", camera::lens)?,
        ..blank(output.written_size, Vec4::ZERO)
    };
    fill(&mut surface, table)?;
    Ok(surface)
}

/// Blames the `latest` canvas if there is no room for it.
pub fn fit_in_memory(canvases: &[Canvas], latest: Value) -> Result<()> {
    check_memory(canvases, canvases[OUTPUT].written_size).map_err(|error| latest.blame(error))
}

fn blank(written_size: UVec2, clear: Vec4) -> Canvas {
    Canvas {
        name: String::new(),
        written_size,
        follows_output: true,
        clear,
        clear_depth: 1.0,
        format: Format::Rgba8,
        samples: 1,
        sampler: Sampler::new().filter(Filter::Linear),
        shows_depth: false,
        lens: None,
        inputs: Vec::new(),
    }
}

fn fill(canvas: &mut Canvas, table: Table) -> Result<()> {
    table.fill(&mut canvas.written_size, "size", size)?;
    table.fill(&mut canvas.clear, "clear", Value::color)?;
    table.fill(&mut canvas.clear_depth, "clear_depth", Value::fraction)?;
    table.fill(&mut canvas.format, "format", Value::variant)?;
    table.fill(&mut canvas.samples, "samples", samples)
}

fn size(value: Value) -> Result<UVec2> {
    let [width, height] = value.array("a width and a height")?;
    Ok(UVec2::new(width.whole(1..=limits::IMAGE_SIDE)?, height.whole(1..=limits::IMAGE_SIDE)?))
}

fn samples(value: Value) -> Result<u32> {
    let count = value.whole(1..=8_u32).ok().filter(|count| count.is_power_of_two());
    count.ok_or_else(|| value.mismatch("1, 2, 4 or 8"))
}
