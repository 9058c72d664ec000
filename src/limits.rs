//! Every limit on input, in one place. docs/limits.md lists them for users.

/// Width or height of an image, texture or target, in pixels: Direct3D 11's limit.
pub const IMAGE_SIDE: u32 = 16_384;
