//! The fixed-function state of a graphics pipeline.

use ash::vk::{self, ColorComponentFlags};
use goldraster_core::glam::Vec4;
use goldraster_core::{
    Blend, BlendOp, Compare, Cull, Equation, Factor, State, Stencil, StencilOp, Topology, Winding,
};

use super::convert::{self, translate};
use super::failure::{Failure, Outcome};
use super::ffi::Given;
use super::offer::formats;
use crate::model::{
    Attribute, Dynamic, GraphicsDescription, StencilValues, Subpass, VertexBinding,
};

/// All of a pipeline but its shaders.
pub fn describe(
    info: &Given<vk::GraphicsPipelineCreateInfo>,
    subpass: &Subpass,
) -> Outcome<GraphicsDescription> {
    let assembly = required(info.input_assembly(), "input assembly")?;
    let rasterization = required(info.rasterization(), "rasterization")?;
    let dynamic = info.dynamic().map_or(&[][..], |dynamic| dynamic.states());
    let mut pipeline = GraphicsDescription {
        attributes: info.vertex_input().map_or(Ok(Vec::new()), attributes)?,
        topology: topology(assembly.topology)?,
        restarts: assembly.primitive_restart_enable != vk::FALSE,
        discards_primitives: rasterization.rasterizer_discard_enable != vk::FALSE,
        state: State::new().depth_test(Compare::Always).depth_write(false),
        dynamic: dynamic
            .iter()
            .filter_map(|&it| dynamic_part(it).transpose())
            .collect::<Outcome<_>>()?,
        ..Default::default()
    };
    if pipeline.discards_primitives {
        return Ok(pipeline);
    }
    set_rasterization(&mut pipeline, rasterization)?;
    set_viewport(&mut pipeline, required(info.viewport(), "viewport")?);
    set_multisample(&mut pipeline, required(info.multisample(), "multisample")?);
    if subpass.depth_stencil.is_some() {
        set_depth_stencil(&mut pipeline, required(info.depth_stencil(), "depth and stencil")?)?;
    }
    if subpass.colors.iter().any(Option::is_some) {
        set_blends(&mut pipeline, required(info.color_blend(), "blend")?)?;
    }
    Ok(pipeline)
}

fn required<T>(state: Option<T>, name: &str) -> Outcome<T> {
    state.ok_or_else(|| Failure::invalid(format!("a pipeline has no {name} state")))
}

fn attributes(input: &Given<vk::PipelineVertexInputStateCreateInfo>) -> Outcome<Vec<Attribute>> {
    let attribute = |&attribute| {
        let vk::VertexInputAttributeDescription { location, binding, format, offset } = attribute;
        let no_binding = || Failure::invalid(format!("a pipeline has no vertex binding {binding}"));
        let no_format = || Failure::invalid(format!("the device has no vertex format {format:?}"));
        let found =
            input.bindings().iter().find(|it| it.binding == binding).ok_or_else(no_binding)?;
        let binding = VertexBinding {
            number: binding,
            stride: found.stride,
            is_per_instance: found.input_rate == vk::VertexInputRate::INSTANCE,
        };
        Ok(Attribute {
            location,
            binding,
            offset,
            format: formats::vertex(format).ok_or_else(no_format)?,
        })
    };
    input.attributes().iter().map(attribute).collect()
}

fn topology(topology: vk::PrimitiveTopology) -> Outcome<Topology> {
    use Topology::*;
    translate! { topology, PrimitiveTopology:
        POINT_LIST => Points, LINE_LIST => Lines, LINE_STRIP => LineStrip,
        TRIANGLE_LIST => Triangles, TRIANGLE_STRIP => TriangleStrip, TRIANGLE_FAN => TriangleFan,
    }
}

/// `None` for what can have only one value here.
fn dynamic_part(state: vk::DynamicState) -> Outcome<Option<Dynamic>> {
    translate! { state, DynamicState:
        VIEWPORT => Some(Dynamic::Viewport),
        SCISSOR => Some(Dynamic::Scissor),
        DEPTH_BIAS => Some(Dynamic::DepthBias),
        BLEND_CONSTANTS => Some(Dynamic::BlendConstant),
        STENCIL_COMPARE_MASK => Some(Dynamic::StencilReadMask),
        STENCIL_WRITE_MASK => Some(Dynamic::StencilWriteMask),
        STENCIL_REFERENCE => Some(Dynamic::StencilReference),
        LINE_WIDTH => None,
        DEPTH_BOUNDS => None,
    }
}

fn set_rasterization(
    pipeline: &mut GraphicsDescription,
    info: &Given<vk::PipelineRasterizationStateCreateInfo>,
) -> Outcome {
    translate!(info.polygon_mode, PolygonMode: FILL => ())?;
    let provoking = info.next::<vk::PipelineRasterizationProvokingVertexStateCreateInfoEXT>();
    pipeline.state.flat_from_last = provoking
        .is_some_and(|it| it.provoking_vertex_mode == vk::ProvokingVertexModeEXT::LAST_VERTEX);
    pipeline.state.depth_clamp = info.depth_clamp_enable != vk::FALSE;
    pipeline.state.front = translate! { info.front_face, FrontFace:
        COUNTER_CLOCKWISE => Winding::CounterClockwise, CLOCKWISE => Winding::Clockwise,
    }?;
    match info.cull_mode {
        vk::CullModeFlags::NONE => {}
        vk::CullModeFlags::FRONT => pipeline.state.cull = Cull::Front,
        vk::CullModeFlags::BACK => pipeline.state.cull = Cull::Back,
        _both => {
            use Topology::*;
            pipeline.discards_primitives = !matches!(pipeline.topology, Points | Lines | LineStrip);
        }
    }
    if info.depth_bias_enable == vk::FALSE {
        pipeline.dynamic.retain(|&part| part != Dynamic::DepthBias);
    } else {
        pipeline.fixed.depth_bias = [info.depth_bias_constant_factor, info.depth_bias_slope_factor];
        pipeline.fixed.depth_bias_clamp = info.depth_bias_clamp;
    }
    Ok(())
}

fn set_viewport(
    pipeline: &mut GraphicsDescription,
    info: &Given<vk::PipelineViewportStateCreateInfo>,
) {
    if !pipeline.dynamic.contains(&Dynamic::Viewport) {
        let viewport = info.first_viewport().copied().unwrap_or_default();
        pipeline.fixed.viewport = convert::viewport(viewport);
    }
    if !pipeline.dynamic.contains(&Dynamic::Scissor) {
        pipeline.fixed.scissor = info.first_scissor().copied().map(convert::rect);
    }
}

fn set_multisample(
    pipeline: &mut GraphicsDescription,
    info: &Given<vk::PipelineMultisampleStateCreateInfo>,
) {
    pipeline.samples = info.rasterization_samples.as_raw();
    pipeline.state.sample_mask = info.first_sample_mask().copied().unwrap_or(u32::MAX);
    pipeline.state.alpha_to_coverage = info.alpha_to_coverage_enable != vk::FALSE;
    pipeline.state.sample_shading = info.sample_shading_enable != vk::FALSE
        && info.min_sample_shading * pipeline.samples as f32 > 1.0;
}

fn set_depth_stencil(
    pipeline: &mut GraphicsDescription,
    info: &vk::PipelineDepthStencilStateCreateInfo,
) -> Outcome {
    if info.depth_test_enable != vk::FALSE {
        pipeline.state.depth_test = convert::compare(info.depth_compare_op)?;
        pipeline.state.depth_write = info.depth_write_enable != vk::FALSE;
    }
    if info.stencil_test_enable != vk::FALSE {
        let values = |of: fn(&vk::StencilOpState) -> u32| StencilValues {
            front: of(&info.front) as u8,
            back: of(&info.back) as u8,
        };
        pipeline.state.stencil = Some(stencil(&info.front)?);
        pipeline.state.back_stencil = Some(stencil(&info.back)?);
        pipeline.fixed.stencil_read_masks = values(|side| side.compare_mask);
        pipeline.fixed.stencil_write_masks = values(|side| side.write_mask);
        pipeline.fixed.stencil_references = values(|side| side.reference);
    }
    Ok(())
}

fn stencil(side: &vk::StencilOpState) -> Outcome<Stencil> {
    use StencilOp::*;
    let op = |op| {
        translate! { op, StencilOp:
            KEEP => Keep, ZERO => Zero, REPLACE => Replace, INVERT => Invert,
            INCREMENT_AND_CLAMP => Increment, DECREMENT_AND_CLAMP => Decrement,
            INCREMENT_AND_WRAP => IncrementWrap, DECREMENT_AND_WRAP => DecrementWrap,
        }
    };
    Ok(Stencil::new()
        .test(convert::compare(side.compare_op)?)
        .fail(op(side.fail_op)?)
        .depth_fail(op(side.depth_fail_op)?)
        .pass(op(side.pass_op)?))
}

fn set_blends(
    pipeline: &mut GraphicsDescription,
    info: &Given<vk::PipelineColorBlendStateCreateInfo>,
) -> Outcome {
    use ColorComponentFlags as Channel;
    if info.logic_op_enable != vk::FALSE {
        return Err(Failure::invalid("the device has no logical operations"));
    }
    pipeline.fixed.blend_constant = Vec4::from_array(info.blend_constants);
    let State { blends, color_masks, .. } = &mut pipeline.state;
    for ((target, blend), mask) in info.targets().iter().zip(blends).zip(color_masks) {
        let channels = [Channel::R, Channel::G, Channel::B, Channel::A];
        *mask = Some(channels.map(|channel| target.color_write_mask.contains(channel)));
        if target.blend_enable != vk::FALSE {
            let color = equation(
                target.src_color_blend_factor,
                target.dst_color_blend_factor,
                target.color_blend_op,
            )?;
            let alpha = equation(
                target.src_alpha_blend_factor,
                target.dst_alpha_blend_factor,
                target.alpha_blend_op,
            )?;
            *blend = Some(Blend { color, alpha });
        }
    }
    Ok(())
}

fn equation(
    source: vk::BlendFactor,
    destination: vk::BlendFactor,
    op: vk::BlendOp,
) -> Outcome<Equation> {
    use BlendOp::*;
    let op = translate! { op, BlendOp:
        ADD => Add, SUBTRACT => Subtract, REVERSE_SUBTRACT => ReverseSubtract, MIN => Min, MAX => Max,
    }?;
    Ok(Equation { source: factor(source)?, destination: factor(destination)?, op })
}

fn factor(factor: vk::BlendFactor) -> Outcome<Factor> {
    use Factor::*;
    translate! { factor, BlendFactor:
        ZERO => Zero, ONE => One, SRC_ALPHA_SATURATE => SrcAlphaSat,
        SRC_COLOR => SrcColor, ONE_MINUS_SRC_COLOR => InvSrcColor,
        DST_COLOR => DestColor, ONE_MINUS_DST_COLOR => InvDestColor,
        SRC_ALPHA => SrcAlpha, ONE_MINUS_SRC_ALPHA => InvSrcAlpha,
        DST_ALPHA => DestAlpha, ONE_MINUS_DST_ALPHA => InvDestAlpha,
        CONSTANT_COLOR => Constant, ONE_MINUS_CONSTANT_COLOR => InvConstant,
        CONSTANT_ALPHA => ConstantAlpha, ONE_MINUS_CONSTANT_ALPHA => InvConstantAlpha,
    }
}
