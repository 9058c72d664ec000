//! The depth buffer, stretched so that small differences show.

use glam::Vec3;
use goldraster_base::Result;

use super::diagram::{BACKDROP, Diagram, paint};
use crate::scene::{Stage, Targets};

const NEAREST: Vec3 = Vec3::ONE;
const FARTHEST: Vec3 = Vec3::splat(0.2);

pub fn draw(stage: &Stage, targets: &mut Targets) -> Result<Diagram> {
    let depths = stage.render(targets)?.to_depth();
    let clear = stage.list.render_target.clear_depth;
    let drawn = || depths.iter().copied().filter(|&depth| depth != clear);
    let least = drawn().fold(1.0, f32::min);
    let most = drawn().fold(0.0, f32::max);
    // A buffer that is cleared to a low value holds reversed depth.
    let (near, far) = if clear < 0.5 { (most, least) } else { (least, most) };
    let picture = paint(&stage.list, &depths, |&depth| match depth {
        depth if depth == clear => BACKDROP,
        depth if depth == near => NEAREST,
        depth => NEAREST.lerp(FARTHEST, (depth - near) / (far - near)),
    })?;
    let legend = [
        (least <= most).then(|| (NEAREST, format!("depth {near}"))),
        (least < most).then(|| (FARTHEST, format!("depth {far}"))),
        Some((BACKDROP, format!("depth {clear}, as cleared"))),
    ];
    Ok(Diagram::new(picture, legend.into_iter().flatten()))
}
