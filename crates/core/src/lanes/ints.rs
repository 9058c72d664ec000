//! A whole number for each fragment.

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Shl, Shr, Sub};

use bytemuck::{Pod, Zeroable};

use super::mask::comparisons;
use super::{Floats, LANES, Mask};

/// An `i32` for each fragment of a batch. Arithmetic wraps.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Ints(pub [i32; LANES]);

impl Ints {
    /// The same value for every fragment.
    #[inline(always)]
    pub fn splat(value: i32) -> Self {
        Self([value; LANES])
    }

    /// The nearest floats.
    #[inline(always)]
    pub fn as_floats(self) -> Floats {
        Floats(each!(i => self.0[i] as f32))
    }

    /// Calls `function` for each fragment, for instance to look a number up in a table.
    #[inline(always)]
    pub fn map_to_floats(self, function: impl Fn(i32) -> f32) -> Floats {
        Floats(each!(i => function(self.0[i])))
    }
}

impl From<i32> for Ints {
    #[inline(always)]
    fn from(value: i32) -> Self {
        Self::splat(value)
    }
}

comparisons!(Ints);

macro_rules! operators {
    ($($trait:ident $method:ident: |$a:ident, $b:ident| $value:expr;)*) => {$(
        impl<T: Into<Self>> $trait<T> for Ints {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let other = other.into();
                Self(each!(i => {
                    let ($a, $b) = (self.0[i], other.0[i]);
                    $value
                }))
            }
        }
    )*};
}
operators! {
    Add add: |a, b| a.wrapping_add(b);
    Sub sub: |a, b| a.wrapping_sub(b);
    Mul mul: |a, b| a.wrapping_mul(b);
    BitAnd bitand: |a, b| a & b;
    BitOr bitor: |a, b| a | b;
    BitXor bitxor: |a, b| a ^ b;
    Shl shl: |a, b| a.wrapping_shl(b as u32);
    Shr shr: |a, b| a.wrapping_shr(b as u32);
}
