//! A ray, which is a camera with one pixel, and what it hits.

use glam::Vec3;

/// A back counts as this much deeper than it is, so that of two faces that lie back to back a ray
/// hits the one that is turned to it.
pub(super) const BACK_DEPTH: f32 = 1.0 + 1.0 / (1 << 14) as f32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
    /// How far it goes.
    pub t_max: f32,
}

/// A point on a triangle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub triangle: u32,
    pub barycentrics: Vec3,
}

impl Ray {
    #[inline(always)]
    pub fn along(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction, t_max: f32::MAX }
    }

    /// Stops just short, so that the surface that `target` lies on is not in the way.
    #[inline(always)]
    pub fn between(origin: Vec3, target: Vec3) -> Self {
        let distance = origin.distance(target).max(f32::MIN_POSITIVE);
        Self { origin, direction: (target - origin) * distance.recip(), t_max: distance * 0.9999 }
    }
}
