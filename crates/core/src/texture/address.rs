//! From texture coordinates to texel numbers, along one axis, for `N` lanes.
//!
//! Each case is one loop with no branch in it, which is what the compiler vectorizes reliably.

use std::hint::select_unpredictable as select;

use super::Wrap;
use crate::lanes::math::{max, min, saturate, to_int};

/// A row or column of texels.
#[derive(Clone, Copy)]
pub(super) struct Axis<'a, const N: usize> {
    pub size: u32,
    pub mode: Mode<'a, N>,
}

#[derive(Clone, Copy)]
pub(super) enum Mode<'a, const N: usize> {
    Wrap(Wrap),
    /// Each lane reads only the texels between its two coordinates, and at least one.
    Within(&'a [f32; N], &'a [f32; N]),
    /// The texels have one more on each side, which only linear filtering reads.
    Bordered,
}

/// The two texels that linear filtering mixes, and the share of the second.
#[repr(align(64))]
pub(super) struct Taps<const N: usize> {
    pub before: [u32; N],
    pub after: [u32; N],
    pub share: [f32; N],
}

/// Runs `$body` for each lane, with `$position` its coordinate in texels within one period (NaN
/// gives 0), and `$fold` a closure that brings a texel number into the image.
macro_rules! for_each_lane {
    ($axis:ident, $u:ident, |$i:ident, $position:ident, $fold:ident| $body:block) => {{
        let (size, last) = ($axis.size as f32, $axis.size as i32 - 1);
        let most = size.next_down();
        match $axis.mode {
            Mode::Wrap(Wrap::Repeat) => {
                for $i in 0..N {
                    // Just below a whole number the difference rounds to 1, so hold it under that.
                    let $position = max($u[$i] - $u[$i].floor(), 0.0) * size;
                    let $position = select($position < most, $position, most);
                    // As an unsigned number, -1 is past the last texel too.
                    let $fold =
                        |texel: i32| select(texel > last, 0, (texel as u32).min(last as u32));
                    $body
                }
            }
            Mode::Wrap(Wrap::Clamp | Wrap::Border) => {
                for $i in 0..N {
                    let $position = saturate($u[$i]) * size;
                    let $fold = |texel: i32| texel.max(0).min(last);
                    $body
                }
            }
            Mode::Wrap(Wrap::Mirror) => {
                for $i in 0..N {
                    let $position = max($u[$i] - ($u[$i] * 0.5).floor() * 2.0, 0.0) * size;
                    let $fold = |texel: i32| texel.min(2 * last + 1 - texel).max(0);
                    $body
                }
            }
            Mode::Within(low, high) => {
                for $i in 0..N {
                    let $position = saturate($u[$i]) * size;
                    let first = to_int(saturate(low[$i]) * size).min(last);
                    let $fold =
                        |texel: i32| texel.min(to_int(saturate(high[$i]) * size) - 1).max(first);
                    $body
                }
            }
            Mode::Bordered => {
                for $i in 0..N {
                    let $position = saturate($u[$i]) * size;
                    let $position = select($position < most, $position, most);
                    let $fold = |texel: i32| texel + 1;
                    $body
                }
            }
        }
    }};
}

impl<const N: usize> Axis<'_, N> {
    /// The texel that each coordinate falls in.
    #[inline(always)]
    pub fn nearest(self, u: &[f32; N]) -> [u32; N] {
        let mut texels = [0; N];
        for_each_lane!(self, u, |i, position, fold| {
            texels[i] = fold(to_int(position.floor())) as u32;
        });
        texels
    }

    /// The texels around each coordinate.
    #[inline(always)]
    pub fn linear(self, u: &[f32; N]) -> Taps<N> {
        let mut taps = Taps { before: [0; N], after: [0; N], share: [0.0; N] };
        for_each_lane!(self, u, |i, position, fold| {
            let whole = (position - 0.5).floor();
            taps.share[i] = position - 0.5 - whole;
            taps.before[i] = fold(to_int(whole)) as u32;
            taps.after[i] = fold(to_int(whole) + 1) as u32;
        });
        taps
    }

    /// The share of a filter's taps that lie in the image, and not in a border around it.
    #[inline(always)]
    pub fn share_inside(self, u: f32, is_linear: bool) -> f32 {
        let (position, size) = (u * self.size as f32, self.size as f32);
        let nearest = f32::from(u8::from((position >= 0.0) & (position < size)));
        select(is_linear, saturate(min(position, size - position) + 0.5), nearest)
    }
}
