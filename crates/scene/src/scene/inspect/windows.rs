//! Cuts a pass down to a few small windows of its target.

use glam::{IVec2, Mat4, UVec2, Vec2};
use goldraster_core::Rect;

use crate::Camera;
use crate::scene::{Draw, DrawList};

/// Farther, in pixels, than any GPU or bug moves a vertex.
const MARGIN: i32 = 3;

/// Leaves the pixels in the `windows`, which must not overlap, as they would be.
pub fn confine(list: &mut DrawList, windows: &[Rect]) {
    list.draws = list.draws.iter().flat_map(|draw| confined(draw, windows, list.size)).collect();
}

fn confined<'a>(draw: &Draw<'a>, windows: &[Rect], size: UVec2) -> Vec<Draw<'a>> {
    let whole = Span { min: IVec2::ZERO, max: size.as_ivec2() };
    let scissor = draw.state.scissor.map_or(whole, Span::of);
    let viewport = draw.state.viewport.map_or(whole, Span::of);
    let is_touched = |window: &Span| {
        draw.material.moves_vertices()
            || narrowed(draw.camera, viewport, *window).may_see(draw.mesh, draw.world)
    };
    let parts = windows.iter().filter_map(|&window| Span::of(window).within(scissor));
    let mut parts: Vec<_> = parts.filter(is_touched).collect();
    // A triangle costs about as much as a pixel, so a large mesh is drawn only once.
    if let Some(around) = parts.iter().copied().reduce(Span::join)
        && draw.mesh.primitive_count() * (parts.len() - 1) > around.pixels()
    {
        parts = vec![around];
    }
    let cut = |part: Span| {
        let mut draw = *draw;
        draw.state.scissor = Some(part.rect());
        draw
    };
    parts.into_iter().map(cut).collect()
}

/// A camera that sees only what lands near one window.
fn narrowed(camera: Camera, viewport: Span, window: Span) -> Camera {
    let to_clip = |pixel: IVec2| {
        let share = (pixel - viewport.min).as_vec2() / (viewport.max - viewport.min).as_vec2();
        (share * 2.0 - 1.0) * Vec2::new(1.0, -1.0)
    };
    let [first, last] = [window.min - MARGIN, window.max + MARGIN].map(to_clip);
    let zoom = Mat4::from_scale((2.0 / (last - first).abs()).extend(1.0));
    let shift = Mat4::from_translation(-first.midpoint(last).extend(0.0));
    let projection = (zoom * shift).as_dmat4() * camera.projection.as_dmat4();
    Camera { projection: projection.as_mat4(), ..camera }
}

/// The pixels from `min` to just before `max`.
#[derive(Clone, Copy)]
struct Span {
    min: IVec2,
    max: IVec2,
}

impl Span {
    fn of(rect: Rect) -> Self {
        let min = IVec2::new(rect.x, rect.y);
        Self { min, max: min.saturating_add_unsigned(UVec2::new(rect.width, rect.height)) }
    }

    fn rect(self) -> Rect {
        let size = (self.max - self.min).as_uvec2();
        Rect { x: self.min.x, y: self.min.y, width: size.x, height: size.y }
    }

    fn within(self, other: Self) -> Option<Self> {
        let shared = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        shared.min.cmplt(shared.max).all().then_some(shared)
    }

    fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn pixels(self) -> usize {
        (self.max - self.min).element_product() as usize
    }
}
