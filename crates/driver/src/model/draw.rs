//! Draws and dispatches, each with all the state that was bound for it.

use std::sync::Arc;

use super::buffer::Buffer;
use super::descriptor::Bindings;
use super::pipeline::{ComputePipeline, Dynamic, DynamicState, GraphicsPipeline};

/// The size of an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexType {
    /// 16 bits.
    Short,
    /// 32 bits.
    Long,
}

/// Indices, from the buffer's first byte on.
#[derive(Clone, Debug)]
pub struct IndexBuffer {
    /// Where they are.
    pub buffer: Buffer,
    /// Their size.
    pub ty: IndexType,
}

/// Consecutive numbers, which may wrap around.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range32 {
    /// The first.
    pub first: u32,
    /// How many.
    pub count: u32,
}

/// What a draw draws.
#[derive(Clone, Debug)]
pub enum Arguments {
    /// As the command gave it.
    Direct {
        /// Its vertices or, if it is indexed, its indices.
        corners: Range32,
        /// Its instances.
        instances: Range32,
        /// What is added to each index.
        base_vertex: i32,
    },
    /// As a buffer says when it runs, in Vulkan's layout.
    Indirect {
        /// It starts with the first draw's arguments.
        buffer: Buffer,
        /// How many draws.
        count: u32,
        /// The bytes from one's arguments to the next's.
        stride: u32,
    },
}

/// One draw command. It shares with its neighbours whatever did not change between them.
#[derive(Clone, Debug)]
pub struct Draw {
    /// Its shaders and fixed state.
    pub pipeline: Arc<GraphicsPipeline>,
    /// What commands had set; the pipeline says which parts count.
    pub dynamic: Arc<DynamicState>,
    /// Its shaders' resources.
    pub bindings: Arc<Bindings>,
    /// By binding number.
    pub vertex_buffers: Arc<Vec<Option<Buffer>>>,
    /// Set if it is indexed.
    pub indices: Option<IndexBuffer>,
    /// What it draws.
    pub arguments: Arguments,
}

impl Draw {
    /// The state that has this `part`: that of commands, or else the pipeline's own.
    pub fn state_with(&self, part: Dynamic) -> &DynamicState {
        let description = &self.pipeline.description;
        if description.dynamic.contains(&part) { &self.dynamic } else { &description.fixed }
    }
}

/// The workgroups of a dispatch.
#[derive(Clone, Debug)]
pub enum Groups {
    /// As the command gave them.
    Direct {
        /// The id of the first.
        base: [u32; 3],
        /// How many along each axis.
        count: [u32; 3],
    },
    /// As many as the buffer's first three words say when it runs.
    Indirect(Buffer),
}

/// One dispatch command.
#[derive(Clone, Debug)]
pub struct Dispatch {
    /// Its shader.
    pub pipeline: Arc<ComputePipeline>,
    /// Its resources.
    pub bindings: Arc<Bindings>,
    /// Its workgroups.
    pub groups: Groups,
}
