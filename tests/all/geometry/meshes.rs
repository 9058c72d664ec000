use goldraster::glam::{Vec2, Vec3, Vec4, vec2, vec3};
use goldraster::{Mesh, MeshBuilder, Topology, Vertex};
use proptest::prelude::*;

use super::{area, triangles};

const CORNER: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];

fn bitangent(vertex: &Vertex) -> Vec3 {
    vertex.normal.cross(vertex.tangent.truncate()) * vertex.tangent.w
}

/// Each tangent runs the way that u grows, and each bitangent the way that v shrinks.
pub fn assert_upright(mesh: &Mesh) {
    for [a, b, c] in triangles(mesh).into_iter().filter(|&face| area(face) != Vec3::ZERO) {
        let p = b.uv - a.uv;
        let q = c.uv - a.uv;
        let e = b.position - a.position;
        let f = c.position - a.position;
        let along_u = ((e * q.y - f * p.y) / p.perp_dot(q)).normalize();
        let along_v = ((f * p.x - e * q.x) / p.perp_dot(q)).normalize();
        assert!(a.normal.dot(area([a, b, c]).normalize()) > 0.99, "{a:?}");
        assert!(a.tangent.truncate().dot(along_u) > 0.98, "{a:?}");
        assert!(bitangent(&a).dot(along_v) < -0.98, "{a:?}");
    }
}

#[test]
fn missing_attributes_have_defaults() {
    let mesh = Mesh::builder(CORNER[..3].to_vec()).build().unwrap();
    let vertex = mesh.vertices()[1];
    assert_eq!((vertex.color, vertex.uv, vertex.normal), (Vec4::ONE, Vec2::ZERO, Vec3::Z));
    assert_eq!(vertex.tangent, Vec4::new(1.0, 0.0, 0.0, 1.0));
    assert_eq!((mesh.bounds().min, mesh.bounds().max), (Vec3::ZERO, vec3(1.0, 1.0, 0.0)));
}

#[test]
fn vertices_are_copied_only_at_creases() {
    let flat = [Vec3::ZERO, Vec3::X, Vec3::Y, vec3(1.0, 1.0, 0.0)];
    let strip = Mesh::builder(flat).topology(Topology::TriangleStrip).build().unwrap();
    assert_eq!((strip.vertices().len(), strip.topology()), (4, Topology::TriangleStrip));

    let fan = Mesh::builder(CORNER).topology(Topology::TriangleFan).build().unwrap();
    let normals = triangles(&fan).into_iter().map(|face| face.map(|vertex| vertex.normal));
    assert_eq!(normals.collect::<Vec<_>>(), [[Vec3::Z; 3], [Vec3::X; 3]]);
    assert_eq!(triangles(&fan)[1][0].position, Vec3::Y, "the vertex that gives flat varyings");
}

#[test]
fn mistakes_are_named() {
    let triangle = || Mesh::builder(CORNER[..3].to_vec());
    let cases: [(MeshBuilder, &str); 5] = [
        (triangle().uvs([Vec2::ZERO]), "3 positions but 1 uvs"),
        (triangle().indices([0, 1, 3]), "index 3 is out of range"),
        (triangle().indices([0, 1]), "2 indices do not make a whole number of triangles"),
        (triangle().topology(Topology::Lines), "3 vertices do not make a whole number of lines"),
        (triangle().normals([Vec3::Z, Vec3::NAN, Vec3::Z]), "normal of vertex 1 is NaN"),
    ];
    for (builder, expected) in cases {
        let error = builder.build().unwrap_err();
        assert!(error.message().contains(expected), "{error}");
    }
}

#[test]
fn built_in_shapes_face_outwards_with_upright_textures() {
    for mesh in [Mesh::quad(), Mesh::cube(), Mesh::sphere()] {
        assert_upright(&mesh);
        assert_eq!(mesh.bounds().max.truncate(), Vec2::ONE);
        assert!(mesh.vertices().iter().all(|vertex| vertex.normal.dot(vertex.position) >= 0.0));
    }
    let top_left = Mesh::screen().vertices()[0];
    assert_eq!((top_left.position, top_left.uv), (vec3(-1.0, 1.0, 0.0), Vec2::ZERO));
}

#[test]
fn generated_tangents_suit_green_up_normal_maps_mirrored_or_not() {
    let sphere = Mesh::sphere();
    let all = || sphere.vertices().iter();
    for mirror in [1.0, -1.0] {
        let mesh = Mesh::builder(all().map(|vertex| vertex.position))
            .normals(all().map(|vertex| vertex.normal))
            .uvs(all().map(|vertex| vertex.uv * vec2(mirror, 1.0)))
            .indices(sphere.indices().unwrap().iter().copied());
        let mesh = mesh.build().unwrap();
        assert_upright(&mesh);
        let equator = mesh.vertices().iter().find(|vertex| vertex.normal == Vec3::Z).unwrap();
        assert!(equator.tangent.abs_diff_eq(Vec4::new(mirror, 0.0, 0.0, mirror), 0.03));
    }
}

#[test]
fn a_large_smooth_mesh_has_one_tangent_at_each_vertex() {
    // Large enough to be done in several slices, whose edges must not show.
    let cells = || (0..150_u32).flat_map(|y| (0..150_u32).map(move |x| (x, y)));
    let points = || cells().map(|(x, y)| vec2(x as f32, y as f32));
    let inner = cells().filter(|&(x, y)| x < 149 && y < 149);
    let mesh = Mesh::builder(points().map(|point| point.extend(0.0)))
        .uvs(points().map(|point| vec2(point.x, point.x * point.x / 100.0 - point.y)))
        .indices(inner.flat_map(|(x, y)| [0, 1, 150, 150, 1, 151].map(|at| 150 * y + x + at)));
    let mesh = mesh.build().unwrap();
    assert_eq!(mesh.vertices().len(), 150 * 150);
    for vertex in mesh.vertices() {
        let along_u = vec3(1.0, vertex.position.x / 50.0, 0.0).normalize();
        assert!(vertex.tangent.abs_diff_eq(along_u.extend(1.0), 0.011), "{vertex:?}");
    }
}

#[test]
fn a_huge_fan_does_not_overflow_the_stack() {
    let rim = (0..100_000).map(|i| vec3(1.0, i as f32, 0.0));
    let positions: Vec<_> = [Vec3::ZERO].into_iter().chain(rim).collect();
    let uvs = positions.iter().map(|position| position.truncate());
    let fan = Mesh::builder(positions.clone()).uvs(uvs).topology(Topology::TriangleFan);
    assert_eq!(fan.build().unwrap().vertices()[0].tangent, Vec4::new(1.0, 0.0, 0.0, -1.0));
}

#[test]
fn sprites_are_upright_and_clockwise_where_y_points_down() {
    let mesh = Mesh::sprites(&[vec3(10.0, 20.0, 3.0)], vec2(4.0, 6.0), Some(&[Vec4::X])).unwrap();
    let first = mesh.vertices()[0];
    assert_eq!(
        (first.position, first.uv, first.color),
        (vec3(8.0, 17.0, 3.0), Vec2::ZERO, Vec4::X)
    );
    assert_eq!(triangles(&mesh).into_iter().map(area).sum::<Vec3>(), Vec3::Z * 24.0);
    assert_upright(&mesh);
    assert!(Mesh::sprites(&[Vec3::ZERO], Vec2::ONE, Some(&[])).is_err());
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn degenerate_meshes_get_unit_normals_and_tangents(
        numbers in prop::collection::vec(
            prop::array::uniform5(prop::sample::select(vec![0.0, 1.0, -1.0, 1e-40, 3e38, -3e38])),
            3..12,
        ),
    ) {
        let mesh = Mesh::builder(numbers.iter().map(|n| vec3(n[0], n[1], n[2])))
            .uvs(numbers.iter().map(|n| vec2(n[3], n[4])))
            .topology(Topology::TriangleStrip);
        for vertex in mesh.build().unwrap().vertices() {
            prop_assert!(vertex.normal.is_normalized() && vertex.tangent.w.abs() == 1.0);
            prop_assert!(vertex.tangent.truncate().is_normalized());
        }
    }
}
