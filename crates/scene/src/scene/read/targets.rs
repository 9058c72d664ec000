//! `[output]`, `[surfaces.NAME]` and `[[passes]]`.

use goldraster_base::{Result, limits};
use goldraster_core::Format;

use super::camera::camera;
use super::textures::sampler;
use super::values::{
    array, choice, choice_if, color, flag, fraction, list, number_if, string, whole,
};
use crate::description::{Output, Pass, Surface, Target};
use crate::scene::file::{Keys, Place};

/// Those that every shader can draw on and sample, here and with OpenGL.
const FORMATS: [Format; 10] = {
    use Format::*;
    [Rgba8, Rgba8Srgb, Rgba16f, Rgba32f, R8, Rg8, R16f, Rg16f, R32f, Rg32f]
};

pub fn output(at: Place) -> Result<Output> {
    Keys::read(at, "`output`", |keys| Output {
        size: keys.get("size", size),
        target: target(keys),
        alpha: keys.get("alpha", flag),
        exposure: keys
            .get("exposure", |at| number_if(at, |it| it.abs() <= 64.0, "-64 to 64 stops")),
        tone_curve: keys.get("tone_curve", choice),
    })
}

pub fn surface(at: Place) -> Result<Surface> {
    Keys::read(at, "a surface", |keys| Surface {
        size: keys.get("size", size),
        target: target(keys),
        sampler: sampler(keys),
        camera: keys.get("camera", camera),
        depth: keys.get("depth", string),
    })
}

fn target(keys: &mut Keys) -> Target {
    Target {
        clear: keys.get("clear", color),
        clear_depth: keys.get("clear_depth", fraction),
        format: keys.get("format", |at| choice_if(at, |format| FORMATS.contains(&format))),
        samples: keys.get("samples", samples),
    }
}

fn size(at: Place) -> Result<[u32; 2]> {
    array(at, "a width and a height", |side| whole(side, 1..=limits::IMAGE_SIDE))
}

fn samples(at: Place) -> Result<u32> {
    let count = whole(at, 1..=8_u32).ok().filter(|count| count.is_power_of_two());
    count.ok_or_else(|| at.mismatch("1, 2, 4 or 8"))
}

pub fn passes(at: Place) -> Result<Vec<Pass>> {
    match at.item.as_list().map(<[_]>::len) {
        None => Err(at.must_be("a list of tables").help("start each pass with [[passes]]")),
        Some(count) if count > limits::PASSES => {
            Err(at.error(format!("a scene can have at most {} passes", limits::PASSES)))
        }
        Some(_) => list(at, pass),
    }
}

fn pass(at: Place) -> Result<Pass> {
    Keys::read(at, "a pass", |keys| Pass {
        target: keys.get("target", pass_targets).unwrap_or_default(),
        nodes: keys.get("nodes", |at| list(at, string)).unwrap_or_default(),
        presets: keys.get("presets", |at| list(at, string)).unwrap_or_default(),
        camera: keys.get("camera", camera),
        clear: keys.get("clear", flag),
    })
}

fn pass_targets(at: Place) -> Result<Vec<String>> {
    match at.item.as_list().map(<[_]>::len) {
        None => Ok(vec![string(at)?]),
        Some(1..=limits::SCENE_PASS_TARGETS) => list(at, string),
        Some(_) => Err(at.mismatch(&format!("1 to {} surfaces", limits::SCENE_PASS_TARGETS))),
    }
}
