//! The rarer operations, as functions of one lane's bits that the compiler can vectorize.

use std::hint::select_unpredictable as select;

/// The one NaN that a computation ever leaves in memory. CPUs make different ones.
pub const NAN: u32 = 0x7fc0_0000;

/// Dividing by 0 gives 0. A quotient of 32-bit numbers in 53 bits never rounds up to a whole one.
#[inline(always)]
pub(super) fn quotient(a: f64, b: f64) -> u32 {
    // Adding 1.5·2⁵² leaves a whole number in the low bits.
    const SHIFT: f64 = 6_755_399_441_055_744.0;
    select(b == 0.0, 0, ((a / b).trunc() + SHIFT).to_bits() as u32)
}

/// The nearest 16-bit float, ties to even.
#[inline(always)]
pub(super) fn to_half(bits: u32) -> u32 {
    let size = bits & 0x7fff_ffff;
    // Beside 0.5, floats are as far apart as the smallest halves.
    let tiny = (f32::from_bits(size) + 0.5).to_bits().wrapping_sub(0.5_f32.to_bits());
    let normal = size.wrapping_sub((127 - 15) << 23).wrapping_add(0xfff + (size >> 13 & 1)) >> 13;
    let half = select(size < (127 - 14) << 23, tiny, normal.min(0x7c00));
    select(size > 255 << 23, 0x7e00, half | bits >> 16 & 0x8000)
}

/// The 16-bit float in the low half.
#[inline(always)]
pub(super) fn from_half(half: u32) -> u32 {
    let size = half & 0x7fff;
    let tiny = (size as i32 as f32 / 16_777_216.0).to_bits();
    let bias = select(size < 0x7c00, 127 - 15, 255 - 31);
    select(size < 0x400, tiny, (size << 13) + (bias << 23)) | (half & 0x8000) << 16
}

/// A float times 2 to a power, rounded once.
#[inline(always)]
pub(super) fn ldexp(bits: u32, exponent: u32) -> u32 {
    let scale = f64::from_bits((((exponent as i32).clamp(-512, 512) + 1023) as u64) << 52);
    ((f64::from(f32::from_bits(bits)) * scale) as f32).to_bits()
}
