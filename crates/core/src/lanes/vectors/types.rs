//! The vector types, and ways to make them and take them apart.

use std::ops::{Index, IndexMut, RangeInclusive};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use crate::lanes::{Floats, LANES};

macro_rules! vector {
    ($name:ident, $plain:ident, $size:literal: $($field:ident $with:ident),*) => {
        #[doc = concat!("A [`", stringify!($plain), "`] for each fragment of a batch.")]
        ///
        /// It mixes freely with plain vectors, [`Floats`] and `f32`, and has every swizzle.
        #[derive(Clone, Copy, Debug, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name {$(
            #[doc = concat!("The ", stringify!($field), " component.")]
            pub $field: Floats,
        )*}

        impl $name {
            /// A vector from its components, wide or plain.
            #[inline(always)]
            pub fn new($($field: impl Into<Floats>),*) -> Self {
                Self { $($field: $field.into()),* }
            }

            /// The same value in each component.
            #[inline(always)]
            pub fn splat(value: impl Into<Floats>) -> Self {
                let value = value.into();
                Self { $($field: value),* }
            }

            /// Calls `function` with the number of each of a batch's lanes, for arithmetic in plain
            /// glam on what [`lane`](Self::lane) gives. Mark it `#[inline(always)]`, leave out
            /// branches, and do the arithmetic in `f32`, `Vec2` and `Vec3`, since a `Vec4` is a SIMD
            /// register of its own. It then becomes one vectorized loop, whose values stay in
            /// registers. For a long formula, that is up to twice as fast as the operators.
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
                $plain::new($(self.$field.lane(lane)),*)
            }

            /// Replaces the vector in one lane, for a loop over `0..LANES` with several results.
            #[inline(always)]
            pub fn set_lane(&mut self, lane: usize, value: $plain) {
                $(self.$field.set_lane(lane, value.$field);)*
            }

            $(
                #[doc = concat!("The vector with another ", stringify!($field), ".")]
                #[inline(always)]
                pub fn $with(mut self, $field: impl Into<Floats>) -> Self {
                    self.$field = $field.into();
                    self
                }
            )*

            /// A vector from its components in order.
            #[inline(always)]
            pub fn from_array([$($field),*]: [Floats; $size]) -> Self {
                Self { $($field),* }
            }

            /// The components in order.
            #[inline(always)]
            pub fn to_array(self) -> [Floats; $size] {
                [$(self.$field),*]
            }

            /// [`Floats::range`] of each component: the corners of a box that holds the batch.
            #[inline(always)]
            pub fn range(&self) -> RangeInclusive<$plain> {
                $(let $field = self.$field.range();)*
                $plain::new($(*$field.start()),*)..=$plain::new($(*$field.end()),*)
            }
        }

        impl From<$plain> for $name {
            #[inline(always)]
            fn from(plain: $plain) -> Self {
                Self::new($(plain.$field),*)
            }
        }

        impl From<Floats> for $name {
            #[inline(always)]
            fn from(value: Floats) -> Self {
                Self { $($field: value),* }
            }
        }

        impl From<f32> for $name {
            #[inline(always)]
            fn from(value: f32) -> Self {
                $plain::splat(value).into()
            }
        }

        impl Index<usize> for $name {
            type Output = Floats;

            #[inline(always)]
            fn index(&self, axis: usize) -> &Floats {
                &bytemuck::cast_ref::<_, [Floats; $size]>(self)[axis]
            }
        }

        impl IndexMut<usize> for $name {
            #[inline(always)]
            fn index_mut(&mut self, axis: usize) -> &mut Floats {
                &mut bytemuck::cast_mut::<_, [Floats; $size]>(self)[axis]
            }
        }
    };
}

vector!(Vec2s, Vec2, 2: x with_x, y with_y);
vector!(Vec3s, Vec3, 3: x with_x, y with_y, z with_z);
vector!(Vec4s, Vec4, 4: x with_x, y with_y, z with_z, w with_w);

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

    /// Drops the third component.
    #[inline(always)]
    pub fn truncate(self) -> Vec2s {
        Vec2s::new(self.x, self.y)
    }
}

impl Vec4s {
    /// Drops the fourth component: of a colour, its alpha.
    #[doc(alias = "rgb")]
    #[inline(always)]
    pub fn truncate(self) -> Vec3s {
        Vec3s::new(self.x, self.y, self.z)
    }

    /// A list for each component.
    #[doc(hidden)]
    #[inline(always)]
    pub fn lists(&self) -> &[[f32; LANES]; 4] {
        bytemuck::cast_ref(self)
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn lists_mut(&mut self) -> &mut [[f32; LANES]; 4] {
        bytemuck::cast_mut(self)
    }
}
