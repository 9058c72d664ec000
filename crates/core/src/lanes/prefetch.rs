//! Asking for memory before it is needed.

/// The bytes that a cache fetches together.
pub const CACHE_LINE: usize = 64;

/// Starts to bring the byte at `offset` from the start of `value` into the cache. It reads nothing,
/// so any offset will do.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T, offset: usize) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

        // SAFETY: every x86-64 CPU has the instruction, and no address makes it fault.
        #[expect(unsafe_code, reason = "the wait for memory is a third of a simple frame")]
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(
                std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset),
            );
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (value, offset);
}

/// Starts to bring a value into the cache, or the start of a large one.
#[inline(always)]
pub fn prefetch_start<T: ?Sized>(value: &T) {
    let size = size_of_val(value).min(8 * CACHE_LINE);
    (0..size).step_by(CACHE_LINE).for_each(|offset| prefetch(value, offset));
    prefetch(value, size);
}
