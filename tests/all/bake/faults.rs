//! The faults that bakers are known for, each on its scene in tests/data/bake. Bakes that differ
//! are in `progress`, and probes in walls in `probes`.

use std::f32::consts::PI;

use goldraster::glam::{Vec3, vec3};

use super::*;

#[test]
fn no_light_leaks_into_a_sealed_room() {
    for (method, passes) in METHODS.into_iter().zip([64, 2]) {
        let texels =
            Baked::new(&sample("sealed-room", &[]), &small(32, passes).method(method)).texels();
        assert!(texels.len() > 500 && texels.iter().all(|&texel| texel == Vec3::ZERO));
    }
}

#[test]
fn no_shadow_leaks_from_under_walls() {
    let baked = Baked::new(&sample("buried", &[]), &small(48, 32));
    for step in 0..=40 {
        for y in [0.0, 0.15, 0.5] {
            assert_close(baked.at("floor", [step as f32 / 20.0 - 1.0, y, 0.0]), Vec3::ONE, 0.15);
        }
    }
}

#[test]
fn no_shadow_leaks_from_under_a_wall_that_touches_its_ceiling() {
    let baked = Baked::new(&sample("stacked", &[]), &small(48, 32));
    for step in 0..=40 {
        assert_close(baked.at("floor", [step as f32 / 20.0 - 1.0, 0.15, 0.0]), Vec3::ONE, 0.15);
    }
}

#[test]
fn a_thin_strip_gets_its_texels() {
    let baked = Baked::new(&sample("thin-strip", &[]), &small(16, 1).padding(0));
    assert_eq!(baked.texels(), [Vec3::splat(0.5); 12]);
}

#[test]
fn padding_is_as_wide_as_asked_and_the_rest_is_clear() {
    let baked = Baked::new(&sample("thin-strip", &[]), &small(16, 1).padding(1));
    for (x, y) in (0..16).flat_map(|y| (0..16).map(move |x| (x, y))) {
        let is_covered = (1..=14).contains(&x) && (3..=5).contains(&y);
        let expected = if is_covered { [0.5, 0.5, 0.5, 1.0] } else { [0.0; 4] };
        assert_eq!(baked.lightmap.pixel(x, y).unwrap().to_array(), expected, "at {x}, {y}");
    }
}

#[test]
fn charts_have_no_dark_edges() {
    let baked = Baked::new(&sample("chart-edges", &[]), &small(64, 4).padding(1));
    let picture = open(&baked.files.scene, &[]).render().unwrap();
    picture
        .to_rgba32f()
        .chunks(4)
        .for_each(|pixel| assert_close(Vec3::from_slice(pixel), [0.5; 3], 0.01));
}

/// The largest step in the light where the wide tile meets the other two.
fn step_at_seam(baked: &Baked) -> f32 {
    let step = |y: f32| {
        let (tile, there) =
            if y > 0.0 { ("upper", 2.0 * y - 1.0) } else { ("lower", 2.0 * y + 1.0) };
        (baked.at("wide", [1.0, y, 0.0]).x - baked.at(tile, [-1.0, there, 0.0]).x).abs()
    };
    (0..20).map(|at| step(at as f32 / 10.0 - 0.95)).fold(0.0, f32::max)
}

#[test]
fn seams_between_nodes_are_stitched() {
    let [plain, stitched] = [false, true].map(|stitch| {
        step_at_seam(&Baked::new(&sample("seams", &[]), &small(32, 16).stitch(stitch)))
    });
    assert!(plain > 0.03 && stitched < plain / 8.0, "{plain} became {stitched}");
}

#[test]
fn no_seam_is_stitched_through_a_wall() {
    let baked = Baked::new(&sample("seams", &["nodes.wall.visible=true"]), &small(64, 4));
    assert!(baked.at("upper", [-1.0, 0.0, 0.0]).x > 0.3);
    assert_eq!(baked.at("wide", [1.0, 0.5, 0.0]), Vec3::ZERO);
}

#[test]
fn a_coarse_smooth_mesh_has_no_blocky_shadow() {
    let (baked, sun) =
        (Baked::new(&sample("terminator", &[]), &small(96, 4)), vec3(0.34202, 0.0, 0.93969));
    // The whole of this side faces away from the sun, and the light still fades across it.
    let (from, to) = (vec3(1.0, 0.0, 0.0), vec3(0.5, 0.0, -0.866));
    for share in [0.1, 0.15, 0.2, 0.25, 0.5] {
        let point = from.lerp(to, share);
        assert_close(baked.at("tube", point), [point.normalize().dot(sun).max(0.0); 3], 0.02);
    }
}

#[test]
fn dither_keeps_light_that_lies_between_two_levels() {
    let baked = Baked::new(&sample("banding", &[]), &small(64, 1).range(1.0));
    let png = Image::open(&baked.files.png).unwrap();
    let levels: Vec<_> =
        png.to_rgba8().chunks(4).filter(|texel| texel[3] > 0).map(|texel| texel[0]).collect();
    assert!(levels.iter().all(|level| [2, 3].contains(level)));
    let mean = levels.iter().map(|&level| f32::from(level)).sum::<f32>() / levels.len() as f32;
    assert!((mean - 0.009 * 255.0).abs() < 0.03, "{mean}");
}

#[test]
fn light_passes_where_a_leaf_is_cut_out() {
    for method in METHODS {
        let baked = Baked::new(&sample("leaves", &[]), &small(32, 2).method(method));
        assert_eq!(baked.at("ground", [-0.3, 0.2, 0.0]), Vec3::ZERO);
        assert_close(baked.at("ground", [0.3, 0.2, 0.0]), Vec3::ONE, 1e-6);
    }
}

#[test]
fn a_small_emitter_is_smooth_after_one_pass() {
    let baked = Baked::new(&sample("small-emitter", &[]), &small(64, 1));
    for x in [0.0, 0.2, 0.5, 0.9] {
        let expected = 1000.0 * 0.02 * 0.02 / PI / ((1.0 + x * x) * (1.0 + x * x));
        assert_close(baked.at("ground", [x, 0.0, 0.0]), [expected; 3], expected * 0.05);
    }
}
