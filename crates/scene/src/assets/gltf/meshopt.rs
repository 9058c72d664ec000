//! Unpacking a buffer view that meshoptimizer compressed.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use optimesh::indexcodec::{IndexWrite, decode_index_buffer, decode_index_sequence};
use optimesh::vertexcodec::decode_vertex_buffer;
use optimesh::vertexfilter as filters;

use super::schema::compression::{Filter, MeshoptView, Mode};

/// `None` if the bytes are damaged, or the view's keys do not go together.
pub(super) fn unpack(view: &MeshoptView, packed: &[u8]) -> Option<Vec<u8>> {
    match (view.mode, view.byte_stride) {
        (Mode::Attributes, _) => attributes(view, packed),
        (_, 2) => indices::<u16>(view, packed),
        (_, 4) => indices::<u32>(view, packed),
        _ => None,
    }
}

fn attributes(view: &MeshoptView, packed: &[u8]) -> Option<Vec<u8>> {
    let stride = Some(view.byte_stride).filter(|it| (4..=256).contains(it) && it % 4 == 0)?;
    // Words, so that each filter finds its numbers aligned.
    let mut words = vec![0_u32; view.count * stride / 4];
    decode_vertex_buffer(cast_slice_mut(&mut words), view.count, stride, packed).ok()?;
    match (view.filter, stride) {
        (Filter::None, _) => {}
        (Filter::Octahedral, 4) => filters::decode_filter_oct8(cast_slice_mut(&mut words)),
        (Filter::Octahedral, 8) => filters::decode_filter_oct16(cast_slice_mut(&mut words)),
        (Filter::Quaternion, 8) => filters::decode_filter_quat(cast_slice_mut(&mut words)),
        (Filter::Exponential, _) => filters::decode_filter_exp(&mut words),
        (Filter::Color, 4) => filters::decode_filter_color8(cast_slice_mut(&mut words)),
        (Filter::Color, 8) => filters::decode_filter_color16(cast_slice_mut(&mut words)),
        _ => return None,
    }
    Some(cast_slice(&words).into())
}

fn indices<T: IndexWrite + Pod>(view: &MeshoptView, packed: &[u8]) -> Option<Vec<u8>> {
    let mut indices = vec![T::zeroed(); view.count];
    match view.mode {
        Mode::Triangles if !view.count.is_multiple_of(3) => return None,
        Mode::Triangles => decode_index_buffer(&mut indices, packed).ok()?,
        _ => decode_index_sequence(&mut indices, packed).ok()?,
    }
    Some(cast_slice(&indices).into())
}
