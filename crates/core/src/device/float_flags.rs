//! A thread's floating-point flags. A new thread inherits them, and a program that flushes denormals
//! or rounds another way would otherwise change the bits.

/// Makes this thread round to nearest, keep denormals, and trap nothing.
#[allow(unsafe_code, reason = "Rust has no safe way to set the flags")]
pub(super) fn reset() {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    // SAFETY: it reads one word, and sets the flags that compiled code assumes.
    unsafe {
        const DEFAULT_MXCSR: u32 = 0x1f80;
        std::arch::asm!("ldmxcsr [{}]", in(reg) &DEFAULT_MXCSR, options(nostack, readonly));
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: it sets the flags that compiled code assumes.
    unsafe {
        std::arch::asm!("msr fpcr, xzr", options(nostack, nomem));
    }
}
