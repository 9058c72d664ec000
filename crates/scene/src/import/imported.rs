//! What an import leaves.

use std::path::PathBuf;

use goldraster_base::Error;

/// The name of each scene that is written.
pub(super) const SCENE: &str = "scene.toml";

/// What an [`Import`](crate::Import) wrote.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Imported {
    /// The scene files.
    pub scenes: Vec<PathBuf>,
    /// What a room has that its scene cannot show, such as Draw events, each in words.
    pub left_out: Vec<String>,
    /// What was amiss, but did not stop it.
    pub warnings: Vec<Error>,
}
