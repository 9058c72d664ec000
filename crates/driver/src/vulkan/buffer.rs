//! Device memory, and the buffers in it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use ash::vk;

use super::convert;
use super::device::Device;
use super::failure::{Failure, Outcome, guard, guard_void};
use super::ffi::{Array, Count, Ignored, Out, Reply, Slot};
use super::objects::{Objects, handles};
use super::offer::limits::{ALIGNMENT, ALLOCATION_BYTES, HEAP_BYTES};
use crate::model;

handles!(DeviceMemory => Allocation, Buffer => Buffer, BufferView => model::BufferView);

const NO_ROOM: vk::Result = vk::Result::ERROR_OUT_OF_DEVICE_MEMORY;

pub struct Allocation {
    size: u64,
    /// Made when a buffer or the host first needs it, since images keep their texels themselves.
    memory: OnceLock<Arc<model::Memory>>,
    /// The device's total, which counts this one.
    allocated: Arc<AtomicU64>,
}

impl Allocation {
    fn memory(&self) -> Outcome<&Arc<model::Memory>> {
        if let Some(memory) = self.memory.get() {
            return Ok(memory);
        }
        let memory = model::Memory::new(self.size).map_err(Failure::with(NO_ROOM))?;
        Ok(self.memory.get_or_init(|| memory.into()))
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.allocated.fetch_sub(self.size, Ordering::Relaxed);
    }
}

pub struct Buffer {
    size: u64,
    bound: OnceLock<model::Buffer>,
}

impl Objects {
    /// Part of a buffer that has its memory.
    pub fn buffer(&self, handle: vk::Buffer, offset: u64, size: u64) -> Outcome<model::Buffer> {
        let part = self.get(handle)?.bound.get().map(|buffer| buffer.slice(offset, size));
        part.ok_or_else(|| Failure::invalid("a buffer is used before it is bound to memory"))
    }
}

fn check_size(what: &str, size: u64) -> Outcome {
    if size <= ALLOCATION_BYTES {
        return Ok(());
    }
    let most = ALLOCATION_BYTES >> 20;
    Err(Failure::new(NO_ROOM, format!("{what} of {size} bytes is past the limit of {most} MiB")))
}

pub extern "system" fn allocate_memory(
    device: Device,
    info: &vk::MemoryAllocateInfo,
    _: Ignored,
    memory: &mut Out<vk::DeviceMemory>,
) -> vk::Result {
    device.create(memory, |_| {
        let size = info.allocation_size;
        check_size("an allocation", size)?;
        let add = |total| Some(total + size).filter(|&total| total <= HEAP_BYTES);
        if device.allocated.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_err() {
            let reason =
                format!("the heap of {} GiB has no room for {size} bytes", HEAP_BYTES >> 30);
            return Err(Failure::new(NO_ROOM, reason));
        }
        Ok(Allocation { size, memory: OnceLock::new(), allocated: device.allocated.clone() })
    })
}

pub extern "system" fn map_memory(
    device: Device,
    memory: vk::DeviceMemory,
    offset: u64,
    _size: u64,
    _: vk::MemoryMapFlags,
    address: &mut Out<*mut u8>,
) -> vk::Result {
    guard(|| {
        let allocation = device.objects.get(memory)?;
        if offset > allocation.size {
            let reason =
                format!("memory of {} bytes cannot be mapped at {offset}", allocation.size);
            return Err(Failure::new(vk::Result::ERROR_MEMORY_MAP_FAILED, reason));
        }
        address.set(allocation.memory()?.address().wrapping_add(offset as usize));
        Ok(())
    })
}

pub extern "system" fn unmap_memory(_: Device, _: vk::DeviceMemory) {}

/// To flush or invalidate coherent memory does nothing.
pub extern "system" fn synchronize_memory(_: Device, _: Count, _ranges: Ignored) -> vk::Result {
    vk::Result::SUCCESS
}

pub extern "system" fn get_memory_commitment(
    device: Device,
    memory: vk::DeviceMemory,
    bytes: &mut Out<u64>,
) {
    bytes.set(device.objects.find(memory).map_or(0, |allocation| allocation.size));
}

pub extern "system" fn get_peer_memory_features(
    _: Device,
    _heap: u32,
    _local: u32,
    _remote: u32,
    features: &mut Out<vk::PeerMemoryFeatureFlags>,
) {
    features.set(vk::PeerMemoryFeatureFlags::COPY_DST);
}

pub extern "system" fn create_buffer(
    device: Device,
    info: &vk::BufferCreateInfo,
    _: Ignored,
    buffer: &mut Out<vk::Buffer>,
) -> vk::Result {
    device.create(buffer, |_| {
        check_size("a buffer", info.size)?;
        Ok(Buffer { size: info.size, bound: OnceLock::new() })
    })
}

/// What a resource of `size` bytes needs.
pub fn requirements(size: u64) -> vk::MemoryRequirements {
    let size = size.next_multiple_of(ALIGNMENT);
    vk::MemoryRequirements { size, alignment: ALIGNMENT, memory_type_bits: 1 }
}

/// The same, as a chain.
pub fn reply_requirements(reply: &mut Reply<vk::MemoryRequirements2>, size: u64) {
    reply.set(vk::MemoryRequirements2::default().memory_requirements(requirements(size)));
    reply.set_next(vk::MemoryDedicatedRequirements::default());
}

pub extern "system" fn get_buffer_requirements(
    device: Device,
    buffer: vk::Buffer,
    out: &mut Out<vk::MemoryRequirements>,
) {
    guard_void(|| device.objects.get(buffer).map(|buffer| out.set(requirements(buffer.size))));
}

pub extern "system" fn get_buffer_requirements2(
    device: Device,
    info: &vk::BufferMemoryRequirementsInfo2,
    reply: &mut Reply<vk::MemoryRequirements2>,
) {
    guard_void(|| device.objects.get(info.buffer).map(|it| reply_requirements(reply, it.size)));
}

fn bind(device: &Device, buffer: vk::Buffer, memory: vk::DeviceMemory, offset: u64) -> Outcome {
    let objects = &device.objects;
    let buffer = objects.get(buffer)?;
    let bound = model::Buffer::new(objects.get(memory)?.memory()?.clone(), offset, buffer.size);
    if bound.size() < buffer.size {
        let size = buffer.size;
        return Err(Failure::invalid(format!("a buffer of {size} bytes overruns its memory")));
    }
    if let Some(journal) = &device.journal {
        journal.lock().renew(&bound);
    }
    buffer.bound.set(bound).map_err(|_| Failure::invalid("a buffer is bound to memory twice"))
}

pub extern "system" fn bind_buffer_memory(
    device: Device,
    buffer: vk::Buffer,
    memory: vk::DeviceMemory,
    offset: u64,
) -> vk::Result {
    guard(|| bind(&device, buffer, memory, offset))
}

pub extern "system" fn bind_buffer_memory2(
    device: Device,
    count: Count,
    infos: Array<vk::BindBufferMemoryInfo>,
) -> vk::Result {
    guard(|| {
        let mut infos = infos.of(count).iter();
        infos.try_for_each(|it| bind(&device, it.buffer, it.memory, it.memory_offset))
    })
}

pub extern "system" fn create_buffer_view(
    device: Device,
    info: &vk::BufferViewCreateInfo,
    _: Ignored,
    view: &mut Out<vk::BufferView>,
) -> vk::Result {
    device.create(view, |objects| {
        let buffer = objects.buffer(info.buffer, info.offset, info.range)?;
        Ok(model::BufferView { buffer, format: convert::format(info.format)? })
    })
}
