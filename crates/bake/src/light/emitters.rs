//! The triangles that glow, to aim views at.

use glam::{Vec2, Vec3};

use crate::spread::{on_triangle, pick};
use crate::world::{Surface, World};

/// Each is picked in proportion to the light that it gives off.
pub(crate) struct Emitters {
    triangles: Vec<u32>,
    totals: Vec<f32>,
    /// 1 / the sum of area times brightness.
    scale: f32,
}

impl Emitters {
    pub fn new(world: &World) -> Self {
        let (mut triangles, mut totals, mut total) = (Vec::new(), Vec::new(), 0.0);
        for surface in world.surfaces.iter().filter(|surface| brightness(surface) > 0.0) {
            for at in surface.triangles.clone() {
                total += world.triangles[at].area() * f64::from(brightness(surface));
                triangles.push(at as u32);
                totals.push(total);
            }
        }
        let totals = totals.into_iter().map(|so_far| (so_far / total) as f32).collect();
        Self { triangles, totals, scale: total.recip() as f32 }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    /// A triangle, and the weights of a point on it.
    #[inline(always)]
    pub fn pick(&self, mut throw: Vec2) -> (u32, Vec3) {
        (self.triangles[pick(&self.totals, &mut throw.x)], on_triangle(throw))
    }

    /// How densely picks fall, by solid angle, on a point of `surface` that is this far away and
    /// turned to the eye by this cosine.
    #[inline(always)]
    pub fn density(&self, surface: &Surface, distance: f32, cosine: f32) -> f32 {
        brightness(surface) * self.scale * (distance * distance) / cosine
    }
}

#[inline(always)]
fn brightness(surface: &Surface) -> f32 {
    if surface.is_decal { 0.0 } else { surface.emission.abs().element_sum() }
}
