//! The barycentrics of a primitive's second and third vertices at each fragment, with perspective.

use fearless_simd::{f32x8, f32x16, f64x4, prelude::*};
use glam::IVec2;

use super::batch::{Batch, Run};
use crate::lanes::{LANES, each};
use crate::pipeline::blocks::{STRIPS, SUBPIXELS, place};
use crate::pipeline::raster::plane::{Basis, Plane};
use crate::pipeline::row::PIECE;

/// The x and y where each lane is shaded, in subpixels, with room after them as in a `Row`.
#[repr(align(64))]
pub(super) struct Places(pub [[f64; LANES + PIECE]; 2]);

impl Places {
    pub const ZERO: Self = Self([[0.0; LANES + PIECE]; 2]);

    #[inline(always)]
    pub fn set(&mut self, batch: &Batch, tile_origin: IVec2) {
        let first = tile_origin * SUBPIXELS + batch.place();
        for (lane, &pixel) in batch.pixels().iter().enumerate() {
            let [x, y] = place(pixel.into());
            self.0[0][lane] = f64::from(first.x + x * SUBPIXELS);
            self.0[1][lane] = f64::from(first.y + y * SUBPIXELS);
        }
    }

    #[inline(always)]
    pub fn piece<S: Simd>(&self, simd: S, first_lane: usize, origin: IVec2) -> Offsets<S> {
        let [x, y] = self.0.each_ref().map(|row| &row[first_lane % LANES..][..PIECE]);
        let origin = origin.as_dvec2();
        Offsets([
            [
                f64x4::from_slice(simd, &x[..4]) - origin.x,
                f64x4::from_slice(simd, &y[..4]) - origin.y,
            ],
            [
                f64x4::from_slice(simd, &x[4..]) - origin.x,
                f64x4::from_slice(simd, &y[4..]) - origin.y,
            ],
        ])
    }
}

/// The subpixels along x and y from a primitive's origin to the two halves of a piece.
#[derive(Clone, Copy)]
pub(super) struct Offsets<S: Simd>([[f64x4<S>; 2]; 2]);

impl<S: Simd> Offsets<S> {
    #[inline(always)]
    pub fn on(self, plane: &Plane) -> f32x8<S> {
        let [low, high] = self.0;
        plane.at(low[0], low[1]).narrow(plane.at(high[0], high[1]))
    }
}

/// 1 / w, and the barycentrics of the second and third vertices over w, are linear on the screen.
pub(super) struct Barycentrics {
    pub inverse_w: Plane,
    over_w: [Plane; 2],
    pub origin: IVec2,
    /// Whether w is 1 throughout, as it is in 2D.
    is_affine: bool,
}

impl Barycentrics {
    #[inline(always)]
    pub fn of(Run { chunk, primitive, .. }: &Run) -> Self {
        let basis = Basis::of(primitive);
        let in_parent = primitive.barycentrics(&chunk.cuts);
        let inverse_w = primitive.corners.map(|corner| f64::from(corner.inverse_w));
        let over_w = [
            basis.plane(each!(corner => in_parent[corner].x * inverse_w[corner])),
            basis.plane(each!(corner => in_parent[corner].y * inverse_w[corner])),
        ];
        let origin =
            basis.origin - chunk.layout.device.model().map_or(IVec2::ZERO, |gpu| gpu.centre_shift);
        let inverse_w = basis.plane(inverse_w);
        Self { inverse_w, over_w, origin, is_affine: inverse_w.constant() == Some(1.0) }
    }

    /// Those with no perspective, for a chunk that keeps its vertices' w.
    #[inline(always)]
    pub fn on_screen(run: &Run) -> Self {
        let mut planes = Self::of(run);
        for (plane, &slot) in planes.over_w.iter_mut().zip(&run.primitive.parent.vertices[1..]) {
            let w = f64::from(run.chunk.w[slot as usize]);
            *plane = Plane { gradient: plane.gradient * w, at_origin: plane.at_origin * w };
        }
        Self { is_affine: true, ..planes }
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, at: Offsets<S>) -> [f32x8<S>; 2] {
        if self.is_affine {
            return [at.on(&self.over_w[0]), at.on(&self.over_w[1])];
        }
        let inverse_w = at.on(&self.inverse_w);
        let w = f32x8::splat(inverse_w.simd, 1.0) / inverse_w;
        [at.on(&self.over_w[0]) * w, at.on(&self.over_w[1]) * w]
    }

    /// The same for the whole block whose first lane is shaded at `first`, in subpixels.
    #[inline(always)]
    pub fn in_block<S: Simd>(&self, simd: S, first: IVec2) -> [[f32x16<S>; STRIPS]; 2] {
        let start = first - self.origin;
        let [mut second, mut third] =
            [self.over_w[0].in_block(simd, start), self.over_w[1].in_block(simd, start)];
        if !self.is_affine {
            for (strip, inverse_w) in self.inverse_w.in_block(simd, start).into_iter().enumerate() {
                let w = f32x16::splat(simd, 1.0) / inverse_w;
                (second[strip], third[strip]) = (second[strip] * w, third[strip] * w);
            }
        }
        [second, third]
    }
}
