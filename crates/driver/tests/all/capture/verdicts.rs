//! `verify` on captures. Each shot is worked out here, as another GPU would.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use goldraster_judge::{Profile, Redraw, Replayable, Verification, Verifier};
use half::f16;

use super::*;

fn judge(capture: &Capture, shot: &Picture) -> Verification {
    Verifier::new().quiet(true).hints(false).verify_scene(capture, shot).unwrap()
}

fn byte(value: f32) -> u8 {
    (value.clamp(0.0, 1.0) * 255.0).round() as u8
}

/// A pipeline whose red is `formula`, of the pixel's `x` and `y` and of the uniform `u`.
fn red(formula: &str) -> GraphicsDescription {
    covering(&format!(
        "@group(0) @binding(0) var<uniform> u: vec4f;
        @fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {{
            let x = at.x; let y = at.y; return vec4f({formula}, 0.0, 0.0, 1.0);
        }}"
    ))
}

fn capture_of(pipeline: GraphicsDescription, uniform: [f32; 4]) -> Capture {
    let mut program = Program::new();
    let target = canvas();
    program.draw(
        clearing(pass(&[view(&target)]), color(0.0)),
        pipeline,
        vec![of_buffer(&buffer(&uniform))],
    );
    program.capture(&target)
}

fn shot(value: impl Fn(f32, f32) -> f32) -> Picture {
    reds(|x, y| byte(value(x as f32 + 0.5, y as f32 + 0.5)))
}

#[test]
fn a_gpu_may_fuse_reorder_and_divide_by_a_reciprocal() {
    // The product is near 2²⁰, where floats lie an eighth apart.
    let fused = capture_of(
        red("(x + u.x) * (y + u.y) + (u.z - x * 1024.0 - y * 1536.0 - x * y)"),
        [1536.0, 1024.0 + 1.0 / 8192.0, -1_572_864.0, 0.0],
    );
    let formula = |x: f32, y: f32| {
        let product = f64::from(x + 1536.0) * f64::from(y + (1024.0 + 1.0 / 8192.0));
        (product + f64::from(-1_572_864.0 - x * 1024.0 - y * 1536.0 - x * y)) as f32
    };
    assert_ne!(fused.render().unwrap(), shot(formula));
    assert!(judge(&fused, &shot(formula)).conforms);
    assert!(!judge(&fused, &shot(|x, y| formula(x, y) + 0.5)).conforms);

    let whole = capture_of(red("floor(floor(x + 33.0) / floor(y + 33.0))"), [0.0; 4]);
    let by_reciprocal = shot(|x, y| ((x + 33.0).floor() * (1.0 / (y + 33.0).floor())).floor());
    assert_ne!(whole.render().unwrap(), by_reciprocal);
    assert!(judge(&whole, &by_reciprocal).conforms);

    // Exact steps are exact on every GPU.
    let exact = capture_of(red("fract(floor(x + u.x) * 0.25)"), [1000.0, 0.0, 0.0, 0.0]);
    assert_eq!(judge(&exact, &exact.render().unwrap()).tight_pixels, 256);
}

/// Decorates every sum and product of floats with `RelaxedPrecision`.
fn relaxed(mut pipeline: GraphicsDescription) -> GraphicsDescription {
    const DECORATE: u32 = 71;
    const ADD_AND_MULTIPLY: [u32; 2] = [129, 133];
    let shader = pipeline.fragment.as_mut().unwrap();
    let mut words = shader.words.to_vec();
    let starts = std::iter::successors(Some(5), |&at| {
        Some(at + (words[at] >> 16) as usize).filter(|&at| at < words.len())
    });
    let starts: Vec<_> = starts.collect();
    let first = *starts.iter().find(|&&at| words[at] & 0xffff == DECORATE).unwrap();
    let results = starts.iter().filter(|&&at| ADD_AND_MULTIPLY.contains(&(words[at] & 0xffff)));
    let decorations: Vec<_> =
        results.flat_map(|&at| [3 << 16 | DECORATE, words[at + 2], 0]).collect();
    words.splice(first..first, decorations);
    shader.words = words.into();
    pipeline
}

#[test]
fn halves_are_legal_only_where_a_shader_allows_them() {
    let formula = "fract(x * u.x + u.y) * 0.5 + 0.25";

    let half = |value: f32| f16::from_f32(value).to_f32();

    let uniform = [0.011, 200.3, 0.0, 0.0];
    let in_halves =
        shot(|x, _| half(half(half(half(x * half(0.011)) + half(200.3)).fract() * 0.5) + 0.25));

    let allowed = capture_of(relaxed(red(formula)), uniform);
    assert!(judge(&allowed, &in_halves).conforms);
    assert!(!judge(&allowed, &shot(|_, _| 0.9)).conforms);
    assert!(!judge(&capture_of(red(formula), uniform), &in_halves).conforms);
    let direct3d = Verifier::new().profile(Profile::D3d11).hints(false);
    assert!(!direct3d.verify_scene(&allowed, &in_halves).unwrap().conforms);
}

#[test]
fn pixels_that_hang_on_the_order_of_atomics_are_loose_and_no_others() {
    let capture = |statement: &str| {
        let text = format!(
            "@group(0) @binding(0) var<storage, read_write> words: array<u32>;
            @group(0) @binding(1) var<storage, read_write> count: atomic<u32>;
            @compute @workgroup_size(32) fn cs(@builtin(global_invocation_id) id: vec3u) {{
                let place = atomicAdd(&count, 1u); {statement}
            }}"
        );
        let mut program = Program::new();
        let words = buffer(&[77_u32; 256]);
        program.compute(&text, 4, vec![of_buffer(&words), of_buffer(&buffer(&[0_u32]))]);
        let target = canvas();
        program.paint(&target, WORDS, vec![of_buffer(&words)]);
        program.capture(&target)
    };
    let shuffled =
        |rest| reds(move |x, y| if y < 8 { ((16 * y + x) * 37 % 128 * 2) as u8 } else { rest });
    let appended = capture("words[place] = 2u * id.x;");
    let found = judge(&appended, &shuffled(77));
    assert!(
        found.conforms && found.undefined_pixels == 128 && found.tight_pixels == 128,
        "{found}"
    );
    assert!(found.warnings[0].contains("the order of atomics decides 128 pixels"), "{found}");
    assert_eq!(judge(&appended, &shuffled(99)).outside_pixels, 128);

    let counted = capture("words[place] = 2u * place;");
    assert!(judge(&counted, &counted.render().unwrap()).is_conclusive());
    assert!(!judge(&counted, &shuffled(77)).conforms);
}

#[test]
fn a_failure_names_the_draw_behind_a_later_pass_and_finds_it_missing() {
    let mut program = Program::new();
    let [scene, target] = [canvas(), canvas()];
    program.submit(|it| {
        it.begin(clearing(pass(&[view(&scene)]), color(0.0)));
        for (name, rows, tint) in [("wall", 16, 0.2), ("shelf", 4, 0.8_f32)] {
            let fixed =
                DynamicState { scissor: Some(rect(0, 0, SIDE, rows)), ..Default::default() };
            it.push(Command::BeginLabel(name.into()));
            it.pipeline(GraphicsDescription { fixed, ..covering(TINT) });
            it.set([of_buffer(&buffer(&[tint, 0.0, 0.0, 1.0]))]);
            it.cover(0);
            it.push(Command::EndLabel);
        }
        it.push(Command::EndPass);
    });
    let upside_down = SHOW.replace("at.xy", "vec2f(at.x, 16.0 - at.y)");
    program.paint(&target, &upside_down, vec![of_view(view(&scene))]);
    let capture = program.capture(&target);
    let found = Verifier::new().verify_scene(&capture, &reds(|_, _| 51)).unwrap();
    let story = found.to_string();
    assert!(story.contains("where: 64 on draw 1 `shelf` of pass 0\n"), "{story}");
    assert!(
        story.contains("hint: draw 1 `shelf` of pass 0 is missing (this explains every pixel)"),
        "{story}"
    );
    let flipped =
        Verifier::new().verify_scene(&capture, &reds(|_, y| if y < 4 { 204 } else { 51 })).unwrap();
    assert_eq!(flipped.hints[0].cause, "upside_down");
}

#[test]
fn a_verdict_on_a_frame_with_all_but_resampling_takes_under_forty_replays() {
    struct Counted(Capture, AtomicUsize);
    impl Replayable for Counted {
        fn redraw(&self) -> Redraw<'_> {
            Box::new(|device| {
                self.1.fetch_add(1, Relaxed);
                use goldraster_core::device::Feature::*;
                for feature in
                    [Lines, Multisampling, DepthBias, Anisotropy, RelaxedPrecision, Atomics]
                {
                    device.usage().note(feature);
                }
                self.0.redraw()(device)
            })
        }
    }
    let counted = Counted(capture_of(red("u.x"), [0.0; 4]), 0.into());
    // One pixel that is far off asks for every extra replay.
    let speck = reds(|x, y| if (x, y) == (3, 3) { 200 } else { 0 });
    assert!(!Verifier::new().hints(false).verify_scene(&counted, &speck).unwrap().conforms);
    assert_eq!(counted.1.into_inner(), 38);
}
