//! Pipelines: shaders, and the state that goes with them.

use std::sync::Arc;

use goldraster_core::glam::Vec4;
use goldraster_core::pipeline::Interface;
use goldraster_core::{Rect, Result, State, Topology};
use goldraster_shader::spirv::{
    self, ComputeProgram, ExecutionModel, GraphicsProgram, Interpolation, Specialization, Variant,
};

use super::label::Label;
use super::vertex::Attribute;

/// One entry point of a SPIR-V module.
#[derive(Clone, Debug, Default)]
pub struct Shader {
    /// The module.
    pub words: Arc<[u32]>,
    /// The entry point's name.
    pub entry: String,
    /// The id and the bits of each specialization constant that is given.
    pub constants: Vec<(u32, u32)>,
}

impl Shader {
    fn compile(&self, model: ExecutionModel, variant: Variant) -> Result<spirv::Shader> {
        let constants = self.constants.iter().map(|&(id, bits)| Specialization { id, bits });
        let constants: Vec<_> = constants.collect();
        spirv::compile_variant(&self.words, &self.entry, model, &constants, variant)
    }
}

/// Which kind of pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindPoint {
    /// For draws.
    Graphics,
    /// For dispatches.
    Compute,
}

/// Where clip space lies in the framebuffer, as Vulkan gives it. The height may be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewport {
    /// Where x = -1 lies.
    pub x: f32,
    /// Where y = -1 lies.
    pub y: f32,
    /// The way from there to x = 1.
    pub width: f32,
    /// The way from there to y = 1.
    pub height: f32,
    /// The depths of z = 0 and z = 1.
    pub depths: [f32; 2],
}

/// One number for each side's stencil test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StencilValues {
    /// For fronts.
    pub front: u8,
    /// For backs.
    pub back: u8,
}

/// The state that a command may set, if the pipeline leaves it open.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DynamicState {
    /// The viewport.
    pub viewport: Viewport,
    /// The scissor.
    pub scissor: Option<Rect>,
    /// The constant factor and the slope's.
    pub depth_bias: [f32; 2],
    /// The most that they may add.
    pub depth_bias_clamp: f32,
    /// The blend constant.
    pub blend_constant: Vec4,
    /// The stencil's compare masks.
    pub stencil_read_masks: StencilValues,
    /// Its write masks.
    pub stencil_write_masks: StencilValues,
    /// Its references.
    pub stencil_references: StencilValues,
}

/// A part of the [`DynamicState`]. Leave `DepthBias` out for a pipeline that has no bias.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dynamic {
    /// `viewport`
    Viewport,
    /// `scissor`
    Scissor,
    /// `depth_bias` and `depth_bias_clamp`
    DepthBias,
    /// `blend_constant`
    BlendConstant,
    /// `stencil_read_masks`
    StencilReadMask,
    /// `stencil_write_masks`
    StencilWriteMask,
    /// `stencil_references`
    StencilReference,
}

/// All that makes a graphics pipeline.
#[derive(Clone, Debug, Default)]
pub struct GraphicsDescription {
    /// The vertex shader.
    pub vertex: Shader,
    /// The fragment shader, if there is one.
    pub fragment: Option<Shader>,
    /// The vertex shader's inputs.
    pub attributes: Vec<Attribute>,
    /// How vertices are joined.
    pub topology: Topology,
    /// Whether the greatest index starts a new strip.
    pub restarts: bool,
    /// Whether nothing is rasterized.
    pub discards_primitives: bool,
    /// Blends, masks, culling, winding, tests and multisampling. What [`DynamicState`] has is
    /// ignored here, and so is what the shaders decide.
    pub state: State,
    /// The values of the dynamic state that it fixes.
    pub fixed: DynamicState,
    /// The parts that commands set instead.
    pub dynamic: Vec<Dynamic>,
    /// The samples of a pixel. It matters where a subpass has no attachments; 0 is 1.
    pub samples: u32,
}

/// A description, with its shaders compiled.
#[derive(Debug)]
pub struct GraphicsPipeline {
    /// What it was made from.
    pub description: GraphicsDescription,
    /// The program's name for it.
    pub label: Label,
    /// Whether a GPU may compute any of it in halves.
    pub allows_halves: bool,
    program: GraphicsProgram,
    state: State,
    interface: Interface,
}

impl GraphicsPipeline {
    /// Compiles the shaders, or says why they cannot be. Call it in [`Device::run`]: the compiler
    /// folds constants, and so needs those threads' floating-point flags.
    ///
    /// [`Device::run`]: goldraster_core::Device::run
    pub fn new(description: GraphicsDescription) -> Result<Self> {
        Self::variant(description, Variant::Exact)
    }

    /// The same, with another variant of its shaders.
    pub fn variant(description: GraphicsDescription, variant: Variant) -> Result<Self> {
        let vertex = description.vertex.compile(ExecutionModel::Vertex, variant)?;
        let fragment =
            description.fragment.as_ref().map(|it| it.compile(ExecutionModel::Fragment, variant));
        let fragment = fragment.transpose()?;
        let allows_halves = fragment.iter().chain([&vertex]).any(spirv::Shader::allows_halves);
        let program = GraphicsProgram::link(&vertex, fragment.as_ref())?;
        let fragment = program.fragment();
        let words = |is_chosen: fn(&Interpolation) -> bool| {
            program.varyings().iter().rfold(0, |bits, word| bits << 1 | u128::from(is_chosen(word)))
        };
        let interface = Interface {
            words: program.varyings().len(),
            flat: words(|word| word.is_flat),
            centroid: words(|word| word.at_centroid && !word.is_flat),
            linear: words(|word| word.is_linear && !word.is_flat),
            colors: fragment.colors,
            has_side_effects: fragment.has_side_effects,
            tests_first: fragment.has_early_tests,
            counts_samples: false,
            sees_raw_depth: description.state.depth_clamp,
        };
        let given = description.state;
        let is_written = |slot: usize| fragment.written_colors >> slot & 1 == 1;
        let state = State {
            color_masks: std::array::from_fn(|slot| {
                Some(given.color_mask_of(slot).map(|channel| channel && is_written(slot)))
            }),
            sample_shading: given.sample_shading || fragment.shades_samples,
            discards: fragment.discards,
            sets_depth: fragment.sets_depth,
            narrow_lines: true,
            ..given
        };
        Ok(Self { description, label: Label::default(), allows_halves, program, state, interface })
    }

    /// Its shaders.
    pub fn program(&self) -> &GraphicsProgram {
        &self.program
    }

    /// The description's state, with what the shaders decide.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// What passes between its shaders, and out of them.
    pub fn interface(&self) -> Interface {
        self.interface
    }
}

/// A compiled compute shader.
#[derive(Debug)]
pub struct ComputePipeline {
    /// What it was made from.
    pub shader: Shader,
    /// The program's name for it.
    pub label: Label,
    /// Whether a GPU may compute any of it in halves.
    pub allows_halves: bool,
    program: ComputeProgram,
}

impl ComputePipeline {
    /// Compiles the shader, as [`GraphicsPipeline::new`] does.
    pub fn new(shader: Shader) -> Result<Self> {
        Self::variant(shader, Variant::Exact)
    }

    /// The same, with another variant of its shader.
    pub fn variant(shader: Shader, variant: Variant) -> Result<Self> {
        let compiled = shader.compile(ExecutionModel::Compute, variant)?;
        let allows_halves = compiled.allows_halves();
        let program = ComputeProgram::link(&compiled)?;
        Ok(Self { shader, label: Label::default(), allows_halves, program })
    }

    /// Its shader.
    pub fn program(&self) -> &ComputeProgram {
        &self.program
    }
}
