//! Compute shaders, assembled by hand, and pipelines of them.

use ash::vk;

use super::gpu::Gpu;

/// A shader of one invocation for each workgroup, with this body. It may use the ids:
///
/// - 3, the type `uint`; 4, a pointer to one in a buffer; 5, the constant 0; 6, the
///   specialization constant of id 7, which is 1 by default;
/// - 10 and 11, the buffers `{ uint words[]; }` at the bindings 0 and 1;
/// - 20, the workgroup's x.
fn module(body: &[&[u32]]) -> Vec<u32> {
    let main = u32::from_le_bytes(*b"main");
    let head: &[&[u32]] = &[
        &[17, 1],                  // OpCapability Shader
        &[14, 0, 1],               // OpMemoryModel Logical GLSL450
        &[15, 5, 17, main, 0, 14], // OpEntryPoint GLCompute
        &[16, 17, 17, 1, 1, 1],    // OpExecutionMode LocalSize
        &[71, 6, 1, 7],            // OpDecorate SpecId
        &[71, 7, 6, 4],            // OpDecorate ArrayStride
        &[71, 8, 3],               // OpDecorate BufferBlock
        &[72, 8, 0, 35, 0],        // OpMemberDecorate Offset
        &[71, 10, 34, 0],          // OpDecorate DescriptorSet
        &[71, 10, 33, 0],          // OpDecorate Binding
        &[71, 11, 34, 0],          // OpDecorate DescriptorSet
        &[71, 11, 33, 1],          // OpDecorate Binding
        &[71, 14, 11, 26],         // OpDecorate BuiltIn WorkgroupId
        &[19, 1],                  // OpTypeVoid
        &[33, 2, 1],               // OpTypeFunction
        &[21, 3, 32, 0],           // OpTypeInt
        &[32, 4, 2, 3],            // OpTypePointer Uniform
        &[43, 3, 5, 0],            // OpConstant
        &[50, 3, 6, 1],            // OpSpecConstant
        &[29, 7, 3],               // OpTypeRuntimeArray
        &[30, 8, 7],               // OpTypeStruct
        &[32, 9, 2, 8],            // OpTypePointer Uniform
        &[59, 9, 10, 2],           // OpVariable
        &[59, 9, 11, 2],           // OpVariable
        &[23, 12, 3, 3],           // OpTypeVector
        &[32, 13, 1, 12],          // OpTypePointer Input
        &[59, 13, 14, 1],          // OpVariable
        &[54, 1, 17, 0, 2],        // OpFunction
        &[248, 18],                // OpLabel
        &[61, 12, 19, 14],         // OpLoad
        &[81, 3, 20, 19, 0],       // OpCompositeExtract
    ];
    let tail: &[&[u32]] = &[&[253], &[56]]; // OpReturn, OpFunctionEnd
    let mut words = vec![0x0723_0203, 0x1_0000, 0, 64, 0];
    for instruction in [head, body, tail].concat() {
        words.push(instruction[0] | (instruction.len() as u32) << 16);
        words.extend(&instruction[1..]);
    }
    words
}

/// `second[x] = first[x] * constant`
pub fn scale() -> Vec<u32> {
    module(&[
        &[65, 4, 21, 10, 5, 20], // OpAccessChain
        &[61, 3, 22, 21],        // OpLoad
        &[132, 3, 23, 22, 6],    // OpIMul
        &[65, 4, 24, 11, 5, 20], // OpAccessChain
        &[62, 24, 23],           // OpStore
    ])
}

/// `for (;;) { second[x] = x; ... }`. Many stores reach the limit on steps sooner than one.
pub fn endless() -> Vec<u32> {
    let before: &[&[u32]] = &[
        &[65, 4, 24, 11, 5, 20], // OpAccessChain
        &[249, 21],              // OpBranch
        &[248, 21],              // OpLabel
        &[246, 23, 22, 0],       // OpLoopMerge
        &[249, 22],              // OpBranch
        &[248, 22],              // OpLabel
    ];
    let stores: &[&[u32]] = &[&[62, 24, 20][..]; 50]; // OpStore
    let after: &[&[u32]] = &[&[249, 21], &[248, 23]]; // OpBranch, OpLabel
    module(&[before, stores, after].concat())
}

/// A pipeline whose set has two storage buffers of one type.
pub struct Compute {
    pub pipeline: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub set_layout: vk::DescriptorSetLayout,
    pub pool: vk::DescriptorPool,
}

impl Compute {
    pub fn new(
        gpu: &Gpu,
        words: &[u32],
        ty: vk::DescriptorType,
        constant: u32,
    ) -> Result<Self, vk::Result> {
        let stage = vk::ShaderStageFlags::COMPUTE;
        // Out of order, as a program may list them.
        let bindings = [1, 0].map(|number| {
            let binding = vk::DescriptorSetLayoutBinding::default().binding(number);
            binding.descriptor_type(ty).descriptor_count(1).stage_flags(stage)
        });
        let entries = [vk::SpecializationMapEntry { constant_id: 7, offset: 4, size: 4 }];
        let data = [[0xff; 4], constant.to_ne_bytes()];
        let constants =
            vk::SpecializationInfo::default().map_entries(&entries).data(data.as_flattened());
        let sizes = [vk::DescriptorPoolSize { ty, descriptor_count: 64 }];
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layout = gpu.create_descriptor_set_layout(&info, None)?;
            let layout = gpu.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().set_layouts(&[set_layout]),
                None,
            )?;
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(32).pool_sizes(&sizes);
            let pool = gpu.create_descriptor_pool(&info, None)?;
            let module =
                gpu.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None)?;
            let shader = vk::PipelineShaderStageCreateInfo::default()
                .stage(stage)
                .module(module)
                .name(c"main");
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(shader.specialization_info(&constants));
            let made = gpu.create_compute_pipelines(
                vk::PipelineCache::null(),
                &[info.layout(layout)],
                None,
            );
            gpu.destroy_shader_module(module, None);
            Ok(Self { pipeline: made.map_err(|(_, code)| code)?[0], layout, set_layout, pool })
        }
    }

    pub fn set(&self, gpu: &Gpu) -> vk::DescriptorSet {
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.pool);
        unsafe { gpu.allocate_descriptor_sets(&info.set_layouts(&[self.set_layout])) }.unwrap()[0]
    }

    pub fn bind(
        &self,
        gpu: &Gpu,
        commands: vk::CommandBuffer,
        set: vk::DescriptorSet,
        offsets: &[u32],
    ) {
        let point = vk::PipelineBindPoint::COMPUTE;
        unsafe {
            gpu.cmd_bind_pipeline(commands, point, self.pipeline);
            gpu.cmd_bind_descriptor_sets(commands, point, self.layout, 0, &[set], offsets);
        }
    }
}
