//! What a program asks for, as plain data: resources, pipelines, and a list of commands.
//!
//! Nothing here is a Vulkan handle or pointer. Every command holds all that it needs, so a list
//! can run on any device, any number of times.

mod buffer;
mod command;
mod descriptor;
mod draw;
mod image;
mod label;
mod memory;
mod pipeline;
mod query;
mod recorder;
mod render_pass;
mod transfer;
mod vertex;

pub use buffer::{Buffer, BufferView};
pub use command::Command;
pub use descriptor::{Bindings, Descriptor, DescriptorSet, SetBinding};
pub use draw::{Arguments, Dispatch, Draw, Groups, IndexBuffer, IndexType, Range32};
pub use image::{Contents, Image, ImageView};
pub use label::Label;
pub use memory::{Memory, Shared};
pub use pipeline::{
    BindPoint, ComputePipeline, Dynamic, DynamicState, GraphicsDescription, GraphicsPipeline,
    Shader, StencilValues, Viewport,
};
pub use query::{Event, QueryPool};
pub use recorder::Recorder;
pub use render_pass::{
    Attachment, AttachmentClear, ClearRect, ClearValue, PassBegin, RenderPass, Subpass,
};
pub use transfer::{Aspects, Blit, BufferImageCopy, ImageCopy, Layers, Subresources, Transfer};
pub use vertex::{Attribute, VertexBinding, VertexFormat};
