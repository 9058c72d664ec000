//! Varyings with fields: tuples, and the structs that `varyings!` declares.

use super::Varyings;

/// The items of a `Varyings` implementation for anything with fields. `$make` and `$make_wide`
/// build it and its twin from variables named `$local`.
#[doc(hidden)]
#[macro_export]
macro_rules! __varyings_of_fields {
    (@bits $name:ident: $($type:ty),*) => {
        const $name: u128 = {
            let bits = 0;
            let _first = 0;
            $(
                let bits = bits | <$type as $crate::Varyings>::$name.unbounded_shl(_first);
                let _first = _first + <$type as $crate::Varyings>::WORDS as u32;
            )*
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
            let _rows = &_rows[_words..];
            let _stale = _stale.unbounded_shr(_words as u32);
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
