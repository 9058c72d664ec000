//! The pointers inside the program's structures, each with the count that the specification gives it.
//!
//! Where the specification says that a pointer is ignored, it may be anything. Those are marked,
//! and their readers ask first.

#![allow(unsafe_code)]

use ash::vk;

use super::command_buffer::CommandBuffer;
use super::ffi::{Count, Dispatchable, Given, Text, items};

/// `name: [T] = pointer[count]` is an array, `name: (T) = pointer` one value or none, and
/// `name: {T} = field` a member that has pointers of its own.
macro_rules! members {
    ($($owner:ident { $($name:ident: $kind:tt = $field:ident $([$count:ident])?,)* })*) => {$(
        impl<'a> Given<vk::$owner<'a>> {
            $(members!(@ $name $kind $field $($count)?);)*
        }
    )*};
    (@ $name:ident [$item:ty] $field:ident $count:ident) => {
        pub fn $name(&self) -> &[$item] {
            // SAFETY: the table pairs the pointer with its count, and with a type of its layout.
            unsafe { items(self.$field.cast(), self.$count as usize) }
        }
    };
    (@ $name:ident ($item:ty) $field:ident) => {
        pub fn $name(&self) -> Option<&$item> {
            // SAFETY: the pointer is null or valid, and the table gives a type of its layout.
            unsafe { self.$field.cast::<$item>().as_ref() }
        }
    };
    (@ $name:ident {$item:ty} $field:ident) => {
        pub fn $name(&self) -> &$item {
            // SAFETY: a member of a given structure is given too, and has the same layout.
            unsafe { &*(&raw const self.$field).cast() }
        }
    };
}

members! {
    InstanceCreateInfo {
        extensions: [Text] = pp_enabled_extension_names[enabled_extension_count],
    }
    DeviceCreateInfo {
        extensions: [Text] = pp_enabled_extension_names[enabled_extension_count],
        features: (vk::PhysicalDeviceFeatures) = p_enabled_features,
    }
    SubmitInfo {
        buffers: [Dispatchable<CommandBuffer>] = p_command_buffers[command_buffer_count],
    }
    DescriptorSetLayoutCreateInfo {
        bindings: [Given<vk::DescriptorSetLayoutBinding<'a>>] = p_bindings[binding_count],
    }
    DescriptorSetLayoutBinding {
        // Ignored unless the type has a sampler.
        immutable_samplers: [vk::Sampler] = p_immutable_samplers[descriptor_count],
    }
    DescriptorSetAllocateInfo {
        layouts: [vk::DescriptorSetLayout] = p_set_layouts[descriptor_set_count],
        count: {Count} = descriptor_set_count,
    }
    CommandBufferAllocateInfo {
        count: {Count} = command_buffer_count,
    }
    WriteDescriptorSet {
        // All but the one for the type are ignored.
        images: [vk::DescriptorImageInfo] = p_image_info[descriptor_count],
        buffers: [vk::DescriptorBufferInfo] = p_buffer_info[descriptor_count],
        buffer_views: [vk::BufferView] = p_texel_buffer_view[descriptor_count],
    }
    DescriptorUpdateTemplateCreateInfo {
        entries: [vk::DescriptorUpdateTemplateEntry] = p_descriptor_update_entries[descriptor_update_entry_count],
    }
    ShaderModuleCreateInfo {
        code_bytes: [u8] = p_code[code_size],
    }
    PipelineShaderStageCreateInfo {
        entry_point: {Text} = p_name,
        specialization: (Given<vk::SpecializationInfo<'a>>) = p_specialization_info,
    }
    SpecializationInfo {
        entries: [vk::SpecializationMapEntry] = p_map_entries[map_entry_count],
        bytes: [u8] = p_data[data_size],
    }
    ComputePipelineCreateInfo {
        shader: {Given<vk::PipelineShaderStageCreateInfo<'a>>} = stage,
    }
    GraphicsPipelineCreateInfo {
        shaders: [Given<vk::PipelineShaderStageCreateInfo<'a>>] = p_stages[stage_count],
        vertex_input: (Given<vk::PipelineVertexInputStateCreateInfo<'a>>) = p_vertex_input_state,
        input_assembly: (vk::PipelineInputAssemblyStateCreateInfo<'a>) = p_input_assembly_state,
        rasterization: (Given<vk::PipelineRasterizationStateCreateInfo<'a>>) = p_rasterization_state,
        dynamic: (Given<vk::PipelineDynamicStateCreateInfo<'a>>) = p_dynamic_state,
        // The rest are ignored if nothing is rasterized, and the last two without such attachments.
        viewport: (Given<vk::PipelineViewportStateCreateInfo<'a>>) = p_viewport_state,
        multisample: (Given<vk::PipelineMultisampleStateCreateInfo<'a>>) = p_multisample_state,
        depth_stencil: (vk::PipelineDepthStencilStateCreateInfo<'a>) = p_depth_stencil_state,
        color_blend: (Given<vk::PipelineColorBlendStateCreateInfo<'a>>) = p_color_blend_state,
    }
    PipelineVertexInputStateCreateInfo {
        bindings: [vk::VertexInputBindingDescription] = p_vertex_binding_descriptions[vertex_binding_description_count],
        attributes: [vk::VertexInputAttributeDescription] = p_vertex_attribute_descriptions[vertex_attribute_description_count],
    }
    PipelineViewportStateCreateInfo {
        // Each is ignored if it is dynamic.
        first_viewport: (vk::Viewport) = p_viewports,
        first_scissor: (vk::Rect2D) = p_scissors,
    }
    PipelineMultisampleStateCreateInfo {
        first_sample_mask: (u32) = p_sample_mask,
    }
    PipelineColorBlendStateCreateInfo {
        targets: [vk::PipelineColorBlendAttachmentState] = p_attachments[attachment_count],
    }
    PipelineDynamicStateCreateInfo {
        states: [vk::DynamicState] = p_dynamic_states[dynamic_state_count],
    }
    RenderPassCreateInfo {
        descriptions: [vk::AttachmentDescription] = p_attachments[attachment_count],
        passes: [Given<vk::SubpassDescription<'a>>] = p_subpasses[subpass_count],
    }
    SubpassDescription {
        inputs: [vk::AttachmentReference] = p_input_attachments[input_attachment_count],
        colors: [vk::AttachmentReference] = p_color_attachments[color_attachment_count],
        resolves: [vk::AttachmentReference] = p_resolve_attachments[color_attachment_count],
        depth_stencil: (vk::AttachmentReference) = p_depth_stencil_attachment,
    }
    FramebufferCreateInfo {
        views: [vk::ImageView] = p_attachments[attachment_count],
    }
    RenderPassBeginInfo {
        clears: [[f32; 4]] = p_clear_values[clear_value_count],
    }
    DebugUtilsLabelEXT {
        text: {Text} = p_label_name,
    }
    DebugUtilsObjectNameInfoEXT {
        text: {Text} = p_object_name,
    }
    PresentInfoKHR {
        chains: [vk::SwapchainKHR] = p_swapchains[swapchain_count],
        indices: [u32] = p_image_indices[swapchain_count],
    }
}

impl Given<vk::ClearAttachment> {
    /// The union's bits.
    pub fn value(&self) -> [f32; 4] {
        // SAFETY: every member of the union is plain numbers.
        unsafe { self.clear_value.color.float32 }
    }
}

impl Given<vk::PresentInfoKHR<'_>> {
    /// Tells the program how each swapchain fared, if it asks.
    pub fn answer(&self, results: &[vk::Result]) {
        if !self.p_results.is_null() {
            let count = results.len().min(self.swapchain_count as usize);
            // SAFETY: there is a place for each swapchain.
            unsafe { self.p_results.copy_from(results.as_ptr(), count) };
        }
    }
}
