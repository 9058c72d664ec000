//! The vertices and corners of glTF primitives, and merging a scene's into one mesh.

use glam::{DVec4, Vec3};

use super::document::{Mesh, Primitive};
use super::tree::{Placed, Tree};
use super::{File, item};
use crate::assets::geometry::{Geometry, place};
use crate::geometry::check_counts;
use crate::{Error, Result, Topology, Vertex};

type Store = fn(&mut Vertex, DVec4);

/// Each attribute's name, its least number of components, and where it goes.
const ATTRIBUTES: [(&str, usize, Store); 6] = [
    ("POSITION", 3, |vertex, value| vertex.position = value.truncate().as_vec3()),
    ("NORMAL", 3, |vertex, value| vertex.normal = value.truncate().as_vec3()),
    ("TANGENT", 3, |vertex, value| vertex.tangent = value.as_vec4()),
    ("TEXCOORD_0", 2, |vertex, value| vertex.uv = value.as_vec4().truncate().truncate()),
    ("TEXCOORD_1", 2, |vertex, value| vertex.lightmap_uv = value.as_vec4().truncate().truncate()),
    ("COLOR_0", 3, |vertex, value| vertex.color = value.as_vec4()),
];

const LINE_LOOP: u32 = 2;
const TRIANGLES: u32 = 4;

/// The topology of each `mode`.
pub(super) const MODES: [Topology; 7] = [
    Topology::Points,
    Topology::Lines,
    Topology::LineStrip,
    Topology::LineStrip,
    Topology::Triangles,
    Topology::TriangleStrip,
    Topology::TriangleFan,
];

impl Mesh {
    /// Its primitives, in batches that share their vertices.
    pub(super) fn batches(&self) -> impl Iterator<Item = &[Primitive]> {
        let batches =
            self.primitives.chunk_by(|a, b| a.attributes == b.attributes && a.targets == b.targets);
        batches.filter(|batch| batch[0].attributes.contains_key("POSITION"))
    }
}

impl File<'_> {
    pub fn merge(&self) -> Result<Geometry> {
        let (tree, mut geometry) = (self.tree()?, Geometry::default());
        let all = self.placed_meshes(&tree)?;
        self.check_total(all.iter().map(|placed| placed.mesh))?;
        for placed in &all {
            for batch in placed.mesh.batches() {
                let mut vertices = self.vertices(&batch[0], placed, &tree)?;
                place(&mut vertices, placed.world);
                let (first, mirrored) = (geometry.vertices.len(), placed.world.determinant() < 0.0);
                for primitive in batch {
                    let corners = self.corners(primitive, vertices.len(), first as u32)?;
                    join(&mut geometry, corners, primitive.mode, mirrored)?;
                }
                match first {
                    0 => geometry.vertices = vertices,
                    _ => geometry.vertices.extend(vertices),
                }
            }
        }
        Ok(geometry)
    }

    /// Refuses meshes that are too large together, before any of them is allocated.
    pub(super) fn check_total<'m>(&self, meshes: impl Iterator<Item = &'m Mesh>) -> Result<()> {
        let (mut vertices, mut corners) = (0_usize, 0_usize);
        for batch in meshes.flat_map(Mesh::batches) {
            let positions = batch[0].attributes["POSITION"];
            vertices = vertices.saturating_add(self.count(positions)?.max(1));
            for primitive in batch {
                let count = self.count(primitive.indices.unwrap_or(positions))?;
                corners = corners.saturating_add(count.max(1));
            }
            check_counts(vertices, corners)?;
        }
        Ok(())
    }

    /// The vertices of a batch's `primitive`, in their rest pose.
    pub(super) fn vertices(
        &self,
        primitive: &Primitive,
        placed: &Placed,
        tree: &Tree,
    ) -> Result<Vec<Vertex>> {
        let count = self.count(primitive.attributes["POSITION"])?;
        let mut vertices = vec![Vertex::at(Vec3::ZERO); count];
        for (name, components, store) in ATTRIBUTES {
            if let Some(&accessor) = primitive.attributes.get(name) {
                self.read_into(accessor, components, &mut vertices, store)?;
            }
        }
        self.pose(&mut vertices, primitive, placed, tree)?;
        Ok(vertices)
    }

    fn count(&self, accessor: usize) -> Result<usize> {
        Ok(item(&self.document.accessors, accessor, "accessor")?.count)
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
        let mut corners = vec![0; self.count(accessor)?];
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
    mode: Option<u32>,
    mirrored: bool,
) -> Result<()> {
    let mode = mode.unwrap_or(TRIANGLES);
    let unknown = || Error::new(format!("{mode} is not a primitive's mode"));
    let topology = *MODES.get(mode as usize).ok_or_else(unknown)?;
    if mode == LINE_LOOP {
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
