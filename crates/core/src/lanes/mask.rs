//! A truth value for each fragment.

use std::convert::Infallible;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::LANES;

/// A `bool` for each fragment of a batch: what comparisons give.
///
/// A batch has no `if` for one fragment. It works out both sides and picks with
/// [`select`](Self::select). `&`, `|` and `!` take the place of `&&`, `||` and `!`.
///
/// ```
/// # use goldraster_core::{Floats, Vec3s, glam::Vec3};
/// fn paint(height: Floats) -> Vec3s {
///     (height.cmpgt(0.0) & height.cmplt(0.5)).select(Vec3::Y, Vec3::ONE)
/// }
/// ```
///
/// `<` and `==` would give one answer for the whole batch, so the compiler refuses them:
///
/// ```compile_fail,E0277
/// # use goldraster_core::Floats;
/// fn paint(height: Floats) -> f32 {
///     if height < 0.5 { 0.0 } else { 1.0 }
/// }
/// ```
///
/// Nor is a mask a `bool`. To skip work that no fragment needs, ask for [`any`](Self::any):
///
/// ```compile_fail,E0308
/// # use goldraster_core::Floats;
/// fn paint(height: Floats) -> f32 {
///     if height.cmplt(0.5) { 0.0 } else { 1.0 }
/// }
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Mask(#[doc(hidden)] pub [i32; LANES]);

/// What a [`Mask`] can pick between: numbers, vectors and masks, plain or for a batch, in any mix
/// that arithmetic allows.
#[diagnostic::on_unimplemented(
    message = "a mask cannot select between `{Self}` and `{Other}`",
    note = "both must be floats or vectors of one size, or both integers, or both masks",
    note = "select a tuple or a struct field by field, and use `as_floats` to mix integers with floats"
)]
pub trait Select<Other = Self> {
    /// The lane type that holds either.
    type Output;

    /// What [`Mask::select`] gives.
    fn select(mask: Mask, if_true: Self, if_false: Other) -> Self::Output;
}

/// It holds for no type that has values, so that `<` on a lane type gets an error with the cure.
#[diagnostic::on_unimplemented(
    message = "a batch of fragments has no single answer to `<`, `>` or `==`",
    label = "this has a value for each fragment",
    note = "for `if a < b {{ x }} else {{ y }}`, write `a.cmplt(b).select(x, y)`; there are also `cmple`, `cmpgt`, `cmpge`, `cmpeq` and `cmpne`",
    note = "to skip costly work, write `if a.cmplt(b).any()`; for ordinary `if`, use `Pass::draw_per_pixel`"
)]
pub trait ComparesWithBatch<Other> {}

// With fewer than two implementations, the compiler reports an error of its own first.
#[diagnostic::do_not_recommend]
impl ComparesWithBatch<Infallible> for () {}
#[diagnostic::do_not_recommend]
impl ComparesWithBatch<(Infallible,)> for () {}

impl Mask {
    /// The same value for every fragment.
    #[inline(always)]
    pub fn splat(value: bool) -> Self {
        Self([-i32::from(value); LANES])
    }

    /// `if_true` where the mask is true and `if_false` elsewhere.
    #[inline(always)]
    pub fn select<A: Select<B>, B>(self, if_true: A, if_false: B) -> A::Output {
        A::select(self, if_true, if_false)
    }

    /// Calls `function` with the number of each of a batch's lanes.
    #[inline(always)]
    pub fn from_fn(function: impl Fn(usize) -> bool) -> Self {
        Self(each!(i => -i32::from(function(i))))
    }

    /// The value in one of the lanes that [`from_fn`](Self::from_fn) numbers.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> bool {
        self.0[lane % LANES] != 0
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

    /// From one bit a lane, the first lowest.
    #[doc(hidden)]
    #[inline(always)]
    pub fn from_bits(bits: u64) -> Self {
        Self(each!(i => -i32::from((bits >> (i & 32)) as u32 & 1 << (i % 32) != 0)))
    }

    /// One bit a lane, the first lowest.
    #[doc(hidden)]
    #[inline(always)]
    pub fn to_bits(self) -> u64 {
        let mut low = 0;
        let mut high = 0;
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

impl<T: Into<Self>> Select<T> for Mask {
    type Output = Self;

    #[inline(always)]
    fn select(mask: Mask, if_true: Self, if_false: T) -> Self {
        mask & if_true | !mask & if_false.into()
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident, $assign_trait:ident $assign:ident;)*) => {$(
        impl $trait for Mask {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(each!(i => self.0[i].$method(other.0[i])))
            }
        }

        impl $assign_trait for Mask {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = (*self).$method(other);
            }
        }
    )*};
}
operators! {
    BitAnd bitand, BitAndAssign bitand_assign;
    BitOr bitor, BitOrAssign bitor_assign;
    BitXor bitxor, BitXorAssign bitxor_assign;
}

/// Lets a mask pick between each pair of types, by first making a `$lanes` of both.
macro_rules! select_widened {
    ($lanes:ty: $($if_true:ty, $if_false:ty);*) => {$(
        impl $crate::lanes::Select<$if_false> for $if_true {
            type Output = $lanes;

            #[inline(always)]
            fn select(mask: $crate::lanes::Mask, if_true: Self, if_false: $if_false) -> $lanes {
                mask.select(<$lanes>::from(if_true), <$lanes>::from(if_false))
            }
        }
    )*};
}

/// Sends `<` and `==` on a lane type to the error of [`ComparesWithBatch`].
macro_rules! refuse_comparison_operators {
    ($lanes:ty) => {
        #[doc(hidden)]
        impl<T> PartialEq<T> for $lanes
        where
            (): $crate::lanes::mask::ComparesWithBatch<T>,
        {
            fn eq(&self, _: &T) -> bool {
                unreachable!("nothing compares with a batch")
            }
        }

        #[doc(hidden)]
        impl<T> PartialOrd<T> for $lanes
        where
            (): $crate::lanes::mask::ComparesWithBatch<T>,
        {
            fn partial_cmp(&self, _: &T) -> Option<std::cmp::Ordering> {
                unreachable!("nothing compares with a batch")
            }
        }
    };
}
refuse_comparison_operators!(Mask);

/// Gives the lanes of a number glam's comparison methods, and lets a mask pick between them.
macro_rules! comparisons {
    ($lanes:ident, $plain:ty) => {
        comparisons!($lanes: cmpeq ==, cmpne !=, cmplt <, cmple <=, cmpgt >, cmpge >=);
        $crate::lanes::mask::refuse_comparison_operators!($lanes);
        $crate::lanes::mask::select_widened!($lanes: $lanes, $plain; $plain, $lanes; $plain, $plain);

        impl $crate::lanes::Select for $lanes {
            type Output = Self;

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
    ($lanes:ident: $($method:ident $operator:tt),*) => {
        impl $lanes {$(
            #[doc = concat!("Where `self ", stringify!($operator), " other`.")]
            #[inline(always)]
            pub fn $method(self, other: impl Into<Self>) -> Mask {
                let other = other.into();
                Mask(each!(i => -i32::from(self.0[i] $operator other.0[i])))
            }
        )*}
    };
}
pub(super) use {comparisons, refuse_comparison_operators, select_widened};
