//! Where in a glTF file a mesh came from.

use std::path::Path;
use std::sync::Arc;

/// One primitive, as one node shows it.
#[derive(Clone, Debug)]
pub struct GltfSource {
    /// The file.
    pub file: Arc<Path>,
    /// Which of the meshes that the file shows it is a part of, counted depth first.
    pub(crate) instance: usize,
    /// Among those of that mesh which have positions.
    pub(crate) primitive: usize,
    /// Whether the second and third corner of each triangle have changed places since.
    pub(crate) is_mirrored: bool,
}
