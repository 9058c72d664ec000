//! What goes wrong gives a code, and one line that says why.

use ash::vk::{self, Handle};
use goldraster_driver::{OPENED_VARIABLE, SIMD_VARIABLE, THREADS_VARIABLE};

use super::gpu::{Gpu, entry, open};
use super::process::{alone, assert_says};
use super::shaders::{Compute, endless, scale};

#[allow(dead_code)]
#[path = "../../../src/vulkan/failure.rs"]
mod failure;

const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;

fn refuses_an_instance() {
    let refusal = unsafe { entry().create_instance(&Default::default(), None) }.err();
    assert_eq!(refusal, Some(vk::Result::ERROR_INITIALIZATION_FAILED));
}

#[test]
fn a_bad_count_of_threads_is_refused() {
    let lines = alone(&[(THREADS_VARIABLE, "many")], refuses_an_instance);
    assert_says(&lines, &["GOLDRASTER_THREADS cannot be `many`; use a number up to 1024"]);
}

#[test]
fn an_unknown_instruction_set_is_refused() {
    let lines = alone(&[(SIMD_VARIABLE, "mmx")], refuses_an_instance);
    assert_says(
        &lines,
        &["GOLDRASTER_SIMD cannot be `mmx`; use auto or one of this CPU's: baseline"],
    );
}

#[test]
fn each_device_adds_a_line_to_the_file() {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/opened");
    let lines = alone(&[(OPENED_VARIABLE, path)], || {
        std::fs::write(path, "before\n").unwrap();
        drop([Gpu::new(), Gpu::new()]);
        assert_eq!(std::fs::read_to_string(path).unwrap().lines().count(), 3);
    });
    assert_says(&lines, &[]);
}

#[test]
fn what_the_device_lacks_is_named() {
    let lines = alone(&[], || {
        let gpu = Gpu::new();
        let refusal =
            |info: vk::DeviceCreateInfo| open(&gpu.instance, gpu.physical, info).err().unwrap();
        let info = vk::DeviceCreateInfo::default();
        let geometry = vk::PhysicalDeviceFeatures::default().geometry_shader(true);
        let mut multiview = vk::PhysicalDeviceMultiviewFeatures::default().multiview(true);
        let names = [c"VK_KHR_ray_query".as_ptr()];
        assert_eq!(
            refusal(info.enabled_features(&geometry)),
            vk::Result::ERROR_FEATURE_NOT_PRESENT
        );
        assert_eq!(refusal(info.push_next(&mut multiview)), vk::Result::ERROR_FEATURE_NOT_PRESENT);
        assert_eq!(
            refusal(info.enabled_extension_names(&names)),
            vk::Result::ERROR_EXTENSION_NOT_PRESENT
        );
        let image = gpu.image(vk::Format::ASTC_4X4_SRGB_BLOCK, 4, 4);
        assert_eq!(image, Err(vk::Result::ERROR_FORMAT_NOT_SUPPORTED));
    });
    assert_says(&lines, &["geometry_shader", "multiview", "VK_KHR_ray_query", "ASTC_4X4_SRGB"]);
}

#[test]
fn too_much_memory_is_an_error() {
    let lines = alone(&[], || {
        let gpu = Gpu::new();
        let no_room = Some(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY);
        assert_eq!(gpu.allocate(u64::MAX).err(), no_room);
        assert_eq!(gpu.image(vk::Format::R8_UNORM, u32::MAX, u32::MAX).err(), no_room);
        let all = [(); 8].map(|()| gpu.allocate(2 << 30).unwrap());
        assert_eq!(gpu.allocate(1).err(), no_room);
        unsafe { gpu.free_memory(all[0], None) };
        assert!(gpu.allocate(2 << 30).is_ok());
    });
    assert_says(&lines, &["past the limit of 2048 MiB", "4294967295", "the heap of 16 GiB"]);
}

#[test]
fn a_stale_or_wrong_handle_spoils_its_command_buffer() {
    let lines = alone(&[], || unsafe {
        let gpu = Gpu::new();
        let stale = gpu.buffer(&[0]).handle;
        gpu.destroy_buffer(stale, None);
        for buffer in [stale, vk::Buffer::from_raw(gpu.fence().as_raw())] {
            let commands = gpu.begin(vk::CommandBufferLevel::PRIMARY);
            gpu.cmd_fill_buffer(commands, buffer, 0, 4, 1);
            assert_eq!(gpu.end_command_buffer(commands), Err(vk::Result::ERROR_UNKNOWN));
        }
    });
    assert_says(&lines, &["is not the handle of a live buffer"; 2]);
}

#[test]
fn a_pool_takes_its_sets_with_it() {
    let lines = alone(&[], || unsafe {
        let gpu = Gpu::new();
        let compute = Compute::new(&gpu, &scale(), STORAGE, 1).unwrap();
        let set = compute.set(&gpu);
        gpu.reset_descriptor_pool(compute.pool, Default::default()).unwrap();
        assert!(gpu.free_descriptor_sets(compute.pool, &[set]).is_err());
    });
    assert_says(&lines, &["is not the handle of a live descriptor set"]);
}

#[test]
fn a_shader_that_cannot_be_compiled_makes_no_pipeline() {
    let lines = alone(&[], || {
        let gpu = Gpu::new();
        let refusal = Compute::new(&gpu, &[1, 2, 3, 4, 5, 6], STORAGE, 1).err();
        assert_eq!(refusal, Some(vk::Result::ERROR_UNKNOWN));
        assert!(Compute::new(&gpu, &scale(), STORAGE, 1).is_ok());
    });
    assert_says(&lines, &["SPIR-V"]);
}

#[test]
fn a_shader_that_never_ends_loses_the_device() {
    let lines = alone(&[], || unsafe {
        let gpu = Gpu::new();
        let compute = Compute::new(&gpu, &endless(), STORAGE, 1).unwrap();
        let commands = gpu.record(|commands| {
            compute.bind(&gpu, commands, compute.set(&gpu), &[]);
            gpu.cmd_dispatch(commands, 1, 1, 1);
        });
        let fence = gpu.fence();
        let lost = Err(vk::Result::ERROR_DEVICE_LOST);
        assert_eq!(gpu.submit(&[commands], fence), lost);
        assert_eq!(gpu.wait_for_fences(&[fence], true, u64::MAX), lost);
        assert_eq!(gpu.submit(&[], fence), lost);
        assert_eq!(gpu.device_wait_idle(), lost);
    });
    assert_says(&lines, &["loop"]);
}

/// No call is known to panic, so this tries the guard itself.
#[test]
fn a_panic_is_a_code_and_one_line() {
    let lines = alone(&[], || {
        failure::quieten_panics();
        assert_eq!(failure::guard(|| panic!("over\nand out")), vk::Result::ERROR_UNKNOWN);
    });
    assert_says(&lines, &["over; and out"]);
    assert!(lines[0].contains("failures.rs:"));
}
