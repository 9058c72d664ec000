//! A vector for each fragment, with glam's names.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};
use glam::{Mat2, Mat3, Mat4, Vec2, Vec3, Vec4};

use super::{Floats, LANES, Mask, Select};

/// Methods that apply the method of [`Floats`] to each component.
macro_rules! componentwise {
    (@one [$($field:ident)*] $method:ident ()) => {
        #[doc = concat!("[`Floats::", stringify!($method), "`] of each component.")]
        #[inline(always)]
        pub fn $method(self) -> Self {
            Self { $($field: self.$field.$method()),* }
        }
    };
    (@one [$($field:ident)*] $method:ident ($other:ident)) => {
        #[doc = concat!("[`Floats::", stringify!($method), "`] of each component.")]
        #[inline(always)]
        pub fn $method(self, $other: impl Into<Self>) -> Self {
            let $other = $other.into();
            Self { $($field: self.$field.$method($other.$field)),* }
        }
    };
    ($fields:tt $($method:ident $others:tt)*) => {$(
        componentwise!(@one $fields $method $others);
    )*};
}

/// One operator between a lane vector and anything that widens to it, in either order.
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

        impl<T: Into<Self>> $assign_trait<T> for $name {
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

macro_rules! vector {
    ($name:ident, $plain:ident, $matrix:ident, $first:ident $first_axis:ident $(, $field:ident $axis:ident)*) => {
        #[doc = concat!("A [`", stringify!($plain), "`] for each fragment of a batch.")]
        ///
        /// It mixes freely with plain vectors, [`Floats`] and `f32`.
        #[derive(Clone, Copy, Debug, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name {
            /// The first component.
            pub $first: Floats,
            $(
                #[doc = concat!("The ", stringify!($field), " component.")]
                pub $field: Floats,
            )*
        }

        impl $name {
            /// A vector from its components, wide or plain.
            #[inline(always)]
            pub fn new($first: impl Into<Floats> $(, $field: impl Into<Floats>)*) -> Self {
                Self { $first: $first.into() $(, $field: $field.into())* }
            }

            /// Calls `function` with the number of each of a batch's lanes, for arithmetic in plain
            /// glam on what [`lane`](Self::lane) gives. Mark it `#[inline(always)]` and leave out
            /// branches: it then becomes one vectorized loop, whose values stay in registers. For
            /// a long formula, that is up to twice as fast as the operators.
            #[inline(always)]
            pub fn from_fn(function: impl Fn(usize) -> $plain) -> Self {
                // Zeros would be a call to `memset`, which takes longer.
                let mut all = Self::from(1.0);
                for lane in 0..LANES {
                    all.set_lane(lane, function(lane));
                }
                all
            }

            /// The vector in one of the lanes that [`from_fn`](Self::from_fn) numbers.
            #[inline(always)]
            pub fn lane(&self, lane: usize) -> $plain {
                $plain::new(self.$first.lane(lane) $(, self.$field.lane(lane))*)
            }

            #[inline(always)]
            pub fn set_lane(&mut self, lane: usize, value: $plain) {
                self.$first.0[lane] = value.$first;
                $(self.$field.0[lane] = value.$field;)*
            }

            componentwise! {
                [$first $($field)*]
                abs() sqrt() floor() ceil() fract_gl() saturate() ddx() ddy()
                min(other) max(other) modulo(divisor) powf(exponent)
            }

            /// Holds each component between those of `low` and `high`.
            #[inline(always)]
            pub fn clamp(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
                self.max(low).min(high)
            }

            /// `self + (other - self) · t`, which is GLSL's `mix`.
            #[inline(always)]
            pub fn lerp(self, other: impl Into<Self>, t: impl Into<Floats>) -> Self {
                self + (other.into() - self) * t.into()
            }

            /// The dot product.
            #[inline(always)]
            pub fn dot(self, other: impl Into<Self>) -> Floats {
                let other = other.into();
                Floats(each!(i => self.$first.0[i] * other.$first.0[i] $(+ self.$field.0[i] * other.$field.0[i])*))
            }

            /// The square of the length.
            #[inline(always)]
            pub fn length_squared(self) -> Floats {
                self.dot(self)
            }

            /// The length.
            #[inline(always)]
            pub fn length(self) -> Floats {
                self.length_squared().sqrt()
            }

            /// The distance between two points.
            #[inline(always)]
            pub fn distance(self, other: impl Into<Self>) -> Floats {
                (self - other).length()
            }

            /// The same direction at length 1; NaN for a zero vector.
            #[inline(always)]
            pub fn normalize(self) -> Self {
                self * self.length().recip()
            }

            /// The direction after a bounce off a surface with this unit `normal`.
            #[inline(always)]
            pub fn reflect(self, normal: impl Into<Self>) -> Self {
                let normal = normal.into();
                self - normal * (2.0 * self.dot(normal))
            }
        }

        impl From<$plain> for $name {
            #[inline(always)]
            fn from(plain: $plain) -> Self {
                Self::new(plain.$first $(, plain.$field)*)
            }
        }

        impl From<Floats> for $name {
            #[inline(always)]
            fn from(value: Floats) -> Self {
                Self { $first: value $(, $field: value)* }
            }
        }

        impl From<f32> for $name {
            #[inline(always)]
            fn from(value: f32) -> Self {
                $plain::splat(value).into()
            }
        }

        impl Select for $name {
            #[inline(always)]
            fn select(mask: Mask, if_true: Self, if_false: Self) -> Self {
                Self {
                    $first: mask.select(if_true.$first, if_false.$first),
                    $($field: mask.select(if_true.$field, if_false.$field)),*
                }
            }
        }

        impl Neg for $name {
            type Output = Self;

            #[inline(always)]
            fn neg(self) -> Self {
                Self { $first: -self.$first $(, $field: -self.$field)* }
            }
        }

        impl Mul<$name> for $matrix {
            type Output = $name;

            #[inline(always)]
            fn mul(self, vector: $name) -> $name {
                self.$first_axis * vector.$first $(+ self.$axis * vector.$field)*
            }
        }

        operator!($name $plain [$first $($field)*] Add add AddAssign add_assign);
        operator!($name $plain [$first $($field)*] Sub sub SubAssign sub_assign);
        operator!($name $plain [$first $($field)*] Mul mul MulAssign mul_assign);
        operator!($name $plain [$first $($field)*] Div div DivAssign div_assign);
    };
}

vector!(Vec2s, Vec2, Mat2, x x_axis, y y_axis);
vector!(Vec3s, Vec3, Mat3, x x_axis, y y_axis, z z_axis);
vector!(Vec4s, Vec4, Mat4, x x_axis, y y_axis, z z_axis, w w_axis);

impl Vec2s {
    /// Adds a third component.
    #[inline(always)]
    pub fn extend(self, z: impl Into<Floats>) -> Vec3s {
        Vec3s::new(self.x, self.y, z)
    }
}

impl Vec3s {
    /// Adds a fourth component.
    #[inline(always)]
    pub fn extend(self, w: impl Into<Floats>) -> Vec4s {
        Vec4s::new(self.x, self.y, self.z, w)
    }

    /// The first two components.
    #[inline(always)]
    pub fn xy(self) -> Vec2s {
        Vec2s::new(self.x, self.y)
    }

    /// The corners of a box that holds every lane.
    #[inline(always)]
    pub fn bounds(&self) -> [Vec3; 2] {
        let [x, y, z] = [self.x.range(), self.y.range(), self.z.range()];
        [Vec3::new(x[0], y[0], z[0]), Vec3::new(x[1], y[1], z[1])]
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: impl Into<Self>) -> Self {
        let (a, b) = (self, other.into());
        Self::new(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)
    }
}

impl Vec4s {
    /// The first two components.
    #[inline(always)]
    pub fn xy(self) -> Vec2s {
        Vec2s::new(self.x, self.y)
    }

    /// The first three components: of a colour, all but alpha.
    #[inline(always)]
    pub fn xyz(self) -> Vec3s {
        Vec3s::new(self.x, self.y, self.z)
    }

    /// A list for each component.
    #[inline(always)]
    pub fn lists(&self) -> &[[f32; LANES]; 4] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub fn lists_mut(&mut self) -> &mut [[f32; LANES]; 4] {
        bytemuck::cast_mut(self)
    }
}
