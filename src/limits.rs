//! Every limit on input, in one place. docs/limits.md lists them for users.

/// Width or height of an image, texture or target, in pixels: Direct3D 11's limit.
pub const IMAGE_SIDE: u32 = 16_384;

/// Vertices in one mesh, those copied for generated normals and tangents included.
pub const VERTICES: usize = 16_000_000;

/// Indices in one mesh.
pub const INDICES: usize = 48_000_000;
