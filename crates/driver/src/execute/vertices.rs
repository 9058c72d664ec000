//! Fetches attributes. One that lies outside its buffer is zeros.

use goldraster_core::glam::Vec4;
use goldraster_core::{Device, LANES, Numeric, Vec4s};
use goldraster_shader::spirv::{DrawIndex, VertexFetch};

use super::calls::Call;
use super::gather::{NOWHERE, gather};
use crate::model::{Attribute, Buffer, Draw, Shared, VertexFormat};

pub struct Fetch<'a> {
    pub draw: &'a Draw,
    pub call: &'a Call,
}

impl VertexFetch for Fetch<'_> {
    fn attribute(&self, device: &Device, location: u32, vertices: &[u32], values: &mut Vec4s) {
        let Some((attribute, buffer)) = self.source(location) else {
            return *values = Vec4::W.into();
        };
        let Attribute { binding, offset, format, .. } = *attribute;
        let length = format.bytes();
        let mut places = [0; LANES];
        for (place, &vertex) in places.iter_mut().zip(vertices) {
            let element = match binding.is_per_instance {
                true => self.call.instance_index(vertex),
                false => self.call.vertex_index(vertex),
            };
            let start = u64::from(element) * u64::from(binding.stride) + u64::from(offset);
            let is_inside = start + length as u64 <= buffer.size();
            *place = if is_inside { (buffer.offset() + start) as usize } else { NOWHERE };
        }
        let words =
            gather(Shared::Words(buffer.memory().words()), &places[..vertices.len()], length);
        format.format.decode(device, &words, values.lists_mut());
        finish(format, values.lists_mut());
    }

    fn index(&self, which: DrawIndex, vertex: u32) -> u32 {
        match which {
            DrawIndex::Vertex => self.call.vertex_index(vertex),
            DrawIndex::Instance => self.call.instance_index(vertex),
            DrawIndex::BaseVertex => self.call.base_vertex,
            DrawIndex::BaseInstance => self.call.instances.first,
            DrawIndex::Draw => self.call.number,
        }
    }
}

impl Fetch<'_> {
    fn source(&self, location: u32) -> Option<(&Attribute, &Buffer)> {
        let attributes = &self.draw.pipeline.description.attributes;
        let attribute = attributes.iter().find(|attribute| attribute.location == location)?;
        Some((
            attribute,
            self.draw.vertex_buffers.get(attribute.binding.number as usize)?.as_ref()?,
        ))
    }
}

/// Does what a vertex format has and a texel's has not.
fn finish(
    VertexFormat { format, channels, is_scaled }: VertexFormat,
    lists: &mut [[f32; LANES]; 4],
) {
    if channels < format.channels() {
        lists[3] = [format.one(); LANES];
    }
    let values = lists.as_flattened_mut().iter_mut();
    match format.numeric() {
        Numeric::Uint if is_scaled => values.for_each(|it| *it = it.to_bits() as f32),
        Numeric::Sint if is_scaled => values.for_each(|it| *it = it.to_bits() as i32 as f32),
        _ => {}
    }
}
