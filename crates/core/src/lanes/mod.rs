//! Numbers, masks and vectors with one value for each fragment of a batch.
//!
//! They are plain arrays. Every operator is an inlined loop, which the compiler turns into the
//! vector instructions of the function that it lands in; [`Device::vectorize`](crate::Device::vectorize) supplies that function.
//! Only operations that IEEE 754 defines exactly are used, so every instruction set agrees.

/// Builds an array from an expression of the index. Unlike a closure, this is always inlined.
#[doc(hidden)]
#[macro_export]
macro_rules! each {
    ($i:ident => $value:expr) => {{
        let mut out = [Default::default(); _];
        for ($i, slot) in out.iter_mut().enumerate() {
            *slot = $value;
        }
        out
    }};
}

mod floats;
mod ints;
mod lookup;
mod mask;
pub mod math;
#[doc(hidden)]
pub mod prefetch;
mod quads;
mod scalar;
pub(crate) mod shuffle;
mod vectors;
mod windows;

pub use floats::Floats;
pub use ints::Ints;
pub use lookup::Widen;
pub use mask::{Mask, Select};
pub use vectors::{Masks, Mat2s, Mat3s, Mat4s, Vec2s, Vec3s, Vec4s};
#[doc(hidden)]
pub use windows::Windows;

pub use each;

/// Fragments in a batch. It may change between releases.
// Narrower batches wait on the latency of division and square root.
pub const LANES: usize = 64;

/// A list that starts a cache line. One that does not is slow to read back in vectors.
#[doc(hidden)]
#[repr(align(64))]
pub struct Aligned<T>(pub T);

/// Whether all of `values` have the same bits.
#[inline(always)]
fn is_one_value<const N: usize>(values: &[f32; N]) -> bool {
    let first = values[0].to_bits();
    let mut differing = first ^ values[N - 1].to_bits();
    if differing == 0 {
        for value in values {
            differing |= value.to_bits() ^ first;
        }
    }
    differing == 0
}

/// The positions of the ones in `bits`, lowest first.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
