//! What is legal, for frames drawn with closures. The shots come from a rasterizer of the test's own.

use goldraster::glam::{DVec2, UVec2, Vec2, Vec4, dvec2, vec4};
use goldraster::{
    Format, Image, Pass, Primitives, Profile, Readback, Rect, Result, Simd, State, Target,
    Topology, Vec4s, Verification, Verifier, Workers,
};

use super::{changed, feature};

pub(super) const SIDE: u32 = 32;
const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// Corners that lie on no grid.
pub(super) const ASKEW: [DVec2; 3] = [dvec2(1.53, 2.47), dvec2(30.47, 3.03), dvec2(3.53, 30.47)];

/// A square whose sides and diagonal pass through pixel centres.
const TIED: [DVec2; 6] = {
    let [a, b, c, d] = [dvec2(2.5, 2.5), dvec2(28.5, 2.5), dvec2(28.5, 28.5), dvec2(2.5, 28.5)];
    [a, b, c, c, d, a]
};

pub(super) fn to_clip(at: &DVec2) -> Vec4 {
    let Vec2 { x, y } = at.as_vec2() * 2.0 / SIDE as f32 - 1.0;
    vec4(x, -y, 0.5, 1.0)
}

pub(super) fn render(pass: &Pass, samples: u32) -> Result<Image> {
    let mut target = Target::with_format(SIDE, SIDE, Format::Rgba8, samples)?;
    target.clear(Vec4::W, 1.0);
    pass.render(&mut target)?;
    Ok(target.to_image())
}

/// White shapes on black.
fn frame(topology: Topology, corners: &[DVec2], samples: u32) -> Result<Image> {
    let (mut pass, shapes) = (Pass::new(), Primitives::new(topology, corners));
    pass.draw_per_pixel(shapes, State::new(), |at| (to_clip(at), ()), |_| Vec4::ONE);
    render(&pass, samples)
}

/// Whether a place is inside one of some clockwise triangles.
pub(super) fn is_inside(corners: &[DVec2], at: DVec2) -> bool {
    let is_within = |from: DVec2, to: DVec2| (to - from).perp_dot(at - from) > 0.0;
    corners.chunks(3).any(|it| (0..3).all(|edge| is_within(it[edge], it[(edge + 1) % 3])))
}

/// Clockwise white triangles, as the share of these places in each pixel that is inside one.
fn by_hand(corners: &[DVec2], places: &[DVec2]) -> Image {
    let share = |x: u32, y: u32| {
        let inside =
            places.iter().filter(|&&place| is_inside(corners, dvec2(x.into(), y.into()) + place));
        Vec4::splat(inside.count() as f32 / places.len() as f32).with_w(1.0)
    };
    Image::from_fn(SIDE, SIDE, share).unwrap()
}

fn judge(profile: Profile, corners: &[DVec2], shot: &Image) -> Verification {
    let verifier = Verifier::new().profile(profile).hints(false);
    verifier.verify(shot, || frame(Topology::Triangles, corners, 1)).unwrap()
}

/// Whether it conforms to the portable profile, and to Direct3D 11's.
fn verdicts(corners: &[DVec2], shot: &Image) -> [bool; 2] {
    [Profile::Portable, Profile::D3d11].map(|profile| judge(profile, corners, shot).conforms)
}

const CENTRE: [DVec2; 1] = [dvec2(0.5 + 1e-6, 0.5 + 1e-9)];

#[test]
fn four_subpixel_bits_are_portable_but_not_direct3d() {
    assert_eq!(verdicts(&ASKEW, &by_hand(&ASKEW, &CENTRE)), [true, true]);
    for round in [f64::round, f64::floor, f64::ceil] {
        let shot = by_hand(&ASKEW.map(|at| (at * 16.0).map(round) / 16.0), &CENTRE);
        assert_eq!(verdicts(&ASKEW, &shot), [true, shot == by_hand(&ASKEW, &CENTRE)]);
    }
    let shot = by_hand(&ASKEW.map(|at| at + 0.25), &CENTRE);
    assert_eq!(verdicts(&ASKEW, &shot), [false, false]);
}

#[test]
fn only_direct3d_fixes_the_rule_for_ties() {
    for (x, y) in [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)] {
        let shot = by_hand(&TIED, &[dvec2(0.5 + x * 1e-6, 0.5 + y * 1e-9)]);
        assert_eq!(verdicts(&TIED, &shot), [true, (x, y) == (1.0, 1.0)], "{x} {y}");
    }
}

#[test]
fn an_edge_is_one_side_or_the_other_and_a_shared_one_has_no_crack() {
    let good = by_hand(&TIED, &CENTRE);
    let grey =
        changed(&good, |x, y, color| if (x, y) == (2, 9) { [128, 128, 128, 255] } else { color });
    assert_eq!(judge(Profile::Portable, &TIED, &grey).outside_pixels, 1);
    let cracked = changed(&good, |x, y, color| if x == y { BLACK } else { color });
    // The two ends of the diagonal are corners, which may be bare.
    assert_eq!(judge(Profile::Portable, &TIED, &cracked).outside_pixels, 25);
}

#[test]
fn one_wrong_pixel_fails_and_is_found() {
    let good = by_hand(&TIED, &CENTRE);
    let shot =
        changed(&good, |x, y, color| if (x, y) == (20, 7) { [255, 245, 255, 255] } else { color });
    let found = judge(Profile::Portable, &TIED, &shot);
    let at = UVec2::new(20, 7);
    assert_eq!((found.conforms, found.outside_pixels, found.max_levels), (false, 1, 9));
    assert_eq!((found.worst_pixel, found.region), (Some(at), Some([at, at])));
    let heat = found.heat_map();
    assert!(heat.pixel(20, 7).unwrap().x > 0.7 && heat.pixel(21, 7).unwrap().x < 0.3);

    let verify = |region| {
        Verifier::new().ignore(region).verify(&shot, || frame(Topology::Triangles, &TIED, 1))
    };
    let found = verify(Rect { x: 18, y: -5, width: 3, height: 13 }).unwrap();
    assert_eq!((found.conforms, found.judged_pixels), (true, 32 * 32 - 3 * 8));
    assert!(!verify(Rect { x: 18, y: -5, width: 2, height: 13 }).unwrap().conforms);
    assert!(
        verify(Rect { x: 32, y: 0, width: 2, height: 2 })
            .unwrap_err()
            .message()
            .contains("no pixel")
    );
    assert!(
        verify(Rect { x: 0, y: 0, width: 99, height: 99 })
            .unwrap_err()
            .message()
            .contains("every pixel")
    );
}

#[test]
fn a_few_near_misses_pass_and_many_do_not() {
    let dimmed = |count: u32| {
        let dim = |x, y, color| {
            if y == 20 && (5..5 + count).contains(&x) { [253, 255, 255, 255] } else { color }
        };
        judge(Profile::Portable, &TIED, &changed(&by_hand(&TIED, &CENTRE), dim))
    };
    assert_eq!((dimmed(6).conforms, dimmed(6).near_misses), (true, 6));
    assert_eq!((dimmed(7).outside_pixels, dimmed(7).near_misses), (7, 0));
}

#[test]
fn samples_may_lie_upside_down_but_must_be_there() {
    let standard =
        [[6, 2], [14, 6], [2, 10], [10, 14]].map(|[x, y]| dvec2(x.into(), y.into()) / 16.0);
    let verdicts = |places: &[DVec2]| {
        [Profile::Portable, Profile::D3d11].map(|profile| {
            let (verifier, shot) =
                (Verifier::new().profile(profile).hints(false), by_hand(&ASKEW, places));
            verifier.verify(&shot, || frame(Topology::Triangles, &ASKEW, 4)).unwrap().conforms
        })
    };
    assert_eq!(verdicts(&standard), [true, true]);
    assert_eq!(verdicts(&standard.map(|at| at.with_y(1.0 - at.y))), [true, false]);
    assert_eq!(verdicts(&CENTRE), [false, false]);
}

#[test]
fn a_line_may_lie_a_pixel_off_but_not_two_and_not_be_missing() {
    let (ends, blank) = ([dvec2(3.5, 10.5), dvec2(27.5, 10.5)], by_hand(&[], &CENTRE));
    let conforms = |row| {
        let shot =
            changed(&blank, |x, y, _| if y == row && (3..27).contains(&x) { WHITE } else { BLACK });
        Verifier::new()
            .hints(false)
            .verify(&shot, || frame(Topology::Lines, &ends, 1))
            .unwrap()
            .conforms
    };
    assert_eq!([9, 10, 11, 12, SIDE].map(conforms), [true, true, true, false, false]);
}

#[test]
fn a_hash_of_sines_is_free_and_the_pass_says_so() {
    let screen = [dvec2(0.0, 0.0), dvec2(64.0, 0.0), dvec2(0.0, 64.0)];
    let mut pass = Pass::new();
    pass.draw(
        &screen,
        State::new(),
        |at| (to_clip(at), ()),
        |pixel| {
            let sine = (pixel.position().x * 12.9898 + pixel.position().y * 78.233).sin();
            let noise = (sine * 43758.5).modulo(1.0);
            Vec4s::new(noise, noise, noise, 1.0)
        },
    );
    let other_noise =
        |x: u32, y: u32| Vec4::splat(((x * 37 + y * 101) % 256) as f32 / 255.0).with_w(1.0);
    let shot = Image::from_fn(SIDE, SIDE, other_noise).unwrap();
    let found = Verifier::new().verify(&shot, || render(&pass, 1)).unwrap();
    assert_eq!((found.conforms, found.tight_pixels), (true, 0), "{found}");
    assert!(found.to_string().contains("could hide most bugs"));

    let found = judge(Profile::D3d11, &TIED, &by_hand(&TIED, &CENTRE));
    assert_eq!((found.tight_pixels, found.warnings.len()), (32 * 32, 0));
    let blank = judge(Profile::Portable, &[], &by_hand(&[], &CENTRE));
    assert!(blank.conforms && blank.warnings[0].contains("all one colour"));
}

#[test]
fn threads_change_no_verdict_and_a_verdict_changes_no_render() {
    let scene = feature("normal-map", &[]);
    let (before, shot) =
        (scene.render().unwrap(), feature("normal-map", &["camera.fov=45.4"]).render().unwrap());
    let told = [(1, Simd::Baseline), (3, Simd::best())].map(|(threads, simd)| {
        Workers::new(threads, simd).unwrap().run(|| {
            let found = Verifier::new().hints(false).verify_scene(&scene, &shot).unwrap();
            assert!(!found.conforms && scene.render().unwrap() == before);
            (found.to_string(), found.heat_map())
        })
    });
    assert_eq!(told[0], told[1]);
}

#[test]
fn only_frames_with_lines_or_samples_pay_for_their_replays() {
    let replays = |topology, samples| {
        let (shot, mut count) = (frame(topology, &TIED, samples).unwrap(), 0);
        let counted = || {
            count += 1;
            frame(topology, &TIED, samples)
        };
        assert!(Verifier::new().verify(&shot, counted).unwrap().conforms);
        count
    };
    let kinds = [(Topology::Triangles, 1), (Topology::Triangles, 4), (Topology::Lines, 4)];
    assert_eq!(kinds.map(|(topology, samples)| replays(topology, samples)), [25, 26, 27]);
}

#[test]
fn a_closure_that_draws_nothing_in_a_replay_is_the_callers_error() {
    let draw = || frame(Topology::Triangles, &ASKEW, 1);
    let shot = draw().unwrap();
    let elsewhere = Workers::new(1, Simd::best()).unwrap();
    let mut kept = None;
    for outcome in [
        Verifier::new().verify(&shot, || Ok(shot.clone())),
        Verifier::new().verify(&shot, || kept.get_or_insert_with(draw).clone()),
        Verifier::new().verify(&shot, || elsewhere.run(draw)),
        Verifier::new().verify(&shot, || std::thread::spawn(draw).join().unwrap()),
    ] {
        assert!(outcome.unwrap_err().message().contains("drew nothing"));
    }
}

/// Runs itself again, to read what a test that passes leaves on the terminal.
#[test]
fn a_pass_that_proves_little_says_so_in_a_test_that_only_asserts() {
    const INNER: &str = "GOLDRASTER_TEST_INNER";
    if std::env::var_os(INNER).is_some() {
        let found = judge(Profile::Portable, &[], &by_hand(&[], &CENTRE));
        return assert!(found.conforms, "{found}");
    }
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    let output = again.arg("in_a_test_that_only_asserts").env(INNER, "1").output().unwrap();
    assert!(output.status.success());
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("warning: the frame is all one colour")
    );
}

#[test]
fn readbacks_lose_their_padding_and_order() {
    let bytes = [1, 2, 3, 4, 0, 0, 5, 6, 7, 8];
    let read =
        |layout: Readback, bytes| layout.to_image(bytes).map(|image| image.to_rgba8().into_owned());
    let padded = Readback::rgba(1, 2).bytes_per_row(6);
    assert_eq!(read(padded, &bytes).unwrap(), [1, 2, 3, 4, 5, 6, 7, 8]);
    let turned = Readback::bgra(1, 2).bytes_per_row(6).bottom_up();
    assert_eq!(read(turned, &bytes).unwrap(), [7, 6, 5, 8, 3, 2, 1, 4]);
    assert!(read(padded, &bytes[1..]).is_err());
    for wrong in [0, 3, 4, usize::MAX] {
        assert!(read(padded.bytes_per_row(wrong), &bytes).is_err(), "{wrong}");
    }
    assert!(read(Readback::rgba(0, 2), &bytes).is_err());
}

#[test]
fn the_far_side_of_a_fold_may_show_only_at_its_edge() {
    // A red and a green triangle share an edge, a subpixel left of the centres of column 10.
    let edge = 10.5 - 1.0 / 256.0;
    let [top, bottom, tip] = [dvec2(edge, 2.0), dvec2(edge, 30.0), dvec2(30.0, 16.0)];
    let red = [(top, 0.5), (tip, 0.1), (bottom, 0.5)].map(|(at, z)| (at, z, Vec4::X));
    let green = [(bottom, 0.5), (tip, 0.9), (top, 0.5)].map(|(at, z)| (at, z, Vec4::Y));
    let corners = [red, green].concat();
    let draw = || {
        let mut pass = Pass::new();
        let vertex =
            |(at, z, color): &(DVec2, f32, Vec4)| (to_clip(at).with_z(*z), *color + Vec4::W);
        pass.draw(&corners[..], State::new(), vertex, |color| **color);
        render(&pass, 1)
    };
    let exact = draw().unwrap();
    let accepts_green_in = |column| {
        let shot = changed(
            &exact,
            |x, y, color| if (x, y) == (column, 16) { [0, 255, 0, 255] } else { color },
        );
        Verifier::new().hints(false).quiet(true).verify(&shot, draw).unwrap().conforms
    };
    assert!(accepts_green_in(10));
    assert!(!accepts_green_in(11));
}
