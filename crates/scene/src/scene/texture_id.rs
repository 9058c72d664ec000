//! How materials know their textures.

/// A texture of a scene.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TextureId {
    /// A place among the scene's textures.
    Image(usize),
    /// A place among the scene's render targets.
    Surface(usize),
    /// The depth of such a render target.
    Depth(usize),
}
