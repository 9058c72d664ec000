//! A pass and a pipeline's state reach the rasterizer with Vulkan's meaning.

use ash::vk;

use super::gpu::{ALL_COLOR, Gpu};
use crate::execute::rig::shader;

const WIDTH: u32 = 4;

/// One triangle covers the picture, clockwise. Each corner's value is 10 more than its number.
const SHADERS: &str = "
    struct Corner { @builtin(position) at: vec4f, @location(0) @interpolate(flat) value: u32 }
    @vertex fn vs(@builtin(vertex_index) i: u32) -> Corner {
        return Corner(vec4f(f32(i % 2u) * 4.0 - 1.0, f32(i / 2u) * 4.0 - 1.0, 0.0, 1.0), i + 10u);
    }
    @fragment fn fs(corner: Corner) -> @location(0) u32 { return corner.value; }";

fn span(x: i32, width: u32) -> vk::Rect2D {
    vk::Rect2D { offset: vk::Offset2D { x, y: 0 }, extent: vk::Extent2D { width, height: 1 } }
}

fn value(number: u32) -> vk::ClearValue {
    vk::ClearValue { color: vk::ClearColorValue { uint32: [number; 4] } }
}

/// A row of sevens, after a pass that clears all but the first to `u32::MAX` and then runs `record`.
fn render(record: impl FnOnce(&Gpu, vk::CommandBuffer, vk::RenderPass)) -> Vec<u32> {
    let gpu = Gpu::new();
    let format = vk::Format::R32_UINT;
    let layout = vk::ImageLayout::GENERAL;
    let image = gpu.image(format, WIDTH, 1).unwrap();
    let attachments = [vk::AttachmentDescription::default()
        .format(format)
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(vk::AttachmentLoadOp::CLEAR)];
    let colors = [vk::AttachmentReference { attachment: 0, layout }];
    let subpasses = [vk::SubpassDescription::default().color_attachments(&colors)];
    let clears = [value(u32::MAX)];
    gpu.run(|commands| unsafe {
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .format(format)
            .subresource_range(ALL_COLOR);
        let views =
            [gpu.create_image_view(&info.view_type(vk::ImageViewType::TYPE_2D), None).unwrap()];
        let info =
            vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
        let pass = gpu.create_render_pass(&info, None).unwrap();
        let info = vk::FramebufferCreateInfo::default().render_pass(pass).attachments(&views);
        let framebuffer =
            gpu.create_framebuffer(&info.width(WIDTH).height(1).layers(1), None).unwrap();
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(pass)
            .framebuffer(framebuffer)
            .render_area(span(1, 3))
            .clear_values(&clears);
        gpu.cmd_clear_color_image(commands, image, layout, &value(7).color, &[ALL_COLOR]);
        gpu.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
        record(&gpu, commands, pass);
        gpu.cmd_end_render_pass(commands);
    });
    gpu.read_image(image, WIDTH, 1)
}

/// The third pixel, which is all that the dynamic scissor lets the triangle reach.
fn draw(rasterization: vk::PipelineRasterizationStateCreateInfo) -> u32 {
    let row = render(|gpu, commands, pass| unsafe {
        let stages =
            [(c"vs", vk::ShaderStageFlags::VERTEX), (c"fs", vk::ShaderStageFlags::FRAGMENT)].map(
                |(name, stage)| {
                    let words = shader(SHADERS, name.to_str().unwrap()).words;
                    let module = gpu.create_shader_module(
                        &vk::ShaderModuleCreateInfo::default().code(&words),
                        None,
                    );
                    vk::PipelineShaderStageCreateInfo::default()
                        .stage(stage)
                        .module(module.unwrap())
                        .name(name)
                },
            );
        let vertices = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewports = [vk::Viewport::default().width(WIDTH as f32).height(1.0)];
        let mut viewport =
            vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissor_count(1);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let targets = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::R)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&targets);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::SCISSOR]);
        // A pointer that Vulkan ignores may be anything.
        viewport.p_scissors = std::ptr::dangling();
        let info = vk::GraphicsPipelineCreateInfo {
            p_depth_stencil_state: std::ptr::dangling(),
            ..Default::default()
        }
        .stages(&stages)
        .vertex_input_state(&vertices)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&rasterization)
        .multisample_state(&multisample)
        .color_blend_state(&blend)
        .dynamic_state(&dynamic)
        .render_pass(pass);
        let pipeline =
            gpu.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None).unwrap()[0];
        gpu.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
        gpu.cmd_set_scissor(commands, 0, &[span(2, 1)]);
        gpu.cmd_draw(commands, 3, 1, 0, 0);
    });
    assert_eq!(row, [7, u32::MAX, row[2], u32::MAX]);
    row[2]
}

#[test]
fn a_pass_clears_its_area_and_then_a_rectangle() {
    let clear = vk::ClearAttachment::default().aspect_mask(vk::ImageAspectFlags::COLOR);
    let place = vk::ClearRect { rect: span(2, 1), base_array_layer: 0, layer_count: 1 };
    let row = render(|gpu, commands, _| unsafe {
        gpu.cmd_clear_attachments(commands, &[clear.clear_value(value(9))], &[place]);
    });
    assert_eq!(row, [7, u32::MAX, 9, u32::MAX]);
}

/// ANGLE gives no WebGL without this.
#[test]
fn the_last_vertex_may_provoke() {
    let plain = vk::PipelineRasterizationStateCreateInfo::default();
    let mut last = vk::PipelineRasterizationProvokingVertexStateCreateInfoEXT::default()
        .provoking_vertex_mode(vk::ProvokingVertexModeEXT::LAST_VERTEX);
    assert_eq!([plain, plain.push_next(&mut last)].map(draw), [10, 12]);
}

#[test]
fn either_face_or_both_may_be_culled() {
    use vk::CullModeFlags as Cull;
    let shown = |front| {
        let state = vk::PipelineRasterizationStateCreateInfo::default().front_face(front);
        [Cull::FRONT, Cull::BACK, Cull::FRONT_AND_BACK].map(|it| draw(state.cull_mode(it)) == 10)
    };
    assert_eq!(shown(vk::FrontFace::CLOCKWISE), [false, true, false]);
    assert_eq!(shown(vk::FrontFace::COUNTER_CLOCKWISE), [true, false, false]);
}
