//! A thing in a scene.

use glam::{Mat4, UVec3, Vec4};

use super::material::PLAIN;
use super::render_target::OUTPUT;
use crate::Mesh;
use crate::shaders::WHOLE;

type Shape = fn() -> Mesh;

/// The meshes that need no declaration.
pub(super) const BUILT_IN_MESHES: [(&str, Shape); 4] = [
    ("quad", Mesh::quad),
    ("cube", Mesh::cube),
    ("sphere", Mesh::sphere),
    ("screen", Mesh::screen),
];

/// Meshes, materials and render targets are known by their place in the scene's lists.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub name: Option<String>,
    pub mesh: Option<MeshId>,
    pub material: usize,
    pub render_target: usize,
    pub world: Mat4,
    pub visible: bool,
    pub lightmap_rect: Vec4,
    pub lightmap_scale: f32,
    pub role: Role,
    /// How many light probes it places along each axis.
    pub probes: Option<UVec3>,
}

/// What a node is to a bake.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Baked,
    /// Probes light it.
    Moving,
    Apart,
}

impl Node {
    /// One that draws nothing.
    pub(super) fn empty() -> Self {
        Self {
            name: None,
            mesh: None,
            material: PLAIN,
            render_target: OUTPUT,
            world: Mat4::IDENTITY,
            visible: false,
            lightmap_rect: WHOLE,
            lightmap_scale: 1.0,
            role: Role::Apart,
            probes: None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MeshId {
    pub index: usize,
    /// The built-in `screen`, which ignores the camera, the node's place and depth.
    pub is_screen: bool,
}
