//! The logical device.

use std::ops::Deref;
use std::sync::{Arc, Weak};

use ash::vk;
use goldraster_core::DeviceOptions;

use super::context::Context;
use super::failure::{Failure, guard, guard_void};
use super::ffi::{Dispatchable, Given, Ignored, Out, Owned, Owners, Slot};
use super::objects::{Handle, Objects};
use super::offer::{extensions, features};
use crate::environment;
use crate::journal::Journal;

pub struct PhysicalDevice {
    pub options: DeviceOptions,
    pub devices: Arc<Owners<LogicalDevice>>,
    pub surfaces: Arc<Objects>,
}

pub struct LogicalDevice {
    /// The queue is nothing but the context, under a handle of its own.
    pub context: Owned<Arc<Context>>,
    owners: Weak<Owners<Self>>,
}

pub type Physical = Dispatchable<PhysicalDevice>;
pub type Device = Dispatchable<LogicalDevice>;
pub type Queue = Dispatchable<Arc<Context>>;

impl Deref for LogicalDevice {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}

impl Drop for LogicalDevice {
    /// A command buffer that the program forgot would keep the context, and its threads.
    fn drop(&mut self) {
        self.objects.clear();
    }
}

pub extern "system" fn create_device(
    physical: Physical,
    info: &Given<vk::DeviceCreateInfo>,
    _: Ignored,
    device: &mut Out<vk::Device>,
) -> vk::Result {
    guard(|| {
        extensions::check(extensions::DEVICE, info.extensions())?;
        features::check(info)?;
        let failed = Failure::with(vk::Result::ERROR_INITIALIZATION_FAILED);
        let threads = goldraster_core::Device::new(physical.options).map_err(&failed)?;
        environment::note_opened().map_err(&failed)?;
        let journal = environment::journals().map(|folder| Journal::create(&folder));
        let journal = journal.transpose().map_err(failed)?;
        let context = Context::new(threads, physical.surfaces.clone(), journal);
        device.set(physical.devices.insert(LogicalDevice {
            context: Owned::new(context.into()),
            owners: Arc::downgrade(&physical.devices),
        }));
        Ok(())
    })
}

pub extern "system" fn destroy_device(device: Option<Device>, _: Ignored) {
    guard_void(|| {
        if let Some(device) = device
            && let Some(owners) = device.owners.upgrade()
        {
            owners.remove(device.address());
        }
        Ok(())
    });
}

pub extern "system" fn get_device_queue(
    device: Device,
    _family: u32,
    _index: u32,
    queue: &mut Out<vk::Queue>,
) {
    queue.set(device.context.handle());
}

pub extern "system" fn get_device_queue2(
    device: Device,
    info: &vk::DeviceQueueInfo2,
    queue: &mut Out<vk::Queue>,
) {
    queue.set(if info.flags.is_empty() { device.context.handle() } else { vk::Queue::null() });
}

/// The `vkDestroy` of any object that has no children.
pub extern "system" fn destroy<H: Handle>(device: Device, handle: H, _: Ignored) {
    guard_void(|| device.objects.remove(handle).map(drop));
}

/// The `vkCreate` of any object that holds nothing of its description.
pub extern "system" fn create<H: Handle<Object: Default>>(
    device: Device,
    _info: Ignored,
    _: Ignored,
    handle: &mut Out<H>,
) -> vk::Result {
    device.create(handle, |_| Ok(H::Object::default()))
}
