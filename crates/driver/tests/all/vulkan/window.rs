//! Swapchains.

use ash::{ext, khr, vk};

use super::gpu::{ALL_COLOR, Gpu, entry};

#[test]
fn a_headless_swapchain_lends_its_images_in_turn() {
    let gpu = Gpu::new();
    let swapchains = khr::swapchain::Device::new(&gpu.instance, &gpu);
    let headless = ext::headless_surface::Instance::new(&entry(), &gpu.instance);
    let surfaces = khr::surface::Instance::new(&entry(), &gpu.instance);
    unsafe {
        let surface = headless.create_headless_surface(&Default::default(), None).unwrap();
        let capabilities = surfaces.get_physical_device_surface_capabilities(gpu.physical, surface);
        assert_eq!(capabilities.unwrap().current_extent.width, u32::MAX);
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface)
            .min_image_count(2)
            .image_format(vk::Format::B8G8R8A8_UNORM)
            .image_extent(vk::Extent2D { width: 2, height: 1 })
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let chain = swapchains.create_swapchain(&info, None).unwrap();
        let acquire = |fence| swapchains.acquire_next_image(chain, 0, vk::Semaphore::null(), fence);

        let fence = gpu.fence();
        assert_eq!(acquire(fence), Ok((0, false)));
        assert_eq!(gpu.get_fence_status(fence), Ok(true));
        assert_eq!(acquire(gpu.fence()), Ok((1, false)));
        assert_eq!(acquire(gpu.fence()), Err(vk::Result::NOT_READY));

        let image = swapchains.get_swapchain_images(chain).unwrap()[1];
        let red = vk::ClearColorValue { float32: [1.0, 0.0, 0.0, 1.0] };
        gpu.run(|it| {
            gpu.cmd_clear_color_image(it, image, vk::ImageLayout::GENERAL, &red, &[ALL_COLOR])
        });
        assert_eq!(gpu.read_image(image, 2, 1), [u32::from_ne_bytes([0, 0, 255, 255]); 2]);

        let chains = [chain];
        let mut results = [vk::Result::ERROR_UNKNOWN];
        let present = vk::PresentInfoKHR::default().swapchains(&chains).image_indices(&[1]);
        assert_eq!(swapchains.queue_present(gpu.queue, &present.results(&mut results)), Ok(false));
        assert_eq!(results, [vk::Result::SUCCESS]);
        assert_eq!(acquire(gpu.fence()), Ok((1, false)));
        swapchains.destroy_swapchain(chain, None);
        surfaces.destroy_surface(surface, None);
    }
}
