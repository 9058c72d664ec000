//! Floats of fewer than 32 bits, by Direct3D 11.3's rules (3.1.5, 3.1.6 and 3.2.2).
//!
//! Those of 16, 11 and 10 bits all have five bits of exponent, and only the first has a sign.

use std::hint::select_unpredictable as select;

use crate::lanes::math;

/// The one NaN that is ever stored. CPUs make different ones.
pub(super) const NAN: u32 = 0x7fc0_0000;

/// How much greater a full float's exponent field is, for the same number.
const REBIAS: u32 = (127 - 15) << 23;
const SMALLEST_NORMAL: f32 = 1.0 / 16384.0;

/// The bits of fraction in a float of so many bits.
#[inline(always)]
pub(super) fn fraction_bits(bits: u32) -> u32 {
    match bits {
        32 => 23,
        16 => 10,
        _ => bits - 5,
    }
}

/// The value of a small float with so many bits of `fraction`.
#[inline(always)]
pub(super) fn widen(small: u32, fraction: u32) -> f32 {
    let size = small.wrapping_shl(23_u32.wrapping_sub(fraction)) & 0x0fff_ffff;
    let normal = size.wrapping_add(REBIAS);
    let tiny = f32::from_bits(normal.wrapping_add(1 << 23)) - SMALLEST_NORMAL;
    // A NaN is made quiet, as CPUs make it.
    let unbounded = size | select(size > 31 << 23, NAN, f32::INFINITY.to_bits());
    let size = select(size < 1 << 23, tiny.to_bits(), select(size < 31 << 23, normal, unbounded));
    f32::from_bits(size | (small & 0x8000) << 16)
}

/// The small float next to `value` on the side of zero, so that no finite number overflows.
#[inline(always)]
pub(super) fn narrow(value: f32, fraction: u32) -> u32 {
    let has_sign = fraction == 10;
    let infinity = 31_u32.wrapping_shl(fraction);
    let size = select(has_sign | (value > 0.0), value.abs(), 0.0);
    let normal = size.to_bits().wrapping_sub(REBIAS).wrapping_shr(23_u32.wrapping_sub(fraction));
    let tiny = math::to_int((size * power_of_two(14 + fraction as i32)).floor()) as u32;
    let finite = select(size < SMALLEST_NORMAL, tiny, normal.min(infinity.wrapping_sub(1)));
    let sign = select(has_sign, value.to_bits() >> 16 & 0x8000, 0);
    let quiet = 1_u32.wrapping_shl(fraction) >> 1;
    select(value.is_nan(), infinity | quiet, sign | select(size == f32::INFINITY, infinity, finite))
}

/// One of three 9-bit fractions, with the exponent at the top of their `word`.
#[inline(always)]
pub(super) fn widen_shared(fraction: u32, word: u32) -> f32 {
    fraction as i32 as f32 * power_of_two((word >> 27) as i32 - 24)
}

/// Three 9-bit fractions and their exponent. NaN and all below zero give 0.
pub(super) fn narrow_shared(color: [f32; 3]) -> u32 {
    const LARGEST: f32 = 65408.0;
    let color = color.map(|value| math::min(math::max(value, 0.0), LARGEST));
    let brightest = color.into_iter().fold(0.0, math::max);
    let exponent = (brightest.to_bits() >> 23).saturating_sub(127 - 16);
    let [red, green, blue] = color.map(|value| (value * power_of_two(24 - exponent as i32)) as u32);
    red | green << 9 | blue << 18 | exponent << 27
}

#[inline(always)]
fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits((exponent.wrapping_add(127) as u32) << 23)
}
