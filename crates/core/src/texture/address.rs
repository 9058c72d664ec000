//! From texture coordinates to texel numbers, along one axis, for `N` lanes.
//!
//! Each case is one loop with no branch in it, which is what the compiler vectorizes reliably.

use std::hint::select_unpredictable as select;

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

use super::sampler::{FilterMode, Wrap};
use crate::lanes::LANES;
use crate::lanes::math::{max, min, saturate, to_int};

/// A row or column of texels.
#[derive(Clone, Copy)]
pub(super) struct Axis<'a, const N: usize> {
    pub size: u32,
    pub mode: Mode<'a, N>,
    /// Whole texels that are added before the wrap.
    pub offset: i32,
}

#[derive(Clone, Copy)]
pub(super) enum Mode<'a, const N: usize> {
    Wrap(Wrap),
    /// Each lane reads only the texels between its two coordinates, and at least one.
    Within(&'a [f32; N], &'a [f32; N]),
    /// A cube's face has one more texel on each side, which only linear filtering reads.
    Face,
}

/// The two texels that linear filtering mixes, and the fraction of the way to the second.
#[repr(align(64))]
pub(super) struct Taps<const N: usize> {
    pub before: [u32; N],
    pub after: [u32; N],
    pub fraction: [f32; N],
}

impl<const N: usize> Taps<N> {
    /// Room to write in. Zeros would be a call to `memset`, and a constant one to `memcpy`, which
    /// take longer.
    #[inline(always)]
    pub fn blank() -> Self {
        Self { before: [1; N], after: [1; N], fraction: [1.0; N] }
    }
}

/// A batch's taps where no wrap moves any, so that each second one follows the first.
#[repr(align(64))]
pub(super) struct InnerTaps {
    pub before: [u32; LANES],
    pub fraction: [f32; LANES],
}

impl InnerTaps {
    /// The compiler drops these zeros, as it sees that [`set`](Self::set) writes over them all.
    pub const ZERO: Self = Self { before: [0; _], fraction: [0.0; _] };

    /// Says whether both taps of every lane lie within `size` as they are. If so, they are those of
    /// [`Axis::linear`].
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, u: &[f32; LANES], size: u32, repeats: bool) -> bool {
        let mut greatest = u32x16::splat(simd, 0);
        for part in 0..LANES / 16 {
            let u = f32x16::load_array_ref(simd, &u.as_chunks().0[part]);
            let position = if repeats { u - u.floor() } else { u } * size as f32 - 0.5;
            let whole = position.floor();
            // As unsigned numbers, the bits of NaN and of all below 0 are huge.
            greatest = greatest.max(whole.bitcast::<u32x16<S>>());
            let before: u32x16<S> = whole.to_int::<i32x16<S>>().bitcast();
            before.store_array(&mut self.before.as_chunks_mut().0[part]);
            (position - whole).store_array(&mut self.fraction.as_chunks_mut().0[part]);
        }
        greatest.simd_lt(((size - 1) as f32).to_bits()).all_true()
    }
}

/// Runs `$body` for each lane, with `$position` its coordinate in texels within one period (NaN
/// gives the lowest), and `$fold` a closure that brings a texel number into the image.
macro_rules! for_each_lane {
    ($axis:ident, $u:ident, |$i:ident, $position:ident, $fold:ident| $body:block) => {{
        let count = $axis.size as i32;
        let size = count as f32;
        let last = count - 1;
        let most = f32::from_bits(size.to_bits() - 1);
        match $axis.mode {
            Mode::Wrap(Wrap::Repeat) => {
                let offset = within_period($axis.offset, count);
                for $i in 0..N {
                    // Just below a whole number the difference rounds to 1, so hold it under that.
                    let $position = max($u[$i] - $u[$i].floor(), 0.0) * size;
                    let $position = select($position < most, $position, most);
                    let $fold = |texel: i32| {
                        let texel = texel.wrapping_add(offset);
                        // As an unsigned number, -1 is past the last texel too.
                        select(
                            texel > last,
                            texel.wrapping_sub(count) as u32,
                            (texel as u32).min(last as u32),
                        )
                    };
                    $body
                }
            }
            Mode::Wrap(Wrap::Clamp | Wrap::Border) => {
                let offset = $axis.offset;
                let [least, most] = [-offset as f32, (count - offset) as f32];
                for $i in 0..N {
                    let $position = $u[$i] * size;
                    let $position = select($position > least, $position, least);
                    let $position = select($position < most, $position, most);
                    let $fold = |texel: i32| texel.wrapping_add(offset).max(0).min(last);
                    $body
                }
            }
            Mode::Wrap(Wrap::Mirror) => {
                let period = 2 * count;
                let offset = within_period($axis.offset, period);
                for $i in 0..N {
                    let $position = max($u[$i] - ($u[$i] * 0.5).floor() * 2.0, 0.0) * size;
                    let $fold = |texel: i32| {
                        let texel = texel.wrapping_add(offset);
                        let texel = select(texel >= period, texel.wrapping_sub(period), texel);
                        texel.min((period - 1).wrapping_sub(texel)).max(0)
                    };
                    $body
                }
            }
            Mode::Within(low, high) => {
                let offset = $axis.offset;
                for $i in 0..N {
                    let $position = saturate($u[$i]) * size;
                    let first = to_int(saturate(low[$i]) * size).min(last);
                    let end = to_int(saturate(high[$i]) * size);
                    let $fold =
                        |texel: i32| texel.wrapping_add(offset).min(end.wrapping_sub(1)).max(first);
                    $body
                }
            }
            Mode::Face => {
                for $i in 0..N {
                    let $position = saturate($u[$i]) * size;
                    let $position = select($position < most, $position, most);
                    let $fold = |texel: i32| texel.wrapping_add(1);
                    $body
                }
            }
        }
    }};
}

#[inline(always)]
fn within_period(offset: i32, period: i32) -> i32 {
    if offset == 0 { 0 } else { offset.rem_euclid(period) }
}

impl<const N: usize> Axis<'_, N> {
    /// Finds the texel that each coordinate falls in.
    #[inline(always)]
    pub fn nearest(self, u: &[f32; N], texels: &mut [u32; N]) {
        for_each_lane!(self, u, |i, position, fold| {
            texels[i] = fold(to_int(position.floor())) as u32;
        });
    }

    /// Finds the texels around each coordinate.
    #[inline(always)]
    pub fn linear(self, u: &[f32; N], taps: &mut Taps<N>) {
        for_each_lane!(self, u, |i, position, fold| {
            let whole = (position - 0.5).floor();
            taps.fraction[i] = position - 0.5 - whole;
            taps.before[i] = fold(to_int(whole)) as u32;
            taps.after[i] = fold(to_int(whole).wrapping_add(1)) as u32;
        });
    }

    #[inline(always)]
    pub fn has_border(self) -> bool {
        matches!(self.mode, Mode::Wrap(Wrap::Border))
    }

    /// The weight of those of a filter's taps that lie in the image, and not in a border round it.
    #[inline(always)]
    pub fn weight_inside(self, u: f32, filter: FilterMode) -> f32 {
        let size = self.size as f32;
        let position = u * size + self.offset as f32;
        let nearest = f32::from(u8::from((position >= 0.0) & (position < size)));
        let linear = saturate(min(position, size - position) + 0.5);
        select(filter == FilterMode::Linear, linear, nearest)
    }

    /// Whether the linear filter's first (0) or second (1) tap lies in a border.
    #[inline(always)]
    pub fn is_tap_outside(self, u: f32, tap: usize) -> bool {
        let size = self.size as f32;
        let texel = (u * size - 0.5).floor() + (self.offset + tap as i32) as f32;
        self.has_border() && !(0.0..size).contains(&texel)
    }
}
