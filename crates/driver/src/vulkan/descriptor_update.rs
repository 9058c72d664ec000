//! Writing and copying descriptors, directly or by a template.

use std::sync::Arc;

use ash::vk::{self, DescriptorType};

use super::convert::translate;
use super::descriptor_set::Set;
use super::device::Device;
use super::failure::{Failure, Outcome, guard_void};
use super::ffi::{Array, Count, Given, Ignored, Out, TemplateData};
use super::objects::{Objects, handles};
use crate::model::{Descriptor, DescriptorSet};

handles!(DescriptorUpdateTemplate => Vec<vk::DescriptorUpdateTemplateEntry>);

/// The structure that describes a descriptor.
enum Source {
    Image,
    Buffer,
    BufferView,
}

fn source(ty: DescriptorType) -> Outcome<Source> {
    use Source::*;
    translate! { ty, DescriptorType:
        SAMPLER => Image, COMBINED_IMAGE_SAMPLER => Image, SAMPLED_IMAGE => Image,
        STORAGE_IMAGE => Image, INPUT_ATTACHMENT => Image,
        UNIFORM_BUFFER => Buffer, UNIFORM_BUFFER_DYNAMIC => Buffer,
        STORAGE_BUFFER => Buffer, STORAGE_BUFFER_DYNAMIC => Buffer,
        UNIFORM_TEXEL_BUFFER => BufferView, STORAGE_TEXEL_BUFFER => BufferView,
    }
}

fn image(
    objects: &Objects,
    ty: DescriptorType,
    info: vk::DescriptorImageInfo,
) -> Outcome<Descriptor> {
    let has_view = ty != DescriptorType::SAMPLER;
    let has_sampler = !has_view || ty == DescriptorType::COMBINED_IMAGE_SAMPLER;
    Ok(Descriptor::Image {
        view: if has_view { objects.optional(info.image_view)? } else { None },
        // Where the layout has an immutable one, the handle may be anything.
        sampler: if has_sampler { objects.find(info.sampler) } else { None },
    })
}

fn buffer(objects: &Objects, info: vk::DescriptorBufferInfo) -> Outcome<Descriptor> {
    let buffer = objects.buffer(info.buffer, 0, vk::WHOLE_SIZE)?;
    Ok(Descriptor::Buffer { buffer, offset: info.offset, size: info.range })
}

fn buffer_view(objects: &Objects, view: vk::BufferView) -> Outcome<Descriptor> {
    Ok(Descriptor::Texels(Arc::unwrap_or_clone(objects.get(view)?)))
}

/// Where some descriptors start in a set. Past the end of a binding, they go on in the next.
#[derive(Clone, Copy)]
struct Place {
    binding: u32,
    element: u32,
}

impl Place {
    fn first_binding(self, set: &DescriptorSet) -> usize {
        set.bindings.partition_point(|binding| binding.number < self.binding)
    }

    fn read(self, set: &DescriptorSet) -> impl Iterator<Item = &Descriptor> {
        let bindings = set.bindings[self.first_binding(set)..].iter();
        bindings.flat_map(|binding| &binding.descriptors).skip(self.element as usize)
    }

    fn write(self, set: &Set, descriptors: impl Iterator<Item = Outcome<Descriptor>>) -> Outcome {
        let mut contents = set.contents.lock();
        let first = self.first_binding(&contents);
        let bindings = Arc::make_mut(&mut contents).bindings[first..].iter_mut();
        let slots = bindings.flat_map(|binding| &mut binding.descriptors);
        let mut slots = slots.skip(self.element as usize).zip(self.read(&set.layout.blank));
        for descriptor in descriptors {
            let past_end = || Failure::invalid("descriptors are written past the end of their set");
            let (slot, blank) = slots.next().ok_or_else(past_end)?;
            *slot = match (descriptor?, blank) {
                (Descriptor::Image { view, .. }, Descriptor::Image { sampler: immutable, .. }) => {
                    Descriptor::Image { view, sampler: immutable.clone() }
                }
                (descriptor, _) => descriptor,
            };
        }
        Ok(())
    }
}

pub extern "system" fn update_sets(
    device: Device,
    write_count: Count,
    writes: Array<Given<vk::WriteDescriptorSet>>,
    copy_count: Count<1>,
    copies: Array<vk::CopyDescriptorSet, 1>,
) {
    guard_void(|| {
        writes.of(write_count).iter().try_for_each(|it| write(&device.objects, it))?;
        copies.of(copy_count).iter().try_for_each(|it| copy(&device.objects, it))
    });
}

fn write(objects: &Objects, write: &Given<vk::WriteDescriptorSet>) -> Outcome {
    let set = objects.get(write.dst_set)?;
    let place = Place { binding: write.dst_binding, element: write.dst_array_element };
    let ty = write.descriptor_type;
    match source(ty)? {
        Source::Image => place.write(&set, write.images().iter().map(|&it| image(objects, ty, it))),
        Source::Buffer => place.write(&set, write.buffers().iter().map(|&it| buffer(objects, it))),
        Source::BufferView => {
            place.write(&set, write.buffer_views().iter().map(|&it| buffer_view(objects, it)))
        }
    }
}

fn copy(objects: &Objects, copy: &vk::CopyDescriptorSet) -> Outcome {
    let source = objects.get(copy.src_set)?.contents.lock().clone();
    let from = Place { binding: copy.src_binding, element: copy.src_array_element };
    let to = Place { binding: copy.dst_binding, element: copy.dst_array_element };
    let descriptors = from.read(&source).take(copy.descriptor_count as usize);
    to.write(&*objects.get(copy.dst_set)?, descriptors.cloned().map(Ok))
}

pub extern "system" fn create_template(
    device: Device,
    info: &Given<vk::DescriptorUpdateTemplateCreateInfo>,
    _: Ignored,
    template: &mut Out<vk::DescriptorUpdateTemplate>,
) -> vk::Result {
    device.create(template, |_| Ok(info.entries().into()))
}

pub extern "system" fn update_set_with_template(
    device: Device,
    set: vk::DescriptorSet,
    template: vk::DescriptorUpdateTemplate,
    data: TemplateData,
) {
    guard_void(|| {
        let objects = &device.objects;
        let set = objects.get(set)?;
        objects.get(template)?.iter().try_for_each(|entry| {
            let place = Place { binding: entry.dst_binding, element: entry.dst_array_element };
            let ty = entry.descriptor_type;
            match source(ty)? {
                Source::Image => {
                    place.write(&set, data.elements(entry).map(|it| image(objects, ty, it)))
                }
                Source::Buffer => {
                    place.write(&set, data.elements(entry).map(|it| buffer(objects, it)))
                }
                Source::BufferView => {
                    place.write(&set, data.elements(entry).map(|it| buffer_view(objects, it)))
                }
            }
        })
    });
}
