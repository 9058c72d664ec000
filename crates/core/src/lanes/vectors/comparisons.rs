//! Comparing vectors, and picking between them.

use std::ops::{BitAnd, BitOr, Not};

use glam::{Vec2, Vec3, Vec4};

use super::types::{Vec2s, Vec3s, Vec4s};
use crate::lanes::mask::{refuse_comparison_operators, select_widened};
use crate::lanes::{Floats, Mask, Select};

/// A [`Mask`] for each of a vector's `N` components: glam's `BVec3` and the like, for a batch.
///
/// ```
/// # use goldraster_core::{Mask, Vec2s};
/// fn is_inside(uv: Vec2s) -> Mask {
///     (uv.cmpge(0.0) & uv.cmple(1.0)).all()
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Masks<const N: usize>(pub [Mask; N]);

impl<const N: usize> Masks<N> {
    /// The fragments for which some component is true.
    #[inline(always)]
    pub fn any(self) -> Mask {
        let mut any = Mask::splat(false);
        for component in self.0 {
            any |= component;
        }
        any
    }

    /// The fragments for which every component is true.
    #[inline(always)]
    pub fn all(self) -> Mask {
        !(!self).any()
    }
}

impl<const N: usize> Not for Masks<N> {
    type Output = Self;

    #[inline(always)]
    fn not(mut self) -> Self {
        for component in &mut self.0 {
            *component = !*component;
        }
        self
    }
}

impl<const N: usize> BitOr for Masks<N> {
    type Output = Self;

    #[inline(always)]
    fn bitor(mut self, other: Self) -> Self {
        for axis in 0..N {
            self.0[axis] |= other.0[axis];
        }
        self
    }
}

impl<const N: usize> BitAnd for Masks<N> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        !(!self | !other)
    }
}

macro_rules! comparison {
    ($size:literal [$($field:ident)*] $method:ident) => {
        #[doc = concat!("[`Floats::", stringify!($method), "`] of each component.")]
        #[inline(always)]
        pub fn $method(self, other: impl Into<Self>) -> Masks<$size> {
            let other = other.into();
            Masks([$(self.$field.$method(other.$field)),*])
        }
    };
}

macro_rules! comparisons {
    ($name:ident $plain:ident $size:literal [$($field:ident)*]) => {
        impl $name {
            comparison!($size [$($field)*] cmpeq);
            comparison!($size [$($field)*] cmpne);
            comparison!($size [$($field)*] cmplt);
            comparison!($size [$($field)*] cmple);
            comparison!($size [$($field)*] cmpgt);
            comparison!($size [$($field)*] cmpge);

            /// Where some component is NaN.
            #[inline(always)]
            pub fn is_nan(self) -> Mask {
                self.cmpne(self).any()
            }

            /// Where no component is infinite or NaN.
            #[inline(always)]
            pub fn is_finite(self) -> Mask {
                self.abs().cmplt(f32::INFINITY).all()
            }
        }

        impl Masks<$size> {
            /// [`Mask::select`] for each component.
            #[inline(always)]
            pub fn select(self, if_true: impl Into<$name>, if_false: impl Into<$name>) -> $name {
                let [$($field),*] = self.0;
                let if_true = if_true.into();
                let if_false = if_false.into();
                $name { $($field: $field.select(if_true.$field, if_false.$field)),* }
            }
        }

        impl<T: Into<Self>> Select<T> for $name {
            type Output = Self;

            #[inline(always)]
            fn select(mask: Mask, if_true: Self, if_false: T) -> Self {
                let if_false = if_false.into();
                Self { $($field: mask.select(if_true.$field, if_false.$field)),* }
            }
        }

        select_widened!($name:
            $plain, $name; $plain, $plain; $plain, Floats; $plain, f32;
            Floats, $name; Floats, $plain; f32, $name; f32, $plain
        );
        refuse_comparison_operators!($name);
    };
}

comparisons!(Vec2s Vec2 2 [x y]);
comparisons!(Vec3s Vec3 3 [x y z]);
comparisons!(Vec4s Vec4 4 [x y z w]);
