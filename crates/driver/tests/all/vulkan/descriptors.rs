//! Each way to fill a descriptor set reaches the shader.

use ash::vk::{self, DescriptorType};

use super::gpu::{Buffer, Gpu};
use super::shaders::{Compute, scale};

const STORAGE: DescriptorType = DescriptorType::STORAGE_BUFFER;

fn range(buffer: &Buffer, offset: u64, range: u64) -> vk::DescriptorBufferInfo {
    vk::DescriptorBufferInfo { buffer: buffer.handle, offset, range }
}

/// One write, which runs on from the first binding into the second.
fn write(
    gpu: &Gpu,
    set: vk::DescriptorSet,
    ty: DescriptorType,
    ranges: [vk::DescriptorBufferInfo; 2],
) {
    let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(ty);
    unsafe { gpu.update_descriptor_sets(&[write.buffer_info(&ranges)], &[]) };
}

fn dispatch(gpu: &Gpu, compute: &Compute, set: vk::DescriptorSet, offsets: &[u32], count: u32) {
    gpu.run(|commands| {
        compute.bind(gpu, commands, set, offsets);
        unsafe { gpu.cmd_dispatch(commands, count, 1, 1) };
    });
}

#[test]
fn a_shader_sees_only_the_range_that_was_written() {
    let gpu = Gpu::new();
    let compute = Compute::new(&gpu, &scale(), STORAGE, 10).unwrap();
    let source = gpu.buffer(&[1, 2, 3, 4, 5, 6, 7, 8]);
    let target = gpu.buffer(&[9; 5]);
    let set = compute.set(&gpu);
    write(&gpu, set, STORAGE, [range(&source, 16, 8), range(&target, 0, 16)]);
    dispatch(&gpu, &compute, set, &[], 5);
    assert_eq!(target.words(), [50, 60, 0, 0, 9]);
}

#[test]
fn dynamic_offsets_go_by_the_bindings_numbers() {
    let gpu = Gpu::new();
    let ty = DescriptorType::STORAGE_BUFFER_DYNAMIC;
    let compute = Compute::new(&gpu, &scale(), ty, 2).unwrap();
    let buffer = gpu.buffer(&[0, 0, 0, 0, 3, 4, 0, 0, 0, 0]);
    let set = compute.set(&gpu);
    write(&gpu, set, ty, [range(&buffer, 0, 8); 2]);
    dispatch(&gpu, &compute, set, &[16, 32], 2);
    assert_eq!(buffer.words(), [0, 0, 0, 0, 3, 4, 0, 0, 6, 8]);
}

#[test]
fn a_template_follows_its_offset_and_stride() {
    let gpu = Gpu::new();
    let compute = Compute::new(&gpu, &scale(), STORAGE, 3).unwrap();
    let source = gpu.buffer(&[1, 2]);
    let target = gpu.buffer(&[0, 0]);
    let size = size_of::<vk::DescriptorBufferInfo>();
    let entry = vk::DescriptorUpdateTemplateEntry::default().descriptor_type(STORAGE);
    let entries = [entry.descriptor_count(2).offset(size).stride(2 * size)];
    let info = vk::DescriptorUpdateTemplateCreateInfo::default()
        .descriptor_update_entries(&entries)
        .descriptor_set_layout(compute.set_layout);
    let data = [&target, &source, &source, &target].map(|it| range(it, 0, vk::WHOLE_SIZE));
    let set = compute.set(&gpu);
    unsafe {
        let template = gpu.create_descriptor_update_template(&info, None).unwrap();
        gpu.update_descriptor_set_with_template(set, template, data.as_ptr().cast());
    }
    dispatch(&gpu, &compute, set, &[], 2);
    assert_eq!(target.words(), [3, 6]);
}

#[test]
fn copies_may_cross_bindings() {
    let gpu = Gpu::new();
    let compute = Compute::new(&gpu, &scale(), STORAGE, 5).unwrap();
    let source = gpu.buffer(&[7]);
    let target = gpu.buffer(&[0]);
    let [first, second] = [(); 2].map(|()| compute.set(&gpu));
    write(&gpu, first, STORAGE, [range(&target, 0, 4), range(&source, 0, 4)]);
    let copy = vk::CopyDescriptorSet::default().src_set(first).dst_set(second).descriptor_count(1);
    unsafe { gpu.update_descriptor_sets(&[], &[copy.src_binding(1), copy.dst_binding(1)]) };
    dispatch(&gpu, &compute, second, &[], 1);
    assert_eq!(target.words(), [35]);
}

#[test]
fn a_dispatch_may_start_anywhere_or_be_indirect() {
    let gpu = Gpu::new();
    let compute = Compute::new(&gpu, &scale(), STORAGE, 2).unwrap();
    let source = gpu.buffer(&[1, 2, 3, 4, 5]);
    let target = gpu.buffer(&[0; 5]);
    let counts = gpu.buffer(&[9, 1, 1, 1]);
    let set = compute.set(&gpu);
    write(&gpu, set, STORAGE, [range(&source, 0, 20), range(&target, 0, 20)]);
    gpu.run(|commands| unsafe {
        compute.bind(&gpu, commands, set, &[]);
        gpu.cmd_dispatch_base(commands, 2, 0, 0, 2, 1, 1);
        gpu.cmd_dispatch_indirect(commands, counts.handle, 4);
    });
    assert_eq!(target.words(), [2, 0, 6, 8, 0]);
}
