//! The functions of [`Floats`], on each component of a vector.

use super::types::{Vec2s, Vec3s, Vec4s};
use crate::lanes::Floats;

/// One component's call.
macro_rules! call {
    ($vector:ident . $field:ident . $method:ident ($($other:ident),*)) => {
        $vector.$field.$method($($other.$field),*)
    };
}

/// A method whose arguments are vectors too, or anything that widens to one. They are named twice,
/// because a macro cannot repeat one list inside another.
macro_rules! method {
    ([$($field:ident)*] $(#[$meta:meta])* $method:ident ($($other:ident),*) $others:tt) => {
        #[doc = concat!("[`Floats::", stringify!($method), "`] of each component.")]
        $(#[$meta])*
        #[inline(always)]
        pub fn $method(self $(, $other: impl Into<Self>)*) -> Self {
            $(let $other: Self = $other.into();)*
            Self { $($field: call!(self.$field.$method $others)),* }
        }
    };
}

macro_rules! methods {
    ($fields:tt $($(#[$meta:meta])* $method:ident $others:tt)*) => {$(
        method!($fields $(#[$meta])* $method $others $others);
    )*};
}

macro_rules! componentwise {
    ($name:ident [$($field:ident)*]) => {
        impl $name {
            methods! {
                [$($field)*]
                abs() signum() sign() copysign(sign) recip()
                floor() ceil() trunc() round() round_ties_even() fract() fract_gl()
                #[doc(alias = "mod")] modulo(divisor) rem_euclid(divisor)
                min(other) max(other) clamp(low, high) saturate()
                #[doc(alias = "mix")] lerp(other, t) step(x) smoothstep(low, high)
                sqrt() inverse_sqrt() #[doc(alias = "pow")] powf(exponent) exp() exp2() ln() log2()
                to_radians() to_degrees() sin() cos() tan() asin() acos() atan() atan2(x)
                sinh() cosh() tanh()
                #[doc(alias = "dFdx")] ddx() #[doc(alias = "dFdy")] ddy() fwidth()
            }

            /// [`Floats::powi`] of each component.
            #[inline(always)]
            pub fn powi(self, exponent: i32) -> Self {
                Self { $($field: self.$field.powi(exponent)),* }
            }

            /// The sine and the cosine of each component.
            #[inline(always)]
            pub fn sin_cos(self) -> (Self, Self) {
                (self.sin(), self.cos())
            }

            /// Calls `function` for each component.
            #[inline(always)]
            pub fn map(self, mut function: impl FnMut(Floats) -> Floats) -> Self {
                Self { $($field: function(self.$field)),* }
            }
        }
    };
}

componentwise!(Vec2s [x y]);
componentwise!(Vec3s [x y z]);
componentwise!(Vec4s [x y z w]);
