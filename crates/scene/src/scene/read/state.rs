//! The keys of a material that set the pipeline's state.

use crate::scene::syntax::{Table, Value};
use crate::{Blend, Equation, Rect, Result, State, Stencil, limits};

const MODES: &[(&str, Blend)] = &[
    ("none", Blend::NONE),
    ("normal", Blend::NORMAL),
    ("add", Blend::ADD),
    ("subtract", Blend::SUBTRACT),
    ("max", Blend::MAX),
];

const STENCIL: &[&str] =
    &["test", "reference", "read_mask", "write_mask", "fail", "depth_fail", "pass"];

/// Reads the keys over `state`, which holds the defaults that the shader implies.
pub fn state(table: Table, mut state: State) -> Result<State> {
    table.fill(&mut state.blend, "blend", blend)?;
    if let Some([color, alpha]) = table.read("blend_op", one_or_two)? {
        (state.blend.color.op, state.blend.alpha.op) = (color.variant()?, alpha.variant()?);
    }
    table.fill(&mut state.cull, "cull", Value::variant)?;
    table.fill(&mut state.depth_test, "depth_test", Value::variant)?;
    table.fill(&mut state.depth_write, "depth_write", Value::flag)?;
    table.fill(&mut state.depth_bias, "depth_bias", Value::numbers)?;
    table.fill(&mut state.alpha_test, "alpha_test", alpha_test)?;
    table.fill(&mut state.color_mask, "color_mask", color_mask)?;
    table.fill(&mut state.alpha_to_coverage, "alpha_to_coverage", Value::flag)?;
    if let Some(table) = table.read("stencil", |value| value.table("a stencil"))? {
        let front = stencil(table.only(&[STENCIL, &["back"]].concat())?, Stencil::new())?;
        let back = |value: Value| stencil(value.table("a stencil's back")?.only(STENCIL)?, front);
        (state.stencil, state.back_stencil) = (Some(front), table.read("back", back)?);
    }
    state.viewport = table.read("viewport", |value| rect(value, 1))?;
    state.scissor = table.read("scissor", |value| rect(value, 0))?;
    Ok(state)
}

fn stencil(table: Table, mut stencil: Stencil) -> Result<Stencil> {
    let byte = |value: Value| value.whole(0..=u8::MAX);
    table.fill(&mut stencil.test, "test", Value::variant)?;
    table.fill(&mut stencil.reference, "reference", byte)?;
    table.fill(&mut stencil.read_mask, "read_mask", byte)?;
    table.fill(&mut stencil.write_mask, "write_mask", byte)?;
    table.fill(&mut stencil.fail, "fail", Value::variant)?;
    table.fill(&mut stencil.depth_fail, "depth_fail", Value::variant)?;
    table.fill(&mut stencil.pass, "pass", Value::variant)?;
    Ok(stencil)
}

fn blend(value: Value) -> Result<Blend> {
    if value.is_text() {
        return value.choice(MODES).map(|(_, blend)| blend);
    }
    let equation = |source: Value, destination: Value| -> Result<Equation> {
        let (source, destination) = (source.variant()?, destination.variant()?);
        Ok(Equation { source, destination, ..Blend::NORMAL.color })
    };
    let wanted = "a mode, or a list of 2 or 4 factors";
    let [a, b, c, d] = match value.length() {
        Some(2) => value.array(wanted).map(|[a, b]| [a, b, a, b])?,
        _ => value.array(wanted)?,
    };
    Ok(Blend { color: equation(a, b)?, alpha: equation(c, d)? })
}

fn one_or_two(value: Value) -> Result<[Value; 2]> {
    value.one_or_each("one operation, or one for colour and one for alpha")
}

/// `false` turns off the test that `vegetation` implies.
fn alpha_test(value: Value) -> Result<Option<f32>> {
    if value.item.get_ref().as_bool() == Some(false) {
        Ok(None)
    } else {
        value.fraction().map(Some)
    }
}

fn color_mask(value: Value) -> Result<[bool; 4]> {
    let letters = value.text()?;
    let mask = ['r', 'g', 'b', 'a'].map(|channel| letters.contains(channel));
    if mask.iter().filter(|&&written| written).count() == letters.len() {
        return Ok(mask);
    }
    Err(value.must_be("some of the letters r, g, b and a, each at most once"))
}

fn rect(value: Value, least_side: u32) -> Result<Rect> {
    let [x, y, width, height] = value.array("[x, y, width, height]")?;
    let side = least_side..=limits::IMAGE_SIDE;
    let place = -(limits::IMAGE_SIDE as i32)..=limits::IMAGE_SIDE as i32;
    Ok(Rect {
        x: x.whole(place.clone())?,
        y: y.whole(place)?,
        width: width.whole(side.clone())?,
        height: height.whole(side)?,
    })
}
