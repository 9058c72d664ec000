//! The arithmetic of linear filtering.

use std::hint::select_unpredictable as select;
use std::ops::{Add, Mul, Sub};

use crate::format::{Field, Numeric, from_level};
use crate::lanes::each;

#[inline(always)]
pub(super) fn mix<T>(a: T, b: T, fraction: T) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    a + (b - a) * fraction
}

/// Like [`mix`], but it keeps `a` where that is infinite or `b` has no part.
#[inline(always)]
pub(super) fn mix_safely(a: f32, b: f32, fraction: f32) -> f32 {
    select((fraction == 0.0) | a.is_infinite(), a, mix(a, b, fraction))
}

/// The mix of four values: top left, top right, bottom left and bottom right.
#[inline(always)]
pub(super) fn mix_four<T>([a, b, c, d]: [T; 4], x: T, y: T) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    mix(mix(a, b, x), mix(c, d, x), y)
}

/// [`mix_four`] for the values of a `field`, or for its levels if it mixes those.
#[inline(always)]
pub(super) fn mix_corners<const N: usize>(
    field: &Field,
    [a, b, c, d]: &[[f32; N]; 4],
    [x, y]: [&[f32; N]; 2],
    out: &mut [f32; N],
) {
    if field.mixes_levels {
        *out = each!(i => from_level(mix_four([a[i], b[i], c[i], d[i]], x[i], y[i])));
        return;
    }
    *out = each!(i => mix_four([a[i], b[i], c[i], d[i]], x[i], y[i]));
    // Mixing safely gives the same, unless a value is not finite or the first is -0.
    let is_odd = |i: usize| !out[i].is_finite() | (a[i].to_bits() == 1 << 31);
    if field.numeric == Numeric::Float && (0..N).fold(0, |any, i| any | u32::from(is_odd(i))) != 0 {
        *out = each!(i => {
            mix_safely(mix_safely(a[i], b[i], x[i]), mix_safely(c[i], d[i], x[i]), y[i])
        });
    }
}
