//! What a draw command comes to once its buffers are read.

use std::sync::Arc;

use goldraster_core::{Primitives, Result};

use super::indices::{IndexCache, Indices, Request};
use crate::model::{Arguments, Draw, GraphicsDescription, Range32};

/// One draw. The rasterizer numbers the vertices of an instance from 0.
pub struct Call {
    /// Its place in an indirect command.
    pub number: u32,
    /// What is added to an index.
    pub base_vertex: u32,
    pub instances: Range32,
    /// Of one instance.
    pub vertex_count: u32,
    indices: Option<Arc<Indices>>,
}

impl Call {
    /// Hands over each call of a command that draws anything.
    pub fn read(draw: &Draw, cache: &mut IndexCache, mut take: impl FnMut(Self)) -> Result<()> {
        let mut add = |number, corners: Range32, instances: Range32, base_vertex| {
            if corners.count == 0 || instances.count == 0 {
                return Ok(());
            }
            let indices = indices(draw, cache, corners, instances.count)?;
            let base_vertex = if indices.is_some() { base_vertex } else { corners.first };
            let vertex_count =
                indices.as_ref().and_then(|it| it.vertex_count).unwrap_or(corners.count);
            take(Self { number, base_vertex, instances, vertex_count, indices });
            Ok(())
        };
        let (buffer, count, stride) = match draw.arguments {
            Arguments::Direct { corners, instances, base_vertex } => {
                return add(0, corners, instances, base_vertex as u32);
            }
            Arguments::Indirect { ref buffer, count, stride } => (buffer, count, stride),
        };
        (0..count).try_for_each(|number| {
            let mut words = [0; 5];
            let length = if draw.indices.is_some() { 5 } else { 4 };
            let offset = u64::from(number) * u64::from(stride);
            buffer.read(offset, bytemuck::cast_slice_mut(&mut words[..length]))?;
            let corners = Range32 { first: words[2], count: words[0] };
            let instances = Range32 { first: words[length - 1], count: words[1] };
            add(number, corners, instances, words[3])
        })
    }

    pub fn primitives(&self, description: &GraphicsDescription) -> Primitives<'_, ()> {
        let GraphicsDescription { topology, restarts, .. } = *description;
        let numbered = Primitives::numbered(topology, self.vertex_count as usize);
        let Some(indices) = &self.indices else { return numbered };
        let indexed = Primitives::indexed(topology, numbered.vertices(), &indices.numbers);
        if restarts { indexed.with_restart() } else { indexed }
    }

    /// The shader's index for one of the rasterizer's vertices.
    #[inline]
    pub fn vertex_index(&self, vertex: u32) -> u32 {
        let number = if self.instances.count == 1 { vertex } else { vertex % self.vertex_count };
        let originals = self.indices.as_ref().and_then(|indices| indices.originals.as_ref());
        originals.map_or(number, |list| list[number as usize]).wrapping_add(self.base_vertex)
    }

    #[inline]
    pub fn instance_index(&self, vertex: u32) -> u32 {
        self.instances.first.wrapping_add(vertex / self.vertex_count)
    }
}

/// Those of an indexed draw, with numbers so small that all instances' vertices fit in 32 bits.
fn indices(
    draw: &Draw,
    cache: &mut IndexCache,
    corners: Range32,
    instances: u32,
) -> Result<Option<Arc<Indices>>> {
    let Some(source) = &draw.indices else { return Ok(None) };
    let restarts = draw.pipeline.description.restarts;
    // A vertex that stores must not run unless an index names it.
    let renumbers = draw.pipeline.program().vertex_has_side_effects();
    let request = Request { source, corners, restarts, renumbers };
    let indices = cache.get(request)?;
    match indices.vertex_count.and_then(|count| count.checked_mul(instances)) {
        Some(_) => Ok(Some(indices)),
        None => cache.get(Request { renumbers: true, ..request }).map(Some),
    }
}
