//! The optional features.

use ash::vk;

use crate::vulkan::failure::{Failure, Outcome};
use crate::vulkan::ffi::{Given, Reply, Slot};

/// A structure of features.
trait Features: Sized {
    fn offered() -> Self;

    /// One that is set here, and that the device lacks.
    fn first_lacking(&self) -> Option<&'static str>;
}

/// For each structure, the features that the device has and those that it lacks.
macro_rules! features {
    ($($kind:ty: [$($has:ident)*] [$($lacks:ident)*])*) => {$(
        impl Features for $kind {
            #[allow(clippy::needless_update, reason = "only some have other fields")]
            fn offered() -> Self {
                Self { $($has: vk::TRUE,)* ..Self::default() }
            }

            fn first_lacking(&self) -> Option<&'static str> {
                None$(.or((self.$lacks != vk::FALSE).then_some(stringify!($lacks))))*
            }
        }
    )*};
}

/// The same, for the structures of a chain.
macro_rules! chained_features {
    ($($kind:ident: $has:tt $lacks:tt)*) => {
        features!($(vk::$kind<'_>: $has $lacks)*);

        /// Answers with all of them.
        pub fn describe(reply: &mut Reply<vk::PhysicalDeviceFeatures2>) {
            reply.set(vk::PhysicalDeviceFeatures2::default().features(core()));
            $(reply.set_next(vk::$kind::offered());)*
        }

        fn first_lacking_in_chain(info: &Given<vk::DeviceCreateInfo>) -> Option<&'static str> {
            None$(.or_else(|| info.next::<vk::$kind>()?.first_lacking()))*
        }
    };
}

features! {
    vk::PhysicalDeviceFeatures: [
        robust_buffer_access full_draw_index_uint32 image_cube_array independent_blend
        sample_rate_shading multi_draw_indirect draw_indirect_first_instance depth_clamp
        depth_bias_clamp sampler_anisotropy texture_compression_bc occlusion_query_precise
        vertex_pipeline_stores_and_atomics fragment_stores_and_atomics shader_image_gather_extended
        shader_storage_image_read_without_format shader_storage_image_write_without_format
        shader_uniform_buffer_array_dynamic_indexing shader_sampled_image_array_dynamic_indexing
        shader_storage_buffer_array_dynamic_indexing shader_storage_image_array_dynamic_indexing
        shader_clip_distance inherited_queries shader_storage_image_extended_formats large_points
    ] [
        geometry_shader tessellation_shader dual_src_blend logic_op fill_mode_non_solid depth_bounds
        wide_lines alpha_to_one multi_viewport texture_compression_etc2
        texture_compression_astc_ldr pipeline_statistics_query
        shader_tessellation_and_geometry_point_size
        shader_storage_image_multisample shader_cull_distance shader_float64 shader_int64
        shader_int16 shader_resource_residency shader_resource_min_lod sparse_binding
        sparse_residency_buffer sparse_residency_image2_d sparse_residency_image3_d
        sparse_residency2_samples sparse_residency4_samples sparse_residency8_samples
        sparse_residency16_samples sparse_residency_aliased variable_multisample_rate
    ]
}

chained_features! {
    PhysicalDevice16BitStorageFeatures: [] [
        storage_buffer16_bit_access uniform_and_storage_buffer16_bit_access storage_push_constant16
        storage_input_output16
    ]
    PhysicalDeviceImageRobustnessFeatures: [robust_image_access] []
    PhysicalDeviceMultiviewFeatures: [] [multiview multiview_geometry_shader multiview_tessellation_shader]
    PhysicalDeviceProtectedMemoryFeatures: [] [protected_memory]
    PhysicalDeviceProvokingVertexFeaturesEXT: [provoking_vertex_last] [transform_feedback_preserves_provoking_vertex]
    PhysicalDeviceRobustness2FeaturesEXT: [robust_buffer_access2 robust_image_access2] [null_descriptor]
    PhysicalDeviceSamplerYcbcrConversionFeatures: [] [sampler_ycbcr_conversion]
    PhysicalDeviceShaderDemoteToHelperInvocationFeatures: [shader_demote_to_helper_invocation] []
    PhysicalDeviceShaderDrawParametersFeatures: [shader_draw_parameters] []
    PhysicalDeviceShaderTerminateInvocationFeatures: [shader_terminate_invocation] []
    PhysicalDeviceVariablePointersFeatures: [] [variable_pointers_storage_buffer variable_pointers]
    PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures: [shader_zero_initialize_workgroup_memory] []
}

/// Those of Vulkan 1.0.
pub fn core() -> vk::PhysicalDeviceFeatures {
    Features::offered()
}

/// Refuses any that is asked for and not offered.
pub fn check(info: &Given<vk::DeviceCreateInfo>) -> Outcome {
    let chained = info.next::<vk::PhysicalDeviceFeatures2>().map(|next| &next.features);
    let lacking = info.features().or(chained).and_then(Features::first_lacking);
    match lacking.or_else(|| first_lacking_in_chain(info)) {
        Some(name) => Err(Failure::new(
            vk::Result::ERROR_FEATURE_NOT_PRESENT,
            format!("the program asks for the feature {name}, which the device lacks"),
        )),
        None => Ok(()),
    }
}
