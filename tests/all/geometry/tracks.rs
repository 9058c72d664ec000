use goldraster::glam::{DVec2, Vec3, dvec2, vec2, vec3};
use goldraster::{Mesh, Path, Track};
use proptest::prelude::*;

use super::meshes::assert_upright;

const SQUARE: [[f64; 2]; 4] = [[0.0, 0.0], [800.0, 0.0], [800.0, 800.0], [0.0, 800.0]];

fn points() -> impl Strategy<Value = Vec<DVec2>> {
    // A coarse grid makes repeated points and turns on the spot common.
    let point = (0..4_u8, 0..4_u8).prop_map(|(x, y)| dvec2(x.into(), y.into()) * 70.0);
    prop::collection::vec(point, 0..7)
}

fn last_u(mesh: &Mesh) -> f32 {
    mesh.vertices().last().unwrap().uv.x
}

#[test]
fn a_straight_path_is_walked_evenly_and_never_wraps() {
    let path = Path::straight([[0.0, 0.0], [30.0, 0.0], [30.0, 0.0], [30.0, 40.0]], true).unwrap();
    assert_eq!(path.length(), 120.0);
    let places = [-1.0, 0.25, 0.5, 1.25].map(|t| path.position(t).to_array());
    assert_eq!(places, [[0.0, 0.0], [30.0, 0.0], [30.0, 30.0], [0.0, 0.0]]);
}

#[test]
fn a_smooth_path_joins_points_inside_its_curves() {
    // At precision 1 each corner gives one point, an eighth of a side in from it.
    let closed = Path::smooth(SQUARE, true, 1).unwrap();
    assert_eq!((closed.position(0.0), closed.length()), (dvec2(700.0, 100.0), 2400.0));
    let open = Path::smooth(SQUARE, false, 1).unwrap();
    assert!((open.length() - (600.0 + 2.0 * 500_000_f64.sqrt())).abs() < 1e-9);
    // Four parabolas, each 400 (1 + asinh(1) / √2) long.
    let exact = 1600.0 * (1.0 + libm::asinh(1.0) / 2_f64.sqrt());
    assert!((Path::smooth(SQUARE, true, 8).unwrap().length() - exact).abs() < 0.1);
    // Control points 4 apart are never halved, whatever the precision.
    let tiny = SQUARE.map(|point| DVec2::from(point) / 100.0);
    assert_eq!(Path::smooth(tiny, true, 8).unwrap().length(), 24.0);
}

#[test]
fn a_track_has_v_0_on_its_left_and_square_texture_repeats() {
    let path = Path::straight([[0.0, 0.0], [100.0, 0.0]], false).unwrap();
    let mesh = Track::along(&path).width(20).part_size(40).build().unwrap();
    let corners: Vec<_> =
        mesh.vertices().iter().map(|vertex| (vertex.position, vertex.uv)).collect();
    assert_eq!(corners[0], (vec3(0.0, -10.0, 0.0), vec2(0.0, 0.0)));
    assert_eq!(corners[3], (vec3(50.0, 10.0, 0.0), vec2(2.5, 1.0)));
    assert_eq!(mesh.indices().unwrap(), [0, 2, 1, 2, 3, 1, 2, 4, 3, 4, 5, 3]);
    assert_upright(&mesh);
}

#[test]
fn a_closed_track_meets_itself_and_a_seamless_one_s_texture_too() {
    let path = Path::straight(SQUARE, true).unwrap();
    let plain = Track::along(&path).width(60).build().unwrap();
    assert_eq!(plain.vertices()[1].position, plain.vertices().last().unwrap().position);
    assert_eq!(last_u(&plain), 3200.0 / 60.0);
    assert_eq!(last_u(&Track::along(&path).width(60).seamless(true).build().unwrap()), 53.0);
}

#[test]
fn a_short_path_gives_one_part_and_hopeless_ones_an_error() {
    let short = Path::straight([[0.0, 0.0], [3.0, 0.0]], false).unwrap();
    assert_eq!(Track::along(&short).build().unwrap().vertices().len(), 4);
    assert!(Track::along(&short).width(0).build().is_err());
    assert!(Track::along(&short).part_size(1e-9).build().unwrap_err().message().contains("limit"));
    assert!(Path::smooth(SQUARE, true, 0).is_err());
    assert!(Path::straight([[f64::NAN, 0.0]], false).is_err());
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn a_ribbon_keeps_its_width_and_its_u_measures_arc_length(
        points in points(), smooth: bool, closed: bool, width in 1f32..100.0, part in 1f32..20.0,
    ) {
        let goes_somewhere = points.windows(2).any(|pair| pair[0] != pair[1]);
        let path = if smooth { Path::smooth(points, closed, 4) } else { Path::straight(points, closed) };
        let path = path.unwrap();
        let mesh = Track::along(&path).width(width).part_size(part).build();
        prop_assert_eq!(mesh.is_ok(), goes_somewhere);
        let Ok(mesh) = mesh else { return Ok(()) };
        let sections = mesh.vertices().as_chunks::<2>().0;
        let length = path.length() as f32;
        let step = length / (sections.len() - 1) as f32;
        prop_assert!(step >= part * 0.999 && step < part * 2.0);
        let mut before: Option<Vec3> = None;
        for (i, [left, right]) in sections.iter().enumerate() {
            let centre = left.position.midpoint(right.position);
            prop_assert!((left.position.distance(right.position) - width).abs() < 1e-3);
            prop_assert!((left.uv.x * width - i as f32 * step).abs() < 1e-3);
            prop_assert!(before.replace(centre).is_none_or(|at| at.distance(centre) < step + 1e-3));
        }
    }
}
