//! Where a model's scene finds its meshes and images.

use std::path::Path;

#[derive(Clone, Copy)]
pub(crate) enum Home<'a> {
    /// In the model's file.
    Within(&'a Path),
    /// In files of their own.
    Apart,
}

impl Home<'_> {
    /// Where an imported mesh is, from the scene.
    pub fn mesh_file(name: &str) -> String {
        format!("meshes/{name}.glb")
    }

    /// Where an imported image is, from the scene.
    pub fn image_file(name: &str, is_float: bool) -> String {
        format!("textures/{name}.{}", if is_float { "exr" } else { "png" })
    }

    /// The `file` and `part` of something that has this name, or this file of its own.
    pub(super) fn find(self, name: &str, own_file: String) -> (String, Option<String>) {
        match self {
            Self::Within(path) => {
                (path.file_name().unwrap_or_default().to_string_lossy().into(), Some(name.into()))
            }
            Self::Apart => (own_file, None),
        }
    }
}
