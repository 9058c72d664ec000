//! Asking for memory before it is needed.

/// The bytes that a cache fetches together.
pub const CACHE_LINE: usize = 64;

/// Starts to bring the byte at `offset` from the start of `bytes` into the cache. It reads nothing,
/// so any offset will do.
#[inline(always)]
pub fn prefetch(bytes: &[u8], offset: usize) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

        // SAFETY: every x86-64 CPU has the instruction, and no address makes it fault.
        #[expect(unsafe_code, reason = "the wait for memory is a third of a simple frame")]
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(bytes.as_ptr().wrapping_add(offset).cast());
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (bytes, offset);
}
