//! Commands, the steps that hold them, and the entries of a journal.

use std::sync::Arc;

use goldraster_core::{Result, Store};

use super::resources::{put_bindings, take_bindings};
use crate::journal::codec::{Input, Output, Stored, damaged};
use crate::journal::entry::{Entry, Span};
use crate::journal::part::{Effect, Slice};
use crate::journal::step::{Picture, Step};
use crate::model::{
    Arguments, Aspects, Attachment, AttachmentClear, Blit, Buffer, BufferImageCopy, ClearRect,
    ClearValue, Command, Dispatch, Draw, Groups, ImageCopy, ImageView, IndexBuffer, IndexType,
    Layers, PassBegin, Range32, RenderPass, Subpass, Subresources, Transfer,
};

named!(Store);
shared!(RenderPass, Vec<Option<Buffer>>);

fields! {
    Step { labels, commands }
    Slice { image, level, layer }
    Picture { slice, origin, size, is_presented, digest }
    Span { effect, resource, range }

    Attachment { clears, store, clears_stencil, stencil_store }
    Subpass { inputs, colors, resolves, depth_stencil }
    RenderPass { attachments, subpasses }
    ClearValue { color, depth, stencil }
    ClearRect { rect, layers }
    PassBegin { pass, views, layers, area, clear_values }

    IndexBuffer { buffer, ty }
    Range32 { first, count }

    Layers { image, aspects, level, layers }
    Subresources { image, aspects, levels, layers }
    BufferImageCopy { buffer, row_length, image_height, image, offset, extent }
    ImageCopy { source, source_offset, target, target_offset, extent }
    Blit { source, source_corners, target, target_corners, filter }
}

variants! {
    Entry { 0 => Step { spans }, 1 => Picture { span, size, format, label, is_presented } }
    Effect { 0 => Read, 1 => Update, 2 => Overwrite, 3 => Cover, 4 => Fill }

    Command {
        0 => BeginPass(begin), 1 => NextSubpass, 2 => EndPass, 3 => Draw(draw),
        4 => ClearAttachment(clear, rect), 5 => Barrier, 6 => Dispatch(dispatch),
        7 => Transfer(transfer), 8 => BeginLabel(label), 9 => EndLabel, 10 => InsertLabel(label);
        never Self::BeginQuery | Self::EndQuery(..) | Self::ResetQueries(..)
            | Self::CopyQueries { .. } | Self::SetEvent(..)
    }

    AttachmentClear { 0 => Color { slot, color }, 1 => DepthStencil { depth, stencil } }
    IndexType { 0 => Short, 1 => Long }
    Arguments { 0 => Direct { corners, instances, base_vertex }, 1 => Indirect { buffer, count, stride } }
    Groups { 0 => Direct { base, count }, 1 => Indirect(buffer) }
    Aspects { 0 => Main, 1 => Stencil, 2 => Both }
    Transfer {
        0 => CopyBuffer { source, target }, 1 => FillBuffer { target, word },
        2 => UpdateBuffer { target, bytes }, 3 => BufferToImage(copy), 4 => ImageToBuffer(copy),
        5 => CopyImage(copy), 6 => Resolve(copy), 7 => Blit(blit), 8 => ClearImage { target, value }
    }
}

impl Stored for Arc<[Arc<ImageView>]> {
    fn put(&self, output: &mut Output) {
        output.list(self);
    }

    fn take(input: &mut Input) -> Result<Self> {
        input.list().map(Self::from)
    }
}

impl Stored for Draw {
    fn put(&self, output: &mut Output) {
        let Self { pipeline, dynamic, bindings, vertex_buffers, indices, arguments } = self;
        let attributes = &pipeline.description.attributes;
        let is_used = |number| attributes.iter().any(|it| it.binding.number == number);
        let used =
            (0..).zip(&**vertex_buffers).map(|(number, it)| it.clone().filter(|_| is_used(number)));
        pipeline.put(output);
        dynamic.put(output);
        put_bindings(bindings, pipeline.program().resources(), output);
        Arc::new(used.collect::<Vec<_>>()).put(output);
        indices.put(output);
        arguments.put(output);
    }

    fn take(input: &mut Input) -> Result<Self> {
        let draw = Self {
            pipeline: Stored::take(input)?,
            dynamic: Stored::take(input)?,
            bindings: take_bindings(input)?,
            vertex_buffers: Stored::take(input)?,
            indices: Stored::take(input)?,
            arguments: Stored::take(input)?,
        };
        input.count_items(draw.pipeline.program().resources().len()).map(|()| draw)
    }
}

impl Stored for Dispatch {
    fn put(&self, output: &mut Output) {
        let Self { pipeline, bindings, groups } = self;
        pipeline.put(output);
        put_bindings(bindings, pipeline.program().resources(), output);
        groups.put(output);
    }

    fn take(input: &mut Input) -> Result<Self> {
        let dispatch = Self {
            pipeline: Stored::take(input)?,
            bindings: take_bindings(input)?,
            groups: Stored::take(input)?,
        };
        input.count_items(dispatch.pipeline.program().resources().len()).map(|()| dispatch)
    }
}
