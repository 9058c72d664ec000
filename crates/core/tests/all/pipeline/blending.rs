use goldraster_core::{BlendOp, Equation};

use super::*;

const FACTORS: [Factor; 11] = [
    Factor::Zero,
    Factor::One,
    Factor::SrcColor,
    Factor::InvSrcColor,
    Factor::SrcAlpha,
    Factor::InvSrcAlpha,
    Factor::DestColor,
    Factor::InvDestColor,
    Factor::DestAlpha,
    Factor::InvDestAlpha,
    Factor::SrcAlphaSat,
];
const OPS: [BlendOp; 5] =
    [BlendOp::Add, BlendOp::Subtract, BlendOp::ReverseSubtract, BlendOp::Min, BlendOp::Max];

/// Direct3D's table, in the order of the lists above.
fn by_the_book(s: Vec4, d: Vec4, [source, destination, op]: [usize; 3]) -> Vec4 {
    let (sa, da) = (Vec4::splat(s.w), Vec4::splat(d.w));
    let saturated = Vec4::splat(s.w.min(1.0 - d.w)).with_w(1.0);
    let factors =
        [Vec4::ZERO, Vec4::ONE, s, 1.0 - s, sa, 1.0 - sa, d, 1.0 - d, da, 1.0 - da, saturated];
    let (new, old) = (s * factors[source], d * factors[destination]);
    [new + old, new - old, old - new, s.min(d), s.max(d)][op]
}

fn blended(format: Format, under: Vec4, color: Vec4, state: State) -> Vec4 {
    let mut target = Target::with_format(1, 1, format, 1).unwrap();
    target.clear(under, 1.0);
    fill(&mut target, (&everywhere(0.5)).into(), state, color);
    target.to_image().pixel(0, 0).unwrap()
}

#[test]
fn every_factor_and_operation_works_with_separate_alpha() {
    let (s, d) =
        (Vec4::new(0.875, 1.5, -0.25, 0.625), Vec4::new(51.0, 204.0, 102.0, 153.0) / 255.0);
    let choice = |number: usize| [number % 11, number / 11 % 11, number / 121 % 5];
    let equation = |[a, b, op]: [usize; 3]| Equation {
        source: FACTORS[a],
        destination: FACTORS[b],
        op: OPS[op],
    };
    for number in 0..605 {
        let (color, alpha) = (choice(number), choice(number * 7 + 3));
        let state = State::new().blend(Blend { color: equation(color), alpha: equation(alpha) });
        let expected = |s| by_the_book(s, d, color).with_w(by_the_book(s, d, alpha).w);
        assert_eq!(blended(Format::Rgba32f, d, s, state), expected(s), "{:?}", state.blend);
        let clamped = expected(s.saturate()).saturate();
        assert!(
            blended(Format::Rgba8, d, s, state).abs_diff_eq(clamped, 0.5001 / 255.0),
            "{:?}",
            state.blend
        );
    }
}

#[test]
fn the_colour_mask_keeps_the_other_channels() {
    for format in [Format::Rgba8, Format::Rgba8Srgb, Format::Rgba16f, Format::Rgba32f] {
        let state = State::new().color_mask([true, false, false, true]);
        assert_eq!(blended(format, Vec4::ONE, Vec4::ZERO, state), Vec4::new(0.0, 1.0, 1.0, 0.0));
    }
}

#[test]
fn an_srgb_target_blends_in_linear_light() {
    let half = blended(
        Format::Rgba8Srgb,
        Vec4::W,
        Vec4::ONE.with_w(0.5),
        State::new().blend(Blend::NORMAL),
    );
    assert_eq!((half * 255.0).map(f32::round), Vec4::new(188.0, 188.0, 188.0, 191.0));
}

#[test]
fn every_blend_rounds_to_the_targets_format() {
    // Each addition is under half a step of its format, so a hundred of them add nothing.
    for (format, step) in [(Format::Rgba8, 0.4 / 255.0), (Format::Rgba16f, 0.4 / 8192.0)] {
        let mut target = Target::with_format(1, 1, format, 1).unwrap();
        target.clear(Vec4::splat(0.2), 1.0);
        let before = target.to_image();
        fill(
            &mut target,
            [everywhere(0.5); 100].as_flattened().into(),
            adding(),
            Vec4::splat(step),
        );
        assert_eq!(target.to_image(), before);
    }
}
