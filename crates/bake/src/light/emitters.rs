//! The triangles that glow, to aim rays at.

use glam::Vec2;

use crate::trace::Hit;
use crate::warp::{sample_cdf, square_to_triangle};
use crate::world::{Instance, World};

/// Each is picked in proportion to the light that it gives off.
pub(crate) struct Emitters {
    triangles: Vec<u32>,
    cdf: Vec<f32>,
    /// 1 / the sum of area times brightness.
    scale: f32,
}

impl Emitters {
    pub fn new(world: &World) -> Self {
        let mut triangles = Vec::new();
        let mut cdf = Vec::new();
        let mut total = 0.0;
        for instance in world.instances.iter().filter(|instance| brightness(instance) > 0.0) {
            for at in instance.triangles.clone() {
                total += world.triangles[at].area() * f64::from(brightness(instance));
                triangles.push(at as u32);
                cdf.push(total);
            }
        }
        let cdf = cdf.into_iter().map(|so_far| (so_far / total) as f32).collect();
        Self { triangles, cdf, scale: total.recip() as f32 }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    /// A point on one of them.
    #[inline(always)]
    pub fn sample(&self, mut sample: Vec2) -> Hit {
        let triangle = self.triangles[sample_cdf(&self.cdf, &mut sample.x)];
        Hit { triangle, barycentrics: square_to_triangle(sample) }
    }

    /// How densely samples fall, by solid angle, on a point of `instance` that is this far away and
    /// turned to the ray by this cosine.
    #[inline(always)]
    pub fn pdf(&self, instance: &Instance, distance: f32, cosine: f32) -> f32 {
        brightness(instance) * self.scale * (distance * distance) / cosine
    }
}

#[inline(always)]
fn brightness(instance: &Instance) -> f32 {
    if instance.is_decal { 0.0 } else { instance.emission.abs().element_sum() }
}
