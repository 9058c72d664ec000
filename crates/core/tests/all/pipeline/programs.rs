//! What a driver asks of the pipeline: side effects, counts, free viewports and lent bytes.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use goldraster_core::glam::{DVec2, UVec2, Vec4, dvec2, uvec2, vec4};
use goldraster_core::pipeline::{
    Access, FragmentShader, Inputs, Interface, Outputs, Rows, Surface, Surfaces, VertexShader,
    Vertices,
};
use goldraster_core::{
    Compare, Device, DeviceOptions, Flat, Format, Pass, Primitives, State, Target, Topology,
    Varying, Vec4s, Viewport, lanes::ones,
};

use super::{SIDE, colors, everywhere, fill, floats, hits, pixels};

/// It shows its one varying, which is 1 at the second corner, and notes what it is asked.
#[derive(Default)]
struct Spy {
    corners: Vec<Vec4>,
    discarded: u64,
    shaded: Mutex<Vec<[u32; 2]>>,
    counted: AtomicU64,
}

impl Spy {
    fn new(corners: &[Vec4]) -> Self {
        Self { corners: corners.into(), ..Self::default() }
    }

    fn draw(&self, target: &mut Target, state: State, interface: Interface) {
        let mut pass = Pass::new();
        let primitives = Primitives::new(Topology::Triangles, &self.corners);
        pass.draw_program(
            primitives,
            1,
            state,
            Interface { words: 1, colors: 1, ..interface },
            self,
        );
        pass.render(target).unwrap();
    }
}

impl VertexShader for &Spy {
    fn run(&self, _: &Device, vertices: &[u32]) -> Vertices {
        Vertices {
            positions: vertices.iter().map(|&vertex| self.corners[vertex as usize]).collect(),
            varyings: Some(vertices.iter().map(|vertex| f32::from(vertex % 3 == 1)).collect()),
            point_sizes: Some(vec![4.0; vertices.len()]),
        }
    }
}

impl FragmentShader for &Spy {
    fn shade(&self, inputs: &Inputs, outputs: &mut Outputs) {
        let at = inputs.positions();
        let pixel = |lane| [at.x.lane(lane) as u32, at.y.lane(lane) as u32];
        self.shaded.lock().unwrap().extend(ones(inputs.covered()).map(pixel));
        outputs.colors[0] = Vec4s::from(inputs.varyings[0].floats());
        [outputs.colors[0].y, outputs.colors[0].z] = at.barycentrics.map(|row| row.floats());
        outputs.discarded = self.discarded;
    }

    fn describe(&self, _: &Inputs, _: usize) -> Vec<Varying> {
        Vec::new()
    }

    fn count(&self, samples: u64) {
        self.counted.fetch_add(samples, Ordering::Relaxed);
    }
}

const ALL: usize = (SIDE * SIDE) as usize;

#[test]
fn side_effects_run_once_for_each_fragment_in_one_order() {
    let layers = [0.5, 0.75, 0.25].map(everywhere).concat();
    let shaded = |threads, fast_paths, tests_first| {
        let spy = Spy::new(&layers);
        let interface = Interface { has_side_effects: true, tests_first, ..Interface::default() };
        let device = Device::new(DeviceOptions { threads, fast_paths, ..Default::default() });
        device.unwrap().run(|| spy.draw(&mut floats(1), State::new(), interface));
        spy.shaded.into_inner().unwrap()
    };
    for (tests_first, layers) in [(false, 3), (true, 2)] {
        let order = shaded(1, false, tests_first);
        assert_eq!(order.len(), layers * ALL);
        assert!(order == shaded(4, true, tests_first));
    }
}

#[test]
fn tests_that_come_first_store_the_depth_of_discarded_fragments() {
    for (tests_first, depth) in [(false, 1.0), (true, 0.5)] {
        let mut target = floats(1);
        let spy = Spy { discarded: !0, ..Spy::new(&everywhere(0.5)) };
        spy.draw(
            &mut target,
            State::new().discards(true),
            Interface { tests_first, ..Default::default() },
        );
        assert!(target.to_depth().iter().all(|&stored| stored == depth));
    }
}

#[test]
fn samples_that_pass_are_counted_even_if_they_are_covered_later() {
    let layers = [0.5, 0.75, 0.25].map(everywhere).concat();
    let interface = Interface { counts_samples: true, ..Interface::default() };
    for (discarded, samples, right) in
        [(0, 1, 2 * ALL), (0, 4, 8 * ALL), (0x5555_5555_5555_5555, 4, 4 * ALL)]
    {
        let spy = Spy { discarded, ..Spy::new(&layers) };
        spy.draw(&mut floats(samples), State::new().discards(discarded != 0), interface);
        assert_eq!(spy.counted.into_inner(), right as u64);
    }
}

#[test]
fn linear_varyings_ignore_perspective_through_clipping_too() {
    for far in [0.5, 1.2] {
        let mut corners = everywhere(0.5);
        corners[1] = corners[1].with_z(far) * 4.0;
        corners[2] = corners[2].with_z(far) * 0.5;
        let mut target = floats(1);
        Spy::new(&corners).draw(
            &mut target,
            State::new(),
            Interface { linear: 1, ..Default::default() },
        );
        for (at, color) in pixels().zip(colors(&target)) {
            let right = (at.x as f32 + 0.5) / (2 * SIDE) as f32;
            let is_clipped = far > 1.0 && at.x - at.y > 40;
            assert!(is_clipped || (color.x - right).abs() < 1e-4, "{at}: {color}");
        }
    }
}

#[test]
fn a_viewport_may_have_fractions_and_be_upside_down() {
    let upper_half =
        [vec4(-9.0, 0.0, 0.5, 1.0), vec4(9.0, 0.0, 0.5, 1.0), vec4(0.0, 9.0, 0.5, 1.0)];
    let check = |corner: DVec2, size: DVec2, rows: std::ops::Range<i32>| {
        let state = super::adding().exact_viewport(Viewport { corner, size });
        for (at, hits) in pixels().zip(hits(Topology::Triangles, &upper_half, state, 1)) {
            assert_eq!(hits == 1, (3..13).contains(&at.x) && rows.contains(&at.y), "{at}");
        }
    };
    check(dvec2(2.75, 10.25), dvec2(10.5, 21.0), 10..21);
    check(dvec2(2.75, 31.25), dvec2(10.5, -21.0), 21..31);
}

#[test]
fn a_point_may_have_a_size_and_coordinates() {
    let spy = Spy::new(&[super::at_pixels(64.0, 10.0) * 2.0]);
    let mut pass = Pass::new();
    let interface = Interface { words: 1, colors: 1, ..Interface::default() };
    pass.draw_program(Primitives::numbered(Topology::Points, 1), 1, State::new(), interface, &spy);
    let mut target = floats(1);
    pass.render(&mut target).unwrap();
    for (at, color) in pixels().zip(colors(&target)) {
        let [x, y] = [at.x - 62, at.y - 8].map(|it| (it as f32 + 0.5) / 4.0);
        let is_inside = x.min(y) > 0.0 && x.max(y) < 1.0;
        assert_eq!([color.y, color.z], if is_inside { [x, y] } else { [0.0; 2] }, "{at}");
    }
}

#[test]
fn a_narrow_line_is_one_pixel_wide() {
    let ends = [super::at_pixels(0.0, 8.5), super::at_pixels(16.0, 8.5)];
    let mut target = floats(8);
    let state = State::new().narrow_lines(true).depth_test(Compare::Always);
    fill(&mut target, Primitives::new(Topology::Lines, &ends), state, Vec4::ONE);
    assert_eq!(colors(&target).iter().map(|color| color.x).sum::<f32>(), 16.0);
}

#[test]
fn a_pass_changes_only_its_part_of_larger_surfaces() {
    let (size, origin, drawn) = (uvec2(90, 80), uvec2(7, 5), uvec2(70, 66));
    let mut samples = vec![9; 90 * 80 * 2];
    let mut resolved = vec![1; 71 * 67];
    let mut render = |origin, clear| {
        let rows = Rows { bytes: Access::Write(&mut samples), size, origin };
        let resolve = Some(Rows { bytes: &mut *resolved, size: drawn + 1, origin: UVec2::ONE });
        let mut surfaces = Surfaces { size: drawn, samples: 2, ..Surfaces::default() };
        surfaces.colors[0] = Some(Surface { format: Format::R8, rows, clear, resolve });
        let (corners, mut pass) = (everywhere(0.5), Pass::new());
        pass.draw(&corners, super::adding(), |&at| (at, ()), |_| Vec4::splat(0.2));
        pass.render_surfaces(&Device::current(), surfaces)
    };
    assert!(render(uvec2(21, 0), None).unwrap_err().message().contains("do not fit"));
    render(origin, Some(Vec4::splat(0.4))).unwrap();
    render(origin, None).unwrap();
    for (at, &byte) in (0..).zip(&samples) {
        let is_inside = (7..77).contains(&(at % 90)) && (5..71).contains(&(at / 90 % 80));
        assert_eq!(byte, if is_inside { 204 } else { 9 });
    }
    assert!(
        (0..).zip(resolved).all(|(at, it)| it == if at < 71 || at % 71 == 0 { 1 } else { 204 })
    );
}

#[test]
fn flat_varyings_may_come_from_the_last_vertex() {
    let zigzag = [(0.0, 0.0), (40.0, 9.0), (30.0, 40.0), (0.0, 50.0), (1.0, 90.0), (60.0, 70.0)];
    let corners = Vec::from_iter(zigzag.map(|(x, y)| super::at_pixels(x, y)).into_iter().zip(1..));
    for (topology, count, right) in [
        (Topology::Triangles, 6, &[0, 3, 6][..]),
        (Topology::TriangleStrip, 4, &[0, 3, 4]),
        (Topology::TriangleFan, 4, &[0, 3, 4]),
        (Topology::LineStrip, 3, &[0, 2, 3]),
    ] {
        let mut pass = Pass::new();
        pass.draw(
            Primitives::new(topology, &corners[..count]),
            State::new().flat_from_last(true),
            |&(at, number)| (at, Flat(number as f32)),
            |number| **number,
        );
        let mut target = floats(1);
        pass.render(&mut target).unwrap();
        let found = BTreeSet::from_iter(colors(&target).iter().map(|color| color.x as i32));
        assert_eq!(Vec::from_iter(found), right, "{topology}");
    }
}
