//! Turns binds and sets into commands that stand alone.

use std::sync::Arc;

use goldraster_core::{Error, Result};

use super::buffer::Buffer;
use super::command::Command;
use super::descriptor::{Bindings, DescriptorSet};
use super::draw::{Arguments, Dispatch, Draw, Groups, IndexBuffer};
use super::pipeline::{BindPoint, ComputePipeline, DynamicState, GraphicsPipeline};

/// Numbers of sets and vertex buffers, and words of push constants, lie below this.
const MOST_SLOTS: usize = 256;

/// A list of commands, and the state that is bound at its end.
#[derive(Debug, Default)]
pub struct Recorder {
    commands: Vec<Command>,
    /// The first call that could not be recorded.
    error: Option<Error>,
    graphics: Option<Arc<GraphicsPipeline>>,
    compute: Option<Arc<ComputePipeline>>,
    /// For each [`BindPoint`].
    bindings: [Arc<Bindings>; 2],
    dynamic: Arc<DynamicState>,
    vertex_buffers: Arc<Vec<Option<Buffer>>>,
    indices: Option<IndexBuffer>,
}

impl Recorder {
    /// The list, unless a call was wrong.
    pub fn commands(&self) -> Result<&[Command]> {
        self.error.clone().map_or(Ok(&self.commands), Err)
    }

    /// Adds a command that needs no bound state.
    pub fn push(&mut self, command: impl Into<Command>) {
        self.commands.push(command.into());
    }

    /// Adds the commands of a secondary list.
    pub fn append(&mut self, other: &Self) {
        match other.commands() {
            Ok(commands) => self.commands.extend_from_slice(commands),
            Err(error) => self.fail(error),
        }
    }

    /// Spoils the list. Only the first error is kept.
    pub fn fail(&mut self, error: Error) {
        self.error.get_or_insert(error);
    }

    /// Sets the pipeline of later draws.
    pub fn bind_graphics(&mut self, pipeline: Arc<GraphicsPipeline>) {
        self.graphics = Some(pipeline);
    }

    /// Sets the pipeline of later dispatches.
    pub fn bind_compute(&mut self, pipeline: Arc<ComputePipeline>) {
        self.compute = Some(pipeline);
    }

    /// Binds sets from number `first` on. Each takes as many dynamic `offsets` as it needs.
    pub fn bind_sets(
        &mut self,
        point: BindPoint,
        first: u32,
        sets: impl IntoIterator<Item = Arc<DescriptorSet>>,
        mut offsets: &[u32],
    ) {
        for (number, set) in (first as usize..).zip(sets) {
            let own;
            (own, offsets) = offsets.split_at(set.dynamic_count().min(offsets.len()));
            if self.has_slot(number, "descriptor set") {
                Arc::make_mut(&mut self.bindings[point as usize]).bind(number, set, own);
            }
        }
    }

    /// Writes push constants from the byte `offset` on, for all stages.
    pub fn push_constants(&mut self, offset: u32, bytes: &[u8]) {
        let end = (offset as usize).saturating_add(bytes.len());
        if !self.has_slot(end / 4, "word of push constants") {
            return;
        }
        for bindings in &mut self.bindings {
            let words = &mut Arc::make_mut(bindings).push_constants;
            words.resize(words.len().max(end.div_ceil(4)), 0);
            bytemuck::cast_slice_mut(words)[offset as usize..end].copy_from_slice(bytes);
        }
    }

    /// The dynamic state of later draws, to change.
    pub fn dynamic(&mut self) -> &mut DynamicState {
        Arc::make_mut(&mut self.dynamic)
    }

    /// Binds one vertex buffer, which starts with its first element.
    pub fn bind_vertex_buffer(&mut self, number: u32, buffer: Option<Buffer>) {
        let number = number as usize;
        if self.has_slot(number, "vertex buffer") {
            let buffers = Arc::make_mut(&mut self.vertex_buffers);
            buffers.resize(buffers.len().max(number + 1), None);
            buffers[number] = buffer;
        }
    }

    /// Binds the indices of later draws.
    pub fn bind_indices(&mut self, indices: IndexBuffer) {
        self.indices = Some(indices);
    }

    /// Adds a draw with no indices.
    pub fn draw(&mut self, arguments: Arguments) {
        self.push_draw(None, arguments);
    }

    /// Adds a draw with the bound indices.
    pub fn draw_indexed(&mut self, arguments: Arguments) {
        match self.indices.clone() {
            None => self.fail(Error::new("an indexed draw has no index buffer bound")),
            indices => self.push_draw(indices, arguments),
        }
    }

    /// Adds a dispatch.
    pub fn dispatch(&mut self, groups: Groups) {
        let Some(pipeline) = self.compute.clone() else {
            return self.fail(Error::new("a dispatch has no pipeline bound"));
        };
        let bindings = self.bindings[BindPoint::Compute as usize].clone();
        self.push(Command::Dispatch(Dispatch { pipeline, bindings, groups }));
    }

    fn push_draw(&mut self, indices: Option<IndexBuffer>, arguments: Arguments) {
        let Some(pipeline) = self.graphics.clone() else {
            return self.fail(Error::new("a draw has no pipeline bound"));
        };
        self.push(Command::Draw(Draw {
            pipeline,
            dynamic: self.dynamic.clone(),
            bindings: self.bindings[BindPoint::Graphics as usize].clone(),
            vertex_buffers: self.vertex_buffers.clone(),
            indices,
            arguments,
        }));
    }

    fn has_slot(&mut self, number: usize, what: &str) -> bool {
        if number >= MOST_SLOTS {
            self.fail(Error::new(format!("there is no {what} of number {number}")));
        }
        number < MOST_SLOTS
    }
}
