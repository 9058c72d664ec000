//! Which GPUs count as conforming.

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

names!(Profile, "profile": Portable = "portable", D3d11 = "d3d11");
