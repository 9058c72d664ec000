//! Loading, storing and resolving views.

use goldraster_core::glam::vec4;
use goldraster_core::{
    Aspect, Attachments, ColorAttachment, DepthStencilAttachment, Device, Load, Stencil, StencilOp,
    Store, TextureDescriptor, TextureStorage, TextureView, Vec4s,
};

use super::*;

fn storage(format: Format, samples: u32) -> TextureStorage {
    TextureStorage::new(TextureDescriptor::new(format, 70, 3).samples(samples)).unwrap()
}

fn last_texel(storage: &TextureStorage, level: u32, layer: u32) -> Vec4 {
    let image = TextureView::from(storage).to_image(level, layer).unwrap();
    image.pixel(image.width() - 1, image.height() - 1).unwrap()
}

fn render(pass: &Pass, attachments: Attachments) {
    pass.render_to(&Device::current(), attachments).unwrap();
}

#[test]
fn eight_layers_of_one_level_each_get_their_colour_blend_and_mask() {
    let mut layers =
        TextureStorage::new(TextureDescriptor::new(Format::Rg32f, 140, 6).layers(8).levels(2))
            .unwrap();
    let sum = Blend::new(Factor::One, Factor::One);
    let state = State::new().blends([Blend::NONE, sum]).color_masks([
        [true; 4],
        [true; 4],
        [false, true, true, true],
    ]);
    let corners = everywhere(0.5);
    let mut pass = Pass::new();
    pass.draw(
        &corners,
        state,
        |&at| (at, ()),
        |_| [0, 1, 2, 3, 4, 5, 6, 7].map(|at| Vec4s::from(at as f32)),
    );
    let attach = |(layer, view)| {
        (layer != 5).then(|| ColorAttachment::new(view).load(Load::Clear(Vec4::splat(10.0))))
    };
    render(
        &pass,
        layers
            .views_mut(1)
            .unwrap()
            .enumerate()
            .map(attach)
            .fold(Attachments::new(), Attachments::color),
    );
    let found = [0, 1, 2, 3, 5, 7]
        .map(|layer| last_texel(&layers, 1, layer).truncate().truncate().to_array());
    assert_eq!(found, [[0.0; 2], [11.0; 2], [10.0, 2.0], [3.0; 2], [0.0; 2], [7.0; 2]]);
    assert!(layers.bytes(Aspect::Main, 0).unwrap().iter().all(|&byte| byte == 0));
}

#[test]
fn a_discarded_attachment_is_still_resolved_and_is_left_as_it_was() {
    let [mut samples, mut resolved] = [4, 1].map(|count| storage(Format::Rgba16f, count));
    let clear = ColorAttachment::new(samples.view_mut(0, 0).unwrap()).load(Load::Clear(Vec4::ONE));
    render(&Pass::new(), Attachments::new().color(clear));
    let corners = everywhere(0.5);
    let mut pass = Pass::new();
    pass.draw(&corners, State::new().sample_mask(0b0101), |&at| (at, ()), |_| Vec4::splat(4.0));
    let color = ColorAttachment::new(samples.view_mut(0, 0).unwrap())
        .store(Store::Discard)
        .resolve(resolved.view_mut(0, 0).unwrap());
    render(&pass, Attachments::new().color(color));
    assert_eq!(
        [last_texel(&samples, 0, 0), last_texel(&resolved, 0, 0)],
        [Vec4::ONE, Vec4::splat(2.5)]
    );
}

#[test]
fn depth_is_rounded_to_its_format_before_it_is_compared() {
    for (format, bits) in
        [(Format::Depth16, 16), (Format::Depth24, 24), (Format::Depth24Stencil8, 24)]
    {
        let most = f64::from((1 << bits) - 1);
        let [first, near, other] =
            [100.0, 100.4, 101.0].map(|steps: f64| everywhere((steps / most) as f32));
        let mut pass = Pass::new();
        pass.draw(&first, State::new(), |&at| (at, ()), |_| ());
        for (corners, color) in [(&near, Vec4::X), (&other, Vec4::Y)] {
            pass.draw(
                corners,
                State::new().depth_test(Compare::Equal),
                |&at| (at, ()),
                move |_| color,
            );
        }
        // The unit of a bias is one step.
        pass.draw(
            &first,
            State::new().depth_test(Compare::Always).depth_bias([3.0, 0.0]),
            |&at| (at, ()),
            |_| (),
        );
        let [mut color, mut depth] = [Format::Rgba8, format].map(|format| storage(format, 1));
        let attachments = Attachments::new()
            .color(ColorAttachment::new(color.view_mut(0, 0).unwrap()))
            .depth_stencil(
                DepthStencilAttachment::new(depth.view_mut(0, 0).unwrap())
                    .depth_load(Load::Clear(1.0)),
            );
        render(&pass, attachments);
        assert_eq!(last_texel(&color, 0, 0), Vec4::X, "{format}");
        assert_eq!(depth.bytes(Aspect::Main, 0).unwrap()[..2], [103, 0], "{format}");
    }
}

#[test]
fn a_test_of_what_the_pass_lacks_passes() {
    let never = Stencil::new().test(Compare::Never);
    let corners = everywhere(0.5);
    let draw = |state: State, format: Format| {
        let mut pass = Pass::new();
        pass.draw(&corners, state, |&at| (at, ()), |_| vec4(1.0, 0.0, 0.0, 1.0));
        let [mut color, mut other] = [Format::R8, format].map(|format| storage(format, 1));
        let attachments = Attachments::new()
            .color(ColorAttachment::new(color.view_mut(0, 0).unwrap()))
            .depth_stencil(
                DepthStencilAttachment::new(other.view_mut(0, 0).unwrap())
                    .depth_load(Load::Clear(1.0)),
            );
        render(&pass, attachments);
        [last_texel(&color, 0, 0).x, last_texel(&other, 0, 0).x]
    };
    assert_eq!(draw(State::new().stencil(never), Format::Depth32f), [1.0, 0.5]);
    let mark = Stencil::new().reference(9).pass(StencilOp::Replace);
    assert_eq!(
        draw(State::new().depth_test(Compare::Never).stencil(mark), Format::Stencil8),
        [1.0, 9.0]
    );
}

#[test]
fn attachments_that_do_not_go_together_are_refused() {
    let refusal = |first: Format, second: TextureStorage, resolves: bool| {
        let [mut first, mut second] = [storage(first, 4), second];
        let [first, second] =
            [&mut first, &mut second].map(|storage| storage.view_mut(0, 0).unwrap());
        let attachments = match resolves {
            true => Attachments::new().color(ColorAttachment::new(first).resolve(second)),
            false => Attachments::new()
                .color(ColorAttachment::new(first))
                .depth_stencil(DepthStencilAttachment::new(second)),
        };
        Pass::new().render_to(&Device::current(), attachments).unwrap_err().to_string()
    };
    assert!(
        refusal(Format::R8, storage(Format::Depth16, 1), false).contains("differs from the first")
    );
    assert!(
        refusal(Format::Depth16, storage(Format::Depth16, 4), false).contains("colour attachment")
    );
    assert!(
        refusal(Format::R8, storage(Format::R8, 4), false).contains("depth-stencil attachment")
    );
    assert!(refusal(Format::R8, storage(Format::Rg8, 1), true).contains("cannot be resolved"));
    assert!(Pass::new().render_to(&Device::current(), Attachments::new()).is_err());
}

#[test]
fn a_texture_of_a_target_keeps_the_picture_that_it_was_made_of() {
    let mut target = Target::with_format(70, 3, Format::Rgba16f, 1).unwrap();
    fill(&mut target, (&everywhere(0.5)).into(), State::new(), Vec4::ONE);
    let [color, depth] = [Target::to_texture, Target::to_depth_texture]
        .map(|read| read(&target, Default::default()));
    fill(&mut target, (&everywhere(0.25)).into(), adding(), Vec4::ONE);
    assert_eq!([color.texel(69, 2, 0).x, depth.texel(69, 2, 0).x], [1.0, 0.5]);
    assert_eq!((target.pixel(69, 2), target.to_depth()[209]), (Some(Vec4::splat(2.0)), 0.25));
}
