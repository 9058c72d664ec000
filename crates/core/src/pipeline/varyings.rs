//! What a vertex closure hands to a fragment closure.

use glam::{Mat3, Vec2, Vec3, Vec4};

use super::Row;
use crate::lanes::{Floats, Ints, Vec2s, Vec3s, Vec4s};

/// Values that are interpolated across a primitive, with perspective.
///
/// | a vertex closure gives | a wide fragment closure gets |
/// |---|---|
/// | `f32`, `Vec2`, `Vec3`, `Vec4` | [`Floats`], [`Vec2s`], [`Vec3s`], [`Vec4s`] |
/// | `Mat3` | its three columns |
/// | `i32`, `u32` | [`Ints`], from the first vertex |
/// | [`Flat<T>`] | what `T` gives, from the first vertex |
/// | [`Centroid<T>`] | what `T` gives, taken inside the primitive |
/// | tuples of up to eight, `()` | tuples |
/// | a struct made with [`varyings!`](crate::varyings) | its wide twin |
///
/// They may hold 128 numbers in all. A value equal at all the vertices arrives unchanged.
/// The trait's methods are not part of the API: implement it only through the macro.
pub trait Varyings: Sized {
    /// The same values for a whole batch of fragments.
    type Lanes: 'static;

    #[doc(hidden)]
    const WORDS: usize;

    /// A bit for each word that is not interpolated.
    #[doc(hidden)]
    const FLAT: u128;

    /// A bit for each word that is taken at the centroid.
    #[doc(hidden)]
    const CENTROID: u128 = 0;

    #[doc(hidden)]
    fn store(&self, words: &mut [f32]);

    #[doc(hidden)]
    fn load(words: &[f32]) -> Self;

    #[doc(hidden)]
    fn blank() -> Self::Lanes;

    /// Copies the rows that have a bit in `stale`.
    #[doc(hidden)]
    fn refresh(lanes: &mut Self::Lanes, rows: &[Row], stale: u128);

    #[doc(hidden)]
    fn describe(&self, name: &str, list: &mut Vec<Varying>);
}

/// A varying that is not interpolated: every fragment gets the first vertex's value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flat<T>(pub T);

/// A varying that never leaves its primitive's range under multisampling. Where only some of a
/// pixel's samples are covered, it is taken at the first of them, and elsewhere at the centre.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Centroid<T>(pub T);

/// One varying of a traced fragment.
#[derive(Clone, Debug, PartialEq)]
pub struct Varying {
    /// Its fields' names or tuple positions, outermost first, joined by dots.
    pub name: String,
    /// Its components.
    pub value: Vec<f64>,
}

macro_rules! leaves {
    ($($type:ty, $words:literal, $flat:literal: $store:expr, $load:expr, $show:expr => $lanes:ty;)*) => {$(
        impl Varyings for $type {
            type Lanes = $lanes;
            const WORDS: usize = $words;
            const FLAT: u128 = $flat;

            #[inline(always)]
            fn store(&self, words: &mut [f32]) {
                words[..$words].copy_from_slice(&$store(self));
            }

            #[inline(always)]
            fn load(words: &[f32]) -> Self {
                $load(words)
            }

            fn blank() -> $lanes {
                bytemuck::Zeroable::zeroed()
            }

            #[inline(always)]
            fn refresh(lanes: &mut $lanes, rows: &[Row], stale: u128) {
                let lists = bytemuck::cast_mut::<_, [Floats; $words]>(lanes);
                for (word, (list, row)) in lists.iter_mut().zip(rows).enumerate() {
                    if stale >> word & 1 == 1 {
                        *list = row.floats();
                    }
                }
            }

            fn describe(&self, name: &str, list: &mut Vec<Varying>) {
                let value = $show(self).map(f64::from).into();
                list.push(Varying { name: name.trim_start_matches('.').into(), value });
            }
        }
    )*};
}

fn alone<T: Copy>(value: &T) -> [T; 1] {
    [*value]
}

leaves! {
    f32, 1, 0: alone, |words: &[f32]| words[0], alone => Floats;
    Vec2, 2, 0: Vec2::to_array, Vec2::from_slice, Vec2::to_array => Vec2s;
    Vec3, 3, 0: Vec3::to_array, Vec3::from_slice, Vec3::to_array => Vec3s;
    Vec4, 4, 0: Vec4::to_array, Vec4::from_slice, Vec4::to_array => Vec4s;
    Mat3, 9, 0: Mat3::to_cols_array, Mat3::from_cols_slice, Mat3::to_cols_array => [Vec3s; 3];
    i32, 1, 1: |&int| [bytemuck::cast(int)], |words: &[f32]| bytemuck::cast(words[0]), alone => Ints;
    u32, 1, 1: |&int| [bytemuck::cast(int)], |words: &[f32]| bytemuck::cast(words[0]), alone => Ints;
}

/// A type that marks all of `T`'s words with the bits of `$marks`, and keeps those of `$kept`.
macro_rules! marker {
    ($name:ident, $marks:ident, $kept:ident) => {
        impl<T: Varyings> Varyings for $name<T> {
            type Lanes = T::Lanes;
            const WORDS: usize = T::WORDS;
            const $marks: u128 = !u128::MAX.unbounded_shl(T::WORDS as u32);
            const $kept: u128 = T::$kept;

            #[inline(always)]
            fn store(&self, words: &mut [f32]) {
                self.0.store(words);
            }

            #[inline(always)]
            fn load(words: &[f32]) -> Self {
                Self(T::load(words))
            }

            fn blank() -> T::Lanes {
                T::blank()
            }

            #[inline(always)]
            fn refresh(lanes: &mut T::Lanes, rows: &[Row], stale: u128) {
                T::refresh(lanes, rows, stale);
            }

            fn describe(&self, name: &str, list: &mut Vec<Varying>) {
                self.0.describe(name, list);
            }
        }
    };
}
marker!(Flat, FLAT, CENTROID);
marker!(Centroid, CENTROID, FLAT);

/// The items of a `Varyings` implementation for anything with fields. `$make` and `$make_wide`
/// build it and its twin from variables named `$local`.
#[doc(hidden)]
#[macro_export]
macro_rules! __varyings_of_fields {
    (@bits $name:ident: $($type:ty),*) => {
        const $name: u128 = {
            let (bits, _at) = (0, 0);
            $(let (bits, _at) = (
                bits | <$type as $crate::Varyings>::$name.unbounded_shl(_at),
                _at + <$type as $crate::Varyings>::WORDS as u32,
            );)*
            bits
        };
    };
    ($make:expr, $make_wide:expr, $($field:tt $local:ident: $type:ty),*) => {
        const WORDS: usize = 0 $(+ <$type as $crate::Varyings>::WORDS)*;
        $crate::__varyings_of_fields!(@bits FLAT: $($type),*);
        $crate::__varyings_of_fields!(@bits CENTROID: $($type),*);

        #[inline(always)]
        fn store(&self, _words: &mut [f32]) {$(
            $crate::Varyings::store(&self.$field, _words);
            let _words = &mut _words[<$type as $crate::Varyings>::WORDS..];
        )*}

        #[inline(always)]
        fn load(_words: &[f32]) -> Self {
            $(let $local = <$type as $crate::Varyings>::load(_words);
            let _words = &_words[<$type as $crate::Varyings>::WORDS..];)*
            $make
        }

        fn blank() -> Self::Lanes {
            $(let $local = <$type as $crate::Varyings>::blank();)*
            $make_wide
        }

        #[inline(always)]
        fn refresh(_lanes: &mut Self::Lanes, _rows: &[$crate::__Row], _stale: u128) {$(
            <$type as $crate::Varyings>::refresh(&mut _lanes.$field, _rows, _stale);
            let _words = <$type as $crate::Varyings>::WORDS;
            let (_rows, _stale) = (&_rows[_words..], _stale.unbounded_shr(_words as u32));
        )*}

        fn describe(&self, _name: &str, _list: &mut Vec<$crate::Varying>) {$(
            $crate::Varyings::describe(&self.$field, &format!("{_name}.{}", stringify!($field)), _list);
        )*}
    };
}

/// Declares a struct of [`Varyings`] with named fields, and its twin for a batch of fragments.
///
/// ```
/// # use goldraster_core as goldraster;
/// use goldraster::glam::{Vec2, Vec4};
/// use goldraster::{Flat, Fragment, Vec4s};
///
/// goldraster::varyings! {
///     struct Corner => Corners { uv: Vec2, tint: Flat<Vec4> }
/// }
///
/// fn shade(f: &Fragment<Corner>) -> Vec4s {
///     f.tint * f.uv.x
/// }
/// ```
#[macro_export]
macro_rules! varyings {
    ($(#[$meta:meta])* $vis:vis struct $name:ident => $wide:ident {
        $($(#[$field_meta:meta])* $field_vis:vis $field:ident: $type:ty),* $(,)?
    }) => {
        $(#[$meta])*
        $vis struct $name {
            $($(#[$field_meta])* $field_vis $field: $type),*
        }

        #[doc = concat!("`", stringify!($name), "` for a batch of fragments.")]
        $vis struct $wide {
            $($(#[$field_meta])* $field_vis $field: <$type as $crate::Varyings>::Lanes),*
        }

        impl $crate::Varyings for $name {
            type Lanes = $wide;
            $crate::__varyings_of_fields!(
                $name { $($field),* }, $wide { $($field),* }, $($field $field: $type),*
            );
        }
    };
}

macro_rules! tuples {
    ($(($($field:tt $local:ident $type:ident),*))*) => {$(
        impl<$($type: Varyings),*> Varyings for ($($type,)*) {
            type Lanes = ($($type::Lanes,)*);
            __varyings_of_fields!(($($local,)*), ($($local,)*), $($field $local: $type),*);
        }
    )*};
}
tuples! {
    ()
    (0 a A)
    (0 a A, 1 b B)
    (0 a A, 1 b B, 2 c C)
    (0 a A, 1 b B, 2 c C, 3 d D)
    (0 a A, 1 b B, 2 c C, 3 d D, 4 e E)
    (0 a A, 1 b B, 2 c C, 3 d D, 4 e E, 5 f F)
    (0 a A, 1 b B, 2 c C, 3 d D, 4 e E, 5 f F, 6 g G)
    (0 a A, 1 b B, 2 c C, 3 d D, 4 e E, 5 f F, 6 g G, 7 h H)
}
