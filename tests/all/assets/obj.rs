use goldraster::glam::{Vec2, Vec3, Vec4, vec2};
use goldraster::{Mesh, Result, Topology};

use super::{Folder, refused};
use crate::geometry::{area, triangles};

const POINTS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn open(text: &str) -> Result<Mesh> {
    Mesh::open(Folder::new().write("model.OBJ", text))
}

#[test]
fn polygons_keep_their_area_and_winding_from_any_first_corner() {
    let collinear = [[0, 0], [1, 0], [2, 0], [3, 0], [3, 2], [0, 2], [0, 1]].as_slice();
    let u_shape = [[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]].as_slice();
    let dart = [[0, 0], [2, 1], [4, 0], [2, 3]].as_slice();
    for (corners, size) in [(collinear, 6.0), (u_shape, 7.0), (dart, 4.0)] {
        for (first, side) in (0..corners.len()).flat_map(|first| [(first, 1), (first, -1)]) {
            let points: String =
                corners.iter().map(|[x, y]| format!("v 5 {} {y}\n", x * side)).collect();
            let count = corners.len();
            let face: String =
                (0..count).map(|i| format!(" {}", 1 + (first + i) % count)).collect();
            let faces = triangles(&open(&format!("{points}f{face}")).unwrap());
            let areas = || faces.iter().map(|&face| area(face).x * side as f32);
            assert!(areas().all(|area| area > 0.0));
            assert_eq!(areas().sum::<f32>(), size);
        }
    }
}

#[test]
fn corners_may_have_colours_uvs_and_normals_or_not() {
    let mesh = open(
        "v 0 0 0 1 0.5 0\nv 1 0 0 1\nv 0 1 0\nvt 0.25 0.25\nvn 1 0 0\n\
        f 1/1/1 2/1/1 \\\n 3/1/1 # all three\nf -3 -2 -1\nf 1//1 3/1 4\nv 0 0 1",
    );
    let [full, bare, mixed] = triangles(&mesh.unwrap()).try_into().unwrap();
    assert_eq!((full[0].color, full[1].color), (Vec4::new(1.0, 0.5, 0.0, 1.0), Vec4::ONE));
    assert_eq!((full[0].uv, full[0].normal), (vec2(0.25, 0.75), Vec3::X));
    assert_eq!((bare[1].position, bare[1].uv, bare[1].normal), (Vec3::X, Vec2::ZERO, Vec3::Z));
    assert_eq!(mixed[2].position, Vec3::Z);
}

#[test]
fn mistakes_have_line_numbers() {
    let cases = [
        ("f 0 1 2", "index 0"),
        ("f 1 2 4", "index 4 is out of range"),
        ("f 1 2 -4", "index -4 is out of range"),
        ("f 1/1 2/1 3/1", "0 `vt` lines"),
        ("f 1 2 x", "expected a corner"),
        ("f 1 2", "a face needs 3"),
        ("v 1 nan 0", "finite number"),
        ("vn 1 0", "2 of its 3 numbers"),
    ];
    for (line, expected) in cases {
        assert_eq!(refused(open(&format!("{POINTS}{line}")), expected), Some(4));
    }
    refused(open(POINTS), "no faces");
    refused(open(&format!("{POINTS}f{}", " 1".repeat(10_001))), "3 to 10000 corners");
}

#[test]
fn a_missing_mtl_and_whatever_is_left_out_are_warnings() {
    let folder = Folder::new();
    let path =
        folder.write("a.obj", format!("mtllib my wall.mtl\n{POINTS}f 1 2 3\nl 1 2\ncurv 0 1"));
    let warnings = Mesh::open_with_warnings(&path).unwrap().1;
    let lines: Vec<_> = warnings.iter().map(|warning| warning.line()).collect();
    assert_eq!(lines, [Some(1), Some(7), None]);
    assert!(warnings[2].message().contains("lines are left out"));
    folder.write("My Wall.mtl", "");
    assert_eq!(Mesh::open_with_warnings(&path).unwrap().1.len(), 2);
}

#[test]
fn a_file_of_lines_gives_lines() {
    let mesh = open(&format!("{POINTS}l 1 2 3")).unwrap();
    assert_eq!((mesh.topology(), mesh.indices().unwrap()), (Topology::Lines, &[0, 1, 1, 2][..]));
}
