//! Meshes and pictures as other programs expect them.

use glam::{DAffine3, Mat4, Vec3};
use goldraster_base::{Image, Result};
use goldraster_core::{Blend, Texture, Topology, from_srgb, to_srgb};
use goldraster_scene::scene::baking::Part;
use goldraster_scene::{Bounds, Mesh, Vertex, cofactors};

use crate::world::{KnownAlphas, has_alpha};

/// A decal is lifted by this share of its width, since other programs know of no depth bias.
const DECAL_LIFT: f32 = 1e-3;

/// A copy in the space that `matrix` leads to, with its `color`s changed. Each triangle is wound
/// counter-clockwise as seen from the side of its normals.
pub(super) fn placed(
    mesh: &Mesh,
    is_decal: bool,
    matrix: Mat4,
    color: impl Fn(Vec3) -> Vec3,
) -> Result<Mesh> {
    let matrix = DAffine3::from_mat4(matrix.as_dmat4());
    let for_normals = cofactors(matrix.matrix3);
    let sign = matrix.matrix3.determinant().signum() as f32;
    let place = |old: &Vertex| {
        let mut vertex = *old;
        vertex.position = matrix.transform_point3(old.position.as_dvec3()).as_vec3();
        vertex.normal = (for_normals * old.normal.as_dvec3()).normalize_or_zero().as_vec3();
        let tangent = (matrix.matrix3 * old.tangent.truncate().as_dvec3()).normalize_or_zero();
        vertex.tangent = tangent.as_vec3().extend(old.tangent.w * sign);
        vertex.color = color(old.color.truncate()).extend(old.color.w);
        vertex
    };
    let mut vertices: Vec<_> = mesh.vertices().iter().map(place).collect();
    if is_decal {
        let Bounds { min, max } = Bounds::around(vertices.iter().map(|vertex| vertex.position));
        vertices
            .iter_mut()
            .for_each(|it| it.position += it.normal * DECAL_LIFT * min.distance(max));
    }
    let wound = |[a, b, c]: [u32; 3]| {
        let [p, q, r] = [a, b, c].map(|at| &vertices[at as usize]);
        let across =
            (q.position - p.position).as_dvec3().cross((r.position - p.position).as_dvec3());
        if across.dot((p.normal + q.normal + r.normal).as_dvec3()) < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    };
    let indices = mesh.primitives().flat_map(wound).collect();
    Mesh::new(vertices, Some(indices), Topology::Triangles)
}

/// A texture's colours in sRGB, as a scene that `is_linear`, or is not, shows them.
pub(super) fn as_shown(texture: &Texture, is_linear: bool) -> Result<Image> {
    let image = texture.to_image();
    let convert = match (is_linear, texture.sampler().srgb) {
        (true, false) => to_srgb,
        (false, true) => from_srgb,
        _ => return Ok(image),
    };
    let floats = image.to_rgba32f();
    let texels =
        floats.chunks(4).flat_map(|it| [convert(it[0]), convert(it[1]), convert(it[2]), it[3]]);
    Image::from_rgba32f(image.width(), image.height(), texels.collect())
}

/// Whether what lies behind a part shows through it, other than by the alpha test.
pub(super) fn is_blended(part: &Part, known: &mut KnownAlphas) -> bool {
    let state = &part.material.state;
    state.blend != Blend::NONE
        && (!state.depth_write
            || part.material.color.w < 1.0
            || state.alpha_test.is_none() && has_alpha(part, known))
}
