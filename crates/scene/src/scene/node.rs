//! A thing in a scene.

use std::fmt;

use glam::{Mat4, UVec3, Vec4};

use super::canvas::OUTPUT;
use super::material::PLAIN;
use crate::Mesh;
use crate::shaders::WHOLE;
use goldraster_base::printable;

type Shape = fn() -> Mesh;

/// The meshes that need no declaration.
pub(super) const BUILT_IN_MESHES: [(&str, Shape); 4] = [
    ("quad", Mesh::quad),
    ("cube", Mesh::cube),
    ("sphere", Mesh::sphere),
    ("screen", Mesh::screen),
];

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
            canvas: OUTPUT,
            world: Mat4::IDENTITY,
            visible: false,
            lightmap_rect: WHOLE,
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

/// Which node of a scene is meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeLabel {
    /// Its place among the file's nodes, from 0.
    pub index: usize,
    /// Its `name`, if it has one.
    pub name: Option<String>,
}

impl fmt::Display for NodeLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "node `{}`", printable(name)),
            None => write!(f, "node {}", self.index),
        }
    }
}
