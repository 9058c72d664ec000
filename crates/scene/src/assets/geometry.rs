//! The vertices and corners that a reader of a model file finds.

use glam::{DMat3, DMat4, DVec3, Vec3};
use goldraster_base::{Error, Result};
use goldraster_core::Topology;

use crate::geometry::check_counts;
use crate::{Bounds, Mesh, Vertex};

/// A model lies far out if its middle is beyond this, and beyond so many times its own radius.
const FAR: f32 = 10_000.0;
const FAR_RADII: f32 = 16.0;

/// What a reader has found so far. A zero normal or tangent is one that the file lacks.
#[derive(Default)]
pub(super) struct Geometry {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<u32>,
    pub lines: Vec<u32>,
    pub points: Vec<u32>,
    /// What the vertices' positions are measured from.
    pub origin: DVec3,
}

impl Geometry {
    /// Refuses a model that has grown past the limits.
    pub fn check_size(&self) -> Result<()> {
        check_counts(
            self.vertices.len(),
            self.triangles.len() + self.lines.len() + self.points.len(),
        )
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.vertices.iter().map(|vertex| vertex.position))
    }

    /// The corners of each topology.
    pub fn lists(&self) -> [(&[u32], Topology); 3] {
        [
            (&self.triangles, Topology::Triangles),
            (&self.lines, Topology::Lines),
            (&self.points, Topology::Points),
        ]
    }

    pub fn into_lists(self) -> [(Vec<u32>, Topology); 3] {
        [
            (self.triangles, Topology::Triangles),
            (self.lines, Topology::Lines),
            (self.points, Topology::Points),
        ]
    }

    /// A mesh has one topology: triangles if there are any, else lines, else points.
    pub fn into_one_mesh(mut self, warnings: &mut Vec<Error>) -> Result<Mesh> {
        if self.origin != DVec3::ZERO {
            place(&mut self.vertices, DMat4::from_translation(self.origin));
        }
        if far_origin(self.bounds()).is_some() {
            let error =
                Error::new("it lies so far from the origin that as one mesh it loses detail");
            warnings.push(error.help("open it as a scene, or place it with its own materials"));
        }
        let kinds = [
            (self.triangles, Topology::Triangles, "faces"),
            (self.lines, Topology::Lines, "lines"),
            (self.points, Topology::Points, "points"),
        ];
        let mut present = kinds.into_iter().filter(|(indices, ..)| !indices.is_empty());
        let (indices, topology, kept) = present.next().ok_or_else(nothing_to_draw)?;
        warnings.extend(present.map(|(.., name)| {
            Error::new(format!("its {name} are left out, and only its {kept} are drawn"))
                .help(format!("export the {name} to a file of their own"))
        }));
        Mesh::new(self.vertices, Some(indices), topology)?.fill_normals()
    }
}

/// For a model that lies far out, as one in map coordinates does: a place in its middle that a
/// float holds exactly.
pub(super) fn far_origin(bounds: Bounds) -> Option<DVec3> {
    let middle = bounds.min.midpoint(bounds.max).round();
    let radius = bounds.min.distance(bounds.max) / 2.0;
    (middle.is_finite() && middle.length() > FAR.max(FAR_RADII * radius)).then(|| middle.as_dvec3())
}

pub(super) fn nothing_to_draw() -> Error {
    Error::new("the model has no faces, lines or points")
        .help("the file may be cut short, or nothing was selected when it was exported")
}

/// Moves vertices into the world. Zero normals and tangents stay zero.
pub(super) fn place(vertices: &mut [Vertex], world: DMat4) {
    if world == DMat4::IDENTITY {
        return;
    }
    let linear = DMat3::from_mat4(world);
    let sign = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
    let for_normals = crate::geometry::cofactors(linear);
    let turned =
        |by: DMat3, direction: Vec3| (by * direction.as_dvec3()).normalize_or_zero().as_vec3();
    for vertex in vertices {
        vertex.position = (world * vertex.position.as_dvec3().extend(1.0)).truncate().as_vec3();
        vertex.normal = turned(for_normals, vertex.normal);
        vertex.tangent =
            turned(linear, vertex.tangent.truncate()).extend(vertex.tangent.w * sign as f32);
    }
}
