//! What a vertex closure hands to a fragment closure.

mod fields;

use glam::{Mat2, Mat3, Mat4, Vec2, Vec3, Vec4};

use super::row::Row;
use crate::lanes::{Floats, Ints, Mat2s, Mat3s, Mat4s, Vec2s, Vec3s, Vec4s};

/// Values that are interpolated across a primitive, with perspective.
///
/// | a vertex closure gives | a wide fragment closure gets |
/// |---|---|
/// | `f32`, `Vec2`, `Vec3`, `Vec4` | [`Floats`], [`Vec2s`], [`Vec3s`], [`Vec4s`] |
/// | `Mat2`, `Mat3`, `Mat4` | [`Mat2s`], [`Mat3s`], [`Mat4s`] |
/// | `i32`, `u32` | [`Ints`], from the first vertex |
/// | [`Flat<T>`] | what `T` gives, from the first vertex |
/// | [`Centroid<T>`] | what `T` gives, taken inside the primitive |
/// | arrays, tuples of up to eight, `()` | arrays, tuples |
/// | a struct made with [`varyings!`](crate::varyings) | its wide twin |
///
/// They may hold 128 numbers in all. A value equal at all the vertices arrives unchanged.
/// The trait's methods are not part of the API: implement it only through the macro.
///
/// A struct that was not declared with the macro is refused:
///
/// ```compile_fail,E0277
/// # use goldraster_core::{Pass, State, glam::{Vec2, Vec4}};
/// struct Corner { uv: Vec2 }
/// let vertex = |&at: &Vec4| (at, Corner { uv: Vec2::ZERO });
/// Pass::new().draw(&[Vec4::W; 3], State::new(), vertex, |_| Vec4::ONE);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot pass from a vertex closure to a fragment closure",
    label = "its varyings must be interpolated",
    note = "declare a struct with the macro: `goldraster::varyings! {{ struct Corner => Corners {{ uv: Vec2 }} }}`",
    note = "varyings are `f32`, `i32`, `u32`, `Vec2` to `Vec4`, `Mat2` to `Mat4`, and tuples and arrays of them; for none, give `()`"
)]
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

/// A value with no varyings inside it, which `$to_words` makes `$words` floats of.
macro_rules! leaf {
    ($type:ty => $lanes:ty {
        words: $words:literal,
        flat: $flat:literal,
        to_words: $to_words:expr,
        from_words: $from_words:expr,
        components: $components:expr $(,)?
    }) => {
        impl Varyings for $type {
            type Lanes = $lanes;
            const WORDS: usize = $words;
            const FLAT: u128 = if $flat { every_word($words) } else { 0 };

            #[inline(always)]
            fn store(&self, words: &mut [f32]) {
                words[..$words].copy_from_slice(&$to_words(self));
            }

            #[inline(always)]
            fn load(words: &[f32]) -> Self {
                $from_words(words)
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
                let value = $components(self).map(f64::from).into();
                list.push(Varying { name: name.trim_start_matches('.').into(), value });
            }
        }
    };
}

/// Leaves of `$words` floats, which `$to_array` gives and `$from_slice` takes.
macro_rules! floats {
    ($to_array:ident, $from_slice:ident: $($type:ty => $lanes:ty, $words:literal;)*) => {$(
        leaf!($type => $lanes {
            words: $words,
            flat: false,
            to_words: <$type>::$to_array,
            from_words: <$type>::$from_slice,
            components: <$type>::$to_array,
        });
    )*};
}
floats!(to_array, from_slice: Vec2 => Vec2s, 2; Vec3 => Vec3s, 3; Vec4 => Vec4s, 4;);
floats!(to_cols_array, from_cols_slice: Mat2 => Mat2s, 4; Mat3 => Mat3s, 9; Mat4 => Mat4s, 16;);

/// A leaf of one number, whose bits are its word.
macro_rules! number {
    ($type:ty => $lanes:ty, flat: $flat:literal) => {
        leaf!($type => $lanes {
            words: 1,
            flat: $flat,
            to_words: |&number: &$type| [bytemuck::cast(number)],
            from_words: |words: &[f32]| bytemuck::cast(words[0]),
            components: |&number: &$type| [number],
        });
    };
}
number!(f32 => Floats, flat: false);
number!(i32 => Ints, flat: true);
number!(u32 => Ints, flat: true);

/// A bit for each of so many words.
const fn every_word(words: usize) -> u128 {
    !u128::MAX.unbounded_shl(words as u32)
}

/// `bits`, which are for `words` words, `count` times over.
const fn repeated(bits: u128, words: usize, count: usize) -> u128 {
    if count == 0 { 0 } else { bits | repeated(bits, words, count - 1).unbounded_shl(words as u32) }
}

impl<T: Varyings, const N: usize> Varyings for [T; N] {
    type Lanes = [T::Lanes; N];
    const WORDS: usize = N * T::WORDS;
    const FLAT: u128 = repeated(T::FLAT, T::WORDS, N);
    const CENTROID: u128 = repeated(T::CENTROID, T::WORDS, N);

    #[inline(always)]
    fn store(&self, words: &mut [f32]) {
        for (at, item) in self.iter().enumerate() {
            item.store(&mut words[at * T::WORDS..]);
        }
    }

    #[inline(always)]
    fn load(words: &[f32]) -> Self {
        std::array::from_fn(|at| T::load(&words[at * T::WORDS..]))
    }

    fn blank() -> Self::Lanes {
        std::array::from_fn(|_| T::blank())
    }

    #[inline(always)]
    fn refresh(lanes: &mut Self::Lanes, rows: &[Row], stale: u128) {
        for (at, item) in lanes.iter_mut().enumerate() {
            let first = at * T::WORDS;
            T::refresh(item, &rows[first..], stale.unbounded_shr(first as u32));
        }
    }

    fn describe(&self, name: &str, list: &mut Vec<Varying>) {
        for (at, item) in self.iter().enumerate() {
            item.describe(&format!("{name}.{at}"), list);
        }
    }
}

/// A type that marks all of `T`'s words with the bits of `$marks`, and keeps those of `$kept`.
macro_rules! marker {
    ($name:ident, $marks:ident, $kept:ident) => {
        impl<T: Varyings> Varyings for $name<T> {
            type Lanes = T::Lanes;
            const WORDS: usize = T::WORDS;
            const $marks: u128 = every_word(T::WORDS);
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
