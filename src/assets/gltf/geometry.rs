//! Merging the meshes of a glTF scene through its node tree.

use glam::{DMat3, DMat4, DVec4, Vec3};

use super::document::Primitive;
use super::{File, item};
use crate::assets::model::Model;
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
const MODES: [Topology; 7] = [
    Topology::Points,
    Topology::Lines,
    Topology::LineStrip,
    Topology::LineStrip,
    Topology::Triangles,
    Topology::TriangleStrip,
    Topology::TriangleFan,
];

/// Primitives of one node that share their vertices.
struct Part<'a> {
    primitives: &'a [Primitive],
    vertices: usize,
    world: DMat4,
}

impl File<'_> {
    pub(super) fn merge(&self) -> Result<Model> {
        let mut model = Model::default();
        for part in self.parts()? {
            let first = model.vertices.len();
            model.vertices.resize(first + part.vertices, Vertex::at(Vec3::ZERO));
            let vertices = &mut model.vertices[first..];
            for (name, components, store) in ATTRIBUTES {
                if let Some(&accessor) = part.primitives[0].attributes.get(name) {
                    self.read_into(accessor, components, vertices, store)?;
                }
            }
            place(vertices, part.world);
            for primitive in part.primitives {
                let corners = self.corners(primitive, part.vertices, first as u32)?;
                join(&mut model, corners, primitive.mode, part.world.determinant() < 0.0)?;
            }
        }
        Ok(model)
    }

    /// Everything to draw. The total is checked here, before any of it is allocated.
    fn parts(&self) -> Result<Vec<Part<'_>>> {
        let (mut parts, mut all_vertices, mut all_corners) = (Vec::new(), 0_usize, 0_usize);
        for (mesh, world) in self.placed_meshes()? {
            let mesh = item(&self.document.meshes, mesh, "mesh")?;
            for primitives in mesh.primitives.chunk_by(|a, b| a.attributes == b.attributes) {
                let Some(&positions) = primitives[0].attributes.get("POSITION") else { continue };
                let vertices = self.count(positions)?;
                all_vertices = all_vertices.saturating_add(vertices.max(1));
                for primitive in primitives {
                    let corners = self.count(primitive.indices.unwrap_or(positions))?;
                    all_corners = all_corners.saturating_add(corners.max(1));
                }
                check_counts(all_vertices, all_corners)?;
                parts.push(Part { primitives, vertices, world });
            }
        }
        Ok(parts)
    }

    /// The meshes of the default scene with their world matrices, depth first. A file with no
    /// scene shows all its nodes, and one with no nodes all its meshes.
    fn placed_meshes(&self) -> Result<Vec<(usize, DMat4)>> {
        let nodes = &self.document.nodes;
        if nodes.is_empty() {
            return Ok((0..self.document.meshes.len())
                .map(|mesh| (mesh, DMat4::IDENTITY))
                .collect());
        }
        let mut pending: Vec<_> =
            self.roots()?.iter().rev().map(|&n| (n, DMat4::IDENTITY)).collect();
        let (mut placed, mut visited) = (Vec::new(), vec![false; nodes.len()]);
        while let Some((index, parent)) = pending.pop() {
            let node = item(nodes, index, "node")?;
            if std::mem::replace(&mut visited[index], true) {
                return Err(Error::new(format!("node {index} has two parents, or is its own")));
            }
            let world = parent * node.transform();
            placed.extend(node.mesh.map(|mesh| (mesh, world)));
            pending.extend(node.children.iter().rev().map(|&child| (child, world)));
        }
        Ok(placed)
    }

    fn roots(&self) -> Result<Vec<usize>> {
        let document = &self.document;
        if !document.scenes.is_empty() {
            return Ok(item(&document.scenes, document.scene, "scene")?.nodes.clone());
        }
        let children = document.nodes.iter().flat_map(|node| &node.children);
        let children: std::collections::BTreeSet<_> = children.collect();
        Ok((0..document.nodes.len()).filter(|node| !children.contains(node)).collect())
    }

    fn count(&self, accessor: usize) -> Result<usize> {
        Ok(item(&self.document.accessors, accessor, "accessor")?.count)
    }

    /// A primitive's corners, as numbers in a model where its `vertices` start at `first`.
    fn corners(&self, primitive: &Primitive, vertices: usize, first: u32) -> Result<Vec<u32>> {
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
        Ok(corners.into_iter().map(|index| first + index).collect())
    }
}

/// Moves vertices into the world. Zero normals and tangents stay zero.
fn place(vertices: &mut [Vertex], world: DMat4) {
    if world == DMat4::IDENTITY {
        return;
    }
    let linear = DMat3::from_mat4(world);
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = linear;
    let sign = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
    // The inverse transpose but for its scale, and defined for a flattened node too.
    let for_normals = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * sign;
    let turned =
        |by: DMat3, direction: Vec3| (by * direction.as_dvec3()).normalize_or_zero().as_vec3();
    for vertex in vertices {
        vertex.position = (world * vertex.position.as_dvec3().extend(1.0)).truncate().as_vec3();
        vertex.normal = turned(for_normals, vertex.normal);
        vertex.tangent =
            turned(linear, vertex.tangent.truncate()).extend(vertex.tangent.w * sign as f32);
    }
}

/// Adds a primitive's triangles, lines or points. A mirrored node's triangles are turned over, so
/// that their fronts stay counter-clockwise.
fn join(model: &mut Model, mut corners: Vec<u32>, mode: Option<u32>, mirrored: bool) -> Result<()> {
    let mode = mode.unwrap_or(TRIANGLES);
    let unknown = || Error::new(format!("{mode} is not a primitive's mode"));
    let topology = *MODES.get(mode as usize).ok_or_else(unknown)?;
    if mode == LINE_LOOP {
        corners.extend(corners.first().copied());
    }
    for i in 0..topology.count(corners.len()) {
        let [a, b, c] = topology.corners(i).map(|corner| corners[corner]);
        match topology {
            Topology::Points => model.points.push(a),
            Topology::Lines | Topology::LineStrip => model.lines.extend([a, b]),
            _ => model.triangles.extend(if mirrored { [a, c, b] } else { [a, b, c] }),
        }
    }
    model.check_size()
}
