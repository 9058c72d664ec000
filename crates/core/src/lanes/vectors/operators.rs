//! Arithmetic between a lane vector and anything that widens to it, in either order.

use std::iter::Sum;
use std::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};

use glam::{Vec2, Vec3, Vec4};

use super::types::{Vec2s, Vec3s, Vec4s};
use crate::lanes::Floats;
use crate::lanes::scalar::sum;

macro_rules! operator {
    ($name:ident $plain:ident [$($field:ident)*] $trait:ident $method:ident $assign_trait:ident $assign:ident) => {
        impl<T: Into<Self>> $trait<T> for $name {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let other = other.into();
                Self { $($field: self.$field.$method(other.$field)),* }
            }
        }

        impl<T> $assign_trait<T> for $name
        where
            Self: $trait<T, Output = Self>,
        {
            #[inline(always)]
            fn $assign(&mut self, other: T) {
                *self = (*self).$method(other);
            }
        }

        operator!(@widen $name $trait $method: f32, $name; Floats, $name; $plain, $name; $plain, Floats; Floats, $plain);
    };
    (@widen $name:ident $trait:ident $method:ident: $($left:ty, $right:ty);*) => {$(
        impl $trait<$right> for $left {
            type Output = $name;

            #[inline(always)]
            fn $method(self, other: $right) -> $name {
                $name::from(self).$method(other)
            }
        }
    )*};
}

macro_rules! operators {
    ($name:ident $plain:ident [$($field:ident)*]) => {
        operator!($name $plain [$($field)*] Add add AddAssign add_assign);
        operator!($name $plain [$($field)*] Sub sub SubAssign sub_assign);
        operator!($name $plain [$($field)*] Mul mul MulAssign mul_assign);
        operator!($name $plain [$($field)*] Div div DivAssign div_assign);
        operator!($name $plain [$($field)*] Rem rem RemAssign rem_assign);

        impl Neg for $name {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self { $($field: -self.$field),* }
            }
        }

        impl Sum for $name {
            #[inline(always)]
            fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
                sum(terms)
            }
        }
    };
}

operators!(Vec2s Vec2 [x y]);
operators!(Vec3s Vec3 [x y z]);
operators!(Vec4s Vec4 [x y z w]);
