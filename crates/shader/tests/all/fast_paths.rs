//! Each way of running faster: that it is taken, and that a device without it gives the same bits.
//! The random programs hold native code to the interpreter too, which the narrow instruction sets use.

use std::fmt::Write;

use goldraster_core::device::FastPath;
use goldraster_core::{Device, DeviceOptions, Simd};
use proptest::prelude::*;

use crate::random::seeded;
use crate::{Run, bits, link, wgsl};

/// Runs a shader with and without fast paths, and says whether it took `path`.
fn takes(path: FastPath, simd: Simd, text: &str, run: &Run) -> bool {
    let program = link(&wgsl(text)).unwrap();
    let [fast, plain] = [(3, true), (1, false)].map(|(threads, fast_paths)| {
        Device::new(DeviceOptions { threads, simd, fast_paths, ..Default::default() }).unwrap()
    });
    assert!(
        run.on(&program, &fast).unwrap() == run.on(&program, &plain).unwrap(),
        "{simd}: {text}"
    );
    fast.usage().took(path)
}

fn numbers(count: usize) -> Vec<u32> {
    bits(&Vec::from_iter((0..count).map(|at| (at * 7919 % 1013) as f32 / 64.0 - 8.0)))
}

/// More than there are registers.
const LIVE: usize = 48;

const FORMULAS: [&str; 10] = [
    "A * B + C",
    "mix(A, B, fract(C))",
    "distance(vec3f(A, B, C), vec3f(C, 1.0, A))",
    "select(A, B, A < C || B == C)",
    "select(0.0, C, !(A <= B) && bitcast<u32>(B) < bitcast<u32>(floor(C)))",
    "clamp(A, -3.0, max(B, C))",
    "f32(u32(A * 1e9) >> u32(B)) / (C * C + 1e3)",
    "f32(i32(A * 1e9) * 4 + i32(B)) * 1e-9",
    "round(A) - abs(-B)",
    "A",
];

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn long_runs_with_many_live_values(
        steps in prop::collection::vec((0..FORMULAS.len(), [0..LIVE, 0..LIVE, 0..LIVE, 0..LIVE]), 50..250),
    ) {
        let mut text = String::from(
            "@group(0) @binding(0) var<storage, read_write> all: array<f32>;
            @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lane: u32) {",
        );
        (0..LIVE).for_each(|at| write!(text, "var v{at} = all[lane + {at}u * 64u];").unwrap());
        text += "for (var turn = 0u; turn <= lane % 3u; turn++) {";
        for (formula, [out, a, b, c]) in steps {
            let names = [("A", a), ("B", b), ("C", c)];
            let formula = names.iter().fold(FORMULAS[formula].to_owned(), |text, (name, at)| text.replace(name, &format!("v{at}")));
            write!(text, "v{out} = {formula};").unwrap();
        }
        text += "}";
        (0..LIVE).for_each(|at| write!(text, "all[lane + {at}u * 64u] = v{at};").unwrap());
        text += "}";
        let run = Run { buffers: &[numbers(64 * LIVE)], counts: [1; 3], ..Run::default() };
        for simd in Simd::available() {
            let has_back_end = [Simd::Avx2, Simd::Avx512].contains(&simd);
            prop_assert_eq!(takes(FastPath::NativeCode, simd, &text, &run), has_back_end);
        }
    }
}

#[test]
fn only_invocations_that_keep_to_their_own_elements_need_no_turns() {
    let cases = [
        ("cells[id.x].b += cells[id.x].a.xyz; sums[id.x] += 1.0;", [200, 1, 1], true),
        ("if id.x % 3u == 0u { sums[id.x] = cells[id.x / 2u].c; }", [200, 1, 1], true),
        ("sums[id.x] += 1.0;", [100, 2, 1], false),
        ("sums[id.x] += sums[id.x / 2u];", [200, 1, 1], false),
        ("sums[id.x + 64u] += sums[id.x];", [200, 1, 1], false),
        ("sums[id.x] += sums[0];", [200, 1, 1], false),
        ("cells[id.x].a[id.x % 4u] += cells[id.x / 2u].c;", [200, 1, 1], false),
        ("sums[group.x] += sums[id.x];", [200, 1, 1], false),
    ];
    let buffers = &[numbers(8 * 12_800), numbers(12_700)];
    for (body, counts, are_apart) in cases {
        // The loop makes it worth sharing.
        let text = format!(
            "struct Cell {{ a: vec4f, b: vec3f, c: f32 }}
            @group(0) @binding(0) var<storage, read_write> cells: array<Cell>;
            @group(0) @binding(1) var<storage, read_write> sums: array<f32>;
            @compute @workgroup_size(64)
            fn main(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {{
                for (var round = 0u; round <= id.x % 2u; round++) {{ {body} }}
            }}"
        );
        let run = Run { buffers, counts, ..Run::default() };
        assert_eq!(takes(FastPath::OwnElements, Simd::best(), &text, &run), are_apart, "{body}");
    }
}

#[test]
fn strided_vectors_go_through_journals_whole() {
    for (kind, stride) in
        [("f32", 1), ("vec2f", 2), ("vec3f", 4), ("vec4f", 4), ("array<f32, 3>", 3)]
    {
        let text = format!(
            "@group(0) @binding(0) var<storage, read_write> items: array<{kind}>;
            @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
                for (var round = 0u; round <= id.x % 2u; round++) {{
                    items[12800u + id.x * 3u / 2u] = items[id.x + 5u + round];
                }}
            }}"
        );
        let given = numbers(stride * 30_000 - 1);
        let mut expected = given.clone();
        let words = if kind == "vec3f" { 3 } else { stride };
        for (id, word) in (0..198 * 64).flat_map(|id| (0..words).map(move |word| (id, word))) {
            if let Some(stored) = expected.get_mut((12_800 + id * 3 / 2) * stride + word) {
                *stored = given[(id + 5 + id % 2) * stride + word];
            }
        }
        let run = Run { buffers: &[given], counts: [198, 1, 1], ..Run::default() };
        assert!(run.everywhere(&link(&wgsl(&text)).unwrap())[0] == expected, "{kind}");
    }
}
