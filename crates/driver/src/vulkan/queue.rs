//! The queue, and what waits for it. A submission has ended when its call returns.

use std::sync::atomic::{AtomicBool, Ordering};

use ash::vk;

use super::context::Context;
use super::device::{Device, Queue};
use super::failure::{Failure, Outcome, catch, guard};
use super::ffi::{Array, Count, Given, Ignored, Out};
use super::objects::handles;
use crate::model::Event;

handles! {
    Fence => AtomicBool,
    Event => Event,
    // Its signal must be submitted before its wait, and so has already happened.
    Semaphore => (),
}

impl Context {
    /// Signals `fence`, unless it is null.
    pub fn signal(&self, fence: vk::Fence) -> Outcome {
        if let Some(fence) = self.objects.optional(fence)? {
            fence.store(true, Ordering::Release);
        }
        self.wake();
        Ok(())
    }

    fn wait_idle(&self) -> vk::Result {
        drop(self.executor.lock());
        guard(|| self.check())
    }
}

pub extern "system" fn submit(
    queue: Queue,
    count: Count,
    submits: Array<Given<vk::SubmitInfo>>,
    fence: vk::Fence,
) -> vk::Result {
    guard(|| {
        queue.check()?;
        let outcome = catch(|| {
            let mut executor = queue.executor.lock();
            let mut buffers = submits.of(count).iter().flat_map(|submit| submit.buffers());
            Ok(buffers.try_for_each(|buffer| {
                let recorder = buffer.recorder.lock();
                match &queue.journal {
                    Some(journal) => journal.lock().run(&mut executor, recorder.commands()?),
                    None => executor.run(recorder.commands()?),
                }
            })?)
        });
        outcome.map_err(|failure| {
            queue.lose();
            Failure::with(vk::Result::ERROR_DEVICE_LOST)(failure.into())
        })?;
        queue.signal(fence)
    })
}

pub extern "system" fn bind_sparse(
    _: Queue,
    _: Count,
    _infos: Ignored,
    _: vk::Fence,
) -> vk::Result {
    guard(|| Err(Failure::invalid("the device has no sparse resources")))
}

pub extern "system" fn queue_wait_idle(queue: Queue) -> vk::Result {
    queue.wait_idle()
}

pub extern "system" fn device_wait_idle(device: Device) -> vk::Result {
    device.wait_idle()
}

pub extern "system" fn create_fence(
    device: Device,
    info: &vk::FenceCreateInfo,
    _: Ignored,
    fence: &mut Out<vk::Fence>,
) -> vk::Result {
    device.create(fence, |_| Ok(info.flags.contains(vk::FenceCreateFlags::SIGNALED).into()))
}

pub extern "system" fn reset_fences(
    device: Device,
    count: Count,
    fences: Array<vk::Fence>,
) -> vk::Result {
    guard(|| {
        for &fence in fences.of(count) {
            device.objects.get(fence)?.store(false, Ordering::Release);
        }
        Ok(())
    })
}

pub extern "system" fn get_fence_status(device: Device, fence: vk::Fence) -> vk::Result {
    guard(|| {
        device.check()?;
        let is_signalled = device.objects.get(fence)?.load(Ordering::Acquire);
        if is_signalled { Ok(()) } else { Err(vk::Result::NOT_READY.into()) }
    })
}

pub extern "system" fn wait_for_fences(
    device: Device,
    count: Count,
    fences: Array<vk::Fence>,
    waits_for_all: vk::Bool32,
    nanoseconds: u64,
) -> vk::Result {
    guard(|| {
        let fences = fences.of(count).iter().map(|&fence| device.objects.get(fence));
        let fences = fences.collect::<Outcome<Vec<_>>>()?;
        let needed = if waits_for_all == vk::FALSE { fences.len().min(1) } else { fences.len() };
        let signalled = || fences.iter().filter(|fence| fence.load(Ordering::Acquire)).count();
        device.wait(nanoseconds, || signalled() >= needed)
    })
}

pub extern "system" fn set_event<const IS_SET: bool>(
    device: Device,
    event: vk::Event,
) -> vk::Result {
    guard(|| device.objects.get(event).map(|event| event.set(IS_SET)))
}

pub extern "system" fn get_event_status(device: Device, event: vk::Event) -> vk::Result {
    guard(|| {
        device.check()?;
        let is_set = device.objects.get(event)?.is_set();
        Err(if is_set { vk::Result::EVENT_SET } else { vk::Result::EVENT_RESET }.into())
    })
}
