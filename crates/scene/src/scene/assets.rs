//! What took time to load.

use std::collections::BTreeMap;

use glam::{DMat4, Mat4};
use goldraster_core::{CubeMap, Texture};

use super::material::PLAIN;
use super::node::Node;
use crate::Mesh;
use crate::assets::GltfSource;

#[derive(Clone)]
pub(crate) struct Assets {
    pub textures: Vec<Texture>,
    pub cube_maps: Vec<CubeMap>,
    pub meshes: Vec<Mesh>,
    pub placed: Placed,
}

/// The models that nodes place whole, with their own materials: the parts of each, by the number of
/// the mesh that stands for it, and by whether they are for nodes that mirror it.
#[derive(Clone, Default)]
pub(crate) struct Placed(BTreeMap<(usize, bool), Vec<PlacedMesh>>);

/// One part of such a model.
#[derive(Clone)]
pub(crate) struct PlacedMesh {
    pub mesh: usize,
    pub material: usize,
    /// Its place within the model.
    pub world: DMat4,
    pub lightmap_scale: f32,
    pub source: Option<GltfSource>,
}

impl Placed {
    pub fn insert(&mut self, mesh: usize, is_mirrored: bool, parts: Vec<PlacedMesh>) {
        self.0.insert((mesh, is_mirrored), parts);
    }

    /// `None` for a node that draws one mesh with one material.
    pub fn parts(&self, node: &Node, world: Mat4) -> Option<&[PlacedMesh]> {
        let mesh = node.mesh.filter(|_| node.material == PLAIN && !self.0.is_empty())?.index;
        let is_mirrored = Self::mirrors(world);
        let parts = self.0.get(&(mesh, is_mirrored)).or_else(|| self.0.get(&(mesh, !is_mirrored)));
        parts.map(Vec::as_slice)
    }

    pub fn mirrors(world: Mat4) -> bool {
        world.as_dmat4().determinant() < 0.0
    }
}
