//! Every entry point, by its name.

use ash::vk;

use super::device::{create, destroy};
use super::record::{bind, draw, transfer};
use super::window::{surface, swapchain};
use super::{
    buffer, command_buffer, debug, descriptor_set, descriptor_update, device, image, instance,
    physical, pipeline, query, queue, render_pass,
};

/// What a function's first argument is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    /// The instance, or no object.
    Instance,
    /// The physical device.
    Physical,
    /// A device, a queue or a command buffer.
    Device,
}

/// A name followed by `+ KHR` is also that of an extension's function.
macro_rules! table {
    ($($level:ident { $($name:ident $(+ $suffix:ident)? => $function:expr,)* })*) => {
        pub fn find(level: Level, name: &str) -> Option<*const ()> {
            match (level, name) {
                $($(
                    (Level::$level, stringify!($name) $(| concat!(stringify!($name), stringify!($suffix)))?) => {
                        Some($function as *const ())
                    }
                )*)*
                _ => None,
            }
        }
    };
}

table! {
    Instance {
        vkEnumerateInstanceVersion => instance::enumerate_instance_version,
        vkEnumerateInstanceExtensionProperties => instance::enumerate_instance_extension_properties,
        vkEnumerateInstanceLayerProperties => instance::enumerate_instance_layer_properties,
        vkCreateInstance => instance::create_instance,
        vkDestroyInstance => instance::destroy_instance,
        vkEnumeratePhysicalDevices => instance::enumerate_physical_devices,
        vkEnumeratePhysicalDeviceGroups + KHR => instance::enumerate_physical_device_groups,

        vkCreateDebugUtilsMessengerEXT => debug::create_messenger,
        vkDestroyDebugUtilsMessengerEXT => debug::destroy_messenger,
        vkSubmitDebugUtilsMessageEXT => debug::submit_message,

        vkCreateHeadlessSurfaceEXT => surface::create_headless,
        vkCreateXcbSurfaceKHR => surface::create_xcb,
        vkCreateXlibSurfaceKHR => surface::create_xlib,
        vkDestroySurfaceKHR => surface::destroy,
    }
    Physical {
        vkCreateDevice => device::create_device,
        vkEnumerateDeviceExtensionProperties => physical::enumerate_device_extension_properties,
        vkEnumerateDeviceLayerProperties => physical::enumerate_device_layer_properties,
        vkGetPhysicalDeviceFeatures => physical::get_features,
        vkGetPhysicalDeviceFeatures2 + KHR => physical::get_features2,
        vkGetPhysicalDeviceProperties => physical::get_properties,
        vkGetPhysicalDeviceProperties2 + KHR => physical::get_properties2,
        vkGetPhysicalDeviceQueueFamilyProperties => physical::get_queue_families,
        vkGetPhysicalDeviceQueueFamilyProperties2 + KHR => physical::get_queue_families2,
        vkGetPhysicalDeviceMemoryProperties => physical::get_memory,
        vkGetPhysicalDeviceMemoryProperties2 + KHR => physical::get_memory2,
        vkGetPhysicalDeviceFormatProperties => physical::get_format,
        vkGetPhysicalDeviceFormatProperties2 + KHR => physical::get_format2,
        vkGetPhysicalDeviceImageFormatProperties => physical::get_image_format,
        vkGetPhysicalDeviceImageFormatProperties2 + KHR => physical::get_image_format2,
        vkGetPhysicalDeviceSparseImageFormatProperties => physical::get_sparse_image_format,
        vkGetPhysicalDeviceSparseImageFormatProperties2 + KHR => physical::get_sparse_image_format2,
        vkGetPhysicalDeviceExternalBufferProperties + KHR => physical::get_external::<vk::ExternalBufferProperties>,
        vkGetPhysicalDeviceExternalFenceProperties + KHR => physical::get_external::<vk::ExternalFenceProperties>,
        vkGetPhysicalDeviceExternalSemaphoreProperties + KHR => physical::get_external::<vk::ExternalSemaphoreProperties>,

        vkGetPhysicalDeviceSurfaceSupportKHR => surface::get_support,
        vkGetPhysicalDeviceXcbPresentationSupportKHR => surface::get_x11_support::<vk::xcb_visualid_t>,
        vkGetPhysicalDeviceXlibPresentationSupportKHR => surface::get_x11_support::<vk::VisualID>,
        vkGetPhysicalDeviceSurfaceCapabilitiesKHR => surface::get_capabilities,
        vkGetPhysicalDeviceSurfaceCapabilities2KHR => surface::get_capabilities2,
        vkGetPhysicalDeviceSurfaceFormatsKHR => surface::get_formats,
        vkGetPhysicalDeviceSurfaceFormats2KHR => surface::get_formats2,
        vkGetPhysicalDeviceSurfacePresentModesKHR => surface::get_present_modes,
        vkGetPhysicalDevicePresentRectanglesKHR => surface::get_present_rectangles,
    }
    Device {
        vkDestroyDevice => device::destroy_device,
        vkGetDeviceQueue => device::get_device_queue,
        vkGetDeviceQueue2 => device::get_device_queue2,

        vkQueueSubmit => queue::submit,
        vkQueueBindSparse => queue::bind_sparse,
        vkQueueWaitIdle => queue::queue_wait_idle,
        vkDeviceWaitIdle => queue::device_wait_idle,
        vkCreateFence => queue::create_fence,
        vkDestroyFence => destroy::<vk::Fence>,
        vkResetFences => queue::reset_fences,
        vkGetFenceStatus => queue::get_fence_status,
        vkWaitForFences => queue::wait_for_fences,
        vkCreateSemaphore => create::<vk::Semaphore>,
        vkDestroySemaphore => destroy::<vk::Semaphore>,
        vkCreateEvent => create::<vk::Event>,
        vkDestroyEvent => destroy::<vk::Event>,
        vkSetEvent => queue::set_event::<true>,
        vkResetEvent => queue::set_event::<false>,
        vkGetEventStatus => queue::get_event_status,

        vkAllocateMemory => buffer::allocate_memory,
        vkFreeMemory => destroy::<vk::DeviceMemory>,
        vkMapMemory => buffer::map_memory,
        vkUnmapMemory => buffer::unmap_memory,
        vkFlushMappedMemoryRanges => buffer::synchronize_memory,
        vkInvalidateMappedMemoryRanges => buffer::synchronize_memory,
        vkGetDeviceMemoryCommitment => buffer::get_memory_commitment,
        vkGetDeviceGroupPeerMemoryFeatures + KHR => buffer::get_peer_memory_features,
        vkCreateBuffer => buffer::create_buffer,
        vkDestroyBuffer => destroy::<vk::Buffer>,
        vkGetBufferMemoryRequirements => buffer::get_buffer_requirements,
        vkGetBufferMemoryRequirements2 + KHR => buffer::get_buffer_requirements2,
        vkBindBufferMemory => buffer::bind_buffer_memory,
        vkBindBufferMemory2 + KHR => buffer::bind_buffer_memory2,
        vkCreateBufferView => buffer::create_buffer_view,
        vkDestroyBufferView => destroy::<vk::BufferView>,

        vkCreateImage => image::create_image,
        vkDestroyImage => destroy::<vk::Image>,
        vkGetImageMemoryRequirements => image::get_image_requirements,
        vkGetImageMemoryRequirements2 + KHR => image::get_image_requirements2,
        vkGetImageSparseMemoryRequirements => image::get_sparse_requirements,
        vkGetImageSparseMemoryRequirements2 + KHR => image::get_sparse_requirements2,
        vkGetImageSubresourceLayout => image::get_subresource_layout,
        vkBindImageMemory => image::bind_image_memory,
        vkBindImageMemory2 + KHR => image::bind_image_memory2,
        vkCreateImageView => image::create_image_view,
        vkDestroyImageView => destroy::<vk::ImageView>,
        vkCreateSampler => image::create_sampler,
        vkDestroySampler => destroy::<vk::Sampler>,
        vkCreateSamplerYcbcrConversion => image::create_ycbcr_conversion,
        vkDestroySamplerYcbcrConversion => image::destroy_ycbcr_conversion,

        vkCreateDescriptorSetLayout => descriptor_set::create_layout,
        vkDestroyDescriptorSetLayout => destroy::<vk::DescriptorSetLayout>,
        vkGetDescriptorSetLayoutSupport + KHR => descriptor_set::get_layout_support,
        vkCreateDescriptorPool => create::<vk::DescriptorPool>,
        vkDestroyDescriptorPool => descriptor_set::destroy_pool,
        vkResetDescriptorPool => descriptor_set::reset_pool,
        vkAllocateDescriptorSets => descriptor_set::allocate_sets,
        vkFreeDescriptorSets => descriptor_set::free_sets,
        vkUpdateDescriptorSets => descriptor_update::update_sets,
        vkCreateDescriptorUpdateTemplate + KHR => descriptor_update::create_template,
        vkDestroyDescriptorUpdateTemplate + KHR => destroy::<vk::DescriptorUpdateTemplate>,
        vkUpdateDescriptorSetWithTemplate + KHR => descriptor_update::update_set_with_template,

        vkCreateShaderModule => pipeline::create_shader_module,
        vkDestroyShaderModule => destroy::<vk::ShaderModule>,
        vkCreatePipelineLayout => create::<vk::PipelineLayout>,
        vkDestroyPipelineLayout => destroy::<vk::PipelineLayout>,
        vkCreatePipelineCache => create::<vk::PipelineCache>,
        vkDestroyPipelineCache => destroy::<vk::PipelineCache>,
        vkGetPipelineCacheData => pipeline::get_cache_data,
        vkMergePipelineCaches => pipeline::merge_caches,
        vkCreateComputePipelines => pipeline::create_compute_pipelines,
        vkCreateGraphicsPipelines => pipeline::create_graphics_pipelines,
        vkDestroyPipeline => destroy::<vk::Pipeline>,

        vkCreateRenderPass => render_pass::create_render_pass,
        vkDestroyRenderPass => destroy::<vk::RenderPass>,
        vkGetRenderAreaGranularity => render_pass::get_render_area_granularity,
        vkCreateFramebuffer => render_pass::create_framebuffer,
        vkDestroyFramebuffer => destroy::<vk::Framebuffer>,

        vkCreateCommandPool => create::<vk::CommandPool>,
        vkDestroyCommandPool => destroy::<vk::CommandPool>,
        vkResetCommandPool => command_buffer::reset_pool,
        vkTrimCommandPool + KHR => command_buffer::trim_pool,
        vkAllocateCommandBuffers => command_buffer::allocate,
        vkFreeCommandBuffers => command_buffer::free,
        vkBeginCommandBuffer => command_buffer::begin,
        vkEndCommandBuffer => command_buffer::end,
        vkResetCommandBuffer => command_buffer::reset,

        vkCmdBindPipeline => bind::pipeline,
        vkCmdBindDescriptorSets => bind::descriptor_sets,
        vkCmdPushConstants => bind::push_constants,
        vkCmdBindIndexBuffer => bind::index_buffer,
        vkCmdBindVertexBuffers => bind::vertex_buffers,
        vkCmdSetViewport => bind::viewport,
        vkCmdSetScissor => bind::scissor,
        vkCmdSetDepthBias => bind::depth_bias,
        vkCmdSetBlendConstants => bind::blend_constants,
        vkCmdSetStencilCompareMask => bind::stencil_read_mask,
        vkCmdSetStencilWriteMask => bind::stencil_write_mask,
        vkCmdSetStencilReference => bind::stencil_reference,
        vkCmdSetLineWidth => bind::line_width,
        vkCmdSetDepthBounds => bind::depth_bounds,
        vkCmdSetDeviceMask + KHR => bind::device_mask,

        vkCmdBeginRenderPass => draw::begin_pass,
        vkCmdNextSubpass => draw::next_subpass,
        vkCmdEndRenderPass => draw::end_pass,
        vkCmdClearAttachments => draw::clear_attachments,
        vkCmdDraw => draw::draw,
        vkCmdDrawIndexed => draw::draw_indexed,
        vkCmdDrawIndirect => draw::draw_indirect::<false>,
        vkCmdDrawIndexedIndirect => draw::draw_indirect::<true>,
        vkCmdDispatch => draw::dispatch,
        vkCmdDispatchBase + KHR => draw::dispatch_base,
        vkCmdDispatchIndirect => draw::dispatch_indirect,
        vkCmdExecuteCommands => draw::execute_commands,
        vkCmdPipelineBarrier => draw::pipeline_barrier,
        vkCmdWaitEvents => draw::wait_events,
        vkCmdSetEvent => draw::set_event::<true>,
        vkCmdResetEvent => draw::set_event::<false>,

        vkCmdCopyBuffer => transfer::copy_buffer,
        vkCmdFillBuffer => transfer::fill_buffer,
        vkCmdUpdateBuffer => transfer::update_buffer,
        vkCmdCopyBufferToImage => transfer::copy_buffer_to_image,
        vkCmdCopyImageToBuffer => transfer::copy_image_to_buffer,
        vkCmdCopyImage => transfer::copy_image::<false>,
        vkCmdResolveImage => transfer::copy_image::<true>,
        vkCmdBlitImage => transfer::blit_image,
        vkCmdClearColorImage => transfer::clear_color_image,
        vkCmdClearDepthStencilImage => transfer::clear_depth_stencil_image,

        vkCreateQueryPool => query::create_pool,
        vkDestroyQueryPool => destroy::<vk::QueryPool>,
        vkGetQueryPoolResults => query::get_results,
        vkCmdBeginQuery => query::begin,
        vkCmdEndQuery => query::end,
        vkCmdResetQueryPool => query::reset,
        vkCmdCopyQueryPoolResults => query::copy_results,
        vkCmdWriteTimestamp => query::write_timestamp,

        vkSetDebugUtilsObjectNameEXT => debug::set_object_name,
        vkSetDebugUtilsObjectTagEXT => debug::set_object_tag,
        vkCmdBeginDebugUtilsLabelEXT => debug::begin_label,
        vkCmdEndDebugUtilsLabelEXT => debug::end_label,
        vkCmdInsertDebugUtilsLabelEXT => debug::insert_label,
        vkQueueBeginDebugUtilsLabelEXT => debug::queue_label,
        vkQueueEndDebugUtilsLabelEXT => debug::end_queue_label,
        vkQueueInsertDebugUtilsLabelEXT => debug::queue_label,

        vkCreateSwapchainKHR => swapchain::create,
        vkDestroySwapchainKHR => swapchain::destroy,
        vkGetSwapchainImagesKHR => swapchain::get_images,
        vkAcquireNextImageKHR => swapchain::acquire,
        vkAcquireNextImage2KHR => swapchain::acquire2,
        vkQueuePresentKHR => swapchain::present,
        vkGetDeviceGroupPresentCapabilitiesKHR => surface::get_group_capabilities,
        vkGetDeviceGroupSurfacePresentModesKHR => surface::get_group_present_modes,
    }
}
