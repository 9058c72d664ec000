//! Command buffers and their pools.

use std::sync::Arc;

use ash::vk::{self, Handle};
use parking_lot::Mutex;

use super::context::Context;
use super::device::Device;
use super::failure::{Outcome, catch, guard, guard_void};
use super::ffi::{Array, Count, Dispatchable, Given, Ignored, Out, Owners, Slot, Slots};
use super::objects::{Objects, handles};
use crate::model::{Command, Recorder};

handles!(CommandPool => Owners<CommandBuffer>);

pub struct CommandBuffer {
    context: Arc<Context>,
    pub recorder: Mutex<Recorder>,
}

pub type Commands = Dispatchable<CommandBuffer>;

impl CommandBuffer {
    /// The body of every `vkCmd` call. They return nothing, so a failure spoils the buffer, and is
    /// told when it ends.
    #[inline]
    pub fn record(&self, work: impl FnOnce(&mut Recorder, &Objects) -> Outcome) {
        let mut recorder = self.recorder.lock();
        if let Err(failure) = catch(|| work(&mut recorder, &self.context.objects)) {
            recorder.fail(failure.into());
        }
    }

    /// Records one command.
    #[inline]
    pub fn push(&self, make: impl FnOnce(&Objects) -> Outcome<Command>) {
        self.record(|recorder, objects| make(objects).map(|command| recorder.push(command)));
    }

    /// Records a command for each of `regions`.
    #[inline]
    pub fn push_each<R, C: Into<Command>>(
        &self,
        regions: impl IntoIterator<Item = R>,
        make: impl Fn(&Objects, R) -> Outcome<C>,
    ) {
        self.record(|recorder, objects| {
            let mut commands = regions.into_iter().map(|region| make(objects, region));
            commands.try_for_each(|command| command.map(|command| recorder.push(command)))
        });
    }

    /// Records what needs no object and cannot fail.
    #[inline]
    pub fn edit(&self, work: impl FnOnce(&mut Recorder)) {
        self.record(|recorder, _| {
            work(recorder);
            Ok(())
        });
    }

    fn reset(&self) {
        *self.recorder.lock() = Recorder::default();
    }
}

pub extern "system" fn allocate(
    device: Device,
    info: &Given<vk::CommandBufferAllocateInfo>,
    mut buffers: Slots<Out<vk::CommandBuffer>>,
) -> vk::Result {
    guard(|| {
        let buffers = buffers.of(*info.count());
        buffers.iter_mut().for_each(|buffer| buffer.set(vk::CommandBuffer::null()));
        let pool = device.objects.get(info.command_pool)?;
        for buffer in buffers {
            let context = Arc::clone(&device.context);
            buffer.set(pool.insert(CommandBuffer { context, recorder: Mutex::default() }));
        }
        Ok(())
    })
}

pub extern "system" fn free(
    device: Device,
    pool: vk::CommandPool,
    count: Count,
    buffers: Array<vk::CommandBuffer>,
) {
    guard_void(|| {
        let pool = device.objects.get(pool)?;
        buffers.of(count).iter().for_each(|buffer| pool.remove(buffer.as_raw()));
        Ok(())
    });
}

pub extern "system" fn reset_pool(
    device: Device,
    pool: vk::CommandPool,
    _: vk::CommandPoolResetFlags,
) -> vk::Result {
    guard(|| device.objects.get(pool).map(|pool| pool.for_each(CommandBuffer::reset)))
}

/// A pool keeps no memory of its own.
pub extern "system" fn trim_pool(_: Device, _: vk::CommandPool, _: vk::CommandPoolTrimFlags) {}

pub extern "system" fn reset(commands: Commands, _: vk::CommandBufferResetFlags) -> vk::Result {
    guard(|| {
        commands.reset();
        Ok(())
    })
}

/// A secondary buffer needs nothing of what it inherits.
pub extern "system" fn begin(commands: Commands, _info: Ignored) -> vk::Result {
    reset(commands, vk::CommandBufferResetFlags::empty())
}

pub extern "system" fn end(commands: Commands) -> vk::Result {
    guard(|| Ok(commands.recorder.lock().commands().map(drop)?))
}
