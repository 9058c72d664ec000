//! From texture coordinates to texel numbers, along one axis, for `N` lanes.

use super::Wrap;
use crate::lanes::{each, math};

/// A row or column of texels, and the part of it that may be read.
pub(super) struct Axis<const N: usize> {
    size: [f32; N],
    wrap: Wrap,
    first: [f32; N],
    last: [f32; N],
}

/// The two texels that linear filtering mixes, and the share of the second.
pub(super) struct Taps<const N: usize> {
    pub before: [u32; N],
    pub after: [u32; N],
    pub share: [f32; N],
}

impl<const N: usize> Axis<N> {
    #[inline(always)]
    pub fn new(size: [f32; N], wrap: Wrap) -> Self {
        Self { size, wrap, first: [0.0; N], last: each!(i => size[i] - 1.0) }
    }

    /// Only the texels between the coordinates `low` and `high`, and at least one.
    #[inline(always)]
    pub fn within(size: [f32; N], low: &[f32; N], high: &[f32; N]) -> Self {
        let first: [f32; N] =
            each!(i => hold((low[i] * size[i]).round_ties_even(), 0.0, size[i] - 1.0));
        let last =
            each!(i => hold((high[i] * size[i]).round_ties_even() - 1.0, first[i], size[i] - 1.0));
        Self { size, wrap: Wrap::Clamp, first, last }
    }

    #[inline(always)]
    pub fn nearest(&self, coordinate: &[f32; N]) -> [u32; N] {
        let position = self.position(coordinate);
        let texel = each!(i => position[i].floor());
        // A repeating position reaches `size` only by rounding up, so it belongs to the last texel.
        self.hold(&if self.wrap == Wrap::Mirror { self.mirror(&texel) } else { texel })
    }

    #[inline(always)]
    pub fn linear(&self, coordinate: &[f32; N]) -> Taps<N> {
        self.linear_at(&self.position(coordinate))
    }

    /// The taps around a position in texels.
    #[inline(always)]
    pub fn linear_at(&self, position: &[f32; N]) -> Taps<N> {
        let before: [f32; N] = each!(i => (position[i] - 0.5).floor());
        let after: [f32; N] = each!(i => before[i] + 1.0);
        let share = each!(i => position[i] - 0.5 - before[i]);
        let (before, after) = match self.wrap {
            Wrap::Repeat => (
                each!(i => if before[i] < 0.0 { self.size[i] - 1.0 } else { before[i] }),
                each!(i => if after[i] < self.size[i] { after[i] } else { 0.0 }),
            ),
            Wrap::Clamp => (before, after),
            Wrap::Mirror => (self.mirror(&before), self.mirror(&after)),
        };
        Taps { before: self.hold(&before), after: self.hold(&after), share }
    }

    /// The coordinate in texels, within one period of the wrap mode. NaN gives 0.
    #[inline(always)]
    fn position(&self, u: &[f32; N]) -> [f32; N] {
        let reduced: [f32; N] = match self.wrap {
            Wrap::Repeat => each!(i => math::max(u[i] - u[i].floor(), 0.0)),
            Wrap::Clamp => each!(i => math::saturate(u[i])),
            Wrap::Mirror => each!(i => hold(u[i] - 2.0 * (u[i] * 0.5).floor(), 0.0, 2.0)),
        };
        each!(i => reduced[i] * self.size[i])
    }

    #[inline(always)]
    fn mirror(&self, texel: &[f32; N]) -> [f32; N] {
        each!(i => {
            if texel[i] < self.size[i] { texel[i] } else { 2.0 * self.size[i] - 1.0 - texel[i] }
        })
    }

    #[inline(always)]
    fn hold(&self, texel: &[f32; N]) -> [u32; N] {
        each!(i => math::to_int(hold(texel[i], self.first[i], self.last[i])) as u32)
    }
}

/// Clamps between limits that are not NaN, in two instructions. NaN gives `low`.
#[inline(always)]
pub(super) fn hold(value: f32, low: f32, high: f32) -> f32 {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}
