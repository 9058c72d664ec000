//! `explain`, and the frame after each draw.

use goldraster_core::glam::{IVec3, Vec4};
use goldraster_core::{Compare, Filter, FilterMode, Outcome, Sampler, Wrap};

use super::*;

#[test]
fn a_pixel_is_followed_through_a_flip_and_a_pass_under_the_programs_names() {
    let text = "
        struct Hand { @builtin(position) at: vec4f, @location(0) across: f32, @location(1) @interpolate(flat) count: i32 }
        @vertex fn vs(@builtin(vertex_index) i: u32) -> Hand {
            let at = vec2f(f32(i % 2u), f32(i / 2u)) * 4.0 - 1.0;
            return Hand(vec4f(at, 0.0, 1.0), at.x, -3);
        }
        struct Out { @location(0) shade: vec4f }
        @fragment fn fs(it: Hand) -> Out { return Out(vec4f(it.at.y / 255.0 * 2.0, it.across, f32(it.count), 1.0)); }";
    let mut program = Program::new();
    let [scene, shown, flipped] =
        ["scene", "shown", "flipped"].map(|name| labelled(canvas(), name));
    program.submit(|it| it.push(Command::BeginLabel("world".into())));
    program.draw(clearing(pass(&[view(&scene)]), color(0.0)), describe(text), Vec::new());
    program.submit(|it| it.push(Command::EndLabel));
    program.paint(&shown, SHOW, vec![of_view(view(&scene))]);
    program.submit(|it| {
        it.push(Transfer::Blit(Blit {
            source: layers(&shown),
            source_corners: [IVec3::ZERO, IVec3::new(16, 16, 1)],
            target: layers(&flipped),
            target_corners: [IVec3::new(0, 16, 0), IVec3::new(16, 0, 1)],
            filter: FilterMode::Nearest,
        }));
    });
    let history = program.capture(&flipped).explain(12, 5).unwrap();
    let way: Vec<_> = history.surfaces.iter().map(|it| (it.name.as_str(), it.pixel)).collect();
    assert_eq!(way, [("flipped", [12, 5]), ("shown", [12, 10]), ("scene", [12, 10])]);
    assert_eq!((history.color.x, &history.nan), (21.0 / 255.0, &None));
    let story = history.to_string();
    for words in [
        "written by a blit",
        "draw 0 `world` of pass 0",
        "across         [0.5625]",
        "count          [-3]",
        "shade: [0.0824, 0.5625, -3, 1]",
        "draw 1 of pass 1",
    ] {
        assert!(story.contains(words), "{words}\n{story}");
    }
}

#[test]
fn a_nan_is_blamed_on_the_draw_or_the_dispatch_that_first_made_it() {
    let floats = || flat(Format::Rgba16f, SIDE, SIDE);
    let blame = |prepare: &dyn Fn(&mut Program, &Arc<Image>)| {
        let mut program = Program::new();
        let [first, second, target] = [labelled(floats(), "first"), floats(), canvas()];
        prepare(&mut program, &first);
        program.paint(&second, SHOW, vec![of_view(view(&first))]);
        // The clamp hides it.
        let clamped = SHOW.replace(
            "textureLoad(source, vec2i(at.xy), 0)",
            "saturate(textureLoad(source, vec2i(at.xy), 0))",
        );
        program.paint(&target, &clamped, vec![of_view(view(&second))]);
        let capture = program.capture(&target);
        assert_eq!(capture.explain(9, 0).unwrap().nan, None);
        capture.explain(2, 0).unwrap().nan.unwrap()
    };
    let root = "@fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f { return vec4f(sqrt(at.x - 8.0)); }";
    assert_eq!(
        blame(&|program, first| program.paint(first, root, Vec::new())),
        "first made by draw 0 of pass 0, in its fragment shader, at (2, 0) of surface `first`"
    );
    let from_buffer = blame(&|program, first| {
        let numbers = buffer(&[0.0_f32; 16]);
        let roots = "@group(0) @binding(0) var<storage, read_write> all: array<f32>;
            @compute @workgroup_size(16) fn cs(@builtin(local_invocation_index) i: u32) { all[i] = sqrt(f32(i) - 8.0); }";
        program.compute(roots, 1, vec![of_buffer(&numbers)]);
        let show = "@group(0) @binding(0) var<storage> all: array<f32>;
            @fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f { return vec4f(all[u32(at.x)]); }";
        program.paint(first, show, vec![of_buffer(&numbers)]);
    });
    assert!(
        from_buffer.starts_with("first written by dispatch 0 to a buffer, from which draw 0"),
        "{from_buffer}"
    );
}

#[test]
fn early_tests_come_first_in_a_trace_and_a_trace_stores_nothing() {
    let early = "@group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
        @fragment @early_depth_test(force) fn fs() -> @location(0) vec4f { atomicAdd(&count, 1u); discard; }";
    let counted = "@group(0) @binding(0) var<storage> count: u32;
        @fragment fn fs() -> @location(0) vec4f { return vec4f(0.0, f32(count) / 1020.0, 0.0, 1.0); }";
    let tested = |fragment: &str, test| {
        let plain = covering(fragment);
        GraphicsDescription { state: plain.state.depth_test(test).depth_write(true), ..plain }
    };
    let mut program = Program::new();
    let target = canvas();
    program.submit(|it| {
        it.begin(clearing(
            pass(&[view(&target), view(&flat(Format::Depth32f, SIDE, SIDE))]),
            color(1.0),
        ));
        it.set([of_buffer(&buffer(&[0_u32]))]);
        it.pipeline(tested(early, Compare::Less));
        it.cover(2);
        it.cover(5);
        it.push(Command::Barrier);
        it.pipeline(tested(counted, Compare::Greater));
        it.cover(4);
        it.push(Command::EndPass);
    });
    let history = program.capture(&target).explain(3, 3).unwrap();
    let drawn = history.surfaces[0].drawn.as_ref().unwrap();
    let found: Vec<_> =
        drawn.fragments.iter().map(|it| (it.trace.outcome, it.trace.depth_after)).collect();
    // The discarded fragment has stored its depth.
    assert_eq!(
        found,
        [(Outcome::Discarded, 0.2), (Outcome::FailedDepth, 0.2), (Outcome::Written, 0.4)]
    );
    assert_eq!(drawn.fragments[2].trace.output.y, 256.0 / 1020.0);
    assert_eq!(drawn.color, history.color);
}

#[test]
fn a_replay_stops_after_any_draw_and_shows_any_surface() {
    let mut program = Program::new();
    let [scene, target] = [labelled(canvas(), "scene"), canvas()];
    let depth = labelled(flat(Format::Depth32f, SIDE, SIDE), "depth");
    let mut begin = clearing(pass(&[view(&scene), view(&depth)]), color(1.0));
    Arc::make_mut(&mut begin.pass).attachments[1].store = goldraster_core::Store::Discard;
    program.submit(|it| {
        it.begin(begin);
        it.pipeline(GraphicsDescription { state: Default::default(), ..covering(TINT) });
        for (tenths, red) in [(5, 0.2), (3, 0.4)] {
            it.set([of_buffer(&buffer(&[red, 0.0, 0.0, 1.0_f32]))]);
            it.cover(tenths);
        }
        it.push(Command::EndPass);
    });
    program.paint(&target, &SHOW.replace(", 0);", ", 0).gbra;"), vec![of_view(view(&scene))]);
    let mut capture = program.capture(&target);
    let mut shown = |surface, draw| {
        capture.select_surface(surface).and_then(|()| capture.stop_after(draw))?;
        capture.render().map(|picture| picture.pixel(1, 1).unwrap())
    };
    assert_eq!(shown(None, Some(0)).unwrap(), Vec4::new(0.2, 0.0, 0.0, 1.0));
    assert_eq!(shown(Some("scene"), None).unwrap(), Vec4::new(0.4, 0.0, 0.0, 1.0));
    assert_eq!(shown(Some("depth"), Some(0)).unwrap(), Vec4::new(0.5, 0.5, 0.5, 1.0));
    assert_eq!(shown(None, None).unwrap(), Vec4::new(0.0, 0.0, 0.4, 1.0));
    assert!(shown(Some("sceen"), None).unwrap_err().to_string().contains("`scene`"));
    assert!(shown(None, Some(3)).unwrap_err().to_string().contains("it has 3"));
}

#[test]
fn a_read_is_followed_to_the_texel_that_its_sampler_wraps_to() {
    let text = "
        @group(0) @binding(0) var source: texture_2d<f32>;
        @group(0) @binding(1) var how: sampler;
        @fragment fn fs() -> @location(0) vec4f { return textureSample(source, how, vec2f(1.1, 0.53)); }";
    // 1.1 is 17.6 of the 16 texels.
    for (wrap, column) in [(Wrap::Repeat, 1), (Wrap::Clamp, 15), (Wrap::Mirror, 14)] {
        let mut program = Program::new();
        let [drawn, shown] = [canvas(), canvas()];
        program.paint(&drawn, WORDS, vec![of_buffer(&buffer(&Vec::from_iter(0..256_u32)))]);
        let sampler = Some(Sampler::new().filter(Filter::Nearest).wrap(wrap).into());
        program.paint(
            &shown,
            text,
            vec![of_view(view(&drawn)), Descriptor::Image { view: None, sampler }],
        );
        let history = program.capture(&shown).explain(3, 3).unwrap();
        assert_eq!(history.surfaces[1].pixel, [column, 8]);
        assert_eq!(history.color.x, (8 * 16 + column) as f32 / 255.0);
    }
}
