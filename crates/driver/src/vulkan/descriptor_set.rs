//! Descriptor sets, their layouts and their pools.

use std::collections::HashSet;
use std::sync::Arc;

use ash::vk::{self, DescriptorType};
use parking_lot::Mutex;

use super::device::Device;
use super::failure::{Failure, Outcome, guard, guard_void};
use super::ffi::{Array, Count, Given, Ignored, Out, Reply, Slot, Slots};
use super::objects::{Objects, handles};
use super::offer::limits::SET_DESCRIPTORS;
use crate::model::{self, Descriptor, SetBinding};

handles! {
    DescriptorSetLayout => Layout,
    DescriptorPool => Pool,
    DescriptorSet => Set,
    // Shaders find their resources by number, so nothing of it is needed.
    PipelineLayout => (),
}

pub struct Layout {
    /// A set that holds only the immutable samplers.
    pub blank: Arc<model::DescriptorSet>,
}

/// A pool only remembers its sets, and never runs out.
#[derive(Default)]
pub struct Pool(Mutex<HashSet<vk::DescriptorSet>>);

pub struct Set {
    pub layout: Arc<Layout>,
    /// Shared with the commands that it is bound in, until it is next written.
    pub contents: Mutex<Arc<model::DescriptorSet>>,
}

fn is_supported(info: &Given<vk::DescriptorSetLayoutCreateInfo>) -> bool {
    let counts = info.bindings().iter().map(|binding| u64::from(binding.descriptor_count));
    counts.sum::<u64>() <= SET_DESCRIPTORS.into()
}

pub extern "system" fn get_layout_support(
    _: Device,
    info: &Given<vk::DescriptorSetLayoutCreateInfo>,
    reply: &mut Reply<vk::DescriptorSetLayoutSupport>,
) {
    reply.set(vk::DescriptorSetLayoutSupport::default().supported(is_supported(info)));
}

pub extern "system" fn create_layout(
    device: Device,
    info: &Given<vk::DescriptorSetLayoutCreateInfo>,
    _: Ignored,
    layout: &mut Out<vk::DescriptorSetLayout>,
) -> vk::Result {
    device.create(layout, |objects| {
        if !is_supported(info) {
            let reason = format!("a set cannot have over {SET_DESCRIPTORS} descriptors");
            return Err(Failure::new(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY, reason));
        }
        let mut given: Vec<_> = info.bindings().iter().collect();
        given.sort_by_key(|binding| binding.binding);
        let mut blank = model::DescriptorSet::default();
        let mut dynamic_count = 0;
        for binding in given {
            let descriptors = blank_descriptors(objects, binding)?;
            let is_dynamic = matches!(
                binding.descriptor_type,
                DescriptorType::UNIFORM_BUFFER_DYNAMIC | DescriptorType::STORAGE_BUFFER_DYNAMIC
            );
            let first_dynamic = is_dynamic.then_some(dynamic_count);
            dynamic_count += if is_dynamic { descriptors.len() } else { 0 };
            blank.bindings.push(SetBinding { number: binding.binding, first_dynamic, descriptors });
        }
        Ok(Layout { blank: blank.into() })
    })
}

fn blank_descriptors(
    objects: &Objects,
    binding: &Given<vk::DescriptorSetLayoutBinding>,
) -> Outcome<Vec<Descriptor>> {
    let has_samplers = matches!(
        binding.descriptor_type,
        DescriptorType::SAMPLER | DescriptorType::COMBINED_IMAGE_SAMPLER
    );
    if !has_samplers || binding.immutable_samplers().is_empty() {
        return Ok(vec![Descriptor::Empty; binding.descriptor_count as usize]);
    }
    let with =
        |&sampler| Ok(Descriptor::Image { view: None, sampler: Some(objects.get(sampler)?) });
    binding.immutable_samplers().iter().map(with).collect()
}

pub extern "system" fn allocate_sets(
    device: Device,
    info: &Given<vk::DescriptorSetAllocateInfo>,
    mut sets: Slots<Out<vk::DescriptorSet>>,
) -> vk::Result {
    guard(|| {
        let sets = sets.of(*info.count());
        sets.iter_mut().for_each(|set| set.set(vk::DescriptorSet::null()));
        let pool = device.objects.get(info.descriptor_pool)?;
        let layouts = info.layouts().iter().map(|&layout| device.objects.get(layout));
        for (slot, layout) in sets.iter_mut().zip(layouts.collect::<Outcome<Vec<_>>>()?) {
            let set = device.objects.insert(Set { contents: layout.blank.clone().into(), layout });
            pool.0.lock().insert(set);
            slot.set(set);
        }
        Ok(())
    })
}

pub extern "system" fn free_sets(
    device: Device,
    pool: vk::DescriptorPool,
    count: Count,
    sets: Array<vk::DescriptorSet>,
) -> vk::Result {
    guard(|| {
        let pool = device.objects.get(pool)?;
        for set in sets.of(count) {
            pool.0.lock().remove(set);
            device.objects.remove(*set)?;
        }
        Ok(())
    })
}

fn empty(objects: &Objects, pool: &Pool) -> Outcome {
    pool.0.lock().drain().try_for_each(|set| objects.remove(set).map(drop))
}

pub extern "system" fn reset_pool(
    device: Device,
    pool: vk::DescriptorPool,
    _: vk::DescriptorPoolResetFlags,
) -> vk::Result {
    guard(|| empty(&device.objects, &*device.objects.get(pool)?))
}

pub extern "system" fn destroy_pool(device: Device, pool: vk::DescriptorPool, _: Ignored) {
    guard_void(|| {
        device.objects.remove(pool)?.map_or(Ok(()), |pool| empty(&device.objects, &pool))
    });
}
