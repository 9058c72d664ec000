//! The program's names for its objects and its commands.

use ash::vk::{self, Handle};

use super::command_buffer::Commands;
use super::device::{Device, Queue};
use super::failure::guard;
use super::ffi::{Dispatchable, Given, Ignored, Out, Slot};
use super::instance::Instance;
use super::pipeline::Pipeline;
use crate::model::Command;

pub extern "system" fn set_object_name(
    device: Device,
    info: &Given<vk::DebugUtilsObjectNameInfoEXT>,
) -> vk::Result {
    guard(|| {
        let name = info.text().get().filter(|name| !name.is_empty()).map(String::from);
        let raw = info.object_handle;
        match info.object_type {
            vk::ObjectType::IMAGE => device.objects.get(vk::Image::from_raw(raw))?.label.set(name),
            vk::ObjectType::PIPELINE => match &*device.objects.get(vk::Pipeline::from_raw(raw))? {
                Pipeline::Graphics(pipeline) => pipeline.label.set(name),
                Pipeline::Compute(pipeline) => pipeline.label.set(name),
            },
            // No message speaks of the others.
            _ => {}
        }
        Ok(())
    })
}

pub extern "system" fn set_object_tag(_: Device, _info: Ignored) -> vk::Result {
    vk::Result::SUCCESS
}

type Label<'a> = Given<vk::DebugUtilsLabelEXT<'a>>;

fn text(label: &Label) -> String {
    label.text().get().unwrap_or_default().into()
}

pub extern "system" fn begin_label(commands: Commands, label: &Label) {
    commands.push(|_| Ok(Command::BeginLabel(text(label))));
}

pub extern "system" fn end_label(commands: Commands) {
    commands.push(|_| Ok(Command::EndLabel));
}

pub extern "system" fn insert_label(commands: Commands, label: &Label) {
    commands.push(|_| Ok(Command::InsertLabel(text(label))));
}

/// A submission's messages name only the labels in its command buffers.
pub extern "system" fn queue_label(_: Queue, _label: Ignored) {}

pub extern "system" fn end_queue_label(_: Queue) {}

/// The driver speaks only on standard error, and the loader passes on the program's own messages.
/// So a messenger is never called from here.
pub extern "system" fn create_messenger(
    _: Dispatchable<Instance>,
    _info: Ignored,
    _: Ignored,
    messenger: &mut Out<vk::DebugUtilsMessengerEXT>,
) -> vk::Result {
    messenger.set(Handle::from_raw(1));
    vk::Result::SUCCESS
}

pub extern "system" fn destroy_messenger(
    _: Dispatchable<Instance>,
    _: vk::DebugUtilsMessengerEXT,
    _: Ignored,
) {
}

pub extern "system" fn submit_message(
    _: Dispatchable<Instance>,
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    _data: Ignored,
) {
}
