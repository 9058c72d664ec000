//! Which GPUs count as conforming.

use std::fmt;
use std::str::FromStr;

use crate::scene::suggest;
use crate::{Error, Result};

/// Which GPUs count as conforming.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// Ordinary OpenGL, Vulkan and Direct3D devices, those with four sub-pixel bits included.
    #[default]
    Portable,
    /// Direct3D 11 devices, which GameMaker uses on Windows. It is tighter.
    D3d11,
}

impl Profile {
    /// Every profile.
    pub const ALL: &[Self] = &[Self::Portable, Self::D3d11];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::D3d11 => "d3d11",
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Profile {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let all = || Self::ALL.iter().copied();
        all().find(|profile| profile.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::new(format!("there is no profile `{name}`"))
                .help(suggest(name, all().map(Self::name)))
        })
    }
}
