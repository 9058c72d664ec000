//! Functions that give the same bits on every machine, for vertex and one-pixel closures.
//!
//! The standard library's `sin`, `powf` and the like call the platform's, which differ in the last
//! bit. These use only exactly defined operations, and equal the methods of
//! [`Floats`](crate::Floats) to the bit. As on a GPU, `exp2` and `log2` treat numbers below 2⁻¹²⁶
//! as zero.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2, LOG2_E, PI};
// A plain `if` may become a branch, and then the loop around it is not vectorized.
use std::hint::select_unpredictable as select;
use std::ops::{Div, Mul};

/// A polynomial in `$x`, from its constant term up. A loop here would stop callers' loops from
/// being vectorized.
macro_rules! polynomial {
    ($x:expr; $last:expr) => { $last };
    ($x:expr; $first:expr, $($rest:expr),+) => { $first + $x * polynomial!($x; $($rest),+) };
}

/// The larger number; if one is NaN, the other.
#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    select((a > b) | b.is_nan(), a, b)
}

/// The smaller number; if one is NaN, the other.
#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    select((a < b) | b.is_nan(), a, b)
}

/// `x` held within 0..1; NaN gives 0.
#[inline(always)]
pub fn saturate(x: f32) -> f32 {
    min(max(x, 0.0), 1.0)
}

/// -1, 0 or 1, which is GLSL's `sign`; NaN gives 0.
#[inline(always)]
pub fn sign(x: f32) -> f32 {
    select(x > 0.0, 1.0, select(x < 0.0, -1.0, 0.0))
}

/// 0 if `x` is below `edge`, and otherwise 1.
#[inline(always)]
pub fn step(edge: f32, x: f32) -> f32 {
    select(x < edge, 0.0, 1.0)
}

/// 0 up to `low`, 1 from `high`, and a smooth curve between.
#[inline(always)]
pub fn smoothstep(low: f32, high: f32, x: f32) -> f32 {
    let t = saturate((x - low) / (high - low));
    t * t * (3.0 - 2.0 * t)
}

/// 2 to the power `x`, within 2⁻²² relative, and exact for whole numbers.
#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    exp2_below_128(select(x > 128.0, 128.0, x))
}

/// [`exp2`] of a number up to 128, which spares a comparison.
#[inline(always)]
pub fn exp2_below_128(x: f32) -> f32 {
    // Here the scale below is 0, and at 128 it is infinity.
    let x = select(x < -127.0, -127.0, x);
    let whole = x.floor();
    let scale = f32::from_bits((to_int(whole).wrapping_add(127) as u32) << 23);
    let f = x - whole;
    scale
        * polynomial!(f; 1.0, 0.693_151_3, 0.240_164_44, 0.055_799_913, 0.009_017_031, 0.001_867_13)
}

/// The base-2 logarithm, within 2⁻²¹ relative, and exact for powers of two.
#[inline(always)]
pub fn log2(x: f32) -> f32 {
    let log = select(x < f32::INFINITY, log2_of_normal(x), x);
    let log = select(x < f32::MIN_POSITIVE, f32::NEG_INFINITY, log);
    select(x < 0.0, f32::NAN, log)
}

/// [`log2`] of a finite number that is not negative. Below 2⁻¹²⁶ it gives -126 or less.
#[inline(always)]
pub fn log2_of_normal(x: f32) -> f32 {
    // x = 2^exponent · m, with m between √½ and √2.
    let exponent = (x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()) as i32) >> 23;
    let m = f32::from_bits(x.to_bits().wrapping_sub((exponent << 23) as u32));
    let s = (m - 1.0) / (m + 1.0);
    exponent as f32 + s * polynomial!(s * s; 2.885_390_5, 0.961_587_85, 0.595_798_3)
}

/// `x` to the power `y`, as `exp2(y · log2(x))`: NaN for a negative `x`, but 1 whenever `y` is 0.
#[inline(always)]
pub fn pow(x: f32, y: f32) -> f32 {
    exp2(log2_of_power(x, y))
}

#[inline(always)]
pub(super) fn log2_of_power(x: f32, y: f32) -> f32 {
    select(y == 0.0, 0.0, y * log2(x))
}

/// `x` to a whole power, by repeated squaring. Unlike [`pow`], it takes a negative `x`.
#[inline(always)]
pub fn powi(x: f32, exponent: i32) -> f32 {
    whole_power(x, exponent)
}

#[inline(always)]
pub(super) fn whole_power<T>(mut base: T, exponent: i32) -> T
where
    T: Copy + From<f32> + Mul<Output = T> + Div<Output = T>,
{
    let mut power = T::from(1.0);
    let mut bits = exponent.unsigned_abs();
    while bits != 0 {
        if bits & 1 == 1 {
            power = power * base;
        }
        base = base * base;
        bits >>= 1;
    }
    if exponent < 0 { T::from(1.0) / power } else { power }
}

/// e to the power `x`, as `exp2(x · log2(e))`.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    exp2(x * LOG2_E)
}

/// The natural logarithm, within 2⁻²¹ relative.
#[inline(always)]
pub fn ln(x: f32) -> f32 {
    log2(x) * LN_2
}

/// The sine of radians, within 2⁻²³ absolute for angles up to a million.
#[inline(always)]
pub fn sin(x: f32) -> f32 {
    sin_of_turns(f64::from(x) * (1.0 / std::f64::consts::TAU))
}

/// The cosine of radians, within 2⁻²³ absolute for angles up to a million.
#[inline(always)]
pub fn cos(x: f32) -> f32 {
    sin_of_turns(f64::from(x) * (1.0 / std::f64::consts::TAU) + 0.25)
}

/// The tangent of radians, as `sin(x) / cos(x)`.
#[inline(always)]
pub fn tan(x: f32) -> f32 {
    sin(x) / cos(x)
}

/// The angle of the finite point `(x, y)` in radians, within 2⁻²¹ absolute.
#[inline(always)]
pub fn atan2(y: f32, x: f32) -> f32 {
    let steep = y.abs() > x.abs();
    let (rise, run) = (select(steep, x, y).abs(), select(steep, y, x).abs());
    let slope = select(run == 0.0, rise, rise / run);
    let angle = slope
        * polynomial!(slope * slope; 1.0, -0.333_331_53, 0.199_937_73, -0.142_110_56, 0.106_660_046,
            -0.075_522_14, 0.043_211_85, -0.016_367_923, 0.002_920_691);
    let angle = select(steep, FRAC_PI_2 - angle, angle);
    select(x < 0.0, PI - angle, angle).copysign(y)
}

/// The arctangent in radians, within 2⁻²¹ absolute.
#[inline(always)]
pub fn atan(x: f32) -> f32 {
    atan2(x, 1.0)
}

/// The arcsine in radians, within 2⁻²¹ absolute.
#[inline(always)]
pub fn asin(x: f32) -> f32 {
    atan2(x, ((1.0 - x) * (1.0 + x)).sqrt())
}

/// The arccosine in radians, within 2⁻²¹ absolute.
#[inline(always)]
pub fn acos(x: f32) -> f32 {
    atan2(((1.0 - x) * (1.0 + x)).sqrt(), x)
}

/// The hyperbolic sine, as `(exp(x) - exp(-x)) / 2`.
#[inline(always)]
pub fn sinh(x: f32) -> f32 {
    (exp(x) - exp(-x)) / 2.0
}

/// The hyperbolic cosine, as `(exp(x) + exp(-x)) / 2`.
#[inline(always)]
pub fn cosh(x: f32) -> f32 {
    (exp(x) + exp(-x)) / 2.0
}

/// The hyperbolic tangent, within 2⁻²¹ absolute.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    (1.0 - 2.0 / (exp(2.0 * x.abs()) + 1.0)).copysign(x)
}

/// The nearest integer, ties to even, for magnitudes below 2²². Unlike `as`, it vectorizes.
#[doc(hidden)]
#[inline(always)]
pub fn to_int(x: f32) -> i32 {
    // Adding 1.5·2²³ leaves the integer in the low bits of the mantissa.
    const SHIFT: f32 = 12_582_912.0;
    (x + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i32
}

#[inline(always)]
fn sin_of_turns(turns: f64) -> f32 {
    let turns = turns - turns.round_ties_even();
    let folded = select(turns.abs() > 0.25, 0.5f64.copysign(turns) - turns, turns);
    let x = folded * std::f64::consts::TAU;
    // Taylor's series, to the 13th power.
    let series = polynomial!(x * x; 1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0,
        -1.0 / 39_916_800.0, 1.0 / 6_227_020_800.0);
    (x * series) as f32
}
