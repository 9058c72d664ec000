//! From a draw command, or a clear among draws, to a draw of the rasterizer's.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use goldraster_base::limits::{self, COLOR_TARGETS};
use goldraster_core::glam::{Vec4, dvec2, vec4};
use goldraster_core::pipeline::{
    FragmentShader, Inputs, Inspection, Interface, Outputs, VertexShader, Vertices,
};
use goldraster_core::{
    Compare, Device, Error, Pass, Rect, Result, State, Stencil, StencilOp, Varying, Vec4s, math,
};
use goldraster_shader::spirv::{Bound, DrawShaders};

use super::calls::Call;
use super::queries::Counter;
use super::vertices::Fetch;
use crate::model::{AttachmentClear, Draw, Dynamic, Viewport};

/// A triangle over the whole viewport.
pub static EVERYWHERE: [Vec4; 3] =
    [vec4(-1.0, -1.0, 0.0, 1.0), vec4(3.0, -1.0, 0.0, 1.0), vec4(-1.0, 3.0, 0.0, 1.0)];

/// What a plane of an attachment is to draws.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Color(usize),
    Depth,
    Stencil,
}

/// What happens in a subpass.
pub enum Step<'c> {
    Draw { draw: &'c Draw, counter: Option<Counter> },
    Clear { clear: AttachmentClear, rect: Rect },
}

impl Step<'_> {
    /// Whether it may change `slot`. What none changes can be sampled meanwhile, with no copy.
    pub fn writes(&self, slot: Slot) -> bool {
        let (draw, state) = match *self {
            Self::Draw { draw, .. } => (draw, draw.pipeline.state()),
            Self::Clear { clear: AttachmentClear::Color { slot: own, .. }, .. } => {
                return slot == Slot::Color(own);
            }
            Self::Clear { clear: AttachmentClear::DepthStencil { depth, stencil }, .. } => {
                return (slot == Slot::Depth && depth.is_some())
                    || (slot == Slot::Stencil && stencil.is_some());
            }
        };
        let changes = |it: Stencil| [it.fail, it.depth_fail, it.pass] != [StencilOp::Keep; 3];
        !draw.pipeline.description.discards_primitives
            && match slot {
                Slot::Color(slot) => state.color_mask_of(slot) != [false; 4],
                Slot::Depth => state.depth_write,
                Slot::Stencil => state.stencil.into_iter().chain(state.back_stencil).any(changes),
            }
    }
}

/// What the draws of a run have in common.
pub struct Frame<'a> {
    pub device: &'a Device,
    pub area: Rect,
    pub samples: u32,
}

impl<'a> Frame<'a> {
    pub fn record(
        &self,
        pass: &mut Pass<'a>,
        draw: &'a Draw,
        call: &'a Call,
        bound: Bound<'a>,
        counter: Option<&'a AtomicU64>,
    ) -> Result<()> {
        let pipeline = &*draw.pipeline;
        let mut shaders =
            DrawShaders::new(pipeline.program(), bound, Fetch { draw, call }, self.samples);
        if pipeline.program().vertex_has_side_effects() {
            let count = u64::from(call.vertex_count) * u64::from(call.instances.count);
            if count > limits::VERTICES as u64 {
                return Err(Error::new(format!(
                    "a draw that stores from its vertices has {count}"
                ))
                .help(format!("split it into draws of at most {}", limits::VERTICES)));
            }
            shaders.run_vertices(self.device, count as u32)?;
        }
        if !pipeline.description.discards_primitives {
            pass.draw_program(
                call.primitives(&pipeline.description),
                call.instances.count as usize,
                state(draw, self.area).derivatives(shaders.takes_derivatives()),
                Interface { counts_samples: counter.is_some(), ..pipeline.interface() },
                Counted { shaders, counter },
            );
        }
        Ok(())
    }
}

/// A pipeline's state, with what commands have set.
fn state(draw: &Draw, area: Rect) -> State {
    let from = |part| draw.state_with(part);
    let Viewport { x, y, width, height, depths } = from(Dynamic::Viewport).viewport;
    let [x, y, width, height] = [x, y, width, height].map(f64::from);
    // The rasterizer's y points up, and Vulkan's down.
    let viewport =
        goldraster_core::Viewport { corner: dvec2(x, y + height), size: dvec2(width, -height) };
    let references = from(Dynamic::StencilReference).stencil_references;
    let read = from(Dynamic::StencilReadMask).stencil_read_masks;
    let write = from(Dynamic::StencilWriteMask).stencil_write_masks;
    let own = draw.pipeline.state();
    State {
        exact_viewport: Some(viewport),
        depth_range: depths,
        scissor: Some(intersection(from(Dynamic::Scissor).scissor.unwrap_or(area), area)),
        depth_bias: from(Dynamic::DepthBias).depth_bias,
        depth_bias_clamp: from(Dynamic::DepthBias).depth_bias_clamp,
        blend_constant: from(Dynamic::BlendConstant).blend_constant,
        stencil: (own.stencil)
            .map(|it| it.reference(references.front).read_mask(read.front).write_mask(write.front)),
        back_stencil: (own.stencil_of(false))
            .map(|it| it.reference(references.back).read_mask(read.back).write_mask(write.back)),
        ..*own
    }
}

pub fn intersection(a: Rect, b: Rect) -> Rect {
    let (x, y) = (a.x.max(b.x), a.y.max(b.y));
    let reach = |from: i32, start: i32, length: u32| {
        (i64::from(start) + i64::from(length) - i64::from(from)).max(0) as u32
    };
    let width = reach(x, a.x, a.width).min(reach(x, b.x, b.width));
    let height = reach(y, a.y, a.height).min(reach(y, b.y, b.height));
    Rect { x, y, width, height }
}

pub fn record_clear(pass: &mut Pass, clear: AttachmentClear, rect: Rect) {
    let state = State::new().scissor(rect).depth_test(Compare::Always).derivatives(false);
    match clear {
        AttachmentClear::Color { slot, color } => {
            let color_masks = std::array::from_fn(|other| Some([other == slot; 4]));
            let state = State { color_masks, depth_write: false, ..state };
            pass.draw(
                &EVERYWHERE,
                state,
                |&at| (at, ()),
                move |_| [Vec4s::from(color); COLOR_TARGETS],
            );
        }
        AttachmentClear::DepthStencil { depth, stencil } => {
            let state = State {
                depth_write: depth.is_some(),
                depth_range: [math::saturate(depth.unwrap_or(0.0)); 2],
                stencil: stencil.map(|it| Stencil::new().reference(it).pass(StencilOp::Replace)),
                ..state
            };
            pass.draw(&EVERYWHERE, state, |&at| (at, ()), |_| ());
        }
    }
}

/// Shaders, and the query that counts their samples.
struct Counted<'a, S> {
    shaders: S,
    counter: Option<&'a AtomicU64>,
}

impl<S: VertexShader> VertexShader for Counted<'_, S> {
    fn run(&self, device: &Device, vertices: &[u32]) -> Vertices {
        self.shaders.run(device, vertices)
    }
}

impl<S: FragmentShader> FragmentShader for Counted<'_, S> {
    fn shade(&self, inputs: &Inputs, outputs: &mut Outputs) {
        self.shaders.shade(inputs, outputs);
    }

    fn describe(&self, inputs: &Inputs, lane: usize) -> Vec<Varying> {
        self.shaders.describe(inputs, lane)
    }

    fn inspect(&self, inputs: &Inputs, outputs: &mut Outputs, lane: usize) -> Inspection {
        self.shaders.inspect(inputs, outputs, lane)
    }

    fn prefetch(&self) {
        self.shaders.prefetch();
    }

    fn count(&self, samples: u64) {
        if let Some(counter) = self.counter {
            counter.fetch_add(samples, Relaxed);
        }
    }

    fn outcome(&self) -> Result<()> {
        self.shaders.outcome()
    }
}
