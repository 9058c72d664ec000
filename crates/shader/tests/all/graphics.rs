//! Vertex and fragment shaders in the pipeline.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use goldraster_core::glam::{Vec4, vec4};
use goldraster_core::pipeline::Interface;
use goldraster_core::{
    Device, Dimension, Format, Image, Pass, Primitives, State, Target, Topology, Vec4s,
};
use goldraster_shader::spirv::{
    self, Binding, Bound, DrawIndex, DrawShaders, ExecutionModel, FragmentTraits, GraphicsProgram,
    Interpolation, VertexFetch,
};

use crate::assembler::assemble;
use crate::images::{numbered, sampler};
use crate::{bind, wgsl};

/// A triangle over the whole target, as the attribute 3.
struct Corners;

impl VertexFetch for Corners {
    fn attribute(&self, _: &Device, location: u32, vertices: &[u32], values: &mut Vec4s) {
        assert_eq!(location, 3);
        for (lane, &vertex) in vertices.iter().enumerate() {
            let [x, y] = [[-1.0, 1.0], [3.0, 1.0], [-1.0, -3.0]][vertex as usize];
            values.x.set_lane(lane, x);
            values.y.set_lane(lane, y);
        }
    }

    fn index(&self, which: DrawIndex, vertex: u32) -> u32 {
        if which == DrawIndex::Vertex { vertex } else { 40 }
    }
}

/// `uv` is in pixels of a target of 8×8.
fn program(vertex: &str, results: &str, fragment: &str) -> GraphicsProgram {
    let words = module(vertex, results, fragment);
    link(&words, &words)
}

fn link(vertex: &[u32], fragment: &[u32]) -> GraphicsProgram {
    let vertex = spirv::compile(vertex, "vertex", ExecutionModel::Vertex, &[]).unwrap();
    let fragment = spirv::compile(fragment, "fragment", ExecutionModel::Fragment, &[]).unwrap();
    GraphicsProgram::link(&vertex, Some(&fragment)).unwrap()
}

fn module(vertex: &str, results: &str, fragment: &str) -> Vec<u32> {
    wgsl(&format!(
        "enable clip_distances;
        @group(0) @binding(0) var<storage, read_write> counts: array<atomic<u32>>;
        @group(0) @binding(1) var t: texture_2d<f32>; @group(0) @binding(2) var s: sampler;
        struct Out {{
            @builtin(position) at: vec4f, @location(5) uv: vec2f, @location(1) @interpolate(flat) number: u32,
            @builtin(clip_distances) distances: array<f32, 1>, @location(6) @interpolate(flat) float: f32,
        }}
        struct Three {{ @location(2) color: vec2f, @builtin(frag_depth) depth: f32 }}
        @vertex fn vertex(@location(3) corner: vec2f, @location(4) unread: f32, @builtin(instance_index) instance: u32) -> Out {{
            var out = Out(vec4(corner, 0.5, 1), corner * vec2(4, -4) + 4, instance, array(0), 0);
            {vertex}
            return out;
        }}
        @fragment fn fragment(
            @builtin(position) at: vec4f, @location(5) uv: vec2f, @location(1) @interpolate(flat) number: u32,
            @location(6) @interpolate(flat) float: f32,
        ) -> {results} {{ {fragment} }}"
    ))
}

const COLOR: &str = "@location(0) vec4f";

/// The picture, and two counts.
fn draw(program: &GraphicsProgram) -> (Image, [u32; 2]) {
    draw_samples(program, 1)
}

fn draw_samples(program: &GraphicsProgram, samples: u32) -> (Image, [u32; 2]) {
    let counts = [0, 0].map(AtomicU32::new);
    let view = numbered(Dimension::D2, 1);
    let sampler = sampler();
    let all = [Binding::Buffer(&counts), Binding::Texture(&view), Binding::Sampler(&sampler)];
    let bound = Bound { bindings: bind(program.resources(), &all), push_constants: &[] };
    let mut shaders = DrawShaders::new(program, bound, Corners, samples);
    shaders.run_vertices(&Device::current(), 3).unwrap();
    let traits = program.fragment();
    let interface = Interface {
        words: program.varyings().len(),
        flat: program
            .varyings()
            .iter()
            .rev()
            .fold(0, |bits, it| bits << 1 | u128::from(it.is_flat)),
        colors: traits.colors,
        has_side_effects: traits.has_side_effects,
        ..Interface::default()
    };
    let state = State::new().derivatives(shaders.takes_derivatives()).discards(traits.discards);
    let mut target = Target::with_format(8, 8, Format::Rgba32f, samples).unwrap();
    let mut pass = Pass::new();
    pass.draw_program(Primitives::numbered(Topology::Triangles, 3), 1, state, interface, shaders);
    pass.render(&mut target).unwrap();
    (target.to_image(), [0, 1].map(|at| counts[at].load(Relaxed)))
}

fn assert_pixels(image: &Image, expected: impl Fn(f32, f32) -> Vec4) {
    for [x, y] in (0..64).map(|at| [at % 8, at / 8]) {
        let found = image.pixel(x, y).unwrap();
        assert!(found.abs_diff_eq(expected(x as f32, y as f32), 1e-3), "{x}, {y}: {found}");
    }
}

#[test]
fn varyings_meet_by_location_and_only_those_that_are_read() {
    let program = program("", COLOR, "return vec4(uv.y, at.xz, f32(number));");
    assert_eq!(program.attributes(), [3]);
    assert_eq!(
        program.varyings(),
        [Interpolation::default(), Interpolation { is_flat: true, ..Interpolation::default() }]
    );
    assert_eq!(
        *program.fragment(),
        FragmentTraits { colors: 1, written_colors: 1, ..FragmentTraits::default() }
    );
    assert_pixels(&draw(&program).0, |x, y| vec4(y + 0.5, x + 0.5, 0.5, 40.0));
}

#[test]
fn outputs_are_reported() {
    let traits = *program("", "Three", "return Three(uv, 0.25);").fragment();
    assert_eq!(
        traits,
        FragmentTraits {
            colors: 3,
            written_colors: 4,
            sets_depth: true,
            ..FragmentTraits::default()
        }
    );
}

#[test]
fn derivatives_are_fine_or_coarse() {
    let body = "let v = uv.x * uv.y; return vec4(dpdxFine(v), dpdyFine(v), dpdxCoarse(v), fwidthCoarse(v));";
    let first = |along: f32| along - along % 2.0 + 0.5;
    assert_pixels(&draw(&program("", COLOR, body)).0, |x, y| {
        vec4(y + 0.5, x + 0.5, first(y), first(x) + first(y))
    });
}

#[test]
fn derivatives_and_a_bias_choose_the_level() {
    let body =
        "return vec4(textureSample(t, s, uv * 4).x, textureSampleBias(t, s, uv / 8, 3).x, 0, 0);";
    assert_pixels(&draw(&program("", COLOR, body)).0, |_, _| vec4(2000.0, 2000.0, 0.0, 0.0));
}

#[test]
fn discarded_lanes_help_their_neighbours_but_write_nothing() {
    let body = "atomicAdd(&counts[0], 1);
        if u32(at.x) % 2 == 0 { discard; }
        atomicAdd(&counts[1], 1);
        return vec4(dpdx(uv.x * 3));";
    let (image, counts) = draw(&program("", COLOR, body));
    assert_eq!(counts, [64, 32]);
    assert_pixels(&image, |x, _| Vec4::splat(x % 2.0 * 3.0));
}

#[test]
fn a_discard_ends_a_loop() {
    let body = "for (var i = 0.0; ; i += 1) { if i > uv.x + 3 { discard; } if i > uv.y * 2 { return vec4(i); } }";
    let expected =
        |x: f32, y: f32| Vec4::splat(if 2.0 * y + 2.0 > x + 3.5 { 0.0 } else { 2.0 * y + 2.0 });
    assert_pixels(
        &draw(&program("out.uv.y += 0.1;", COLOR, &format!("{body} return vec4(9);"))).0,
        expected,
    );
}

#[test]
fn clipped_fragments_are_neither_drawn_nor_run() {
    let program = program(
        "out.distances[0] = corner.x;",
        COLOR,
        "atomicAdd(&counts[0], 1); return vec4(fwidth(uv.x));",
    );
    let (image, counts) = draw(&program);
    assert_eq!(counts, [32, 0]);
    assert_pixels(&image, |x, _| Vec4::splat((x >= 4.0).into()));
}

#[test]
fn a_vertex_shader_with_side_effects_runs_once_for_each_vertex() {
    let program =
        program("out.number = atomicAdd(&counts[0], 5) + 7;", COLOR, "return vec4(f32(number));");
    assert!(program.vertex_has_side_effects());
    let (image, counts) = draw(&program);
    assert_eq!(counts, [15, 0]);
    assert_pixels(&image, |_, _| Vec4::splat(7.0));
}

#[test]
fn an_input_is_interpolated_at_an_offset_with_perspective() {
    let fragment = assemble(
        r#"%glsl = ExtInstImport "GLSL.std.450"; EntryPoint Fragment %main "fragment" %uv %color
        Decorate %uv Location 5; Decorate %color Location 0
        %void = TypeVoid; %action = TypeFunction %void; %float = TypeFloat 32; CONSTANTS
        %vec2 = TypeVector %float 2; %offset = ConstantComposite %vec2 #0.25 #-0.5
        %in = TypePointer Input %vec2; %uv = Variable %in Input
        %out = TypePointer Output %vec2; %color = Variable %out Output
        %main = Function %void 0 %action; %start = Label
        %moved = ExtInst %vec2 %glsl InterpolateAtOffset %uv %offset; Store %color %moved; Return; FunctionEnd"#,
    );
    let vertex = module("if corner.x > 0 { out.at *= 4; }", COLOR, "return at;");
    assert_pixels(&draw(&link(&vertex, &fragment)).0, |x, y| {
        let inverse_w = 1.0 - 0.75 * (x + 0.75) / 16.0;
        vec4((x + 0.75) / 4.0 / inverse_w, y / inverse_w, 0.0, 1.0)
    });
}

#[test]
fn an_input_is_interpolated_at_a_sample_and_at_the_centroid() {
    let fragment = |instruction: &str| {
        assemble(&format!(
            r#"%glsl = ExtInstImport "GLSL.std.450"; EntryPoint Fragment %main "fragment" %uv %color
            Decorate %uv Location 5; Decorate %uv Centroid; Decorate %color Location 0
            %void = TypeVoid; %action = TypeFunction %void; %float = TypeFloat 32
            %int = TypeInt 32 1; %two = Constant %int 2; %vec2 = TypeVector %float 2
            %in = TypePointer Input %vec2; %uv = Variable %in Input
            %out = TypePointer Output %vec2; %color = Variable %out Output
            %main = Function %void 0 %action; %start = Label
            %moved = ExtInst %vec2 %glsl {instruction}; Store %color %moved; Return; FunctionEnd"#
        ))
    };
    // The left edge lies at 2.5, so the column 2 has only its second and fourth samples.
    let vertex = module("out.at.x += 0.625; out.uv.x += 2.5;", COLOR, "return at;");
    let pixel = |instruction, x| {
        let program = link(&vertex, &fragment(instruction));
        draw_samples(&program, 4).0.pixel(x, 3).unwrap().truncate().truncate()
    };
    for (found, expected) in [
        (pixel("InterpolateAtSample %uv %two", 5), [5.125, 3.625]),
        (pixel("InterpolateAtCentroid %uv", 5), [5.5, 3.5]),
        (pixel("InterpolateAtCentroid %uv", 2) * 2.0, [2.875, 3.375]),
    ] {
        assert!(found.abs_diff_eq(expected.into(), 1e-5), "{found} is not {expected:?}");
    }
}

#[test]
fn a_flat_nan_keeps_its_bits_unless_it_was_computed() {
    for (nan, expected) in
        [("bitcast<f32>(0xffc00000 + instance)", 40.0), ("sqrt(-f32(instance))", 0.0)]
    {
        let body = "let bits = bitcast<u32>(float); return vec4f(vec2(bits & 255, (bits >> 31) * 40).xyxy);";
        let program = program(&format!("out.float = {nan};"), COLOR, body);
        assert_pixels(&draw(&program).0, |_, _| Vec4::splat(expected));
    }
}
