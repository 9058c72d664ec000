//! Command buffers, and what tells the host of their progress.

use std::thread;

use ash::{ext, vk};

use super::gpu::Gpu;

#[test]
fn secondary_buffers_run_in_their_place() {
    let gpu = Gpu::new();
    let buffer = gpu.buffer(&[0; 4]);
    let secondary = gpu.begin(vk::CommandBufferLevel::SECONDARY);
    let labels = ext::debug_utils::Device::new(&gpu.instance, &gpu);
    gpu.run(|commands| unsafe {
        gpu.cmd_fill_buffer(secondary, buffer.handle, 4, vk::WHOLE_SIZE, 2);
        gpu.end_command_buffer(secondary).unwrap();
        labels.cmd_begin_debug_utils_label(
            commands,
            &vk::DebugUtilsLabelEXT::default().label_name(c"fill"),
        );
        gpu.cmd_fill_buffer(commands, buffer.handle, 0, 16, 1);
        gpu.cmd_execute_commands(commands, &[secondary]);
        gpu.cmd_update_buffer(commands, buffer.handle, 12, &3u32.to_ne_bytes());
        labels.cmd_end_debug_utils_label(commands);
    });
    assert_eq!(buffer.words(), [1, 2, 2, 3]);
}

#[test]
fn a_buffer_runs_again_until_it_begins_anew() {
    let gpu = Gpu::new();
    let buffer = gpu.buffer(&[1, 2, 3, 4]);
    let shift = [0, 4, 8].map(|at| vk::BufferCopy { src_offset: at + 4, dst_offset: at, size: 4 });
    let commands = gpu.record(|commands| unsafe {
        shift
            .iter()
            .for_each(|&it| gpu.cmd_copy_buffer(commands, buffer.handle, buffer.handle, &[it]));
    });
    gpu.submit(&[commands, commands], vk::Fence::null()).unwrap();
    unsafe {
        gpu.begin_command_buffer(commands, &Default::default()).unwrap();
        gpu.end_command_buffer(commands).unwrap();
    }
    gpu.submit(&[commands], vk::Fence::null()).unwrap();
    assert_eq!(buffer.words(), [3, 4, 4, 4]);
}

#[test]
fn a_fence_waits_for_another_threads_submission() {
    let gpu = Gpu::new();
    let fences = [gpu.fence(), gpu.fence()];
    unsafe {
        assert_eq!(gpu.wait_for_fences(&fences, false, 1000), Err(vk::Result::TIMEOUT));
        thread::scope(|scope| {
            let waiter = scope.spawn(|| gpu.wait_for_fences(&fences, false, u64::MAX));
            gpu.submit(&[], fences[1]).unwrap();
            assert_eq!(waiter.join().unwrap(), Ok(()));
        });
        assert_eq!(gpu.wait_for_fences(&fences, true, 0), Err(vk::Result::TIMEOUT));
        assert_eq!(fences.map(|fence| gpu.get_fence_status(fence)), [Ok(false), Ok(true)]);
        gpu.reset_fences(&fences).unwrap();
        assert_eq!(gpu.get_fence_status(fences[1]), Ok(false));
    }
}

#[test]
fn the_host_and_commands_set_events() {
    let gpu = Gpu::new();
    unsafe {
        let events = [(); 2].map(|()| gpu.create_event(&Default::default(), None).unwrap());
        gpu.set_event(events[0]).unwrap();
        assert_eq!(events.map(|event| gpu.get_event_status(event)), [Ok(true), Ok(false)]);
        gpu.run(|commands| {
            gpu.cmd_reset_event(commands, events[0], vk::PipelineStageFlags::TRANSFER);
            gpu.cmd_set_event(commands, events[1], vk::PipelineStageFlags::TRANSFER);
        });
        assert_eq!(events.map(|event| gpu.get_event_status(event)), [Ok(false), Ok(true)]);
    }
}

#[test]
fn a_query_that_has_not_ended_leaves_its_place_alone() {
    let gpu = Gpu::new();
    let info = vk::QueryPoolCreateInfo::default().query_type(vk::QueryType::OCCLUSION);
    let flags = vk::QueryResultFlags::WITH_AVAILABILITY;
    unsafe {
        let pool = gpu.create_query_pool(&info.query_count(3), None).unwrap();
        gpu.run(|commands| {
            gpu.cmd_reset_query_pool(commands, pool, 0, 3);
            gpu.cmd_begin_query(commands, pool, 2, vk::QueryControlFlags::PRECISE);
            gpu.cmd_end_query(commands, pool, 2);
        });
        let mut narrow = [[9u32; 3]; 2];
        assert_eq!(
            gpu.get_query_pool_results(pool, 1, &mut narrow, flags),
            Err(vk::Result::NOT_READY)
        );
        assert_eq!(narrow, [[9, 0, 9], [0, 1, 9]]);
        let mut wide = [[u64::MAX; 2]];
        let flags = flags | vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        assert_eq!(gpu.get_query_pool_results(pool, 2, &mut wide, flags), Ok(()));
        assert_eq!(wide, [[0, 1]]);
    }
}

#[test]
fn a_pipeline_cache_has_the_header_that_names_the_device() {
    let gpu = Gpu::new();
    unsafe {
        let device = gpu.instance.get_physical_device_properties(gpu.physical);
        let cache = gpu.create_pipeline_cache(&Default::default(), None).unwrap();
        let words = [32, 1, device.vendor_id, device.device_id].map(u32::to_le_bytes);
        let header = [words.as_flattened(), &device.pipeline_cache_uuid].concat();
        assert_eq!(gpu.get_pipeline_cache_data(cache), Ok(header));
    }
}
