//! A real number for each fragment.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

use super::mask::comparisons;
use super::{Ints, LANES, Mask, math, vectorize};

/// An `f32` for each fragment of a batch. It mixes freely with plain `f32`s.
///
/// Every method gives the same bits on every machine; [`math`] states how exact each one is.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Floats(pub [f32; LANES]);

/// Methods that apply a short function of one `f32` in line.
macro_rules! in_line {
    ($($(#[$doc:meta])* $method:ident($($other:ident),*) = $function:path;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub fn $method(self $(, $other: impl Into<Self>)*) -> Self {
            $(let $other = $other.into();)*
            Self(each!(i => $function(self.0[i] $(, $other.0[i])*)))
        }
    )*};
}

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

impl Floats {
    /// The same value for every fragment.
    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    /// Calls `function` with the number of each of a batch's lanes, as [`Vec4s::from_fn`](crate::Vec4s::from_fn) does.
    #[inline(always)]
    pub fn from_fn(function: impl Fn(usize) -> f32) -> Self {
        Self(each!(i => function(i)))
    }

    /// The value in one of the lanes that [`from_fn`](Self::from_fn) numbers.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> f32 {
        self.0[lane % LANES]
    }

    /// Calls `function` for each fragment.
    #[inline(always)]
    pub fn map(self, function: impl Fn(f32) -> f32) -> Self {
        Self(each!(i => function(self.0[i])))
    }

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
        /// Rounds to the nearest whole number, ties to even.
        round_ties_even() = f32::round_ties_even;
        /// Holds the value within 0..1; NaN gives 0.
        saturate() = math::saturate;
        /// The smaller value; if one is NaN, the other.
        min(other) = math::min;
        /// The larger value; if one is NaN, the other.
        max(other) = math::max;
    }

    /// [`math::pow`] of each value.
    #[inline(always)]
    pub fn powf(self, exponent: impl Into<Self>) -> Self {
        #[inline(never)]
        fn kernel(x: &Floats, y: &Floats) -> Floats {
            vectorize(
                #[inline(always)]
                || {
                    // Two short loops keep the CPU busier than one long one.
                    let mut powers = Floats(each!(i => math::log2_of_power(x.0[i], y.0[i])));
                    for power in &mut powers.0 {
                        *power = math::exp2(*power);
                    }
                    powers
                },
            )
        }
        kernel(&self, &exponent.into())
    }

    out_of_line! {
        exp() = exp;
        exp2() = exp2;
        ln() = ln;
        log2() = log2;
        sin() = sin;
        cos() = cos;
        tan() = tan;
        asin() = asin;
        acos() = acos;
        atan2(x) = atan2;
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
    #[inline(always)]
    pub fn modulo(self, divisor: impl Into<Self>) -> Self {
        let divisor = divisor.into();
        self - divisor * (self / divisor).floor()
    }

    /// `self + (other - self) · t`, which is GLSL's `mix`.
    #[inline(always)]
    pub fn lerp(self, other: impl Into<Self>, t: impl Into<Self>) -> Self {
        self + (other.into() - self) * t.into()
    }

    /// 0 up to `low`, 1 from `high`, and a smooth curve between.
    #[inline(always)]
    pub fn smoothstep(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        let (low, high) = (low.into(), high.into());
        Self(each!(i => math::smoothstep(low.0[i], high.0[i], self.0[i])))
    }

    /// The least and the greatest value. A NaN makes one of them infinite.
    #[inline(always)]
    pub(super) fn range(&self) -> [f32; 2] {
        // As integers in the same order, so that the compiler may take them in any.
        let ordered = |bits: i32| bits ^ (bits >> 31 & i32::MAX);
        let (mut least, mut most) = (i32::MAX, i32::MIN);
        for value in self.0 {
            let key = ordered(value.to_bits() as i32);
            (least, most) = (least.min(key), most.max(key));
        }
        let [least, most] = [least, most].map(|key| f32::from_bits(ordered(key) as u32));
        [math::max(least, f32::NEG_INFINITY), math::min(most, f32::INFINITY)]
    }

    /// Rounds towards zero, as `as i32` does.
    #[inline(always)]
    pub fn as_ints(self) -> Ints {
        Ints(each!(i => self.0[i] as i32))
    }
}

impl From<f32> for Floats {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self::splat(value)
    }
}

impl Neg for Floats {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(each!(i => -self.0[i]))
    }
}

comparisons!(Floats);

macro_rules! operators {
    ($($trait:ident $method:ident, $assign_trait:ident $assign:ident;)*) => {$(
        impl $trait for Floats {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(each!(i => self.0[i].$method(other.0[i])))
            }
        }

        impl $trait<f32> for Floats {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                Self(each!(i => self.0[i].$method(other)))
            }
        }

        impl $trait<Floats> for f32 {
            type Output = Floats;

            #[inline(always)]
            fn $method(self, other: Floats) -> Floats {
                Floats(each!(i => self.$method(other.0[i])))
            }
        }

        impl<T> $assign_trait<T> for Floats
        where
            Self: $trait<T, Output = Self>,
        {
            #[inline(always)]
            fn $assign(&mut self, other: T) {
                *self = (*self).$method(other);
            }
        }
    )*};
}
operators! {
    Add add, AddAssign add_assign;
    Sub sub, SubAssign sub_assign;
    Mul mul, MulAssign mul_assign;
    Div div, DivAssign div_assign;
}
