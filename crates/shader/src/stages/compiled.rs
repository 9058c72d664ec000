//! Machine code for some of a shader's outputs, with what running it takes.

use std::ops::Range;

use goldraster_base::limits;
use goldraster_core::{Device, Error, Result};

use crate::ir::shader::{Input, LocationName, Shader};
use crate::ir::{Access, Value};
use crate::machine::{self, Binding, Code, DrawState, EndlessLoop, PrologueId};

/// What a draw or a dispatch gives its shaders.
#[derive(Clone, Default)]
pub struct Bound<'a> {
    /// One for each of the program's resources, in their order.
    pub bindings: Vec<Binding<'a>>,
    /// Those beyond these read as zero.
    pub push_constants: &'a [u32],
}

pub struct Compiled {
    pub code: Code,
    pub inputs: Vec<Input>,
    pub input_names: Vec<LocationName>,
    pub output_names: Vec<LocationName>,
    /// Its stage's among the program's.
    pub resources: Range<usize>,
    title: String,
    loop_functions: Vec<String>,
}

impl Compiled {
    pub fn new(shader: &Shader, outputs: &[Value], first_resource: usize) -> Result<Self> {
        let code = machine::assemble(&shader.entry_point, outputs).ok_or_else(|| {
            shader
                .error(&format!("keeps more than {} numbers at once", limits::SHADER_LIVE_NUMBERS))
        })?;
        Ok(Self {
            code,
            inputs: shader.interface.inputs.clone(),
            input_names: shader.interface.input_names.clone(),
            output_names: shader.interface.output_names.clone(),
            resources: first_resource..first_resource + shader.interface.resources.len(),
            title: Shader::title(shader.model, &shader.name),
            loop_functions: shader.loop_functions.clone(),
        })
    }

    pub fn has_side_effects(&self) -> bool {
        self.code.accesses().any(Access::writes)
    }

    /// The inputs that it reads.
    pub fn live_inputs(&self) -> impl Iterator<Item = (usize, Input)> {
        self.code.inputs().map(|word| (word, self.inputs[word]))
    }

    #[inline(always)]
    pub fn bindings<'a>(&self, bound: &'a Bound<'a>) -> &'a [Binding<'a>] {
        bound.bindings.get(self.resources.clone()).unwrap_or_default()
    }

    #[inline(always)]
    pub fn state<'a>(
        &self,
        device: &'a Device,
        bound: &'a Bound<'a>,
        prologue: PrologueId,
    ) -> DrawState<'a> {
        DrawState {
            device,
            prologue,
            uniforms: bound.push_constants,
            bindings: self.bindings(bound),
            step_limit: limits::SPIRV_LOOP_STEPS,
            has_helpers: false,
        }
    }

    #[cold]
    pub fn endless(&self, EndlessLoop(span): EndlessLoop) -> Error {
        let Self { title, loop_functions, .. } = self;
        let place =
            loop_functions.get(span.start as usize).map(|name| format!(" in the function {name}"));
        let most = limits::SPIRV_LOOP_STEPS;
        Error::new(format!(
            "a loop{} of {title} has not ended after {most} steps",
            place.unwrap_or_default()
        ))
        .help("check its condition, and the buffers that it depends on")
    }
}
