//! Random whole frames, held to a scalar oracle: every sample's colour, depth and stencil.

mod rules;

use goldraster_core::glam::{I64Vec2, Vec4, vec4};
use goldraster_core::{
    Aspect, Attachments, Blend, BlendOp, ColorAttachment, Compare, Cull, DepthStencilAttachment,
    Factor, Format, Load, Pass, Rect, State, Stencil, StencilOp, TextureDescriptor, TextureStorage,
    Winding,
};
use proptest::array::{uniform3, uniform4};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use rules::{Oracle, Sample, Vertex};

use crate::{device, seeded};

/// Over two tiles across, and no whole number of blocks either way.
const WIDTH: u32 = 83;
const HEIGHT: u32 = 69;
const CLEAR: Vec4 = vec4(0.2, 0.4, 0.6, 0.8);
const CLEAR_DEPTH: f32 = 0.75;
const CLEAR_STENCIL: u8 = 1;

/// Large or tiny, in perspective, and often cut by the near or the far plane.
fn triangle() -> impl Strategy<Value = [Vertex; 3]> {
    let corner =
        ([-1.0_f32..1.0, -1.0_f32..1.0], -0.2_f32..1.2, 0.5_f32..2.0, uniform4(-0.1_f32..1.3));
    let centre = [-1.0_f32..1.0, -1.0_f32..1.0];
    (centre, select(&[0.06, 0.5, 2.0][..]), uniform3(corner)).prop_map(|([x, y], size, corners)| {
        corners.map(|([dx, dy], z, w, color)| {
            (vec4(x + dx * size, y + dy * size, z, 1.0) * w, color.into())
        })
    })
}

fn rect() -> impl Strategy<Value = Rect> {
    ([-9..30, -9..30], [30_u32..90, 30_u32..90]).prop_map(|([x, y], [width, height])| Rect {
        x,
        y,
        width,
        height,
    })
}

fn blend() -> impl Strategy<Value = Blend> {
    let any = (uniform4(select(Factor::ALL)), select(BlendOp::ALL))
        .prop_map(|([a, b, c, d], op)| Blend::new(a, b).with_alpha(c, d).with_op(op));
    prop_oneof![Just(Blend::NONE), Just(Blend::NORMAL), any]
}

fn stencil() -> impl Strategy<Value = Stencil> {
    let masks = select(&[[255, 255], [3, 254]][..]);
    (select(Compare::ALL), 0_u8..3, masks, uniform3(select(StencilOp::ALL))).prop_map(
        |(test, reference, [read_mask, write_mask], [fail, depth_fail, pass])| Stencil {
            test,
            reference,
            read_mask,
            write_mask,
            fail,
            depth_fail,
            pass,
        },
    )
}

prop_compose! {
    fn state()(
        (blend, blend_constant, color_mask) in (blend(), uniform4(0.0_f32..1.0), weighted(0.2, any::<[bool; 4]>())),
        (cull, is_clockwise) in (select(&[Cull::None, Cull::None, Cull::Back, Cull::Front][..]), any::<bool>()),
        (depth_test, depth_write) in (weighted(0.4, select(Compare::ALL)), prop::bool::weighted(0.8)),
        (depth_range, depth_clamp) in (weighted(0.2, [0.0_f32..1.0, 0.0_f32..1.0]), prop::bool::weighted(0.2)),
        (stencil, back_stencil) in (weighted(0.3, stencil()), weighted(0.1, stencil())),
        (alpha_test, alpha_to_coverage) in (weighted(0.2, 0.0_f32..1.0), prop::bool::weighted(0.1)),
        (sample_mask, sample_shading) in (weighted(0.1, any::<u32>()), prop::bool::weighted(0.1)),
        (viewport, scissor) in (weighted(0.2, rect()), weighted(0.2, rect())),
        derivatives in any::<bool>(),
    ) -> State {
        State {
            blend,
            blend_constant: blend_constant.into(),
            color_mask: color_mask.unwrap_or([true; 4]),
            cull,
            front: if is_clockwise { Winding::Clockwise } else { Winding::CounterClockwise },
            depth_test: depth_test.unwrap_or_default(),
            depth_write,
            depth_range: depth_range.unwrap_or([0.0, 1.0]),
            depth_clamp,
            stencil,
            back_stencil,
            alpha_test,
            alpha_to_coverage,
            sample_mask: sample_mask.unwrap_or(u32::MAX),
            sample_shading,
            viewport,
            scissor,
            derivatives,
            ..State::new()
        }
    }
}

type Draw = (Vec<[Vertex; 3]>, State);

/// The colour's storage, and that of depth and stencil.
fn render(draws: &[Draw], samples: u32, has_fast_paths: bool) -> [TextureStorage; 2] {
    let mut pass = Pass::new();
    for (triangles, state) in draws {
        pass.draw(triangles.as_flattened(), *state, |&vertex| vertex, |color| **color);
    }
    let [mut color, mut depth] = [Format::Rgba8, Format::Depth32fStencil8].map(|format| {
        TextureStorage::new(TextureDescriptor::new(format, WIDTH, HEIGHT).samples(samples)).unwrap()
    });
    let depth_stencil = DepthStencilAttachment::new(depth.view_mut(0, 0).unwrap())
        .depth_load(Load::Clear(CLEAR_DEPTH))
        .stencil_load(Load::Clear(CLEAR_STENCIL));
    let attachments = Attachments::new()
        .color(ColorAttachment::new(color.view_mut(0, 0).unwrap()).load(Load::Clear(CLEAR)))
        .depth_stencil(depth_stencil);
    pass.render_to(&device(has_fast_paths), attachments).unwrap();
    [color, depth]
}

fn expected(draws: &[Draw], samples: u32) -> Vec<Vec<Sample>> {
    let color = (CLEAR.as_dvec4() * 255.0).round() / 255.0;
    let clear =
        Sample { color, depth: CLEAR_DEPTH.into(), stencil: CLEAR_STENCIL, is_unsure: false };
    let pixels = vec![vec![clear; samples as usize]; (WIDTH * HEIGHT) as usize];
    let mut oracle = Oracle { size: I64Vec2::new(WIDTH.into(), HEIGHT.into()), pixels };
    for (triangles, state) in draws {
        triangles.iter().for_each(|&triangle| oracle.draw(triangle, state));
    }
    oracle.pixels
}

proptest! {
    #![proptest_config(seeded(160))]

    #[test]
    fn whole_frames_follow_the_rules(
        draws in vec((vec(triangle(), 1..8), state()), 1..6),
        samples in select(&[1_u32, 1, 2, 4, 8][..]),
        has_fast_paths in prop::bool::weighted(0.8),
    ) {
        let [color, depth] = render(&draws, samples, has_fast_paths);
        let colors = color.bytes(Aspect::Main, 0).unwrap().as_chunks::<4>().0;
        let depths = depth.bytes(Aspect::Main, 0).unwrap().as_chunks::<4>().0;
        let stencils = depth.bytes(Aspect::Stencil, 0).unwrap();
        let pixels = expected(&draws, samples);
        let unsure = pixels.iter().flatten().filter(|sample| sample.is_unsure).count();
        prop_assert!(unsure * 20 < colors.len(), "{unsure} samples prove nothing");
        for (pixel, samples) in pixels.iter().enumerate() {
            for (index, sample) in samples.iter().enumerate().filter(|(_, sample)| !sample.is_unsure) {
                let at = index * pixels.len() + pixel;
                let place = (pixel as u32 % WIDTH, pixel as u32 / WIDTH, index);
                prop_assert_eq!(colors[at], (sample.color * 255.0).round().to_array().map(|level| level as u8), "{:?}", place);
                prop_assert!((f64::from(f32::from_le_bytes(depths[at])) - sample.depth).abs() < 1e-6, "{place:?}");
                prop_assert_eq!(stencils[at], sample.stencil, "{:?}", place);
            }
        }
    }
}
