//! Thin shapes, each of whose pixels may be missing, but not all. The shots are worked out here.

use goldraster::glam::{DVec2, Vec4, dvec2, vec4};
use goldraster::{
    Format, Image, Pass, Primitives, Result, Scene, State, Target, Topology, Verification, Verifier,
};

use super::rules::is_inside;

const SIDE: u32 = 64;

/// Two clockwise triangles.
fn rectangle(min: DVec2, max: DVec2) -> [DVec2; 6] {
    [min, dvec2(max.x, min.y), max, max, dvec2(min.x, max.y), min]
}

/// A thick shape whose edges are in doubt too.
fn block() -> [DVec2; 6] {
    rectangle(dvec2(2.5, 50.5), dvec2(60.5, 60.5))
}

/// The block and some more `shapes` in `ink`, on its opposite.
fn frame(topology: Topology, shapes: &[DVec2], ink: f32, samples: u32) -> Result<Image> {
    let to_clip = |at: &DVec2| {
        let at = at.as_vec2() * 2.0 / SIDE as f32 - 1.0;
        (vec4(at.x, -at.y, 0.5, 1.0), ())
    };
    let block = block();
    let mut pass = Pass::new();
    for shapes in [Primitives::new(Topology::Triangles, &block), Primitives::new(topology, shapes)]
    {
        pass.draw_per_pixel(shapes, State::new(), to_clip, move |_| grey(ink));
    }
    let mut target = Target::with_format(SIDE, SIDE, Format::Rgba8, samples)?;
    target.clear(grey(1.0 - ink), 1.0);
    pass.render(&mut target)?;
    Ok(target.to_image())
}

fn grey(value: f32) -> Vec4 {
    Vec4::splat(value).with_w(1.0)
}

/// The block and some triangles with a `strength` of their own, seen at these `places` of a pixel.
fn by_hand(triangles: &[DVec2], strength: f32, ink: f32, places: &[DVec2]) -> Image {
    let color = |x: u32, y: u32| {
        let share = |triangles: &[DVec2]| {
            let at = |place: &&DVec2| is_inside(triangles, dvec2(x.into(), y.into()) + *place);
            places.iter().filter(at).count() as f32 / places.len() as f32
        };
        grey(1.0 - ink).lerp(grey(ink), share(&block()) + strength * share(triangles))
    };
    Image::from_fn(SIDE, SIDE, color).unwrap()
}

fn judge(shot: &Image, frame: impl FnMut() -> Result<Image> + Send) -> Verification {
    Verifier::new().hints(false).quiet(true).verify(shot, frame).unwrap()
}

/// A pixel's centre under each rule for ties.
const CENTRES: [DVec2; 4] = {
    let [more, less] = [0.5 + 1e-6, 0.5 - 1e-6];
    [
        dvec2(more, 0.5 + 1e-9),
        dvec2(less, 0.5 + 1e-9),
        dvec2(more, 0.5 - 1e-9),
        dvec2(less, 0.5 - 1e-9),
    ]
};

#[test]
fn bars_between_two_columns_may_take_either_but_not_neither() {
    for (offset, count) in [(0.0, 1), (0.0, 10), (0.02, 10)] {
        let left = |bar: u32| 4.5 + offset + 6.0 * f64::from(bar);
        let bar = |bar| rectangle(dvec2(left(bar), 4.0), dvec2(left(bar) + 1.0, 40.0));
        let bars: Vec<_> = (0..count).flat_map(bar).collect();
        for ink in [1.0, 0.0, 0.6] {
            let frame = || frame(Topology::Triangles, &bars, ink, 1);
            for centre in CENTRES {
                let found = judge(&by_hand(&bars, 1.0, ink, &[centre]), frame);
                assert!(found.conforms && !found.is_conclusive(), "{offset} {ink}: {found}");
            }
            let found = judge(&by_hand(&[], 1.0, ink, &CENTRES[..1]), frame);
            assert_eq!(found.outside_pixels, u64::from(count) * 36, "{offset} {ink}: {found}");
            assert!(found.to_string().contains("thin shapes are missing"));
        }
    }
}

#[test]
fn a_bar_that_may_miss_every_centre_may_be_missing() {
    let bar = rectangle(dvec2(4.5, 4.0), dvec2(5.0, 40.0));
    let shot = by_hand(&[], 1.0, 1.0, &CENTRES[..1]);
    assert!(judge(&shot, || frame(Topology::Triangles, &bar, 1.0, 1)).conforms);
}

#[test]
fn points_on_corners_may_take_any_pixel_there_but_not_none() {
    let points: Vec<_> =
        (0..6).map(|at| dvec2(5.0, 4.0) + dvec2(10.0, 7.0) * f64::from(at)).collect();
    let squares: Vec<_> = points.iter().flat_map(|at| rectangle(at - 0.5, at + 0.5)).collect();
    let frame = || frame(Topology::Points, &points, 1.0, 1);
    for centre in CENTRES {
        assert!(judge(&by_hand(&squares, 1.0, 1.0, &[centre]), frame).conforms);
    }
    assert_eq!(judge(&by_hand(&[], 1.0, 1.0, &CENTRES[..1]), frame).outside_pixels, 6);
}

#[test]
fn multisampled_lines_may_be_narrower_but_not_dimmer() {
    let samples = [[6, 2], [14, 6], [2, 10], [10, 14]];
    let samples = samples.map(|[x, y]| dvec2(f64::from(x) + 1e-4, f64::from(y) + 1e-6) / 16.0);
    for ends in [
        [4.3, 9.5, 58.2, 9.5],
        [4.3, 9.0, 58.2, 9.0],
        [4.3, 3.1, 44.2, 42.6],
        [3.4, 20.2, 59.7, 41.0],
    ] {
        let [from, to] = [dvec2(ends[0], ends[1]), dvec2(ends[2], ends[3])];
        let conforms = |side: DVec2, strength| {
            let strip = [from - side, to - side, to + side, to + side, from + side, from - side];
            let shot = by_hand(&strip, strength, 1.0, &samples);
            judge(&shot, || frame(Topology::Lines, &[from, to], 1.0, 4)).conforms
        };
        let across = (to - from).normalize().perp();
        // Direct3D's strip, OpenGL's rectangle and Vulkan's parallelogram.
        for side in [across * 0.7, across * 0.5, dvec2(0.0, 0.5)] {
            assert_eq!(
                [conforms(side, 1.0), conforms(side, 0.5)],
                [true, false],
                "{ends:?} {side}"
            );
        }
    }
}

#[test]
fn a_scene_holds_each_thin_node_by_itself_and_names_it() {
    let folder = tempfile::tempdir().unwrap();
    let open = |is_shown: bool| {
        let text = format!(
            "output.size = [64, 64]
            meshes.bars.sprites = {{ size = [1, 40], positions = [[10, 30], [16, 30], [22, 30]] }}
            meshes.dots = {{ topology = 'points', positions = [[13, 20], [19, 40]] }}
            meshes.wall.sprites = {{ size = [20, 60], positions = [[50, 32]] }}
            nodes = [{{ mesh = 'wall' }}, {{ name = 'bars', mesh = 'bars' }}, {{ name = 'dots', mesh = 'dots', visible = {is_shown} }}]"
        );
        std::fs::write(folder.path().join("scene.toml"), text).unwrap();
        Scene::open(folder.path().join("scene.toml")).unwrap()
    };
    let scene = open(true);
    let judge = |drawn: &Scene| {
        Verifier::new().quiet(true).verify_scene(&scene, &drawn.render().unwrap()).unwrap()
    };
    let found = judge(&scene);
    assert!(found.conforms && !found.is_conclusive());
    assert!(found.warnings[0].contains("little about node `bars`, node `dots`:"), "{found}");
    let found = judge(&open(false));
    assert_eq!((found.outside_pixels, found.nodes[0].0.index), (2, 2), "{found}");
    assert_eq!(found.hints[0].message, "node `dots` is missing");
}
