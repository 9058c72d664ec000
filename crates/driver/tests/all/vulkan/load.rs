//! Many threads, many devices, many submissions, and a sudden end.

use std::sync::mpsc;
use std::thread;

use ash::vk;

use super::gpu::{ALL_COLOR, Gpu};
use super::process::{alone, assert_says};

#[test]
fn threads_create_and_record_at_once() {
    const COUNT: u32 = 200;
    let gpu = Gpu::new();
    let target = gpu.buffer(&[0; 16 * COUNT as usize]);
    let handle = target.handle;
    let record = |thread: u32| {
        gpu.record(|commands| {
            for number in (0..COUNT).map(|at| thread * COUNT + at) {
                let region =
                    vk::BufferCopy { src_offset: 0, dst_offset: 4 * u64::from(number), size: 4 };
                unsafe {
                    gpu.cmd_copy_buffer(commands, gpu.buffer(&[number]).handle, handle, &[region]);
                    gpu.destroy_fence(gpu.fence(), None);
                }
            }
        })
    };
    let buffers = thread::scope(|scope| {
        let threads: Vec<_> = (0..16).map(|number| scope.spawn(move || record(number))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect::<Vec<_>>()
    });
    gpu.submit(&buffers, vk::Fence::null()).unwrap();
    assert!(target.words().into_iter().eq(0..16 * COUNT));
}

#[cfg(target_os = "linux")]
fn count_threads() -> usize {
    // The system lists a thread for a moment after it is joined.
    thread::sleep(std::time::Duration::from_millis(500));
    std::fs::read_dir("/proc/self/task").unwrap().count()
}

/// Checks that `repeat` leaves no thread and next to no memory, once a few rounds have warmed up.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn assert_no_growth(rounds: u32, mut repeat: impl FnMut()) {
    let mut after = |rounds| {
        (0..rounds).for_each(|_| repeat());
        let threads = count_threads();
        let heap = unsafe { libc::mallinfo2() };
        (threads, heap.uordblks + heap.hblkhd)
    };
    let (threads, bytes) = after(rounds / 10);
    let (threads_after, bytes_after) = after(rounds);
    assert_eq!(threads_after, threads);
    assert!(bytes_after < bytes + (64 << 10), "{bytes} bytes have become {bytes_after}");
}

/// None of their objects is destroyed first.
#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[ignore = "slow"]
fn a_thousand_devices_leave_nothing() {
    use super::shaders::{Compute, scale};

    let lines = alone(&[(goldraster_driver::THREADS_VARIABLE, "2")], || {
        assert_no_growth(1000, || {
            let gpu = Gpu::new();
            let buffer = gpu.buffer(&[1; 4096]);
            let image = gpu.image(vk::Format::R32_UINT, 64, 64).unwrap();
            let compute =
                Compute::new(&gpu, &scale(), vk::DescriptorType::STORAGE_BUFFER, 1).unwrap();
            gpu.run(|commands| unsafe {
                gpu.cmd_fill_buffer(commands, buffer.handle, 0, 4, 2);
                clear(&gpu, commands, image);
                compute.bind(&gpu, commands, compute.set(&gpu), &[]);
                gpu.cmd_dispatch(commands, 1, 1, 1);
            });
            assert_eq!(buffer.words()[..2], [2, 1]);
        });
    });
    assert_says(&lines, &[]);
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[ignore = "slow"]
fn a_million_submissions_leave_nothing() {
    let lines = alone(&[], || {
        let gpu = Gpu::new();
        let buffer = gpu.buffer(&[0]);
        let commands = gpu.record(|_| {});
        let fences = [gpu.fence()];
        let mut count = 0;
        assert_no_growth(1_000_000, || unsafe {
            count += 1;
            gpu.begin_command_buffer(commands, &Default::default()).unwrap();
            gpu.cmd_fill_buffer(commands, buffer.handle, 0, 4, count);
            gpu.end_command_buffer(commands).unwrap();
            gpu.submit(&[commands], fences[0]).unwrap();
            gpu.wait_for_fences(&fences, true, 0).unwrap();
            gpu.reset_fences(&fences).unwrap();
            assert_eq!(buffer.words(), [count]);
        });
    });
    assert_says(&lines, &[]);
}

/// The loader may unload the library after each instance, so a forgotten device must end first.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs the Vulkan loader"]
fn no_thread_outlives_the_library() {
    let manifest = concat!(env!("CARGO_TARGET_TMPDIR"), "/driver.json");
    let lines = alone(&[("VK_DRIVER_FILES", manifest)], || unsafe {
        let library = std::env::current_exe().unwrap().with_file_name("libgoldraster_icd.so");
        std::fs::write(manifest, goldraster_driver::manifest(library.to_str().unwrap())).unwrap();
        let loader = libloading::Library::new("libvulkan.so.1").unwrap();
        let get_instance_proc_addr = *loader.get(b"vkGetInstanceProcAddr").unwrap();
        let entry = ash::Entry::from_static_fn(ash::StaticFn { get_instance_proc_addr });
        let threads = count_threads();
        for round in 0..20 {
            let instance = entry.create_instance(&Default::default(), None).unwrap();
            let physical = instance.enumerate_physical_devices().unwrap()[0];
            super::gpu::open(&instance, physical, Default::default()).unwrap();
            assert!(round > 0 || count_threads() > threads);
            instance.destroy_instance(None);
        }
        assert_eq!(count_threads(), threads);
    });
    assert_says(&lines, &[]);
}

#[test]
fn a_program_may_exit_in_the_middle_of_a_frame() {
    let lines = alone(&[], || {
        let (started, start) = mpsc::channel();
        thread::spawn(move || {
            let gpu = Gpu::new();
            let image = gpu.image(vk::Format::R32_UINT, 1024, 1024).unwrap();
            let commands = gpu.record(|commands| clear(&gpu, commands, image));
            loop {
                gpu.submit(&[commands; 4], vk::Fence::null()).unwrap();
                _ = started.send(());
            }
        });
        start.recv().unwrap();
    });
    assert_says(&lines, &[]);
}

fn clear(gpu: &Gpu, commands: vk::CommandBuffer, image: vk::Image) {
    let color = vk::ClearColorValue { uint32: [5; 4] };
    unsafe {
        gpu.cmd_clear_color_image(commands, image, vk::ImageLayout::GENERAL, &color, &[ALL_COLOR])
    };
}
