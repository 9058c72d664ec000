//! A thing in a scene.

use glam::{Mat4, Vec4};

/// Meshes, materials and canvases are known by their place in the scene's lists.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub name: Option<String>,
    pub mesh: Option<MeshId>,
    pub material: usize,
    pub canvas: usize,
    pub world: Mat4,
    pub visible: bool,
    pub lightmap_rect: Vec4,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MeshId {
    pub index: usize,
    /// The built-in `screen`, which ignores the camera, the node's place and depth.
    pub is_screen: bool,
}
