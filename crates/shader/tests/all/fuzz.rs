//! Damaged copies of good modules are refused or run, and never panic.

use std::time::{Duration, Instant};

use goldraster_core::Dimension;
use goldraster_shader::spirv::{
    self, Binding, Bound, ComputeProgram, ExecutionModel, GraphicsProgram, ResourceKind,
};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::images::{numbered, sampler};
use crate::{DEVICES, random, wgsl};

const SHADERS: &str = "
    struct Item { m: mat2x2f, list: array<vec2u, 3>, long: array<f32, 40> }
    struct Out { @builtin(position) at: vec4f, @location(0) uv: vec3f, @location(1) @interpolate(flat) n: u32 }
    @group(0) @binding(0) var<storage, read_write> items: array<Item>;
    @group(0) @binding(1) var<uniform> view: mat4x4f;
    @group(0) @binding(2) var t: texture_2d_array<f32>;
    @group(0) @binding(3) var s: sampler;
    @group(0) @binding(4) var image: texture_storage_2d<r32uint, atomic>;
    var<workgroup> count: atomic<u32>;
    var<private> long: array<f32, 40>;
    fn pick(list: ptr<function, array<vec2u, 3>>, at: u32) -> u32 {
        switch at { case 1, 2: { return (*list)[at].x; } default: { return atomicAdd(&count, 1); } }
    }
    @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) {
        var list = items[id.x].list;
        long = items[1].long;
        workgroupBarrier();
        items[pick(&list, id.x)].m[1] = items[0].m * vec2(determinant(items[1].m), long[id.x]);
        let texel = textureSampleGrad(t, s, view[0].xy, id.x, view[1].xy, view[2].xy, vec2(1)) + textureLoad(t, id.xy, 0, 1);
        textureAtomicMax(image, textureDimensions(t), pack4x8snorm(frexp(texel).fract) + arrayLength(&items));
    }
    @vertex fn vertex(@location(0) at: vec3f, @builtin(vertex_index) n: u32) -> Out {
        return Out(transpose(view) * vec4(at, 1), cross(at, view[n].xyz), extractBits(n, 1, n));
    }
    @fragment fn fragment(in: Out, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
        var sum = textureSample(t, s, fwidth(in.uv.xy), in.n);
        for (var i = 0u; i < in.n; i++) {
            if is_front && sum[i] > 1 { discard; }
            sum += textureGather(1, t, s, refract(in.uv, sum.xyz, 1).xy, i);
        }
        return sum;
    }";

/// Changes a word, or copies, moves or drops an instruction.
fn damage(words: &mut Vec<u32>, random: &mut impl FnMut(usize) -> usize) {
    let next = |&at: &usize| {
        Some(at + (words[at] as usize >> 16).max(1)).filter(|&next| next < words.len())
    };
    let starts: Vec<_> = std::iter::successors(Some(5), next).collect();
    if starts.len() < 2 {
        return;
    }
    let [from, to] = [0; 2].map(|_| random(starts.len() - 1));
    let instruction = starts[from]..starts[from + 1];
    let at = instruction.start + random(instruction.len());
    match random(9) {
        0 => words[at] ^= 1 << random(32),
        1 => words[at] = [0, 1, 4, 64, 1 << 16, 1 << 28, !0][random(7)],
        2 => words[at] = words[at].wrapping_add(random(7) as u32).wrapping_sub(3),
        3 | 4 => words[at] = random(words[3] as usize + 1) as u32,
        5 => words[instruction.start] = words[instruction.start] & !0xffff | random(260) as u32,
        6 => drop(words.drain(instruction)),
        7 => drop(words.splice(starts[to]..starts[to], words[instruction].to_vec())),
        // It loses its last operand.
        _ if instruction.len() > 1 => {
            words[instruction.start] -= 1 << 16;
            words.remove(instruction.end - 1);
        }
        _ => {}
    }
}

/// Says whether its compute shader was accepted.
fn try_module(words: &[u32], has_graphics: bool) -> bool {
    let compile = |name, model| spirv::compile(words, name, model, &[]).ok();
    if has_graphics && let Some(vertex) = compile("vertex", ExecutionModel::Vertex) {
        _ = GraphicsProgram::link(&vertex, compile("fragment", ExecutionModel::Fragment).as_ref());
    }
    let Some(shader) = compile("main", ExecutionModel::Compute) else { return false };
    let Ok(program) = ComputeProgram::link(&shader) else { return false };
    // A damaged loop may take seconds to reach its limit.
    if !shader.to_string().contains("Loop") {
        let buffer: Vec<_> = (0..200).map(Into::into).collect();
        let view = numbered(Dimension::D2, 2);
        let sampler = sampler();
        let bindings = program.resources().iter().map(|resource| match resource.kind {
            ResourceKind::Texture => Binding::Texture(&view),
            ResourceKind::Sampler => Binding::Sampler(&sampler),
            _ => Binding::Buffer(&buffer),
        });
        let bound = Bound { bindings: bindings.collect(), push_constants: &[3] };
        program.dispatch(&DEVICES[0], &bound, [0; 3], [2, 1, 1]).unwrap();
    }
    true
}

/// Tries some hundreds of modules, and then more for so many seconds, which are also the seed.
fn fuzz(seconds: u64) {
    let mut runner =
        TestRunner::new(Config { rng_seed: RngSeed::Fixed(seconds), ..Config::default() });
    let mut corpus = vec![wgsl(SHADERS)];
    corpus.extend((0..100).map(|_| random::module().new_tree(&mut runner).unwrap().current()));
    assert!(corpus.iter().take(5).all(|words| try_module(words, false)));
    let mut random = |bound: usize| runner.rng().random_range(0..bound);
    let mut accepted = 0;
    let mut tried = 0;
    let end = Instant::now() + Duration::from_secs(seconds);
    while tried < 300 || Instant::now() < end {
        let original = random(2) * random(corpus.len());
        let mut words = corpus[original].clone();
        (0..=random(2) * random(4)).for_each(|_| damage(&mut words, &mut random));
        let outcome = std::panic::catch_unwind(|| try_module(&words, original == 0));
        accepted += usize::from(outcome.unwrap_or_else(|_| panic!("case {tried} panicked")));
        tried += 1;
    }
    println!("{accepted} of {tried} were accepted");
    assert!(tried / 20 < accepted && accepted < tried);
}

#[test]
fn damaged_modules_are_refused_or_run() {
    fuzz(0);
}

/// `FUZZ_SECONDS` says how long.
#[test]
#[ignore = "takes as long as it is given"]
fn so_are_many_more() {
    fuzz(std::env::var("FUZZ_SECONDS").map_or(3, |text| text.parse().unwrap()));
}
