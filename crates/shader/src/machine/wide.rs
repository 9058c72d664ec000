//! Copies of several shared words at once. A compiler moves atomics only one at a time.
//!
//! Only one thread at a time writes to any word. Others may copy it meanwhile, which Rust counts as a
//! race, so nothing may rest on such a copy. Either it only lies beside the words that are wanted, or
//! its thread runs before its turn, and the [`Journal`](super::journal::Journal) throws that work away
//! if the word was not final.

#![expect(
    unsafe_code,
    reason = "word by word, these copies are half of a simple compute shader's time"
)]

use std::sync::atomic::AtomicU32;

#[inline(always)]
pub(super) fn load<const N: usize>(words: &[AtomicU32; N]) -> [u32; N] {
    // SAFETY: `AtomicU32` has the size, alignment and values of `u32`.
    unsafe { words.as_ptr().cast::<[u32; N]>().read() }
}

/// As many as there are `bytes` for.
#[inline(always)]
pub(super) fn load_into(words: &[AtomicU32], bytes: &mut [u8]) {
    assert!(bytes.len() <= size_of_val(words));
    // SAFETY: the same; and no other borrow overlaps a mutable one.
    unsafe { bytes.as_mut_ptr().copy_from_nonoverlapping(words.as_ptr().cast(), bytes.len()) }
}

#[inline(always)]
pub(super) fn store<const N: usize>(words: &[AtomicU32; N], values: &[u32; N]) {
    // SAFETY: the same; and atomics may be written through a shared reference.
    unsafe { words.as_ptr().cast_mut().cast::<[u32; N]>().write(*values) }
}
