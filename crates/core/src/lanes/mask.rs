//! A truth value for each fragment.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::LANES;

/// A `bool` for each fragment of a batch: what comparisons give.
///
/// A wide closure has no `if` for one fragment. It works out both sides and picks with
/// [`select`](Self::select).
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Mask(pub [i32; LANES]);

/// The lane types that a [`Mask`] can pick between.
pub trait Select: Copy {
    #[doc(hidden)]
    fn select(mask: Mask, if_true: Self, if_false: Self) -> Self;
}

impl Mask {
    /// The same value for every fragment.
    #[inline(always)]
    pub fn splat(value: bool) -> Self {
        Self([-i32::from(value); LANES])
    }

    /// `if_true` where the mask is true and `if_false` elsewhere.
    #[inline(always)]
    pub fn select<T: Select>(self, if_true: T, if_false: impl Into<T>) -> T {
        T::select(self, if_true, if_false.into())
    }

    /// Whether it is true for some fragment. Use it only to skip work that would change nothing:
    /// which fragments share a batch may differ between releases.
    #[inline(always)]
    pub fn any(self) -> bool {
        let mut any = 0;
        for lane in &self.0 {
            any |= lane;
        }
        any != 0
    }

    /// Whether it is true for every fragment. The advice on [`any`](Self::any) holds here too.
    #[inline(always)]
    pub fn all(self) -> bool {
        !(!self).any()
    }

    #[inline(always)]
    pub fn from_bits(bits: u64) -> Self {
        Self(each!(i => -i32::from((bits >> (i & 32)) as u32 & 1 << (i % 32) != 0)))
    }

    /// One bit a lane, the first lowest.
    #[inline(always)]
    pub fn to_bits(self) -> u64 {
        let [mut low, mut high] = [0, 0];
        for i in 0..LANES / 2 {
            low |= self.0[i] as u32 & (1 << i);
            high |= self.0[i + LANES / 2] as u32 & (1 << i);
        }
        u64::from(high) << 32 | u64::from(low)
    }
}

impl From<bool> for Mask {
    #[inline(always)]
    fn from(value: bool) -> Self {
        Self::splat(value)
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(each!(i => !self.0[i]))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Mask {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(each!(i => self.0[i].$method(other.0[i])))
            }
        }
    )*};
}
operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

/// Gives a lane type glam's comparison methods, and lets a mask pick between two of it.
macro_rules! comparisons {
    ($type:ident) => {
        comparisons!($type: cmpeq ==, cmpne !=, cmplt <, cmple <=, cmpgt >, cmpge >=);

        impl $crate::lanes::Select for $type {
            #[inline(always)]
            fn select(mask: Mask, if_true: Self, if_false: Self) -> Self {
                // Written with `if`, this compiles to a choice of addresses and a slow gather.
                let bits = bytemuck::cast::<_, i32>;
                Self(each!(i => {
                    bytemuck::cast(bits(if_true.0[i]) & mask.0[i] | bits(if_false.0[i]) & !mask.0[i])
                }))
            }
        }
    };
    ($type:ident: $($method:ident $operator:tt),*) => {
        impl $type {$(
            #[doc = concat!("Where `self ", stringify!($operator), " other`.")]
            #[inline(always)]
            pub fn $method(self, other: impl Into<Self>) -> Mask {
                let other = other.into();
                Mask(each!(i => -i32::from(self.0[i] $operator other.0[i])))
            }
        )*}
    };
}
pub(super) use comparisons;
