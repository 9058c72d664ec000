//! The state of draws, their bindings, queries, and side effects.

use std::sync::Arc;

use goldraster_core::glam::Vec4;
use goldraster_core::{
    Aspect, Blend, Compare, Cull, Factor, Format, Simd, Stencil, StencilOp, TextureDescriptor,
};
use goldraster_driver::model::*;

use super::rig::*;

#[test]
fn y_points_down_and_a_negative_height_turns_the_winding() {
    // Clockwise in the picture, over its upper half, unless the viewport turns it over.
    let mut description = describe(
        "@vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
            return vec4f(array(vec2f(-9.0, 0.0), vec2f(0.0, -9.0), vec2f(9.0, 0.0))[i], 0.0, 1.0);
        }
        @fragment fn fs(@builtin(front_facing) front: bool) -> @location(0) f32 { return select(-1.0, 1.0, front); }",
    );
    for (cull, y, height, right) in [
        (Cull::None, 0.0, 2.0, [-1.0, 0.0]),
        (Cull::Back, 0.0, 2.0, [0.0, 0.0]),
        (Cull::Back, 2.0, -2.0, [0.0, 1.0]),
    ] {
        let target = flat(Format::R32f, 1, 2);
        description.state.cull = cull;
        let mut list = Recorder::default();
        list.begin(pass(&[view(&target)]));
        list.dynamic().viewport = Viewport { x: 0.0, y, width: 1.0, height, depths: [0.0, 1.0] };
        list.pipeline(description.clone());
        list.cover(0);
        list.end_and_run();
        assert_eq!(texels::<f32>(&target), right);
    }
}

#[test]
fn commands_set_only_the_state_that_the_pipeline_leaves_open() {
    let [target, depth] = [Format::R32f, Format::Depth32fStencil8].map(|it| flat(it, 2, 1));
    let mut description =
        covering("@fragment fn fs() -> @location(0) vec4f { return vec4f(2.0); }");
    description.state = (description.state.depth_write(true))
        .blend(Blend::new(Factor::Constant, Factor::Zero))
        .stencil(Stencil::new().pass(StencilOp::Replace));
    description.fixed.blend_constant = Vec4::splat(3.0);
    description.fixed.stencil_write_masks = StencilValues { front: 0, back: 0x0f };
    description.dynamic.extend([Dynamic::Scissor, Dynamic::StencilReference]);
    let mut list = Recorder::default();
    list.begin(pass(&[view(&target), view(&depth)]));
    list.pipeline(description);
    let dynamic = list.dynamic();
    dynamic.viewport.depths = [1.0, 0.5];
    dynamic.blend_constant = Vec4::splat(100.0);
    dynamic.scissor = Some(rect(1, 0, u32::MAX, 1));
    dynamic.stencil_references = StencilValues { front: 1, back: 0x35 };
    list.cover(5);
    list.end_and_run();
    assert_eq!(texels::<f32>(&target), [0.0, 6.0]);
    assert_eq!(texels::<f32>(&depth), [0.0, 0.75]);
    assert_eq!(plane::<u8>(&depth, Aspect::Stencil, 0), [0, 5]);
}

#[test]
fn each_draw_keeps_its_dynamic_offset_and_push_constants() {
    let target = flat(Format::R32f, 3, 1);
    let descriptors =
        vec![Descriptor::Buffer { buffer: buffer(&[1.0_f32, 2.0, 3.0]), offset: 4, size: 4 }];
    let binding = SetBinding { number: 3, first_dynamic: Some(0), descriptors };
    let set = Arc::new(DescriptorSet { bindings: vec![binding] });
    let mut description = covering(
        "@group(1) @binding(3) var<uniform> u: f32; var<immediate> pushed: vec2f;
        @fragment fn fs() -> @location(0) f32 { return u + pushed.y; }",
    );
    description.dynamic.push(Dynamic::Scissor);
    let mut list = Recorder::default();
    list.begin(pass(&[view(&target)]));
    list.pipeline(description);
    for x in 0..3 {
        list.bind_sets(BindPoint::Graphics, 1, [set.clone()], &[4 * x]);
        list.push_constants(4, &(10.0 * x as f32).to_le_bytes());
        list.dynamic().scissor = Some(rect(x as i32, 0, 1, 1));
        list.cover(0);
    }
    list.end_and_run();
    // The last offset is past the buffer's end.
    assert_eq!(texels::<f32>(&target), [2.0, 13.0, 20.0]);
}

#[test]
fn a_shader_may_run_for_each_sample() {
    let target = image(TextureDescriptor::new(Format::Rg32f, 1, 1).samples(4));
    let mut list = Recorder::default();
    list.begin(pass(&[view(&target)]));
    list.pipeline(describe(
        "struct V { @builtin(position) at: vec4f, @location(0) @interpolate(linear, sample) x: f32 }
        @vertex fn vs(@builtin(vertex_index) i: u32) -> V {
            let at = vec2f(f32(i % 2u), f32(i / 2u)) * 2.0;
            return V(vec4f(at * 2.0 - 1.0, 0.0, 1.0) * f32(1u << i), at.x);
        }
        @fragment fn fs(v: V, @builtin(sample_index) i: u32) -> @location(0) vec2f { return vec2f(v.x, f32(i)); }",
    ));
    list.cover(0);
    list.end_and_run();
    assert_eq!(texels::<f32>(&target), [0.375, 0.0, 0.875, 1.0, 0.125, 2.0, 0.625, 3.0]);
}

#[test]
fn queries_count_the_samples_of_their_own_draws() {
    let depth = image(TextureDescriptor::new(Format::Depth16, 70, 3).samples(4));
    let pool = Arc::new(QueryPool::new(4));
    let results = buffer(&[9_u32; 8]);
    let mut description = covering("");
    description.state = description.state.depth_test(Compare::Less).depth_write(true);
    let mut list = Recorder::default();
    list.begin(clearing(pass(&[view(&depth)]), color(1.0)));
    list.pipeline(description);
    for (query, depths) in (0..).zip([&[5, 4][..], &[6], &[3]]) {
        list.push(Command::BeginQuery);
        depths.iter().for_each(|&tenths| list.cover(tenths));
        list.push(Command::EndQuery(pool.clone(), query));
    }
    list.cover(0);
    list.push(Command::EndPass);
    let target = results.clone();
    list.push(Command::CopyQueries {
        pool,
        queries: 0..4,
        target,
        stride: 8,
        is_wide: false,
        with_availability: true,
    });
    list.run();
    assert_eq!(values::<u32>(&results), [1680, 1, 0, 1, 840, 1, 9, 0]);
}

#[test]
fn fragments_append_in_one_order_with_no_attachments() {
    const PIXELS: usize = 130 * 70;
    let appended = |threads, simd| {
        let log = buffer(&[0_u32; 2 * PIXELS + 1]);
        let shape = RenderPass { attachments: Vec::new(), subpasses: vec![Subpass::default()] };
        let mut list = Recorder::default();
        let area = rect(0, 0, 130, 70);
        list.begin(PassBegin {
            pass: shape.into(),
            views: [].into(),
            layers: 1,
            area,
            clear_values: Vec::new(),
        });
        list.pipeline(covering(
            "struct Log { count: atomic<u32>, pixels: array<u32> }
            @group(0) @binding(0) var<storage, read_write> log: Log;
            @fragment fn fs(@builtin(position) at: vec4f) {
                log.pixels[atomicAdd(&log.count, 1u)] = u32(at.y) * 130u + u32(at.x);
            }",
        ));
        list.set([of_buffer(&log)]);
        list.draw(direct(0..3, 0..2));
        list.push(Command::EndPass);
        list.try_run(threads, simd).unwrap();
        values::<u32>(&log)
    };
    let mut log = appended(1, Simd::Baseline);
    assert!(log == appended(4, Simd::best()));
    assert_eq!(log.remove(0) as usize, 2 * PIXELS);
    log.sort_unstable();
    assert!((0..).zip(log).all(|(at, pixel)| pixel == at / 2));
}

#[test]
fn hidden_fragments_have_side_effects_unless_tests_come_first() {
    for (attribute, right) in [("", 2), ("@early_depth_test(force)", 1)] {
        let depth = flat(Format::Depth32f, 2, 1);
        fill(&depth, 0, [0.25_f32, 0.75]);
        let count = buffer(&[0_u32]);
        let mut description = covering(&format!(
            "@group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
            @fragment {attribute} fn fs() {{ atomicAdd(&count, 1u); }}"
        ));
        description.state.depth_test = Compare::Less;
        let mut list = Recorder::default();
        list.begin(pass(&[view(&depth)]));
        list.pipeline(description);
        list.set([of_buffer(&count)]);
        list.cover(5);
        list.end_and_run();
        assert_eq!(values::<u32>(&count), [right]);
    }
}

#[test]
fn a_shader_sees_its_depth_before_the_clamp() {
    let [target, depth] = [Format::R32f, Format::Depth32f].map(|format| flat(format, 1, 1));
    let mut description = covering(
        "@fragment fn fs(@builtin(position) at: vec4f) -> @location(0) f32 { return at.z; }",
    );
    description.state = description.state.depth_clamp(true).depth_write(true);
    let mut list = Recorder::default();
    list.begin(pass(&[view(&target), view(&depth)]));
    list.pipeline(description);
    list.cover(20);
    list.end_and_run();
    assert_eq!([texels::<f32>(&target), texels(&depth)], [[2.0], [1.0]]);
}
