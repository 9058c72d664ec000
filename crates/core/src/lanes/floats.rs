//! A real number for each fragment.

use std::ops::{Neg, RangeInclusive};

use bytemuck::{Pod, Zeroable};

use super::mask::{Mask, comparisons};
use super::scalar::{in_line, operators, scalar_lanes};
use super::{LANES, math};
use crate::device::{Device, GpuModel, vectorize};

/// An `f32` for each fragment of a batch. It mixes freely with plain `f32`s.
///
/// Every method gives the same bits on every machine; [`math`] states how exact each one is.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Floats(#[doc(hidden)] pub [f32; LANES]);

/// Methods for the long functions of [`math`]. Each is compiled once, here, so that closures stay
/// small and quick to compile.
macro_rules! out_of_line {
    ($($method:ident($($other:ident)?) = $function:ident;)*) => {$(
        #[doc = concat!("[`math::", stringify!($function), "`] of each value.")]
        #[inline(always)]
        pub fn $method(self $(, $other: impl Into<Self>)?) -> Self {
            #[inline(never)]
            fn kernel(x: &Floats $(, $other: &Floats)?) -> Floats {
                vectorize(
                    #[inline(always)]
                    || Floats(each!(i => math::$function(x.0[i] $(, $other.0[i])?))),
                )
            }
            kernel(&self $(, &$other.into())?)
        }
    )*};
}

scalar_lanes!(Floats, f32);
comparisons!(Floats, f32);

/// The functions in which GPUs differ, for a shader's machine, which is handed its model.
#[doc(hidden)]
impl Floats {
    #[inline(always)]
    pub fn sin_on(&self, gpu: Option<&GpuModel>) -> Self {
        self.wave::<false>(gpu)
    }

    #[inline(always)]
    pub fn cos_on(&self, gpu: Option<&GpuModel>) -> Self {
        self.wave::<true>(gpu)
    }

    #[inline(never)]
    pub fn powf_on(&self, exponent: &Self, gpu: Option<&GpuModel>) -> Self {
        let sizes;
        let base = if gpu.is_some_and(|gpu| gpu.has_unsigned_pow) {
            sizes = self.abs();
            &sizes
        } else {
            self
        };
        vectorize(
            #[inline(always)]
            || base.powf_in_line(exponent),
        )
    }

    #[inline(always)]
    pub fn powf_in_line(&self, exponent: &Self) -> Self {
        // Most of a plot or an interface has one colour.
        if super::is_one_value(&self.0) && super::is_one_value(&exponent.0) {
            return Self::splat(math::pow(self.0[0], exponent.0[0]));
        }
        // Two short loops keep the CPU busier than one long one.
        let mut powers = Self(each!(i => math::log2_of_power(self.0[i], exponent.0[i])));
        for power in &mut powers.0 {
            *power = math::exp2(*power);
        }
        powers
    }

    #[inline(never)]
    fn wave<const IS_COSINE: bool>(&self, gpu: Option<&GpuModel>) -> Self {
        vectorize(
            #[inline(always)]
            || {
                let values = Self(
                    each!(i => if IS_COSINE { math::cos(self.0[i]) } else { math::sin(self.0[i]) }),
                );
                match gpu {
                    Some(gpu) => Self(each!(i => gpu.wave(values.0[i]))),
                    None => values,
                }
            },
        )
    }
}

impl Floats {
    in_line! {
        /// The magnitude.
        abs() = f32::abs;
        /// The square root.
        sqrt() = f32::sqrt;
        /// 1 divided by the value.
        recip() = f32::recip;
        /// Rounds down.
        floor() = f32::floor;
        /// Rounds up.
        ceil() = f32::ceil;
        /// Rounds towards zero.
        trunc() = f32::trunc;
        /// Rounds to the nearest whole number, ties away from zero.
        round() = f32::round;
        /// Rounds to the nearest whole number, ties to even.
        #[doc(alias = "roundEven")]
        round_ties_even() = f32::round_ties_even;
        /// `self - trunc(self)`, as in Rust and glam. GLSL's is [`fract_gl`](Self::fract_gl).
        fract() = f32::fract;
        /// 1 or -1 by the sign bit, even for zero, as in Rust and glam. NaN gives NaN.
        signum() = f32::signum;
        /// -1, 0 or 1, as in GLSL.
        sign() = math::sign;
        /// The magnitude of `self` with the sign of `sign`.
        copysign(sign) = f32::copysign;
        /// 0 where `x` is below `self`, and otherwise 1. As in glam and GLSL, the edge comes first.
        /// For a plain edge, `x.cmpge(edge).as_floats()` is shorter.
        step(x) = math::step;
        /// Radians from degrees.
        #[doc(alias = "radians")]
        to_radians() = f32::to_radians;
        /// Degrees from radians.
        #[doc(alias = "degrees")]
        to_degrees() = f32::to_degrees;
        /// The remainder that is never negative. It is exact, and slower than [`modulo`](Self::modulo).
        rem_euclid(divisor) = f32::rem_euclid;
        /// [`math::sinh`] of each value.
        sinh() = math::sinh;
        /// [`math::cosh`] of each value.
        cosh() = math::cosh;
        /// [`math::tanh`] of each value.
        tanh() = math::tanh;
        /// Holds the value within 0..1; NaN gives 0.
        saturate() = math::saturate;
        /// The smaller value; if one is NaN, the other.
        min(other) = math::min;
        /// The larger value; if one is NaN, the other.
        max(other) = math::max;
    }

    /// [`math::pow`] of each value.
    #[doc(alias = "pow")]
    #[inline(always)]
    pub fn powf(self, exponent: impl Into<Self>) -> Self {
        let exponent = &exponent.into();
        Device::with_current(|device| self.powf_on(exponent, device.model()))
    }

    /// [`math::sin`] of each value.
    #[inline(always)]
    pub fn sin(self) -> Self {
        Device::with_current(|device| self.sin_on(device.model()))
    }

    /// [`math::cos`] of each value.
    #[inline(always)]
    pub fn cos(self) -> Self {
        Device::with_current(|device| self.cos_on(device.model()))
    }

    /// [`math::tan`] of each value.
    #[inline(always)]
    pub fn tan(self) -> Self {
        self.sin() / self.cos()
    }

    out_of_line! {
        exp() = exp;
        exp2() = exp2;
        ln() = ln;
        log2() = log2;
        asin() = asin;
        acos() = acos;
        atan2(x) = atan2;
    }

    /// [`math::powi`] of each value.
    #[inline(always)]
    pub fn powi(self, exponent: i32) -> Self {
        math::whole_power(self, exponent)
    }

    /// [`math::atan`] of each value.
    #[inline(always)]
    pub fn atan(self) -> Self {
        self.atan2(1.0)
    }

    /// The sine and the cosine.
    #[inline(always)]
    pub fn sin_cos(self) -> (Self, Self) {
        (self.sin(), self.cos())
    }

    /// 1 divided by the square root.
    #[doc(alias("inversesqrt", "rsqrt"))]
    #[inline(always)]
    pub fn inverse_sqrt(self) -> Self {
        self.sqrt().recip()
    }

    /// Holds the value between `low` and `high`; NaN gives `low`.
    #[inline(always)]
    pub fn clamp(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        self.max(low).min(high)
    }

    /// `self - floor(self)`, which is GLSL's `fract`.
    #[inline(always)]
    pub fn fract_gl(self) -> Self {
        self - self.floor()
    }

    /// `self - divisor · floor(self / divisor)`, which is GLSL's `mod`.
    #[doc(alias = "mod")]
    #[inline(always)]
    pub fn modulo(self, divisor: impl Into<Self>) -> Self {
        let divisor = divisor.into();
        self - divisor * (self / divisor).floor()
    }

    /// `self + (other - self) · t`, which is GLSL's `mix`.
    #[doc(alias = "mix")]
    #[inline(always)]
    pub fn lerp(self, other: impl Into<Self>, t: impl Into<Self>) -> Self {
        self + (other.into() - self) * t.into()
    }

    /// 0 up to `low`, 1 from `high`, and a smooth curve between.
    #[inline(always)]
    pub fn smoothstep(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        let low = low.into();
        let high = high.into();
        Self(each!(i => math::smoothstep(low.0[i], high.0[i], self.0[i])))
    }

    /// Where the value is NaN.
    #[inline(always)]
    pub fn is_nan(self) -> Mask {
        self.cmpne(self)
    }

    /// Where the value is neither infinite nor NaN.
    #[inline(always)]
    pub fn is_finite(self) -> Mask {
        self.abs().cmplt(f32::INFINITY)
    }

    /// From the batch's least value to its greatest. A NaN makes one end infinite. Like
    /// [`Mask::any`], it is only for skipping work that would change nothing.
    #[inline(always)]
    pub fn range(&self) -> RangeInclusive<f32> {
        // As integers in the same order, so that the compiler may take them in any.
        let ordered = |bits: i32| bits ^ (bits >> 31 & i32::MAX);
        let mut least = i32::MAX;
        let mut most = i32::MIN;
        for value in self.0 {
            let key = ordered(value.to_bits() as i32);
            least = least.min(key);
            most = most.max(key);
        }
        let [least, most] = [least, most].map(|key| f32::from_bits(ordered(key) as u32));
        math::max(least, f32::NEG_INFINITY)..=math::min(most, f32::INFINITY)
    }
}

impl Mask {
    /// 1 where the mask is true, and 0 elsewhere.
    #[inline(always)]
    pub fn as_floats(self) -> Floats {
        self.select(1.0, 0.0)
    }
}

impl Neg for Floats {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(each!(i => -self.0[i]))
    }
}

operators! {
    Floats, f32:
    Add add, AddAssign add_assign = |a, b| a + b;
    Sub sub, SubAssign sub_assign = |a, b| a - b;
    Mul mul, MulAssign mul_assign = |a, b| a * b;
    Div div, DivAssign div_assign = |a, b| a / b;
    Rem rem, RemAssign rem_assign = |a, b| a % b;
}
