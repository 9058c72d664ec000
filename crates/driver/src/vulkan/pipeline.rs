//! Shader modules, pipelines, and the pipeline cache.

use std::sync::Arc;

use ash::vk;

use super::device::Device;
use super::failure::{Failure, Outcome};
use super::ffi::{Array, Count, Given, Ignored, Out, Room, Slots};
use super::graphics_state;
use super::objects::{Objects, handles};
use super::offer::identity;
use crate::model::{ComputePipeline, GraphicsDescription, GraphicsPipeline, Shader};

handles! {
    ShaderModule => Arc<[u32]>,
    Pipeline => Pipeline,
    // Compiling is too quick to be worth keeping.
    PipelineCache => (),
}

pub enum Pipeline {
    Graphics(Arc<GraphicsPipeline>),
    Compute(Arc<ComputePipeline>),
}

pub extern "system" fn create_shader_module(
    device: Device,
    info: &Given<vk::ShaderModuleCreateInfo>,
    _: Ignored,
    module: &mut Out<vk::ShaderModule>,
) -> vk::Result {
    let (words, _) = info.code_bytes().as_chunks();
    device.create(module, |_| Ok(words.iter().copied().map(u32::from_ne_bytes).collect()))
}

fn shader(objects: &Objects, stage: &Given<vk::PipelineShaderStageCreateInfo>) -> Outcome<Shader> {
    Ok(Shader {
        words: Arc::unwrap_or_clone(objects.get(stage.module)?),
        entry: stage.entry_point().get().unwrap_or_default().into(),
        constants: stage.specialization().map_or(Ok(Vec::new()), constants)?,
    })
}

fn constants(info: &Given<vk::SpecializationInfo>) -> Outcome<Vec<(u32, u32)>> {
    // A value of another size can only be for a constant that the shader does not have.
    let words = info.entries().iter().filter(|entry| entry.size == size_of::<u32>());
    let constant = |entry: &vk::SpecializationMapEntry| {
        let id = entry.constant_id;
        let bytes = info.bytes().get(entry.offset as usize..).and_then(<[u8]>::first_chunk);
        let outside = || Failure::invalid(format!("the constant {id} lies outside its data"));
        Ok((id, u32::from_ne_bytes(*bytes.ok_or_else(outside)?)))
    };
    words.map(constant).collect()
}

/// Makes each pipeline that can be made, and gives the first error.
fn create_each<Info>(
    device: &Device,
    infos: &[Info],
    pipelines: &mut [Out<vk::Pipeline>],
    make: impl Fn(&Objects, &Info) -> Outcome<Pipeline>,
) -> vk::Result {
    let create = |(info, pipeline)| device.create(pipeline, |objects| make(objects, info));
    let results = infos.iter().zip(pipelines).map(create);
    results
        .fold(vk::Result::SUCCESS, |first, next| if first.result().is_ok() { next } else { first })
}

pub extern "system" fn create_compute_pipelines(
    device: Device,
    _: vk::PipelineCache,
    count: Count,
    infos: Array<Given<vk::ComputePipelineCreateInfo>>,
    _: Ignored,
    mut pipelines: Slots<Out<vk::Pipeline>>,
) -> vk::Result {
    create_each(&device, infos.of(count), pipelines.of(count), |objects, info| {
        let shader = shader(objects, info.shader())?;
        Ok(Pipeline::Compute(device.threads.run(|| ComputePipeline::new(shader))?.into()))
    })
}

pub extern "system" fn create_graphics_pipelines(
    device: Device,
    _: vk::PipelineCache,
    count: Count,
    infos: Array<Given<vk::GraphicsPipelineCreateInfo>>,
    _: Ignored,
    mut pipelines: Slots<Out<vk::Pipeline>>,
) -> vk::Result {
    create_each(&device, infos.of(count), pipelines.of(count), |objects, info| {
        let mut vertex = None;
        let mut fragment = None;
        for stage in info.shaders() {
            match stage.stage {
                vk::ShaderStageFlags::VERTEX => vertex = Some(shader(objects, stage)?),
                vk::ShaderStageFlags::FRAGMENT => fragment = Some(shader(objects, stage)?),
                other => {
                    return Err(Failure::invalid(format!("the device has no {other:?} stage")));
                }
            }
        }
        let vertex = vertex.ok_or_else(|| Failure::invalid("a pipeline has no vertex shader"))?;
        let pass = objects.get(info.render_pass)?;
        let no_subpass = || Failure::invalid(format!("the pass has no subpass {}", info.subpass));
        let subpass = pass.subpasses.get(info.subpass as usize).ok_or_else(no_subpass)?;
        let state = graphics_state::describe(info, subpass)?;
        let description = GraphicsDescription { vertex, fragment, ..state };
        Ok(Pipeline::Graphics(device.threads.run(|| GraphicsPipeline::new(description))?.into()))
    })
}

/// A cache holds only its header, which is written whole or not at all.
pub extern "system" fn get_cache_data(
    _: Device,
    _: vk::PipelineCache,
    room: &mut Room<usize>,
    bytes: Slots<Out<u8>>,
) -> vk::Result {
    let size = size_of::<vk::PipelineCacheHeaderVersionOne>() as u32;
    let version = vk::PipelineCacheHeaderVersion::ONE.as_raw() as u32;
    let words = [size, version, identity::VENDOR, identity::DEVICE].map(u32::to_le_bytes);
    let result = bytes.list(room, words.into_iter().flatten().chain(identity::UUID));
    if result == vk::Result::INCOMPLETE {
        room.clear();
    }
    result
}

pub extern "system" fn merge_caches(
    _: Device,
    _: vk::PipelineCache,
    _: Count,
    _sources: Ignored,
) -> vk::Result {
    vk::Result::SUCCESS
}
