//! Surfaces, and what their swapchains may be like.

use ash::vk::{self, ImageUsageFlags as Usage};
use goldraster_base::limits::IMAGE_SIDE;
use goldraster_core::Result;

use super::x11::Window;
use crate::vulkan::device::{Device, Physical};
use crate::vulkan::failure::{Failure, Outcome, guard, guard_void};
use crate::vulkan::ffi::{Dispatchable, Given, Ignored, Out, Reply, Room, Slot, Slots};
use crate::vulkan::instance::Instance;
use crate::vulkan::objects::handles;

handles!(SurfaceKHR => Surface);

/// The images that a swapchain may have.
pub const MOST_IMAGES: u32 = 8;

pub const FORMATS: [vk::Format; 4] = [
    vk::Format::B8G8R8A8_SRGB,
    vk::Format::B8G8R8A8_UNORM,
    vk::Format::R8G8B8A8_SRGB,
    vk::Format::R8G8B8A8_UNORM,
];

pub struct Surface {
    /// A headless one has none.
    pub window: Option<Window>,
}

impl Surface {
    /// Its size, unless it takes its swapchain's.
    pub fn size(&self) -> Outcome<Option<vk::Extent2D>> {
        let size = self.window.as_ref().map(Window::size).transpose();
        size.map_err(Failure::with(vk::Result::ERROR_SURFACE_LOST_KHR))
    }

    fn capabilities(&self) -> Outcome<vk::SurfaceCapabilitiesKHR> {
        let square = |side| vk::Extent2D { width: side, height: side };
        Ok(vk::SurfaceCapabilitiesKHR {
            min_image_count: 2,
            max_image_count: MOST_IMAGES,
            current_extent: self.size()?.unwrap_or(square(u32::MAX)),
            min_image_extent: square(1),
            max_image_extent: square(IMAGE_SIDE),
            max_image_array_layers: 1,
            supported_transforms: vk::SurfaceTransformFlagsKHR::IDENTITY,
            current_transform: vk::SurfaceTransformFlagsKHR::IDENTITY,
            supported_composite_alpha: vk::CompositeAlphaFlagsKHR::OPAQUE
                | vk::CompositeAlphaFlagsKHR::INHERIT,
            supported_usage_flags: Usage::TRANSFER_SRC
                | Usage::TRANSFER_DST
                | Usage::SAMPLED
                | Usage::STORAGE
                | Usage::COLOR_ATTACHMENT
                | Usage::INPUT_ATTACHMENT,
        })
    }
}

fn create(
    instance: &Instance,
    surface: &mut Out<vk::SurfaceKHR>,
    open: impl FnOnce() -> Result<Option<Window>>,
) -> vk::Result {
    guard(|| {
        surface.set(instance.physical.surfaces.insert(Surface { window: open()? }));
        Ok(())
    })
}

pub extern "system" fn create_headless(
    instance: Dispatchable<Instance>,
    _info: Ignored,
    _: Ignored,
    surface: &mut Out<vk::SurfaceKHR>,
) -> vk::Result {
    create(&instance, surface, || Ok(None))
}

pub extern "system" fn create_xcb(
    instance: Dispatchable<Instance>,
    info: &Given<vk::XcbSurfaceCreateInfoKHR>,
    _: Ignored,
    surface: &mut Out<vk::SurfaceKHR>,
) -> vk::Result {
    create(&instance, surface, || Window::of_xcb(info).map(Some))
}

pub extern "system" fn create_xlib(
    instance: Dispatchable<Instance>,
    info: &Given<vk::XlibSurfaceCreateInfoKHR>,
    _: Ignored,
    surface: &mut Out<vk::SurfaceKHR>,
) -> vk::Result {
    create(&instance, surface, || Window::of_xlib(info).map(Some))
}

pub extern "system" fn destroy(
    instance: Dispatchable<Instance>,
    surface: vk::SurfaceKHR,
    _: Ignored,
) {
    guard_void(|| instance.physical.surfaces.remove(surface).map(drop));
}

pub extern "system" fn get_support(
    _: Physical,
    _family: u32,
    _: vk::SurfaceKHR,
    is_supported: &mut Out<vk::Bool32>,
) -> vk::Result {
    is_supported.set(vk::TRUE);
    vk::Result::SUCCESS
}

/// For xcb and Xlib, whose visuals' ids differ in type.
pub extern "system" fn get_x11_support<Visual>(
    _: Physical,
    _family: u32,
    _connection: Ignored,
    _: Visual,
) -> vk::Bool32 {
    vk::TRUE
}

pub extern "system" fn get_capabilities(
    physical: Physical,
    surface: vk::SurfaceKHR,
    out: &mut Out<vk::SurfaceCapabilitiesKHR>,
) -> vk::Result {
    guard(|| physical.surfaces.get(surface)?.capabilities().map(|it| out.set(it)))
}

pub extern "system" fn get_capabilities2(
    physical: Physical,
    info: &vk::PhysicalDeviceSurfaceInfo2KHR,
    reply: &mut Reply<vk::SurfaceCapabilities2KHR>,
) -> vk::Result {
    guard(|| {
        let capabilities = physical.surfaces.get(info.surface)?.capabilities()?;
        reply.set(vk::SurfaceCapabilities2KHR::default().surface_capabilities(capabilities));
        Ok(())
    })
}

fn formats() -> [vk::SurfaceFormatKHR; FORMATS.len()] {
    let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
    FORMATS.map(|format| vk::SurfaceFormatKHR { format, color_space })
}

pub extern "system" fn get_formats(
    _: Physical,
    _: vk::SurfaceKHR,
    room: &mut Room,
    slots: Slots<Out<vk::SurfaceFormatKHR>>,
) -> vk::Result {
    slots.list(room, formats())
}

pub extern "system" fn get_formats2(
    _: Physical,
    _info: Ignored,
    room: &mut Room,
    slots: Slots<Reply<vk::SurfaceFormat2KHR>>,
) -> vk::Result {
    slots.list(room, formats().map(|it| vk::SurfaceFormat2KHR::default().surface_format(it)))
}

/// They are all alike: every image is shown, at once.
pub extern "system" fn get_present_modes(
    _: Physical,
    _: vk::SurfaceKHR,
    room: &mut Room,
    slots: Slots<Out<vk::PresentModeKHR>>,
) -> vk::Result {
    use vk::PresentModeKHR as Mode;
    slots.list(room, [Mode::FIFO, Mode::IMMEDIATE, Mode::MAILBOX])
}

pub extern "system" fn get_present_rectangles(
    physical: Physical,
    surface: vk::SurfaceKHR,
    room: &mut Room,
    slots: Slots<Out<vk::Rect2D>>,
) -> vk::Result {
    guard(|| {
        let size = physical.surfaces.get(surface)?.size()?;
        let size = size.unwrap_or(vk::Extent2D { width: IMAGE_SIDE, height: IMAGE_SIDE });
        Ok(slots.list(room, [size.into()]).result()?)
    })
}

pub extern "system" fn get_group_capabilities(
    _: Device,
    reply: &mut Reply<vk::DeviceGroupPresentCapabilitiesKHR>,
) -> vk::Result {
    reply.set(vk::DeviceGroupPresentCapabilitiesKHR {
        present_mask: std::array::from_fn(|device| (device == 0).into()),
        modes: vk::DeviceGroupPresentModeFlagsKHR::LOCAL,
        ..Default::default()
    });
    vk::Result::SUCCESS
}

pub extern "system" fn get_group_present_modes(
    _: Device,
    _: vk::SurfaceKHR,
    modes: &mut Out<vk::DeviceGroupPresentModeFlagsKHR>,
) -> vk::Result {
    modes.set(vk::DeviceGroupPresentModeFlagsKHR::LOCAL);
    vk::Result::SUCCESS
}
