//! The node tree of a glTF file, flattened.

use std::collections::BTreeSet;

use glam::{DMat4, DQuat, DVec3, DVec4};
use goldraster_base::{Error, Result};

use super::file::{File, item};
use super::schema::{Instancing, Mesh, Node};
use crate::assets::Model;

/// The nodes of the default scene, depth first, and where every node is in the world.
pub(super) struct NodeTree {
    pub all: Vec<usize>,
    /// Those that are not hidden, nor within one that is.
    pub shown: Vec<usize>,
    pub worlds: Vec<DMat4>,
}

/// A mesh of the default scene.
pub(super) struct MeshInstance<'a> {
    pub index: usize,
    pub mesh: &'a Mesh,
    pub node: Option<&'a Node>,
    /// The identity for a skinned mesh, which its joints alone place.
    pub world: DMat4,
}

impl MeshInstance<'_> {
    /// Those of its morph targets.
    pub fn weights(&self) -> &[f64] {
        self.node.and_then(|node| node.weights.as_ref()).unwrap_or(&self.mesh.weights)
    }
}

impl File<'_> {
    /// A file with no scene shows all its nodes.
    pub(super) fn tree(&self) -> Result<NodeTree> {
        let document = &self.document;
        let children: BTreeSet<_> = document.nodes.iter().flat_map(|node| &node.children).collect();
        let tops: Vec<_> = (0..document.nodes.len()).filter(|n| !children.contains(n)).collect();
        let mut worlds = vec![DMat4::IDENTITY; document.nodes.len()];
        let roots = if document.scenes.is_empty() {
            &tops
        } else {
            // Only for the sake of joints that lie outside the scene, so a fault there is no matter.
            let _ = self.walk(&tops, &mut worlds);
            &item(&document.scenes, document.scene, "scene")?.nodes
        };
        let all = self.walk(roots, &mut worlds)?;
        let mut hidden = BTreeSet::<usize>::new();
        for &index in &all {
            let node = &document.nodes[index];
            if node.is_hidden() || hidden.contains(&index) {
                hidden.extend(node.children.iter().chain([&index]));
            }
        }
        let shown = all.iter().copied().filter(|index| !hidden.contains(index)).collect();
        Ok(NodeTree { all, shown, worlds })
    }

    fn walk(&self, roots: &[usize], worlds: &mut [DMat4]) -> Result<Vec<usize>> {
        let mut pending: Vec<_> = roots.iter().rev().map(|&root| (root, DMat4::IDENTITY)).collect();
        let mut order = Vec::new();
        let mut visited = vec![false; worlds.len()];
        while let Some((index, parent)) = pending.pop() {
            let node = item(&self.document.nodes, index, "node")?;
            if std::mem::replace(&mut visited[index], true) {
                return Err(Error::new(format!("node {index} has two parents, or is its own")));
            }
            worlds[index] = parent * node.transform();
            order.push(index);
            pending.extend(node.children.iter().rev().map(|&child| (child, worlds[index])));
        }
        Ok(order)
    }

    /// A file with no nodes shows all its meshes.
    pub(super) fn placed_meshes(&self, tree: &NodeTree) -> Result<Vec<MeshInstance<'_>>> {
        let nodes = &self.document.nodes;
        let meshes = &self.document.meshes;
        if nodes.is_empty() {
            let alone =
                |(index, mesh)| MeshInstance { index, mesh, node: None, world: DMat4::IDENTITY };
            return Ok(meshes.iter().enumerate().map(alone).collect());
        }
        let mut placed = Vec::new();
        let mut pieces = 0;
        for &at in &tree.shown {
            let (node, Some(index)) = (&nodes[at], nodes[at].mesh) else { continue };
            let mesh = item(meshes, index, "mesh")?;
            let instancing = node.extensions.instancing.as_ref();
            let instances = instancing.map(|it| self.instances(it)).transpose()?.flatten();
            pieces += mesh.primitives.len().max(1) * instances.as_ref().map_or(1, Vec::len);
            Model::check_pieces(pieces)?;
            let has_joints = mesh.primitives.iter().any(|p| p.attributes.contains_key("JOINTS_0"));
            let is_skinned = node.skin.is_some() && has_joints;
            let world = if is_skinned { reflection(tree.worlds[at]) } else { tree.worlds[at] };
            let at = |world| MeshInstance { index, mesh, node: Some(node), world };
            match instances {
                Some(all) => placed.extend(all.into_iter().map(|own| at(world * own))),
                None => placed.push(at(world)),
            }
        }
        Ok(placed)
    }

    /// Where each copy of a node's mesh stands within the node; `None` if nothing says.
    fn instances(&self, instancing: &Instancing) -> Result<Option<Vec<DMat4>>> {
        type Store = fn(&mut (DVec3, DQuat, DVec3), DVec4);
        let parts: [(_, _, Store); 3] = [
            ("SCALE", 3, |all, value| all.0 = value.truncate()),
            ("ROTATION", 4, |all, value| all.1 = DQuat::from_vec4(value.normalize_or(DVec4::W))),
            ("TRANSLATION", 3, |all, value| all.2 = value.truncate()),
        ];
        let Some(&any) = instancing.attributes.values().next() else { return Ok(None) };
        let count = self.stored_count(any)?;
        Model::check_pieces(count)?;
        let mut all = vec![(DVec3::ONE, DQuat::IDENTITY, DVec3::ZERO); count];
        for (name, components, store) in parts {
            if let Some(&accessor) = instancing.attributes.get(name) {
                self.read_into(accessor, components, &mut all, store)?;
            }
        }
        let matrix =
            |(scale, turn, place)| DMat4::from_scale_rotation_translation(scale, turn, place);
        Ok(Some(all.into_iter().map(matrix).collect()))
    }
}

/// All that a skinned mesh keeps of its node's place, since it turns the triangles over.
pub(super) fn reflection(world: DMat4) -> DMat4 {
    let sign = if world.determinant() < 0.0 { -1.0 } else { 1.0 };
    DMat4::from_diagonal([sign, 1.0, 1.0, 1.0].into())
}
