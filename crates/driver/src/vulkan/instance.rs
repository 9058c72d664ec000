//! The instance, and its one physical device.

use std::sync::Arc;

use ash::vk;

use super::device::PhysicalDevice;
use super::failure::{Failure, guard, guard_void};
use super::ffi::{
    Dispatchable, Given, Ignored, Out, Owned, Owners, Reply, Room, Slot, Slots, Text,
};
use super::offer::extensions;
use crate::environment;

/// Its devices, and so their threads, end with it at the latest: next the loader unloads us.
pub struct Instance {
    pub physical: Owned<PhysicalDevice>,
}

static INSTANCES: Owners<Instance> = Owners::new();

pub extern "system" fn enumerate_instance_version(version: &mut Out<u32>) -> vk::Result {
    version.set(vk::API_VERSION_1_1);
    vk::Result::SUCCESS
}

pub extern "system" fn enumerate_instance_extension_properties(
    layer: Text,
    room: &mut Room,
    slots: Slots<Out<vk::ExtensionProperties>>,
) -> vk::Result {
    extensions::list(extensions::INSTANCE, &layer, room, slots)
}

pub extern "system" fn enumerate_instance_layer_properties(
    room: &mut Room,
    slots: Slots<Out<vk::LayerProperties>>,
) -> vk::Result {
    slots.list(room, [])
}

pub extern "system" fn create_instance(
    info: &Given<vk::InstanceCreateInfo>,
    _: Ignored,
    instance: &mut Out<vk::Instance>,
) -> vk::Result {
    guard(|| {
        extensions::check(extensions::INSTANCE, info.extensions())?;
        let options = environment::device_options();
        let options = options.map_err(Failure::with(vk::Result::ERROR_INITIALIZATION_FAILED))?;
        let physical =
            PhysicalDevice { options, devices: Arc::default(), surfaces: Arc::default() };
        instance.set(INSTANCES.insert(Instance { physical: Owned::new(physical) }));
        Ok(())
    })
}

pub extern "system" fn destroy_instance(instance: Option<Dispatchable<Instance>>, _: Ignored) {
    guard_void(|| {
        instance.inspect(|instance| INSTANCES.remove(instance.address()));
        Ok(())
    });
}

pub extern "system" fn enumerate_physical_devices(
    instance: Dispatchable<Instance>,
    room: &mut Room,
    slots: Slots<Out<vk::PhysicalDevice>>,
) -> vk::Result {
    slots.list(room, [instance.physical.handle()])
}

pub extern "system" fn enumerate_physical_device_groups(
    instance: Dispatchable<Instance>,
    room: &mut Room,
    slots: Slots<Reply<vk::PhysicalDeviceGroupProperties>>,
) -> vk::Result {
    let group = vk::PhysicalDeviceGroupProperties::default();
    slots.list(room, [group.physical_devices(&[instance.physical.handle()])])
}
