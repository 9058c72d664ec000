//! A diagnostic picture, and what every view makes one with.

use glam::{Vec3, vec3};
use goldraster_base::{Image, Result, to_byte};
use goldraster_core::{Blend, Format, Pass, State, Target};
use rayon::prelude::*;

use crate::scene::{Draw, DrawList};

/// Where nothing is drawn.
pub const BACKDROP: Vec3 = vec3(0.04, 0.05, 0.1);

/// Where a blended material is this faint, what lies behind it is shown.
const FAINT: f32 = 0.1;

/// A diagnostic picture, and what its colours mean.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagram {
    /// Opaque, and of the scene's size.
    pub picture: Image,
    /// Red, green and blue bytes, each with its meaning.
    pub legend: Vec<([u8; 3], String)>,
}

impl Diagram {
    pub(super) fn new(
        picture: Image,
        legend: impl IntoIterator<Item = (Vec3, impl Into<String>)>,
    ) -> Self {
        let entry =
            |(color, meaning): (Vec3, _)| (color.to_array().map(to_byte), Into::into(meaning));
        Self { picture: picture.opaque(), legend: legend.into_iter().map(entry).collect() }
    }
}

/// Runs a pass on a new target with the size and depth of `list`'s, and one sample a pixel.
pub fn run(pass: &Pass, list: &DrawList, format: Format, clear: Vec3) -> Result<Image> {
    let mut target = Target::with_format(list.size.x, list.size.y, format, 1)?;
    target.clear(clear.extend(1.0), list.render_target.clear_depth);
    pass.render(&mut target)?;
    Ok(target.to_image())
}

/// The draw's state, but with holes in place of blending.
pub fn solid(draw: &Draw) -> State {
    let State { blend, alpha_test, color_mask: [red, green, blue, _], .. } = draw.state;
    let faint = (blend != Blend::NONE).then_some(FAINT);
    State {
        blend: Blend::NONE,
        alpha_test: alpha_test.into_iter().chain(faint).reduce(f32::max),
        color_mask: [red || green || blue; 4],
        ..draw.state
    }
}

/// A picture from a value for each pixel.
pub fn paint<T: Sync>(
    list: &DrawList,
    values: &[T],
    color: impl Fn(&T) -> Vec3 + Sync,
) -> Result<Image> {
    let pixels: Vec<_> =
        values.par_iter().map(|value| color(value).extend(1.0).to_array().map(to_byte)).collect();
    Image::from_rgba8(list.size.x, list.size.y, pixels.into_flattened())
}

/// A bright colour for a node, far in hue from those of the nodes just before and after it.
pub fn node_color(node: usize) -> Vec3 {
    let hue = (node as f64 * 0.618_033_988_749_895 + 0.55).fract() as f32;
    let pure = ((hue + vec3(1.0, 2.0 / 3.0, 1.0 / 3.0)).fract() * 6.0 - 3.0).abs() - 1.0;
    let paleness = [0.3, 0.15, 0.5][node % 3];
    pure.clamp(Vec3::ZERO, Vec3::ONE).lerp(Vec3::ONE, paleness) * 0.95
}
