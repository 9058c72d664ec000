//! Pipelines. Their shaders are stored as SPIR-V, and compiled as they are read.

use std::sync::Arc;

use goldraster_base::limits::COLOR_TARGETS;
use goldraster_core::{
    Blend, BlendOp, Cull, Equation, Factor, Format, Rect, Result, State, Stencil, StencilOp,
    Topology, Winding,
};

use crate::journal::codec::{Input, Output, Stored, damaged};
use crate::model::{
    Attribute, ComputePipeline, Dynamic, DynamicState, GraphicsDescription, GraphicsPipeline,
    Shader, StencilValues, VertexBinding, VertexFormat, Viewport,
};

named!(BlendOp, Cull, Factor, StencilOp, Topology, Winding);
shared!(DynamicState);

fields! {
    Shader { words, entry, constants }
    VertexBinding { number, stride, is_per_instance }
    Attribute { location, binding, offset, format }
    Equation { source, destination, op }
    Blend { color, alpha }
    Stencil { test, reference, read_mask, write_mask, fail, depth_fail, pass }
    Rect { x, y, width, height }
    Viewport { x, y, width, height, depths }
    StencilValues { front, back }
    DynamicState {
        viewport, scissor, depth_bias, depth_bias_clamp, blend_constant, stencil_read_masks,
        stencil_write_masks, stencil_references
    }
    GraphicsDescription {
        vertex, fragment, attributes, topology, restarts, discards_primitives, state, fixed,
        dynamic, samples
    }
}

variants! {
    Dynamic {
        0 => Viewport, 1 => Scissor, 2 => DepthBias, 3 => BlendConstant, 4 => StencilReadMask,
        5 => StencilWriteMask, 6 => StencilReference
    }
}

impl Stored for VertexFormat {
    fn put(&self, output: &mut Output) {
        self.format.put(output);
        self.channels.put(output);
        self.is_scaled.put(output);
    }

    fn take(input: &mut Input) -> Result<Self> {
        let (format, channels): (Format, usize) = Stored::take(input)?;
        if format.is_compressed() || !(1..=format.channels()).contains(&channels) {
            return Err(damaged(&format!("no attribute has {channels} channels of {format}")));
        }
        Ok(Self { format, channels, is_scaled: Stored::take(input)? })
    }
}

/// What a [`GraphicsDescription`] has of it.
impl Stored for State {
    fn put(&self, output: &mut Output) {
        for target in 0..COLOR_TARGETS {
            Some(self.blend_of(target)).filter(|&blend| blend != Blend::NONE).put(output);
            self.color_mask_of(target).put(output);
        }
        (self.cull, self.front).put(output);
        self.depth_test.put(output);
        [self.stencil, self.back_stencil].put(output);
        self.sample_mask.put(output);
        [self.depth_write, self.depth_clamp, self.flat_from_last].put(output);
        [self.alpha_to_coverage, self.sample_shading].put(output);
    }

    fn take(input: &mut Input) -> Result<Self> {
        let mut state = Self::new();
        for target in 0..COLOR_TARGETS {
            state.blends[target] = Stored::take(input)?;
            state.color_masks[target] = Some(Stored::take(input)?);
        }
        (state.cull, state.front) = Stored::take(input)?;
        state.depth_test = Stored::take(input)?;
        [state.stencil, state.back_stencil] = Stored::take(input)?;
        state.sample_mask = Stored::take(input)?;
        [state.depth_write, state.depth_clamp, state.flat_from_last] = Stored::take(input)?;
        [state.alpha_to_coverage, state.sample_shading] = Stored::take(input)?;
        Ok(state)
    }
}

/// A pipeline is what it was made from, and its label.
macro_rules! pipelines {
    ($($type:ident from $source:ident),*) => {$(
        impl Stored for Arc<$type> {
            fn put(&self, output: &mut Output) {
                let define = |output: &mut Output| {
                    self.$source.put(output);
                    self.label.get().put(output);
                };
                output.once(self, |output| output.by_value(define)).put(output);
            }

            fn take(input: &mut Input) -> Result<Self> {
                input.object(|input| {
                    input.count_pipeline()?;
                    let pipeline = $type::new(Stored::take(input)?)?;
                    pipeline.label.set(Stored::take(input)?);
                    Ok(Arc::new(pipeline))
                })
            }
        }
    )*};
}

pipelines!(GraphicsPipeline from description, ComputePipeline from shader);
