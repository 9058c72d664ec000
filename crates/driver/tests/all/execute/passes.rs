//! Render passes: what they load, store, resolve and clear, and images that are read meanwhile.

use std::sync::Arc;

use goldraster_core::glam::Vec4;
use goldraster_core::{Aspect, Compare, Dimension, Format, Simd, Store, TextureDescriptor};
use goldraster_driver::model::*;

use super::rig::*;

const ONE: &str = "@fragment fn fs() -> @location(0) vec4f { return vec4f(1.0); }";

/// It adds 1 to the texel at its own place.
const NEXT: &str = "
    @group(0) @binding(0) var t: texture_2d<f32>;
    @fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {
        return textureLoad(t, vec2i(at.xy), 0) + 1.0;
    }";

fn address(image: &Image) -> usize {
    image.contents().storage().bytes(Aspect::Main, 0).unwrap().as_ptr().addr()
}

#[test]
fn a_pass_clears_draws_and_resolves_only_its_area() {
    for left in [0, 1] {
        let samples = image(TextureDescriptor::new(Format::R32f, 4, 1).samples(4));
        let resolved = flat(Format::R32f, 5, 2);
        fill(&samples, 0, [9.0_f32; 16]);
        fill(&resolved, 0, [8.0_f32; 10]);
        let mut begin = clearing(pass(&[view(&samples), view(&resolved)]), color(0.5));
        begin.area = rect(left, 0, 2, 1);
        Arc::make_mut(&mut begin.pass).subpasses[0] =
            Subpass { colors: vec![Some(0)], resolves: vec![Some(1)], ..Subpass::default() };
        let mut description = covering(ONE);
        description.state.sample_mask = 1;
        let mut list = Recorder::default();
        list.begin(begin);
        list.pipeline(description);
        list.cover(0);
        list.end_and_run();
        let row = |length, inside, outside| {
            (0..length).map(move |x| if (left..left + 2).contains(&x) { inside } else { outside })
        };
        assert_eq!(
            texels::<f32>(&samples)[..8],
            *Vec::from_iter(row(4, 1.0, 9.0).chain(row(4, 0.5, 9.0)))
        );
        assert_eq!(texels::<f32>(&resolved), Vec::from_iter(row(10, 0.625, 8.0)));
    }
}

#[test]
fn a_later_subpass_reads_an_attachment_that_is_never_stored() {
    let [first, second] = [(); 2].map(|()| flat(Format::R32f, 2, 1));
    let mut begin = clearing(pass(&[view(&first), view(&second)]), color(0.5));
    let shape = Arc::make_mut(&mut begin.pass);
    shape.attachments[0].store = Store::Discard;
    shape.subpasses = vec![
        Subpass { colors: vec![Some(0)], ..Subpass::default() },
        Subpass { inputs: vec![Some(0)], colors: vec![Some(1)], ..Subpass::default() },
    ];
    let mut list = Recorder::default();
    list.begin(begin);
    list.push(Command::NextSubpass);
    list.pipeline(covering(NEXT));
    list.set([of_view(view(&first))]);
    list.cover(0);
    list.end_and_run();
    assert_eq!(texels::<f32>(&second), [1.5; 2]);
}

#[test]
fn a_barrier_lets_a_draw_read_the_one_before() {
    let target = flat(Format::R32f, 1, 1);
    let mut list = Recorder::default();
    list.begin(pass(&[view(&target)]));
    list.pipeline(covering(NEXT));
    list.set([of_view(view(&target))]);
    for _ in 0..3 {
        list.cover(0);
        list.push(Command::Barrier);
    }
    list.end_and_run();
    assert_eq!(texels::<f32>(&target), [3.0]);
}

#[test]
fn clears_among_draws_keep_their_order_and_reach_every_layer() {
    let colors = image(TextureDescriptor::new(Format::R32f, 3, 1).layers(2));
    let depths = image(TextureDescriptor::new(Format::Depth32fStencil8, 3, 1).layers(2));
    let mut list = Recorder::default();
    list.begin(PassBegin {
        layers: 2,
        ..clearing(pass(&[view(&colors), view(&depths)]), color(0.5))
    });
    list.pipeline(covering(ONE));
    list.cover(0);
    let place = ClearRect { rect: rect(1, 0, 1, 1), layers: 0..2 };
    list.push(Command::ClearAttachment(
        AttachmentClear::Color { slot: 0, color: Vec4::splat(7.0) },
        place.clone(),
    ));
    let clear = AttachmentClear::DepthStencil { depth: Some(0.3), stencil: Some(4) };
    list.push(Command::ClearAttachment(clear, place));
    list.end_and_run();
    assert_eq!(texels::<f32>(&colors), [1.0, 7.0, 1.0, 0.5, 7.0, 0.5]);
    assert_eq!(texels::<f32>(&depths), [0.5, 0.3, 0.5, 0.5, 0.3, 0.5]);
    assert_eq!(plane::<u8>(&depths, Aspect::Stencil, 0), [0, 4, 0, 0, 4, 0]);
}

#[test]
fn two_attachments_may_be_slices_and_levels_of_one_image() {
    let deep = image(TextureDescriptor::new(Format::R32f, 2, 1).depth(3).levels(2));
    let part = |level: u32, slice: u32| ImageView {
        dimension: Dimension::D2,
        levels: level..level + 1,
        layers: slice..slice + 1,
        ..view(&deep)
    };
    let mut list = Recorder::default();
    list.begin(pass(&[part(1, 0), part(0, 2), part(0, 0)]));
    list.pipeline(covering(
        "struct Out { @location(0) a: f32, @location(1) b: f32, @location(2) c: f32 }
        @fragment fn fs() -> Out { return Out(1.0, 2.0, 3.0); }",
    ));
    list.cover(0);
    list.end_and_run();
    assert_eq!(texels::<f32>(&deep), [3.0, 0.0, 0.0, 0.0, 2.0, 0.0]);
    assert_eq!(plane::<f32>(&deep, Aspect::Main, 1), [1.0]);

    let mut list = Recorder::default();
    list.begin(clearing(pass(&[part(0, 1), part(0, 1)]), color(0.0)));
    list.push(Command::EndPass);
    assert!(list.try_run(1, Simd::best()).unwrap_err().message().contains("used twice"));
}

#[test]
fn other_levels_and_layers_are_sampled_with_no_copy_of_the_attachment() {
    let array = image(TextureDescriptor::new(Format::R32f, 2, 1).layers(2).levels(2));
    let part = |level: u32, layer: u32| ImageView {
        levels: level..level + 1,
        layers: layer..layer + 1,
        ..view(&array)
    };
    let before = address(&array);
    let mut list = Recorder::default();
    list.pipeline(covering(NEXT));
    for (from, to) in [(part(0, 0), part(0, 1)), (part(0, 1), part(1, 0)), (part(1, 0), part(0, 0))]
    {
        list.begin(pass(&[to]));
        list.set([of_view(from)]);
        list.cover(0);
        list.push(Command::EndPass);
    }
    list.run();
    assert_eq!(texels::<f32>(&array), [3.0, 1.0, 1.0, 1.0]);
    assert_eq!(address(&array), before);
}

#[test]
fn a_depth_that_is_only_tested_is_sampled_with_no_copy() {
    let [target, depth] = [Format::R32f, Format::Depth32f].map(|format| flat(format, 2, 1));
    fill(&depth, 0, [0.25_f32, 0.75]);
    let before = address(&depth);
    let mut description = covering(NEXT);
    description.state.depth_test = Compare::Less;
    let mut list = Recorder::default();
    list.begin(pass(&[view(&target), view(&depth)]));
    list.pipeline(description);
    list.set([of_view(view(&depth))]);
    list.cover(5);
    list.end_and_run();
    assert_eq!(texels::<f32>(&target), [0.0, 1.75]);
    assert_eq!(address(&depth), before);
}

#[test]
fn a_cube_shows_what_was_last_written() {
    let faces = image(TextureDescriptor::new(Format::R32f, 1, 1).layers(6));
    let target = flat(Format::R32f, 1, 1);
    let mut list = Recorder::default();
    list.begin(pass(&[view(&target)]));
    list.pipeline(covering(
        "@group(0) @binding(0) var t: texture_cube<f32>; @group(0) @binding(1) var s: sampler;
        @fragment fn fs() -> @location(0) vec4f { return textureSample(t, s, vec3f(0.0, -1.0, 0.0)); }",
    ));
    let cube = of_view(ImageView { dimension: Dimension::Cube, ..view(&faces) });
    list.set([cube.clone(), cube]);
    list.cover(0);
    list.push(Command::EndPass);
    for first in [0, 10] {
        fill(&faces, 0, (first..).map(|it| it as f32));
        list.run();
        assert_eq!(texels::<f32>(&target), [first as f32 + 3.0]);
    }
}

#[test]
fn a_wrong_list_says_why_under_the_programs_labels() {
    let mut list = Recorder::default();
    list.push(Command::BeginLabel("shadows".into()));
    list.begin(PassBegin { area: rect(0, 0, 9, 9), ..pass(&[view(&flat(Format::R8, 2, 2))]) });
    list.push(Command::EndPass);
    let message = list.try_run(1, Simd::best()).unwrap_err().to_string();
    assert!(message.contains("`shadows`") && message.contains("do not fit"), "{message}");
    list.cover(0);
    assert!(list.commands().unwrap_err().message().contains("no pipeline"));
}
