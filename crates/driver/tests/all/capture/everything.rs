//! A frame with every kind of command, resource and state that a capture stores.

use goldraster_core::glam::{IVec3, Vec4};
use goldraster_core::{
    Blend, BlendOp, Compare, Cull, Dimension, Factor, FilterMode, Sampler, State, Stencil,
    StencilOp, Swizzle, TextureDescriptor, Topology, Winding, Wrap,
};

use super::*;

/// That frame as format 1 has it. It is never written again.
pub const STORED: &[u8] = include_bytes!("../../data/everything-1.grc");

const COMPUTE: &str = "
    @group(0) @binding(0) var<storage, read_write> arguments: array<u32>;
    @group(0) @binding(1) var noise: texture_storage_2d<rgba8unorm, write>;
    @compute @workgroup_size(4, 4) fn cs(@builtin(local_invocation_id) id: vec3u) {
        arguments[id.x] = select(0u, 4u - 3u * id.x, id.x < 2u);
        textureStore(noise, id.xy, vec4f(vec3f(id) / 3.0, 1.0));
    }";

const SCENE: &str = "
    struct Hand { @builtin(position) at: vec4f, @location(0) uv: vec2f, @location(1) tint: vec4f }
    @vertex fn vs(@location(0) at: vec2f, @location(1) tint: vec4f) -> Hand {
        return Hand(vec4f(at / 5.0 - 0.9, 0.5, 1.0), at / 6.0, tint);
    }
    var<immediate> gain: f32;
    @group(0) @binding(0) var layers: texture_2d_array<f32>;
    @group(0) @binding(1) var filtering: sampler;
    @group(0) @binding(2) var<uniform> offset: vec4f;
    @fragment fn fs(it: Hand) -> @location(0) vec4f {
        return textureSample(layers, filtering, it.uv, 1) * gain + it.tint * 0.5 + offset;
    }";

fn record(program: &mut Program) -> Arc<Image> {
    let noise = flat(Format::Rgba8, 4, 4);
    let layered = image(TextureDescriptor::new(Format::Rgba8, 4, 4).layers(2).levels(2));
    let samples = image(TextureDescriptor::new(Format::Rgba8, SIDE, SIDE).samples(4));
    let depth = image(TextureDescriptor::new(Format::Depth24Stencil8, SIDE, SIDE).samples(4));
    let [resolved, target] = [canvas(), labelled(canvas(), "target")];
    let [arguments, groups, tints] =
        [buffer(&[0_u32; 4]), buffer(&[0_u32; 3]), buffer(&[0_u32; 2])];
    let second = Layers { layers: 1..2, ..layers(&layered) };
    let copy = |source, target, side| ImageCopy {
        source,
        source_offset: UVec3::ZERO,
        target,
        target_offset: UVec3::ZERO,
        extent: UVec3::new(side, side, 1),
    };
    program.submit(|it| {
        it.push(Transfer::FillBuffer { target: groups.clone(), word: 1 });
        it.push(Transfer::UpdateBuffer {
            target: tints.clone(),
            bytes: [9, 200, 30, 255, 250, 0, 90, 128].into(),
        });
        it.bind_compute(
            ComputePipeline::new(Shader { constants: vec![(7, 1)], ..shader(COMPUTE, "cs") })
                .unwrap()
                .into(),
        );
        it.set([of_buffer(&arguments), of_view(view(&noise))]);
        it.dispatch(Groups::Indirect(groups));
        let all = Subresources {
            image: layered.clone(),
            aspects: Aspects::Main,
            levels: 0..2,
            layers: 0..2,
        };
        it.push(Transfer::ClearImage { target: all, value: color(0.3) });
        it.push(Transfer::CopyImage(copy(layers(&noise), second.clone(), 3)));
        it.push(Transfer::Blit(Blit {
            source: second.clone(),
            source_corners: [IVec3::ZERO, IVec3::new(4, 4, 1)],
            target: Layers { level: 1, ..second },
            target_corners: [IVec3::new(2, 0, 0), IVec3::new(0, 2, 1)],
            filter: FilterMode::Linear,
        }));

        it.begin(clearing(pass(&[view(&samples), view(&depth)]), color(0.8)));
        it.push(Command::BeginLabel("quads".into()));
        it.pipeline(quads());
        let swizzle = [Swizzle::Green, Swizzle::Red, Swizzle::Zero, Swizzle::Alpha];
        let texture = ImageView { swizzle, dimension: Dimension::D2, ..view(&layered) };
        let sampler =
            Sampler::new().mip(FilterMode::Linear).border(Vec4::ONE).lod_bias(1.5).anisotropy(2);
        let sampler = sampler.wraps([Wrap::Mirror, Wrap::Border, Wrap::Clamp]);
        let offset = of_buffer(&buffer(&[0.0, 0.1, 0.2, 0.0_f32]));
        it.set([
            of_view(texture),
            Descriptor::Image { view: None, sampler: Some(sampler.into()) },
            offset,
        ]);
        it.push_constants(0, &0.7_f32.to_ne_bytes());
        it.bind_vertex_buffer(0, Some(buffer(&[0_u8, 0, 9, 1, 1, 9, 8, 8])));
        it.bind_vertex_buffer(1, Some(tints));
        it.dynamic().blend_constant = Vec4::splat(0.4);
        it.draw(Arguments::Indirect { buffer: arguments, count: 1, stride: 16 });
        it.push(Command::Barrier);
        let place = ClearRect { rect: rect(2, 2, 5, 5), layers: 0..1 };
        it.push(Command::ClearAttachment(
            AttachmentClear::Color { slot: 0, color: Vec4::X },
            place.clone(),
        ));
        it.push(Command::ClearAttachment(
            AttachmentClear::DepthStencil { depth: Some(0.1), stencil: Some(1) },
            place,
        ));
        it.push(Command::InsertLabel("again".into()));
        it.bind_indices(IndexBuffer {
            buffer: buffer(&[0_u32, 1, 2, u32::MAX, 3]),
            ty: IndexType::Long,
        });
        it.draw_indexed(direct(0..5, 1..2));
        it.push(Command::EndLabel);
        it.push(Command::EndPass);
        it.push(Transfer::Resolve(copy(layers(&samples), layers(&resolved), SIDE)));

        let between = buffer(&[0_u32; 256]);
        let further = buffer(&[0_u32; 256]);
        it.push(Transfer::ImageToBuffer(whole_copy(&between, &resolved)));
        it.push(Transfer::CopyBuffer { source: between, target: further.clone() });
        it.push(Transfer::BufferToImage(whole_copy(&further, &resolved)));

        let mut begin = clearing(pass(&[view(&target)]), color(0.0));
        let subpasses = &mut Arc::make_mut(&mut begin.pass).subpasses;
        subpasses.push(subpasses[0].clone());
        it.begin(begin);
        it.push(Command::NextSubpass);
        it.pipeline(covering(SHOW));
        it.set([of_view(view(&resolved))]);
        it.cover(0);
        it.push(Command::EndPass);
    });
    target
}

fn quads() -> GraphicsDescription {
    let binding = |number, stride| VertexBinding { number, stride, is_per_instance: number == 1 };
    let scaled = VertexFormat { format: Format::Rg8Uint, channels: 2, is_scaled: true };
    let blend = Blend::new(Factor::Constant, Factor::InvSrcColor).with_op(BlendOp::Add);
    let stencil = Stencil::new().test(Compare::NotEqual).pass(StencilOp::Invert);
    let state = State::new()
        .blend(blend)
        .cull(Cull::Front)
        .front(Winding::CounterClockwise)
        .stencil(stencil);
    let [ones, full] = [1, 255].map(|it| StencilValues { front: it, back: it });
    GraphicsDescription {
        attributes: vec![
            Attribute { location: 0, binding: binding(0, 2), offset: 0, format: scaled },
            Attribute {
                location: 1,
                binding: binding(1, 4),
                offset: 0,
                format: Format::Rgba8.into(),
            },
        ],
        topology: Topology::TriangleStrip,
        restarts: true,
        state: state.sample_mask(0b1101).color_mask([true, true, true, false]).depth_clamp(true),
        fixed: DynamicState {
            scissor: Some(rect(1, 0, 14, 15)),
            depth_bias: [-2.0, 1.0],
            stencil_references: ones,
            stencil_read_masks: full,
            stencil_write_masks: full,
            ..Default::default()
        },
        dynamic: vec![Dynamic::Viewport, Dynamic::BlendConstant],
        samples: 4,
        ..describe(SCENE)
    }
}

#[test]
fn a_new_capture_and_the_stored_one_give_the_programs_bits_on_any_device() {
    let mut program = Program::new();
    let target = record(&mut program);
    let new = program.capture(&target).render().unwrap();
    let colors: std::collections::BTreeSet<_> = texels::<u32>(&target).into_iter().collect();
    assert!(colors.len() > 50, "{}", colors.len());
    let stored = Capture::from_bytes(STORED.into()).unwrap();
    for simd in goldraster_core::Simd::available() {
        let device = Device::new(DeviceOptions { threads: 1, simd, ..Default::default() }).unwrap();
        let (picture, warning) = device.run(|| stored.render_checked()).unwrap();
        assert!(picture == new && warning.is_none(), "{simd}");
    }
}
