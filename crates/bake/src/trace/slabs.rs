//! The slab test of one ray against a row of boxes.

use fearless_simd::{Simd, prelude::*};
use glam::Vec3;

use super::ray::Ray;
use super::row::{Lanes, Row, WIDTH};
use crate::world::ROUNDING;

/// A ray that is ready to meet boxes.
pub(super) struct SlabTest<S: Simd> {
    simd: S,
    /// For each axis, where it starts as the side that it enters by sees it, and as the other does.
    origins: [[f32; 2]; 3],
    inverse_direction: [f32; 3],
    /// For each axis, whether it enters by the high side.
    descends: [bool; 3],
}

impl<S: Simd> SlabTest<S> {
    /// It meets every box that it passes within `girth` of.
    #[inline(always)]
    pub fn new(simd: S, ray: &Ray, girth: f32) -> Self {
        // A finite inverse keeps NaN away, on which instruction sets disagree.
        let inverse_direction = ray.direction.recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20));
        let shift = Vec3::splat(girth).copysign(inverse_direction);
        let early = ray.origin + shift;
        let late = ray.origin - shift;
        Self {
            simd,
            origins: [[early.x, late.x], [early.y, late.y], [early.z, late.z]],
            inverse_direction: inverse_direction.into(),
            descends: inverse_direction.cmplt(Vec3::ZERO).into(),
        }
    }

    /// A bit for each box that it meets before `t_max`, and the depths at which it does.
    #[inline(always)]
    pub fn meets(&self, sides: &[[Row; 2]; 3], t_max: f32) -> (u64, [f32; WIDTH]) {
        let mut enters = Lanes::splat(self.simd, 0.0);
        let mut exits = Lanes::splat(self.simd, t_max);
        for (axis, sides) in sides.iter().enumerate() {
            let first = usize::from(self.descends[axis]);
            let [early, late] = self.origins[axis];
            enters =
                enters.max((sides[first].load(self.simd) - early) * self.inverse_direction[axis]);
            exits =
                exits.min((sides[1 - first].load(self.simd) - late) * self.inverse_direction[axis]);
        }
        let enters = enters * (1.0 - ROUNDING);
        (enters.simd_le(exits).to_bitmask(), enters.to_array())
    }
}
