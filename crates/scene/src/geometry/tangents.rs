//! MikkTSpace tangents for meshes that come without them.
//!
//! MikkTSpace's bitangent points towards growing v. Here v grows down an image while a normal
//! map's green points up it, so v is negated first. Blender's glTF exporter gives the same signs.

use bevy_mikktspace::{Geometry, Ops, TangentSpace};
use glam::{Vec2, Vec3, Vec4};
use goldraster_base::Result;
use rayon::prelude::*;

use super::normals::face_normal;
use super::{Mesh, Vertex};

/// MikkTSpace recurses once for each triangle around a point, and its time is quadratic in them.
/// Triangles at a point with more than this keep their own flat tangent.
const MAX_VALENCE: u32 = 512;

/// A tangent depends only on the triangles around its point, so a large mesh is done in slices of
/// this many points: in parallel, and each within the cache.
const SLICE_POINTS: usize = 8192;

impl Mesh {
    /// Replaces each zero tangent. Where the uvs give no direction, any along the surface will do.
    pub(crate) fn fill_tangents(self) -> Result<Self> {
        if self.vertices().iter().all(|vertex| vertex.tangent != Vec4::ZERO) {
            return Ok(self);
        }
        let has_uvs = self.vertices().iter().any(|vertex| vertex.uv != Vec2::ZERO);
        let is_mapped = has_uvs && self.topology().has_faces();
        let tangents = if is_mapped { corner_tangents(&self) } else { Vec::new() };
        let wanted = |face: usize, corner: usize| tangents.get(face)?.map(|three| three[corner]);
        self.fill(|vertex| &mut vertex.tangent, wanted, any_tangent)
    }
}

/// The tangents at each triangle's corners; `None` for a triangle with no area.
fn corner_tangents(mesh: &Mesh) -> Vec<Option<[Vec4; 3]>> {
    let corners = |face: [u32; 3]| face.map(|at| &mesh.vertices()[at as usize]);
    let flat = |face| face_normal(corners(face)).map(|_| flat_tangents(corners(face)));
    let mut tangents: Vec<_> = mesh.primitives().map(flat).collect();
    let slices = slices(mesh);
    let mut jobs = vec![Job::new(mesh); mesh.vertices().len().div_ceil(SLICE_POINTS)];
    for (number, face) in mesh.primitives().enumerate().filter(|(n, _)| tangents[*n].is_some()) {
        let [Some(a), Some(b), Some(c)] = face.map(|at| slices[at as usize]) else { continue };
        for (corner, slice) in [a, b, c].into_iter().enumerate() {
            if ![a, b, c][..corner].contains(&slice) {
                let owned = [a, b, c].map(|other| other == slice);
                jobs[slice as usize].faces.push(Face { number, vertices: face, owned });
            }
        }
    }
    // Its error type has no values.
    jobs.par_iter_mut().for_each(|job| _ = bevy_mikktspace::generate_tangents(job));
    for CornerTangent { face, corner, tangent } in jobs.into_iter().flat_map(|job| job.found) {
        tangents[face].iter_mut().for_each(|three| three[corner] = tangent);
    }
    tangents
}

/// The tangents of one triangle taken alone.
pub(super) fn flat_tangents(corners: [&Vertex; 3]) -> [Vec4; 3] {
    let [a, b, c] = corners.map(|vertex| vertex.position.as_dvec3());
    let [p, q, r] = corners.map(|vertex| upright(vertex.uv).as_dvec2());
    let sign = if (q - p).perp_dot(r - p) < 0.0 { -1.0 } else { 1.0 };
    let along_u = ((b - a) * (r.y - p.y) - (c - a) * (q.y - p.y)) * sign;
    corners.map(|vertex| {
        let normal = vertex.normal.as_dvec3().normalize_or_zero();
        let tangent = (along_u - normal * along_u.dot(normal)).try_normalize();
        tangent.map_or_else(|| any_tangent(vertex), |tangent| tangent.extend(sign).as_vec4())
    })
}

fn any_tangent(vertex: &Vertex) -> Vec4 {
    let (tangent, _) = unit_normal(vertex).any_orthonormal_pair();
    tangent.extend(1.0)
}

fn unit_normal(vertex: &Vertex) -> Vec3 {
    vertex.normal.as_dvec3().try_normalize().map_or(Vec3::Z, |normal| normal.as_vec3())
}

fn upright(uv: Vec2) -> Vec2 {
    Vec2::new(uv.x, -uv.y)
}

/// The slice of the mesh that each vertex lies in; `None` where too many triangles meet.
fn slices(mesh: &Mesh) -> Vec<Option<u32>> {
    let mut uses = vec![0; mesh.vertices().len()];
    mesh.primitives().flatten().for_each(|at| uses[at as usize] += 1);
    // Adding zero turns -0 into 0.
    let point = |vertex: &Vertex| (vertex.position + 0.0).to_array().map(f32::to_bits);
    let mut by_point: Vec<([u32; 3], usize)> = mesh.vertices().iter().map(point).zip(0..).collect();
    by_point.par_sort_unstable();
    let mut slices = vec![None; uses.len()];
    for (number, group) in by_point.chunk_by(|(a, _), (b, _)| a == b).enumerate() {
        let vertices = group.iter().map(|&(_, vertex)| vertex);
        if vertices.clone().map(|vertex| uses[vertex]).sum::<u32>() <= MAX_VALENCE {
            vertices.for_each(|vertex| slices[vertex] = Some((number / SLICE_POINTS) as u32));
        }
    }
    slices
}

/// The triangles that touch one slice, and the tangents found for it.
#[derive(Clone)]
struct Job<'a> {
    vertices: &'a [Vertex],
    faces: Vec<Face>,
    found: Vec<CornerTangent>,
}

#[derive(Clone)]
struct CornerTangent {
    /// The triangle's number in the whole mesh.
    face: usize,
    corner: usize,
    tangent: Vec4,
}

#[derive(Clone)]
struct Face {
    number: usize,
    vertices: [u32; 3],
    /// Which corners lie in this job's slice.
    owned: [bool; 3],
}

impl<'a> Job<'a> {
    fn new(mesh: &'a Mesh) -> Self {
        Self { vertices: mesh.vertices(), faces: Vec::new(), found: Vec::new() }
    }

    fn vertex(&self, face: usize, corner: usize) -> &Vertex {
        &self.vertices[self.faces[face].vertices[corner] as usize]
    }
}

impl Geometry<Reproducible> for Job<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).position.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertex(face, corner).normal.normalize_or(Vec3::Z).into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        upright(self.vertex(face, corner).uv).into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let tangent = space.map_or(Vec4::ZERO, |space| space.tangent_encoded().into());
        if self.faces[face].owned[corner] && tangent.truncate().is_normalized() {
            self.found.push(CornerTangent { face: self.faces[face].number, corner, tangent });
        }
    }
}

/// MikkTSpace's two functions, the same on every platform.
struct Reproducible;

impl Ops for Reproducible {
    fn sqrt(x: f32) -> f32 {
        x.sqrt()
    }

    fn acos(x: f32) -> f32 {
        libm::acosf(x)
    }
}
