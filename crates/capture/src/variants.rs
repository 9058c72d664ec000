//! Pipelines that are compiled again for some replays, each once.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use goldraster_base::Result;
use goldraster_core::{Blend, Factor, State};
use goldraster_driver::model::{
    Command, ComputePipeline, Dynamic, GraphicsDescription, GraphicsPipeline,
};
use goldraster_shader::spirv::Variant;

/// By the addresses of the frame's own pipelines.
#[derive(Default)]
pub struct Variants {
    graphics: HashMap<(usize, Variant), Arc<GraphicsPipeline>>,
    compute: HashMap<usize, Arc<ComputePipeline>>,
}

impl Variants {
    /// Has a command compute in halves where it may. A shader that would grow past a limit stays.
    pub fn relax(&mut self, command: &mut Command) {
        match command {
            Command::Draw(draw) if draw.pipeline.allows_halves => {
                let own = &draw.pipeline;
                let compile =
                    || GraphicsPipeline::variant(own.description.clone(), Variant::Relaxed);
                let relaxed = self.graphics.entry((Arc::as_ptr(own).addr(), Variant::Relaxed));
                draw.pipeline =
                    relaxed.or_insert_with(|| compile().map_or(own.clone(), Arc::new)).clone();
            }
            Command::Dispatch(dispatch) if dispatch.pipeline.allows_halves => {
                let own = &dispatch.pipeline;
                let compile = || ComputePipeline::variant(own.shader.clone(), Variant::Relaxed);
                let relaxed = self.compute.entry(Arc::as_ptr(own).addr());
                dispatch.pipeline =
                    relaxed.or_insert_with(|| compile().map_or(own.clone(), Arc::new)).clone();
            }
            _ => {}
        }
    }

    /// One that draws the blend constant wherever `own` shows in a colour.
    pub fn silhouette(&mut self, own: &Arc<GraphicsPipeline>) -> Result<Arc<GraphicsPipeline>> {
        let place = match self.graphics.entry((Arc::as_ptr(own).addr(), Variant::Silhouette)) {
            Entry::Occupied(known) => return Ok(known.get().clone()),
            Entry::Vacant(place) => place,
        };
        let shows = own.state().color_masks.iter().any(|&mask| mask != Some([false; 4]));
        let is_blended = own.state().blend_of(0) != Blend::NONE;
        let state = State {
            blends: [Some(Blend::new(Factor::Constant, Factor::Zero)); _],
            color_masks: [Some([shows; 4]); _],
            alpha_test: is_blended.then_some(0.0),
            ..own.description.state
        };
        let mut description = GraphicsDescription { state, ..own.description.clone() };
        description.dynamic.push(Dynamic::BlendConstant);
        Ok(place
            .insert(GraphicsPipeline::variant(description, Variant::Silhouette)?.into())
            .clone())
    }
}

/// Whether a GPU may compute any of a command in halves.
pub fn allows_halves(command: &Command) -> bool {
    match command {
        Command::Draw(draw) => draw.pipeline.allows_halves,
        Command::Dispatch(dispatch) => dispatch.pipeline.allows_halves,
        _ => false,
    }
}
