//! The sky, and soft round spots.

use goldraster::glam::{Vec2, Vec3, ivec2, vec2};

use crate::Result;
use crate::noise::{clouds, waves};
use crate::paint::{centred, hex, opaque, ramp, smooth};

pub fn save() -> Result {
    opaque("landscape.png", [640, 240], landscape)?;
    centred("spot.png", 64, |point| Vec3::ONE.extend(smooth(1.0, 0.0, point.length())))?;
    centred("glow.png", 64, |point| {
        let radius = point.length();
        Vec3::ONE.extend(smooth(1.0, 0.3, radius) / (1.0 + 24.0 * radius * radius))
    })
}

/// Clouds above three ranges of mountains.
fn landscape(uv: Vec2) -> Vec3 {
    let sky = ramp(&[0x4a90d9, 0x8cc2ee, 0xd8ecf4, 0xfdf2dc], uv.y);
    let cover = |uv: Vec2| clouds(50, uv, 5) + 0.1 * clouds(51, uv, 20) - 0.7 * (uv.y - 0.33).abs();
    let cloud = ramp(&[0xd3def0, 0xffffff], 0.7 + 2.0 * (cover(uv) - cover(uv - 0.015)));
    let ranges = [(0.62, 0.2, 0x9db6d6), (0.78, 0.12, 0x739fb8), (0.91, 0.06, 0x4f8a82)];
    let backdrop = sky.lerp(cloud, 0.9 * smooth(0.0, 0.3, cover(uv)));
    (52..).zip(ranges).fold(backdrop, |behind, (seed, (level, height, color))| {
        let ridge = |octave: i32| {
            waves(seed, vec2(uv.x, 0.37), ivec2(5 << octave, 1)) / (1 << octave) as f32
        };
        let depth = uv.y - level + height * (0..5).map(ridge).sum::<f32>();
        let misty = hex(color).lerp(hex(0xdcebec), 0.6 * smooth(0.0, 0.35, depth));
        behind.lerp(misty, smooth(0.0, 0.006, depth))
    })
}
