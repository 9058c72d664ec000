//! The bytes that a draw's vertices come from. A binding runs to the end of its buffer, where a
//! program may keep much else.

use std::collections::HashMap;
use std::ops::Range;

use super::part::{Part, PartKey};
use crate::model::{Arguments, Attribute, Buffer, Draw, IndexBuffer, IndexType};

/// The indices that have been read: from the least to past the greatest, by where they are, their
/// width, and whether they restart.
#[derive(Default)]
pub struct Narrowing(HashMap<(PartKey, usize, bool), Range<u64>>);

/// Its arguments, indices and attributes. Without a `narrowing`, no index is read.
pub fn vertex_inputs(draw: &Draw, narrowing: Option<&mut Narrowing>) -> Vec<Buffer> {
    const ALL: Range<u64> = 0..1 << 32;
    let mut buffers = Vec::new();
    let (vertices, instances) = match &draw.arguments {
        Arguments::Indirect { buffer, count, stride } => {
            let length = if draw.indices.is_some() { 20 } else { 16 };
            buffers.push(
                buffer.slice(0, u64::from(count.saturating_sub(1)) * u64::from(*stride) + length),
            );
            buffers.extend(draw.indices.iter().map(|it| it.buffer.clone()));
            (ALL, ALL)
        }
        &Arguments::Direct { corners, instances, base_vertex } => {
            let [corners, instances] = [corners, instances]
                .map(|it| u64::from(it.first)..u64::from(it.first) + u64::from(it.count));
            let Some(IndexBuffer { buffer, ty }) = &draw.indices else {
                return attributes(draw, corners, instances).collect();
            };
            let width = if *ty == IndexType::Short { 2 } else { 4 };
            let wanted = (corners.end - corners.start) * width as u64;
            let indices = buffer.slice(corners.start * width as u64, wanted);
            let restarts = draw.pipeline.description.restarts;
            let named = narrowing
                .filter(|_| indices.size() == wanted)
                .map(|it| it.range(&indices, width, restarts));
            buffers.push(indices);
            let moved = |Range { start, end }: Range<u64>| {
                Some(
                    start.checked_add_signed(base_vertex.into())?
                        ..end.checked_add_signed(base_vertex.into())?,
                )
            };
            (named.and_then(moved).unwrap_or(ALL), instances)
        }
    };
    buffers.extend(attributes(draw, vertices, instances));
    buffers
}

fn attributes(
    draw: &Draw,
    vertices: Range<u64>,
    instances: Range<u64>,
) -> impl Iterator<Item = Buffer> {
    draw.pipeline.description.attributes.iter().filter_map(move |attribute| {
        let Attribute { binding, offset, format, .. } = *attribute;
        let buffer = draw.vertex_buffers.get(binding.number as usize)?.as_ref()?;
        let elements = if binding.is_per_instance { &instances } else { &vertices };
        if elements.end > 1 << 32 {
            // The numbers wrap around.
            return Some(buffer.clone());
        }
        let stride = u64::from(binding.stride);
        // Whole elements, so that the attributes of one binding name the same bytes.
        let last = stride.max(u64::from(offset) + format.bytes() as u64);
        let length =
            ((elements.end - elements.start).checked_sub(1)? * stride).saturating_add(last);
        Some(buffer.slice(elements.start * stride, length))
    })
}

impl Narrowing {
    fn range(&mut self, indices: &Buffer, width: usize, restarts: bool) -> Range<u64> {
        let read = || {
            let mut bytes = vec![0; indices.size() as usize];
            indices.read(0, &mut bytes).expect("a buffer has its own size");
            let restart = restarts.then_some(u64::MAX >> (64 - 8 * width));
            let index =
                |bytes: &[u8]| bytes.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte));
            let all = bytes.chunks(width).map(index).filter(|&index| Some(index) != restart);
            let ranges = all.map(|index| index..index + 1);
            ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(0..0)
        };
        self.0
            .entry((Part::Bytes(indices.clone()).key(), width, restarts))
            .or_insert_with(read)
            .clone()
    }
}
