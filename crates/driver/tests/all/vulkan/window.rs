//! Swapchains.

use std::ffi::{CString, c_char, c_int, c_uint, c_ulong, c_void};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use ash::{ext, khr, vk};

use super::gpu::{ALL_COLOR, COLOR_LAYER, Gpu, entry};

fn describe(
    surface: vk::SurfaceKHR,
    format: vk::Format,
    size: vk::Extent2D,
) -> vk::SwapchainCreateInfoKHR<'static> {
    vk::SwapchainCreateInfoKHR::default()
        .surface(surface)
        .min_image_count(2)
        .image_format(format)
        .image_extent(size)
        .image_array_layers(1)
        .image_usage(vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST)
}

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
        let info =
            describe(surface, vk::Format::B8G8R8A8_UNORM, vk::Extent2D { width: 2, height: 1 });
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

/// An X server of the test's own.
struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The picture takes several requests, and each pixel's colour is its number.
#[test]
#[ignore = "needs Xvfb and Xlib"]
fn a_window_shows_every_pixel() {
    type Pointer = *mut c_void;
    const SIZE: vk::Extent2D = vk::Extent2D { width: 401, height: 350 };
    const Z_PIXMAP: c_int = 2;
    let mut command = Command::new("Xvfb");
    command.args(["-displayfd", "1", "-screen", "0", "512x512x24", "-nolisten", "tcp"]);
    let mut server = Server(command.stdout(Stdio::piped()).spawn().unwrap());
    let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let name = CString::new(format!(":{number}")).unwrap();
    let xlib = unsafe { libloading::Library::new("libX11.so.6") }.unwrap();
    macro_rules! xlib {
        ($name:ident($($argument:expr => $kind:ty),*) -> $result:ty) => {
            xlib.get::<unsafe extern "C" fn($($kind),*) -> $result>(stringify!($name).as_bytes()).unwrap()($($argument),*)
        };
    }

    let gpu = Gpu::new();
    let swapchains = khr::swapchain::Device::new(&gpu.instance, &gpu);
    let numbers = 0..SIZE.width * SIZE.height;
    let red_first: Vec<_> = numbers.clone().map(|number| (number << 8).swap_bytes()).collect();
    let source = gpu.buffer(&red_first).handle;
    unsafe {
        let display = xlib!(XOpenDisplay(name.as_ptr() => *const c_char) -> Pointer);
        assert!(!display.is_null());
        let root = xlib!(XDefaultRootWindow(display => Pointer) -> c_ulong);
        let window = xlib!(XCreateSimpleWindow(
            display => Pointer, root => c_ulong, 3 => c_int, 5 => c_int, SIZE.width => c_uint,
            SIZE.height => c_uint, 0 => c_uint, 0 => c_ulong, 0 => c_ulong
        ) -> c_ulong);
        xlib!(XMapWindow(display => Pointer, window => c_ulong) -> c_int);
        xlib!(XSync(display => Pointer, 0 => c_int) -> c_int);

        let info = vk::XlibSurfaceCreateInfoKHR::default().dpy(display).window(window);
        let surface = khr::xlib_surface::Instance::new(&entry(), &gpu.instance)
            .create_xlib_surface(&info, None);
        let info = describe(surface.unwrap(), vk::Format::R8G8B8A8_UNORM, SIZE);
        let chains = [swapchains.create_swapchain(&info, None).unwrap()];
        let images = swapchains.get_swapchain_images(chains[0]).unwrap();
        let present = || {
            let (index, _) =
                swapchains.acquire_next_image(chains[0], 0, vk::Semaphore::null(), gpu.fence())?;
            let region = vk::BufferImageCopy::default()
                .image_subresource(COLOR_LAYER)
                .image_extent(SIZE.into());
            let image = images[index as usize];
            gpu.run(|it| {
                gpu.cmd_copy_buffer_to_image(it, source, image, vk::ImageLayout::GENERAL, &[region])
            });
            swapchains.queue_present(
                gpu.queue,
                &vk::PresentInfoKHR::default().swapchains(&chains).image_indices(&[index]),
            )
        };
        assert_eq!(present(), Ok(false));

        let shown = xlib!(XGetImage(
            display => Pointer, window => c_ulong, 0 => c_int, 0 => c_int, SIZE.width => c_uint,
            SIZE.height => c_uint, 0xff_ffff => c_ulong, Z_PIXMAP => c_int
        ) -> Pointer);
        for number in numbers {
            let [x, y] = [number % SIZE.width, number / SIZE.width].map(|at| at as c_int);
            let pixel = xlib!(XGetPixel(shown => Pointer, x => c_int, y => c_int) -> c_ulong);
            assert_eq!(pixel, c_ulong::from(number));
        }

        xlib!(XResizeWindow(display => Pointer, window => c_ulong, 9 => c_uint, 9 => c_uint) -> c_int);
        xlib!(XSync(display => Pointer, 0 => c_int) -> c_int);
        assert_eq!(present(), Ok(true), "a resized window is suboptimal");
        xlib!(XDestroyWindow(display => Pointer, window => c_ulong) -> c_int);
        xlib!(XSync(display => Pointer, 0 => c_int) -> c_int);
        assert_eq!(present(), Err(vk::Result::ERROR_SURFACE_LOST_KHR));
        xlib!(XCloseDisplay(display => Pointer) -> c_int);
    }
}
