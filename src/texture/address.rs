//! From texture coordinates to texel numbers, along one axis.

use fearless_simd::{f32x16, i32x16, prelude::*};

use super::Wrap;
use crate::lanes::{at_least, up_to};

/// For each lane of a strip, a row or column of texels and the part of it that may be read.
#[derive(Clone, Copy)]
pub(super) struct Axis<S: Simd> {
    size: f32x16<S>,
    wrap: Wrap,
    first: i32x16<S>,
    last: i32x16<S>,
}

/// The two texels that linear filtering mixes, and the share of the second.
#[derive(Clone, Copy)]
pub(super) struct Taps<S: Simd> {
    pub before: i32x16<S>,
    pub after: i32x16<S>,
    pub share: f32x16<S>,
}

impl<S: Simd> Axis<S> {
    #[inline(always)]
    pub fn new(size: i32x16<S>, wrap: Wrap) -> Self {
        Self { size: size.to_float(), wrap, first: i32x16::splat(size.simd, 0), last: size - 1 }
    }

    /// Only the texels between the coordinates `low` and `high`, and at least one.
    #[inline(always)]
    pub fn within(self, low: f32x16<S>, high: f32x16<S>) -> Self {
        let start = (up_to(low, 1.0) * self.size + 0.5).to_int::<i32x16<S>>();
        let end = (up_to(high, 1.0) * self.size + 0.5).to_int::<i32x16<S>>();
        let first = start.min(self.last);
        Self { wrap: Wrap::Clamp, first, last: first.max(end - 1), ..self }
    }

    #[inline(always)]
    pub fn nearest(self, coordinate: f32x16<S>) -> i32x16<S> {
        let texel = self.position(coordinate).to_int();
        // A repeating position reaches `size` only by rounding up, so it belongs to the last texel.
        self.hold(if self.wrap == Wrap::Mirror { self.mirror(texel) } else { texel })
    }

    #[inline(always)]
    pub fn linear(self, coordinate: f32x16<S>) -> Taps<S> {
        self.linear_at(self.position(coordinate))
    }

    /// The taps around a position in texels.
    #[inline(always)]
    pub fn linear_at(self, position: f32x16<S>) -> Taps<S> {
        let whole = (position - 0.5).floor();
        let (before, share): (i32x16<S>, _) = (whole.to_int(), position - 0.5 - whole);
        let (before, after) = match self.wrap {
            Wrap::Repeat => (
                before.simd_lt(self.first).select(self.last, before),
                before.simd_lt(self.last).select(before + 1, self.first),
            ),
            Wrap::Clamp => (self.hold(before), self.hold(before + 1)),
            Wrap::Mirror => (self.hold(self.mirror(before)), self.hold(self.mirror(before + 1))),
        };
        Taps { before, after, share }
    }

    /// The coordinate in texels, within one period of the wrap mode. NaN gives 0.
    #[inline(always)]
    fn position(self, u: f32x16<S>) -> f32x16<S> {
        let reduced = match self.wrap {
            Wrap::Repeat => at_least(u - u.floor(), 0.0),
            Wrap::Clamp => up_to(u, 1.0),
            Wrap::Mirror => up_to(u - (u * 0.5).floor() * 2.0, 2.0),
        };
        reduced * self.size
    }

    #[inline(always)]
    fn mirror(self, texel: i32x16<S>) -> i32x16<S> {
        texel.min(self.last + self.last + 1 - texel)
    }

    #[inline(always)]
    fn hold(self, texel: i32x16<S>) -> i32x16<S> {
        texel.max(self.first).min(self.last)
    }
}
