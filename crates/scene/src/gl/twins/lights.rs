//! The lights as `lit.fsh` reads them: sorted by kind, so that each kind has a loop of its own.

use glam::Vec3;

use crate::shaders::LightShape;
use crate::{Falloff, Light, Lighting};

const KINDS: [&str; 3] = ["POINTS", "FLASHLIGHTS", "SUNS"];

fn kind(light: &Light) -> usize {
    match light.shape {
        LightShape::Lamp { cone: None, .. } => 0,
        LightShape::Lamp { .. } => 1,
        LightShape::Sun { .. } => 2,
    }
}

/// Each kind's name in the shader, and how many there are.
pub(super) fn counts(lighting: &Lighting) -> [(&'static str, usize); 3] {
    let count = |wanted| lighting.lights.iter().filter(|light| kind(light) == wanted).count();
    std::array::from_fn(|kind| (KINDS[kind], count(kind)))
}

pub(super) fn is_inverse_square(light: &Light) -> bool {
    matches!(light.shape, LightShape::Lamp { falloff: Falloff::InverseSquare, .. })
}

/// The contents of the `Lights` block.
pub fn light_block(lighting: &Lighting) -> Vec<f32> {
    let mut lights = lighting.lights.clone();
    lights.sort_by_key(kind);
    lights.iter().flat_map(fields).flatten().collect()
}

/// The shader's `Light` in the std140 layout.
fn fields(light: &Light) -> [[f32; 4]; 4] {
    let color = light.color.extend(if light.baked { 0.0 } else { 1.0 }).into();
    let unused = [0.0; 4];
    let channel = f32::from(light.shadow_channel);
    match light.shape {
        LightShape::Sun { direction } => {
            [color, unused, direction.extend(0.0).into(), [0.0, 0.0, channel, 0.0]]
        }
        LightShape::Lamp { position, radius, cone, .. } => [
            color,
            position.extend(radius.recip()).into(),
            cone.map_or(Vec3::ZERO, |it| it.direction)
                .extend(is_inverse_square(light).into())
                .into(),
            [cone.map_or(0.0, |it| it.outer), cone.map_or(0.0, |it| it.inner), channel, 0.0],
        ],
    }
}
