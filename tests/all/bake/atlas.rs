//! Unwrapping and packing.

use std::collections::HashMap;

use goldraster::glam::{Vec2, Vec3, vec3};
use goldraster::math::{cos, sin};
use proptest::prelude::*;

use super::*;

const CARD: &str = "lighting.sky = [1, 1, 1]
    meshes.card.positions = [[0, 0], [1, 0], [0, 1], [1, 1]]
    meshes.card.topology = 'triangle_strip'";
const FULL: &str = "meshes.card.lightmap_uvs = [[0, 0], [1, 0], [0, 1], [1, 1]]";

fn uvs(corners: &[Vertex; 3]) -> [Vec2; 3] {
    corners.map(|corner| corner.lightmap_uv)
}

/// The share of the atlas that a node has.
fn share(baked: &Baked, node: &str) -> f32 {
    baked.triangles(node).iter().map(uvs).map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0).sum()
}

/// No point of a fine grid is in two triangles, and all are within the atlas.
#[track_caller]
fn assert_apart(baked: &Baked, nodes: &[&str]) {
    let mut owners = HashMap::new();
    let mut triangles: Vec<_> = nodes.iter().flat_map(|node| baked.triangles(node)).collect();
    // A back with no light of its own follows its front, turned over, and shows the front's texels.
    let place = |corner: Vertex| (corner.position, corner.lightmap_uv);
    triangles.dedup_by(|&mut [a, b, c], front| [a, c, b].map(place) == front.map(place));
    for (number, corners) in triangles.into_iter().enumerate() {
        let [a, b, c] = uvs(&corners).map(|uv| uv * 211.0);
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        assert!(min.min_element() > 0.0 && max.max_element() < 211.0);
        for (x, y) in (min.y as u32..=max.y as u32)
            .flat_map(|y| (min.x as u32..=max.x as u32).map(move |x| (x, y)))
        {
            let [a, b, c] =
                [a, b, c].map(|corner| corner - Vec2::new(x as f32 + 0.3, y as f32 + 0.6));
            let sides = Vec3::new(a.perp_dot(b), b.perp_dot(c), c.perp_dot(a));
            if sides.min_element() > 1e-3 || sides.max_element() < -1e-3 {
                assert_eq!(owners.insert((x, y), number), None, "triangle {number} overlaps");
            }
        }
    }
    assert!(!owners.is_empty());
}

fn inline(positions: &[Vec3], rest: &str) -> String {
    let positions: Vec<_> = positions.iter().map(Vec3::to_array).collect();
    format!(
        "lighting.sky = [1, 1, 1]\nnodes = [{{ name = 'a', mesh = 'a', color = '#000000' }}]\n[meshes.a]\npositions = {positions:?}\n{rest}"
    )
}

#[test]
fn each_node_of_a_shared_mesh_is_unwrapped_at_one_density() {
    let scene = "lighting.sky = [1, 1, 1]
        nodes = [
            { name = 'small', mesh = 'cube' },
            { name = 'long', mesh = 'cube', position = [9, 0, 0], scale = [4, 1, -1] },
            { name = 'ball', mesh = 'sphere', position = [0, 9, 0], scale = 2 },
        ]";
    let baked = Baked::of(scene, &small(256, 1));
    assert_apart(&baked, &["small", "long", "ball"]);
    let shares = ["small", "long", "ball"].map(|node| share(&baked, node));
    let densities = Vec3::from(shares) / vec3(24.0, 72.0, 50.2);
    assert_close(densities / densities.x, Vec3::ONE, 0.06);
    assert!(shares.iter().sum::<f32>() > 0.5, "{shares:?}");
}

#[test]
fn a_spiral_ramp_does_not_lie_on_itself() {
    let step = |at: u32| {
        let (angle, radius) = ((at / 2) as f32 * 0.3, 1.0 + (at % 2) as f32);
        vec3(radius * cos(angle), 0.05 * angle, radius * sin(angle))
    };
    let ramp = inline(&(0..160).map(step).collect::<Vec<_>>(), "topology = 'triangle_strip'");
    assert_apart(&Baked::of(&ramp, &small(64, 1)), &["a"]);
}

#[test]
fn a_scanned_sort_of_mesh_fits_a_small_atlas() {
    let scene = "lighting.sky = [1, 1, 1]\nnodes = [{ name = 'knot', mesh = 'knot.obj' }]";
    let copy = |folder: &Path| {
        _ = std::fs::copy("scenes/assets/knot.obj", folder.join("knot.obj")).unwrap()
    };
    let baked = Baked::new(&written_with(scene, copy).0, &small(256, 1));
    assert_apart(&baked, &["knot"]);
    assert!(share(&baked, "knot") > 0.25, "{}", share(&baked, "knot"));
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    /// Few places, so that faces are doubled, have no area, and meet many to an edge.
    #[test]
    fn any_soup_of_triangles_unwraps(corners in prop::collection::vec([0..3, 0..3, 0..2], 30..150)) {
        let positions: Vec<_> = corners.iter().map(|at| Vec3::from(at.map(|at: i32| at as f32))).collect();
        let baked = Baked::of(&inline(&positions, "topology = 'triangle_strip'"), &small(128, 1));
        assert_apart(&baked, &["a"]);
        prop_assert!(baked.texels().iter().all(|texel| texel.is_finite()));
    }
}

#[test]
fn coordinates_that_form_an_atlas_are_kept() {
    let nodes = "nodes = [
        { name = 'left', mesh = 'card', lightmap_rect = [0, 0, 0.5, 1] },
        { name = 'right', mesh = 'card', lightmap_rect = [0.5, 0.25, 1, 0.5] },
    ]";
    let baked = Baked::of(&format!("{CARD}\n{FULL}\n{nodes}"), &small(16, 1));
    for corner in baked.triangles("right").as_flattened() {
        assert_eq!(
            corner.lightmap_uv,
            corner.position.truncate() * Vec2::new(0.5, 0.25) + Vec2::new(0.5, 0.25)
        );
    }
    assert_eq!(baked.warnings, [""; 0]);
    let crowded = Baked::of(&format!("{CARD}\n{FULL}\n{nodes}"), &small(15, 1));
    assert_says(crowded.warnings.concat(), "lie in two charts");
    assert_says(crowded.warnings.concat(), "--atlas 30x30");
}

#[test]
fn meshes_that_each_fill_the_square_are_packed_beside_unwrapped_ones() {
    let nodes = "nodes = [
        { name = 'a', mesh = 'card' },
        { name = 'b', mesh = 'card', scale = 2, position = [3, 0, 0] },
        { name = 'c', mesh = 'quad', position = [-3, 0, 0] },
    ]";
    let baked = Baked::of(&format!("{CARD}\n{FULL}\n{nodes}"), &small(128, 1));
    assert_apart(&baked, &["a", "b", "c"]);
    let shares = Vec3::from(["a", "b", "c"].map(|node| share(&baked, node)));
    assert_close(shares / shares.y, [0.25, 1.0, 1.0], 0.02);
    let text = std::fs::read_to_string(&baked.files.scene).unwrap();
    assert_eq!(
        (text.matches("mesh = \"card\"").count(), text.matches("lightmap_rect").count()),
        (2, 2)
    );
}

#[test]
fn scattered_coordinates_are_not_packed_with_all_their_gaps() {
    let scene = "meshes.a.positions = [[0, 0], [1, 0], [0, 1], [1, 1], [0, 1], [1, 0]]
        meshes.a.lightmap_uvs = [[0, 0], [0.1, 0], [0, 0.1], [1, 1], [0.9, 1], [1, 0.9]]
        nodes = [{ name = 'a', mesh = 'a' }, { mesh = 'a', position = [2, 0, 0] }]";
    assert!(share(&Baked::of(scene, &small(64, 1)), "a") > 0.15);
}

#[test]
fn what_cannot_be_baked_is_refused_with_its_cure() {
    let folded = format!(
        "{CARD}\n{}\nnodes = [{{ name = 'a', mesh = 'card' }}]",
        FULL.replace("[1, 1]", "[0, 0]")
    );
    let cubes = format!("nodes = [{}]", "{ mesh = 'cube' },".repeat(10));
    for (scene, options, expected) in [
        (&*cubes, small(20, 1), ["too small for 60 charts", "leave out --atlas"]),
        ("nodes = [{ mesh = 'cube', lightmap_scale = 0 }]", small(16, 1), ["nothing", "not 0"]),
        ("nodes = [{ mesh = 'cube', scale = 0 }]", small(16, 1), ["nothing to bake", "visible"]),
        ("nodes = [{ mesh = 'cube', scale = 1e30 }]", small(16, 1), ["node 0 reaches", "scale it"]),
        (&cubes, small(8193, 1), ["cannot be 8193", "1 to 8192"]),
        (&cubes, small(128, 0), ["passes cannot be 0", "1 to 65536"]),
        (&cubes, small(128, 1).scatter(f32::NAN), ["scatter cannot be NaN", "0 to 1"]),
        (&cubes, small(128, 1).shard([3, 2]), ["shard cannot be 3", "1 to 2"]),
        (&cubes, small(128, 1).probe_grid([9999; 3]), ["probes, and the limit", "coarser"]),
    ] {
        let error = Bake::new(&written(scene).0, &options).unwrap_err();
        expected.into_iter().for_each(|words| assert_says(&error, words));
    }
    for unwrap in [false, true] {
        let baked = Baked::of(&folded, &small(16, 1).unwrap(unwrap));
        assert_apart(&baked, &["a"]);
        assert_eq!(baked.warnings.concat().contains("node `a` overlap"), !unwrap);
    }
    assert_eq!(Baked::of(&cubes, &small(128, 1)).lightmap.width(), 128);
}
