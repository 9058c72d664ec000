//! The choice of instruction set.

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;

use crate::{Error, Result};

/// An instruction set. All of them draw the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// What every x86 CPU has, and plain scalar code on other CPUs.
    Baseline,
    /// SSE4.2, on x86.
    Sse4,
    /// AVX2, on x86.
    Avx2,
    /// AVX-512 as in Ice Lake and Zen 4, on x86.
    Avx512,
    /// NEON, on 64-bit Arm.
    Neon,
}

impl Simd {
    const ALL: [Self; 5] = [Self::Baseline, Self::Sse4, Self::Avx2, Self::Avx512, Self::Neon];

    /// The instruction sets of this CPU, slowest first.
    pub fn available() -> Vec<Self> {
        Self::ALL.into_iter().filter(|simd| simd.level().is_some()).collect()
    }

    /// The fastest instruction set of this CPU.
    pub fn best() -> Self {
        Self::available().pop().unwrap_or(Self::Baseline)
    }

    /// The proof that this CPU has it.
    pub(super) fn checked(self) -> Result<Level> {
        self.level().ok_or_else(|| Self::with_choices(format!("this CPU cannot run {self}")))
    }

    fn level(self) -> Option<Level> {
        match self {
            #[cfg(target_arch = "aarch64")]
            Self::Baseline => Some(Level::fallback()),
            #[cfg(not(target_arch = "aarch64"))]
            Self::Baseline => Some(Level::baseline()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse4 => Level::new().as_sse4_2().map(Level::Sse4_2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().map(Level::Neon),
            _ => None,
        }
    }

    fn with_choices(message: String) -> Error {
        let names: Vec<_> = Self::available().iter().map(Self::to_string).collect();
        Error::new(message).help(format!("use auto or one of this CPU's: {}", names.join(", ")))
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Baseline => "baseline",
            Self::Sse4 => "sse4",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        })
    }
}

/// Reads the names that `Display` writes, and `auto` for [`Simd::best`].
impl FromStr for Simd {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        if name.eq_ignore_ascii_case("auto") {
            return Ok(Self::best());
        }
        let found = Self::ALL.into_iter().find(|simd| simd.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Self::with_choices(format!("`{name}` is not an instruction set")))
    }
}
