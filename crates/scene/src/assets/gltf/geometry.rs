//! The vertices and corners of glTF primitives, and merging a scene's into one mesh.

use glam::{DVec4, Vec3};
use goldraster_base::{Error, Result};
use goldraster_core::Topology;

use super::file::File;
use super::schema::{LINE_LOOP, Primitive};
use super::tree::{MeshInstance, NodeTree};
use crate::Vertex;
use crate::assets::geometry::{Geometry, place};

type Store = fn(&mut Vertex, DVec4);

/// Each attribute's name, its least number of components, and where it goes.
const ATTRIBUTES: [(&str, usize, Store); 7] = [
    ("POSITION", 3, |vertex, value| vertex.position = value.truncate().as_vec3()),
    ("NORMAL", 3, |vertex, value| vertex.normal = value.truncate().as_vec3()),
    ("TANGENT", 3, |vertex, value| vertex.tangent = value.as_vec4()),
    ("TEXCOORD_0", 2, |vertex, value| vertex.uv = value.as_vec4().truncate().truncate()),
    ("TEXCOORD_1", 2, |vertex, value| vertex.lightmap_uv = value.as_vec4().truncate().truncate()),
    ("COLOR_0", 3, |vertex, value| vertex.color = value.as_vec4()),
    // Our own, since glTF's colours end at 1.
    ("_UNCLAMPED_COLOR", 4, |vertex, value| vertex.color = value.as_vec4()),
];

impl File<'_> {
    pub fn merge(&self) -> Result<Geometry> {
        let tree = self.tree()?;
        let mut geometry = Geometry::default();
        let all = self.placed_meshes(&tree)?;
        self.check_size(&all)?;
        for placed in &all {
            for batch in placed.mesh.batches() {
                let mut vertices = self.vertices(&batch[0], placed, &tree)?;
                place(&mut vertices, placed.world);
                let first = geometry.vertices.len();
                let mirrored = placed.world.determinant() < 0.0;
                for primitive in batch {
                    let corners = self.corners(primitive, vertices.len(), first as u32)?;
                    join(&mut geometry, corners, primitive, mirrored)?;
                }
                match first {
                    0 => geometry.vertices = vertices,
                    _ => geometry.vertices.extend(vertices),
                }
            }
        }
        Ok(geometry)
    }

    /// The vertices of a batch's `primitive`, in their rest pose.
    pub(super) fn vertices(
        &self,
        primitive: &Primitive,
        placed: &MeshInstance,
        tree: &NodeTree,
    ) -> Result<Vec<Vertex>> {
        let count = self.stored_count(primitive.attributes["POSITION"])?;
        let mut vertices = vec![Vertex::at(Vec3::ZERO); count];
        for (name, components, store) in ATTRIBUTES {
            if let Some(&accessor) = primitive.attributes.get(name) {
                self.read_into(accessor, components, &mut vertices, store)?;
            }
        }
        self.pose(&mut vertices, primitive, placed, tree)?;
        Ok(vertices)
    }

    /// A primitive's corners, as numbers in a model where its `vertices` start at `first`.
    pub(super) fn corners(
        &self,
        primitive: &Primitive,
        vertices: usize,
        first: u32,
    ) -> Result<Vec<u32>> {
        let Some(accessor) = primitive.indices else {
            return Ok((first..).take(vertices).collect());
        };
        let mut corners = vec![0; self.stored_count(accessor)?];
        self.read_into(accessor, 1, &mut corners, |corner, value| *corner = value.x as u32)?;
        if let Some(index) = corners.iter().find(|&&index| index as usize >= vertices) {
            let range = format!("its primitive has {vertices} vertices");
            return Err(Error::new(format!(
                "index {index} in accessor {accessor} is out of range: {range}"
            )));
        }
        corners.iter_mut().for_each(|index| *index += first);
        Ok(corners)
    }
}

/// Adds a primitive's triangles, lines or points. A mirrored node's triangles are turned over, so
/// that their fronts stay counter-clockwise.
pub(super) fn join(
    geometry: &mut Geometry,
    mut corners: Vec<u32>,
    primitive: &Primitive,
    mirrored: bool,
) -> Result<()> {
    let topology = primitive.topology()?;
    if primitive.mode == Some(LINE_LOOP) {
        corners.extend(corners.first().copied());
    }
    for i in 0..topology.count(corners.len()) {
        let [a, b, c] = topology.corners(i).map(|corner| corners[corner]);
        match topology {
            Topology::Points => geometry.points.push(a),
            Topology::Lines | Topology::LineStrip => geometry.lines.extend([a, b]),
            _ => geometry.triangles.extend(if mirrored { [a, c, b] } else { [a, b, c] }),
        }
    }
    geometry.check_size()
}
