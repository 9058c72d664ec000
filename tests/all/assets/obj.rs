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
fn what_is_wrong_is_skipped_with_one_warning_at_its_line() {
    let cases = [
        ("f 0 1 2", 1),
        ("f 1 2 4", 1),
        ("f 1 2 -4", 1),
        ("f 1 2 x", 1),
        ("f 1 2", 1),
        ("f", 1),
        ("f 1/1/1 2/0/0 3/1/", 2),
        ("v 1 nan 0\nf 1 2 4", 1),
        ("v 1 1\nf 2 4 3", 2),
        ("vn 1 0\nf 1//1 2//1 3//1", 2),
        ("vn -1.#IND00 0 1.#QNAN0\nvt inf 0\nf 1/1/1 2/1/1 3/1/1", 2),
    ];
    for (lines, count) in cases {
        let folder = Folder::new();
        let path = folder.write("a.obj", format!("{POINTS}{lines}\nf 1 2 3"));
        let (mesh, warnings) = Mesh::open_with_warnings(path).unwrap();
        assert_eq!(warnings.iter().map(|it| it.line()).collect::<Vec<_>>(), [Some(4)], "{lines}");
        assert_eq!(triangles(&mesh).len(), count, "{lines}");
        assert!(
            mesh.vertices().iter().all(|it| it.normal == Vec3::Z && it.uv == Vec2::ZERO),
            "{lines}"
        );
    }
}

#[test]
fn a_file_with_nothing_to_draw_says_why() {
    assert_eq!(
        refused(open(&format!("{POINTS}f 1 2 4")), "`4` is not one of the file's 3"),
        Some(4)
    );
    refused(open("o nothing"), "no faces");
    refused(open(&format!("{POINTS}f{}", " 1".repeat(10_001))), "at most 10000 corners");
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

#[test]
fn a_file_of_vertices_gives_points_and_a_warning() {
    let (mesh, warnings) = Mesh::open_with_warnings(Folder::new().write("a.obj", POINTS)).unwrap();
    assert_eq!((mesh.topology(), mesh.vertices().len(), warnings.len()), (Topology::Points, 3, 1));
}
