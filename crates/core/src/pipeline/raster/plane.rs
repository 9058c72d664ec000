//! Values that are linear on the screen, set up from the snapped corners in double precision.
//!
//! They are measured from the primitive's first corner, so no bit depends on tiles or batches.

use std::ops::{Add, Mul};

use fearless_simd::{f32x16, f64x8, prelude::*};
use glam::{DVec2, IVec2};

use crate::lanes::each;
use crate::pipeline::blocks::{STRIPS, SUBPIXELS, place};
use crate::pipeline::geometry::primitive::Primitive;

#[derive(Clone, Copy)]
pub(in crate::pipeline) struct Plane {
    /// The change in one subpixel along x and y.
    pub gradient: DVec2,
    pub at_origin: f64,
}

impl Plane {
    /// The value at so many subpixels from the origin, for one point or a vector of them.
    #[inline(always)]
    pub fn at<T>(&self, x: T, y: T) -> T
    where
        T: Add<Output = T> + Add<f64, Output = T> + Mul<f64, Output = T>,
    {
        (x * self.gradient.x + self.at_origin) + y * self.gradient.y
    }

    /// The value at each lane of a block, whose first lane is `start` subpixels from the origin.
    #[inline(always)]
    pub fn in_block<S: Simd>(&self, simd: S, start: IVec2) -> [f32x16<S>; STRIPS] {
        let mut strips = [f32x16::splat(simd, 0.0); STRIPS];
        for (strip, values) in strips.iter_mut().enumerate() {
            *values = self.in_strip(simd, start, strip);
        }
        strips
    }

    /// One strip of that.
    #[inline(always)]
    pub fn in_strip<S: Simd>(&self, simd: S, start: IVec2, strip: usize) -> f32x16<S> {
        let subpixels = |pixels: i32| f64::from(pixels * SUBPIXELS);
        let left =
            f64x8::load_array(simd, each!(lane => subpixels(place(lane)[0]))) + f64::from(start.x);
        let y = f64x8::load_array(simd, each!(lane => subpixels(place(lane)[1])))
            + (f64::from(start.y) + subpixels(2 * strip as i32));
        self.at(left, y).narrow(self.at(left + subpixels(4), y))
    }

    /// Its value, if that is the same everywhere.
    #[inline(always)]
    pub fn constant(&self) -> Option<f64> {
        (self.gradient == DVec2::ZERO).then_some(self.at_origin)
    }
}

/// What all the planes of one primitive share.
pub(in crate::pipeline) struct Basis {
    pub origin: IVec2,
    /// Those of the second and third corners' barycentrics.
    gradients: [DVec2; 2],
}

impl Basis {
    #[inline(always)]
    pub fn of(primitive: &Primitive) -> Self {
        let [a, b, c] = &primitive.corners;
        let (second, third) = ((b.at - a.at).as_dvec2(), (c.at - a.at).as_dvec2());
        let gradients = if primitive.is_thin_line {
            [second / second.length_squared(), DVec2::ZERO]
        } else {
            let scale = 1.0 / second.perp_dot(third);
            [third.perp() * -scale, second.perp() * scale]
        };
        Self { origin: a.at, gradients }
    }

    /// The plane with these values at the corners.
    #[inline(always)]
    pub fn plane(&self, [a, b, c]: [f64; 3]) -> Plane {
        Plane { gradient: self.gradients[0] * (b - a) + self.gradients[1] * (c - a), at_origin: a }
    }
}
