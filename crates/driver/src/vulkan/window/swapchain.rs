//! Swapchains. Their images are handed out in turn, so a program sees the same ones on every run.

use std::collections::VecDeque;
use std::sync::Arc;

use ash::vk;
use goldraster_core::{Aspect, Format, Result, TextureDescriptor};
use parking_lot::Mutex;

use super::surface::{FORMATS, MOST_IMAGES, Surface};
use super::x11::Window;
use crate::model::Image;
use crate::vulkan::context::Context;
use crate::vulkan::convert;
use crate::vulkan::device::{Device, Queue};
use crate::vulkan::failure::{Failure, Outcome, guard, guard_void};
use crate::vulkan::ffi::{Given, Ignored, Out, Room, Slot, Slots};
use crate::vulkan::objects::handles;

handles!(SwapchainKHR => Swapchain);

pub struct Swapchain {
    surface: Arc<Surface>,
    size: vk::Extent2D,
    images: Vec<vk::Image>,
    /// The indices of those that the program has not acquired.
    free: Mutex<VecDeque<u32>>,
}

impl Swapchain {
    pub fn image(&self, index: u32) -> Outcome<vk::Image> {
        let image = self.images.get(index as usize).copied();
        image.ok_or_else(|| Failure::invalid(format!("the swapchain has no image {index}")))
    }
}

pub extern "system" fn create(
    device: Device,
    info: &vk::SwapchainCreateInfoKHR,
    _: Ignored,
    swapchain: &mut Out<vk::SwapchainKHR>,
) -> vk::Result {
    device.create(swapchain, |objects| {
        let surface = device.surfaces.get(info.surface)?;
        let count = info.min_image_count;
        let format = info.image_format;
        if !(1..=MOST_IMAGES).contains(&count) || !FORMATS.contains(&format) {
            return Err(Failure::invalid(format!(
                "a swapchain cannot have {count} images of {format:?}"
            )));
        }
        let size = info.image_extent;
        let shape = TextureDescriptor::new(convert::format(format)?, size.width, size.height);
        let images: Result<Vec<_>> = (0..count).map(|_| Image::new(shape)).collect();
        let images = images.map_err(Failure::with(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY))?;
        let images = images.into_iter().map(|image| objects.insert(image)).collect();
        Ok(Swapchain { surface, size, images, free: Mutex::new((0..count).collect()) })
    })
}

pub extern "system" fn destroy(device: Device, swapchain: vk::SwapchainKHR, _: Ignored) {
    guard_void(|| {
        let swapchain = device.objects.remove(swapchain)?;
        let mut images = swapchain.iter().flat_map(|swapchain| &swapchain.images);
        images.try_for_each(|&image| device.objects.remove(image).map(drop))
    });
}

pub extern "system" fn get_images(
    device: Device,
    swapchain: vk::SwapchainKHR,
    room: &mut Room,
    slots: Slots<Out<vk::Image>>,
) -> vk::Result {
    guard(|| Ok(slots.list(room, device.objects.get(swapchain)?.images.clone()).result()?))
}

pub extern "system" fn acquire(
    device: Device,
    swapchain: vk::SwapchainKHR,
    nanoseconds: u64,
    _: vk::Semaphore,
    fence: vk::Fence,
    index: &mut Out<u32>,
) -> vk::Result {
    guard(|| {
        device.check()?;
        // Only a present frees an image, and none may run meanwhile, so waiting cannot help.
        let none_free = if nanoseconds == 0 { vk::Result::NOT_READY } else { vk::Result::TIMEOUT };
        index.set(device.objects.get(swapchain)?.free.lock().pop_front().ok_or(none_free)?);
        device.signal(fence)
    })
}

pub extern "system" fn acquire2(
    device: Device,
    info: &vk::AcquireNextImageInfoKHR,
    index: &mut Out<u32>,
) -> vk::Result {
    acquire(device, info.swapchain, info.timeout, info.semaphore, info.fence, index)
}

pub extern "system" fn present(queue: Queue, info: &Given<vk::PresentInfoKHR>) -> vk::Result {
    let each = info.chains().iter().zip(info.indices());
    let results: Vec<_> =
        each.map(|(&it, &index)| guard(|| present_one(&queue, it, index))).collect();
    info.answer(&results);
    // An error comes before SUBOPTIMAL, and that before SUCCESS.
    let gravest = results.into_iter().max_by_key(|it| (it.as_raw() < 0, it.as_raw()));
    gravest.unwrap_or(vk::Result::SUCCESS)
}

fn present_one(context: &Context, swapchain: vk::SwapchainKHR, index: u32) -> Outcome {
    context.check()?;
    let swapchain = context.objects.get(swapchain)?;
    let image = context.objects.get(swapchain.image(index)?)?;
    let mut free = swapchain.free.lock();
    if free.contains(&index) {
        return Err(Failure::invalid(format!("the image {index} is presented, but not acquired")));
    }
    free.push_back(index);
    if let Some(journal) = &context.journal {
        journal.lock().present(&image);
    }
    if let Some(window) = &swapchain.surface.window {
        show(window, &image).map_err(Failure::with(vk::Result::ERROR_SURFACE_LOST_KHR))?;
    }
    let is_resized = swapchain.surface.size()?.is_some_and(|size| size != swapchain.size);
    if is_resized { Err(vk::Result::SUBOPTIMAL_KHR.into()) } else { Ok(()) }
}

fn show(window: &Window, image: &Image) -> Result<()> {
    let shape = image.descriptor();
    let contents = image.contents();
    let bytes = contents.storage().bytes(Aspect::Main, 0)?;
    if shape.format.without_srgb() == Format::Bgra8 {
        return window.show(shape.size.x, bytes);
    }
    let swapped: Vec<_> = bytes.as_chunks().0.iter().map(|&[r, g, b, a]| [b, g, r, a]).collect();
    window.show(shape.size.x, swapped.as_flattened())
}
