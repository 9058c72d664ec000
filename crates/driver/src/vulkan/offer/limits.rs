//! The device's limits.

use ash::vk::{self, SampleCountFlags};
use goldraster_base::limits::{self, IMAGE_SIDE, TEXTURE_LAYERS};

/// Bytes in the one heap.
pub const HEAP_BYTES: u64 = 16 << 30;

/// Bytes in one allocation or buffer.
pub const ALLOCATION_BYTES: u64 = 2 << 30;

/// Descriptors in one set.
pub const SET_DESCRIPTORS: u32 = 16_384;

/// Queries in one pool.
pub const POOL_QUERIES: u32 = 1 << 20;

/// Of a resource within its memory, and of mapped memory.
pub const ALIGNMENT: u64 = 64;

pub const SAMPLE_COUNTS: SampleCountFlags = SampleCountFlags::from_raw(1 | 2 | 4 | 8);

const STAGE_DESCRIPTORS: u32 = 256;
const LAYOUT_DESCRIPTORS: u32 = 3 * STAGE_DESCRIPTORS;
const COLOR_TARGETS: u32 = limits::COLOR_TARGETS as u32;
const VERTEX_ELEMENTS: u32 = limits::VERTEX_ELEMENTS as u32;
const VARYING_WORDS: u32 = limits::VARYING_WORDS as u32;
const VIEWPORT_REACH: f32 = limits::VIEWPORT_REACH as f32;

/// Those that are left out belong to features that the device lacks.
pub fn limits() -> vk::PhysicalDeviceLimits {
    vk::PhysicalDeviceLimits {
        max_image_dimension1_d: IMAGE_SIDE,
        max_image_dimension2_d: IMAGE_SIDE,
        max_image_dimension3_d: TEXTURE_LAYERS,
        max_image_dimension_cube: IMAGE_SIDE,
        max_image_array_layers: TEXTURE_LAYERS,
        max_texel_buffer_elements: 1 << 27,
        max_uniform_buffer_range: 1 << 16,
        max_storage_buffer_range: 1 << 30,
        max_push_constants_size: 256,
        max_memory_allocation_count: 1 << 20,
        max_sampler_allocation_count: 1 << 16,
        buffer_image_granularity: 1,
        max_bound_descriptor_sets: 8,
        max_per_stage_descriptor_samplers: STAGE_DESCRIPTORS,
        max_per_stage_descriptor_uniform_buffers: STAGE_DESCRIPTORS,
        max_per_stage_descriptor_storage_buffers: STAGE_DESCRIPTORS,
        max_per_stage_descriptor_sampled_images: STAGE_DESCRIPTORS,
        max_per_stage_descriptor_storage_images: STAGE_DESCRIPTORS,
        max_per_stage_descriptor_input_attachments: COLOR_TARGETS + 2,
        max_per_stage_resources: 6 * STAGE_DESCRIPTORS,
        max_descriptor_set_samplers: LAYOUT_DESCRIPTORS,
        max_descriptor_set_uniform_buffers: LAYOUT_DESCRIPTORS,
        max_descriptor_set_uniform_buffers_dynamic: 32,
        max_descriptor_set_storage_buffers: LAYOUT_DESCRIPTORS,
        max_descriptor_set_storage_buffers_dynamic: 32,
        max_descriptor_set_sampled_images: LAYOUT_DESCRIPTORS,
        max_descriptor_set_storage_images: LAYOUT_DESCRIPTORS,
        max_descriptor_set_input_attachments: COLOR_TARGETS + 2,
        max_vertex_input_attributes: VERTEX_ELEMENTS,
        max_vertex_input_bindings: VERTEX_ELEMENTS,
        max_vertex_input_attribute_offset: 2047,
        max_vertex_input_binding_stride: 2048,
        max_vertex_output_components: VARYING_WORDS,
        max_fragment_input_components: VARYING_WORDS,
        max_fragment_output_attachments: COLOR_TARGETS,
        max_fragment_combined_output_resources: COLOR_TARGETS + 2 * STAGE_DESCRIPTORS,
        max_compute_shared_memory_size: 32_768,
        max_compute_work_group_count: [65_535; 3],
        max_compute_work_group_invocations: 1024,
        max_compute_work_group_size: [1024, 1024, 64],
        sub_pixel_precision_bits: 8,
        sub_texel_precision_bits: 8,
        mipmap_precision_bits: 8,
        max_draw_indexed_index_value: u32::MAX,
        max_draw_indirect_count: 1 << 30,
        max_sampler_lod_bias: limits::LOD_BIAS as f32,
        max_sampler_anisotropy: limits::ANISOTROPY as f32,
        max_viewports: 1,
        max_viewport_dimensions: [IMAGE_SIDE; 2],
        viewport_bounds_range: [-VIEWPORT_REACH, VIEWPORT_REACH - 1.0],
        viewport_sub_pixel_bits: 8,
        min_memory_map_alignment: ALIGNMENT as usize,
        min_texel_buffer_offset_alignment: 16,
        min_uniform_buffer_offset_alignment: 16,
        min_storage_buffer_offset_alignment: 16,
        min_texel_offset: -8,
        max_texel_offset: 7,
        min_texel_gather_offset: -32,
        max_texel_gather_offset: 31,
        min_interpolation_offset: -0.5,
        max_interpolation_offset: 0.4375,
        sub_pixel_interpolation_offset_bits: 4,
        max_framebuffer_width: IMAGE_SIDE,
        max_framebuffer_height: IMAGE_SIDE,
        max_framebuffer_layers: TEXTURE_LAYERS,
        framebuffer_color_sample_counts: SAMPLE_COUNTS,
        framebuffer_depth_sample_counts: SAMPLE_COUNTS,
        framebuffer_stencil_sample_counts: SAMPLE_COUNTS,
        framebuffer_no_attachments_sample_counts: SAMPLE_COUNTS,
        max_color_attachments: COLOR_TARGETS,
        sampled_image_color_sample_counts: SAMPLE_COUNTS,
        sampled_image_integer_sample_counts: SAMPLE_COUNTS,
        sampled_image_depth_sample_counts: SAMPLE_COUNTS,
        sampled_image_stencil_sample_counts: SAMPLE_COUNTS,
        storage_image_sample_counts: SampleCountFlags::TYPE_1,
        max_sample_mask_words: 1,
        timestamp_period: 1.0,
        max_clip_distances: 8,
        max_combined_clip_and_cull_distances: 8,
        discrete_queue_priorities: 2,
        point_size_range: [1.0, limits::POINT_SIDE as f32],
        point_size_granularity: 1.0 / 128.0,
        line_width_range: [1.0; 2],
        standard_sample_locations: vk::TRUE,
        optimal_buffer_copy_offset_alignment: 1,
        optimal_buffer_copy_row_pitch_alignment: 1,
        non_coherent_atom_size: 1,
        ..Default::default()
    }
}
