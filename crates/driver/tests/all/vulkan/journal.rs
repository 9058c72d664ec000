//! A device keeps a journal if the environment asks for one.

use std::fs;

use ash::{ext, khr, vk};
use goldraster_capture::{Capture, Recording};
use goldraster_driver::JOURNALS_VARIABLE;

use super::gpu::{ALL_COLOR, Gpu, entry};
use super::process::alone;

fn clear(gpu: &Gpu, image: vk::Image, float32: [f32; 4]) {
    let color = vk::ClearColorValue { float32 };
    gpu.run(|it| unsafe {
        gpu.cmd_clear_color_image(it, image, vk::ImageLayout::GENERAL, &color, &[ALL_COLOR])
    });
}

#[test]
fn each_device_has_its_own_with_what_it_read_back_or_presented() {
    let folder = tempfile::tempdir().unwrap();
    alone(&[(JOURNALS_VARIABLE, folder.path().to_str().unwrap())], || {
        // This process ends without cleaning up.
        fs::remove_dir(folder.path()).unwrap();

        let [reading, showing] = [Gpu::new(), Gpu::new()];
        let image = reading.image(vk::Format::R8G8B8A8_UNORM, 2, 1).unwrap();
        clear(&reading, image, [0.0, 1.0, 0.0, 0.2]);
        reading.read_image(image, 2, 1);

        let swapchains = khr::swapchain::Device::new(&showing.instance, &showing);
        let headless = ext::headless_surface::Instance::new(&entry(), &showing.instance);
        unsafe {
            let info = vk::SwapchainCreateInfoKHR::default()
                .surface(headless.create_headless_surface(&Default::default(), None).unwrap())
                .min_image_count(2)
                .image_format(vk::Format::B8G8R8A8_UNORM)
                .image_extent(vk::Extent2D { width: 1, height: 1 });
            let chains = [swapchains.create_swapchain(&info, None).unwrap()];
            swapchains
                .acquire_next_image(chains[0], 0, vk::Semaphore::null(), showing.fence())
                .unwrap();
            clear(
                &showing,
                swapchains.get_swapchain_images(chains[0]).unwrap()[0],
                [1.0, 0.0, 0.0, 0.2],
            );
            let present = vk::PresentInfoKHR::default().swapchains(&chains).image_indices(&[0]);
            swapchains.queue_present(showing.queue, &present).unwrap();
        }
        // A program need not destroy anything.
        std::mem::forget([reading, showing]);
    });
    let picture = |device: &str| {
        let recording = Recording::open(&folder.path().join(device)).unwrap();
        let [picture] = &recording.pictures()[..] else { panic!("one picture is expected") };
        let capture = Capture::from_bytes(recording.capture(picture).unwrap()).unwrap();
        (picture.to_string(), capture.render().unwrap().to_rgba8().into_owned())
    };
    assert_eq!(picture("1"), ("2x1 rgba8, read back".into(), [0, 255, 0, 51].repeat(2)));
    assert_eq!(picture("2"), ("1x1 bgra8, presented".into(), vec![255, 0, 0, 255]));
}
