//! An atlas that looks after itself.

use goldraster::AtlasReport;
use goldraster::glam::Vec3;

use super::*;

const SUN: &str = "{ light = { sun = true, direction = [0, 0, -1] } }";

fn report(scene: &str, options: &BakeOptions) -> AtlasReport {
    Bake::new(&written(scene).0, options).unwrap().atlas_report()
}

#[test]
fn its_size_follows_the_level_and_its_charts() {
    let bolts = |count: u32| {
        let bolt = |at| {
            format!("{{ mesh = 'cube', position = [{}, {}, 0], scale = 0.02 }},", at % 40, at / 40)
        };
        format!("nodes = [{}]", (0..count).map(bolt).collect::<String>())
    };
    for (scene, side, charts) in [
        (bolts(1), 512, 6),
        (bolts(1000), 1024, 6000),
        ("nodes = [{ mesh = 'cube', scale = 20 }]".into(), 1024, 6),
    ] {
        let found = report(&scene, &BakeOptions::new());
        assert_eq!((found.size, found.pages, found.charts), ([side; 2], 1, charts));
        assert!(found.coverage > 0.55, "{found:?}");
    }
}

#[test]
fn a_texel_size_is_kept_on_the_smallest_page_and_each_node_may_scale_it() {
    let scene = "nodes = [
        { name = 'a', mesh = 'quad' },
        { name = 'b', mesh = 'quad', position = [3, 0, 0], lightmap_scale = 2 },
        { name = 'c', mesh = 'quad', position = [6, 0, 0], lightmap_scale = 0 },
    ]";
    let options = BakeOptions::new().texel_size(0.1).passes(1);
    let found = report(scene, &options);
    assert_eq!((found.size, found.charts), ([64; 2], 2));
    assert!((found.texel_size - 0.1).abs() < 1e-6, "{found:?}");
    assert!((found.coverage - (400.0 + 1600.0) / 4096.0).abs() < 1e-6, "{found:?}");
    assert!(!Baked::of(scene, &options).path("models/c.glb").exists());
    let error = Bake::new(&written(scene).0, &options.texel_size(1e-5)).unwrap_err();
    assert_says(error, "larger --texel-size");
}

#[test]
fn a_mesh_that_is_larger_than_a_page_is_spread_over_several() {
    let scene = format!(
        "materials.a = {{ shader = 'lit', color = [1, 0.5, 0.25] }}
        nodes = [
            {{ name = 'ground', mesh = 'quad', material = 'a', scale = 4 }},
            {{ mesh = 'quad', material = 'a', position = [2, 2, 1] }},
            {SUN}
        ]"
    );
    let options = small(32, 1).texel_size(0.1);
    assert!(report(&scene, &options).pages > 6);
    let baked = Baked::of(&scene, &options);
    let again = Baked::new(&open(&baked.files.scene, &[]), &options);
    for baked in [&baked, &again] {
        for [x, y] in [[-3.5, 3.5], [0.1, -0.3], [3.5, -2.0], [-1.0, -3.0], [3.5, 2.0]] {
            assert_close(baked.seen([x, y, 0.5], -Vec3::Z), [1.0, 0.5, 0.25], 0.01);
        }
        assert_close(baked.seen([2.0, 2.0, 0.5], -Vec3::Z), Vec3::ZERO, 0.0);
    }
}

#[test]
fn a_vast_ground_has_fine_texels_only_around_the_things_on_it() {
    let table = |x: i32| {
        format!(
            "{{ mesh = 'cube', position = [{x}, 70, 1], scale = [1, 1, 0.05], color = '#000000' }}"
        )
    };
    for ground in [
        "mesh = 'quad', scale = 5000",
        "mesh = 'cube', position = [0, 0, -5], scale = [500, 500, 5]",
    ] {
        let scene = format!("nodes = [{{ {ground} }}, {}, {}, {SUN}]", table(-200), table(300));
        let baked = Baked::of(&scene, &small(256, 1));
        for (x, light) in [(-200.7, 0.0), (-201.3, 1.0), (300.7, 0.0), (301.3, 1.0), (0.0, 1.0)] {
            assert_close(baked.seen([x, 70.0, 0.5], -Vec3::Z), [light; 3], 0.01);
        }
    }
}

#[test]
fn coordinates_that_leave_a_face_no_area_are_not_used() {
    let scene = format!(
        "meshes.a.positions = [[0, 0], [1, 0], [0, 1], [1, 1], [0, 1], [1, 0]]
        meshes.a.lightmap_uvs = [[0, 0], [1, 0], [0, 1], [1, 1], [1, 1], [1, 1]]
        nodes = [{{ mesh = 'a' }}, {SUN}]"
    );
    let baked = Baked::of(&scene, &small(16, 1));
    assert_says(baked.warnings.concat(), "leave some faces no area");
    assert_close(baked.seen([0.8, 0.8, 1.0], -Vec3::Z), Vec3::ONE, 0.01);
}
