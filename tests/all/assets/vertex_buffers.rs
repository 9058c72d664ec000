use goldraster::VertexElement::{self, *};
use goldraster::glam::{Vec3, Vec4, vec2, vec3};
use goldraster::{Mesh, Result, Topology};

use super::{Folder, floats, refused};

/// One triangle of position, normal, uv and colour.
fn open(layout: &[VertexElement]) -> Result<Mesh> {
    let vertex = |x, y| [floats(&[x, y, 7.0, 0.0, 0.0, 1.0, x, y]), vec![255, 51, 0, 255]].concat();
    let bytes = [vertex(0.0, 0.0), vertex(2.0, 0.0), vertex(0.0, 2.0)].concat();
    Mesh::open_vertex_buffer(Folder::new().write("a.vbuff", bytes), layout, Topology::Triangles)
}

#[test]
fn elements_are_read_in_the_layout_s_order() {
    let vertex = open(&[Position, Normal, Uv, Color]).unwrap().vertices()[1];
    assert_eq!(
        (vertex.position, vertex.normal, vertex.uv),
        (vec3(2.0, 0.0, 7.0), Vec3::Z, vec2(2.0, 0.0))
    );
    assert_eq!(vertex.color, Vec4::new(1.0, 0.2, 0.0, 1.0));
    let vertex = open(&[Position2d, Float1, Tangent, Float3]).unwrap().vertices()[1];
    assert_eq!((vertex.position, vertex.tangent), (Vec3::X * 2.0, Vec4::Z + Vec4::W));
}

#[test]
fn a_layout_that_does_not_fit_gets_suggestions() {
    refused(open(&[Position, Normal, Uv]), r#"["position", "normal", "uv", "color"]"#);
    refused(open(&[Normal, Uv]), "exactly one `position`");
}
