//! Matrices, plain or one for each fragment, times lane vectors.

use std::ops::Mul;

use glam::{Mat2, Mat3, Mat4};

use super::types::{Vec2s, Vec3s, Vec4s};

macro_rules! matrix {
    ($name:ident, $plain:ident, $vector:ident, $size:literal:
        $first:ident $first_axis:ident $(, $field:ident $axis:ident)*
    ) => {
        #[doc = concat!("A [`", stringify!($plain), "`] for each fragment of a batch: its columns.")]
        ///
        /// As in GLSL, `matrix * vector` applies it, and `vector * matrix` applies its transpose.
        #[doc = concat!("Widen a plain vector first, with `", stringify!($vector), "::from`.")]
        pub type $name = [$vector; $size];

        impl Mul<$vector> for $plain {
            type Output = $vector;

            #[inline(always)]
            fn mul(self, vector: $vector) -> $vector {
                self.$first_axis * vector.$first $(+ self.$axis * vector.$field)*
            }
        }

        impl Mul<$vector> for $name {
            type Output = $vector;

            #[inline(always)]
            fn mul(self, vector: $vector) -> $vector {
                let [$first_axis $(, $axis)*] = self;
                $first_axis * vector.$first $(+ $axis * vector.$field)*
            }
        }

        impl Mul<$plain> for $vector {
            type Output = Self;

            #[inline(always)]
            fn mul(self, matrix: $plain) -> Self {
                matrix.transpose() * self
            }
        }

        impl Mul<$name> for $vector {
            type Output = Self;

            #[inline(always)]
            fn mul(self, [$first_axis $(, $axis)*]: $name) -> Self {
                Self::new(self.dot($first_axis) $(, self.dot($axis))*)
            }
        }
    };
}

matrix!(Mat2s, Mat2, Vec2s, 2: x x_axis, y y_axis);
matrix!(Mat3s, Mat3, Vec3s, 3: x x_axis, y y_axis, z z_axis);
matrix!(Mat4s, Mat4, Vec4s, 4: x x_axis, y y_axis, z z_axis, w w_axis);
