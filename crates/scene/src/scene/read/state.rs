//! The keys of a material that set the pipeline's state.

use goldraster_base::{Result, limits};
use goldraster_core::Factor;

use super::values::{array, choice, choice_if, flag, fraction, numbers, one_or_each, whole};
use crate::description::{AlphaTest, Blend, State, Stencil, StencilFace};
use crate::scene::file::{Keys, Place};

const MODES: &[(&str, Blend)] = &[
    ("none", Blend::None),
    ("normal", Blend::Normal),
    ("add", Blend::Add),
    ("subtract", Blend::Subtract),
    ("max", Blend::Max),
];

pub fn state(keys: &mut Keys) -> State {
    let operations = "one operation, or one for colour and one for alpha";
    State {
        blend: keys.get("blend", blend),
        blend_op: keys.get("blend_op", |at| one_or_each(at, operations, choice)),
        cull: keys.get("cull", choice),
        depth_test: keys.get("depth_test", choice),
        depth_write: keys.get("depth_write", flag),
        depth_bias: keys.get("depth_bias", numbers),
        alpha_test: keys.get("alpha_test", alpha_test),
        color_mask: keys.get("color_mask", color_mask),
        viewport: keys.get("viewport", |at| rect(at, 1)),
        scissor: keys.get("scissor", |at| rect(at, 0)),
        stencil: keys.get("stencil", stencil),
        alpha_to_coverage: keys.get("alpha_to_coverage", flag),
    }
}

fn stencil(at: Place) -> Result<Stencil> {
    Keys::read(at, "a stencil", |keys| Stencil {
        front: face(keys),
        back: keys.get("back", |at| Keys::read(at, "a stencil's back", face)),
    })
}

fn face(keys: &mut Keys) -> StencilFace {
    let byte = |at| whole(at, 0..=u8::MAX);
    StencilFace {
        test: keys.get("test", choice),
        reference: keys.get("reference", byte),
        read_mask: keys.get("read_mask", byte),
        write_mask: keys.get("write_mask", byte),
        fail: keys.get("fail", choice),
        depth_fail: keys.get("depth_fail", choice),
        pass: keys.get("pass", choice),
    }
}

fn blend(at: Place) -> Result<Blend> {
    if at.item.as_text().is_some() {
        return at.choice(MODES).map(|(_, mode)| mode);
    }
    let wanted = "a mode, or a list of 2 or 4 factors";
    Ok(Blend::Factors(match at.items().len() {
        2 => array(at, wanted, factor).map(|[from, to]| [from, to, from, to])?,
        _ => array(at, wanted, factor)?,
    }))
}

/// A scene has no blend constant, as GameMaker has none.
fn factor(at: Place) -> Result<Factor> {
    use Factor::{Constant, ConstantAlpha, InvConstant, InvConstantAlpha};
    choice_if(at, |it| !matches!(it, Constant | InvConstant | ConstantAlpha | InvConstantAlpha))
}

fn alpha_test(at: Place) -> Result<AlphaTest> {
    match at.item.as_flag() {
        Some(false) => Ok(AlphaTest::Off),
        _ => fraction(at).map(AlphaTest::Above),
    }
}

fn color_mask(at: Place) -> Result<String> {
    let letters = at.text()?;
    match "rgba".chars().filter(|&channel| letters.contains(channel)).count() == letters.len() {
        true => Ok(letters.into()),
        false => Err(at.must_be("some of the letters r, g, b and a, each at most once")),
    }
}

fn rect(at: Place, least_side: i32) -> Result<[i32; 4]> {
    let [x, y, width, height] = array(at, "[x, y, width, height]", Ok)?;
    let most = limits::IMAGE_SIDE as i32;
    let place = |at| whole(at, -most..=most);
    let side = |at| whole(at, least_side..=most);
    Ok([place(x)?, place(y)?, side(width)?, side(height)?])
}
