//! What a draw command comes to once its buffers are read: arguments and indices.

use goldraster_core::{Primitives, Result, Topology};

use crate::model::{Arguments, Draw, IndexBuffer, IndexType, Range32};

/// Indices past the end of their buffer are 0. After so many, they only repeat a primitive.
const MOST_MISSING: u64 = 6;

/// One draw. The rasterizer numbers the vertices of an instance from 0.
pub struct Call {
    /// Its place in an indirect command.
    pub number: u32,
    /// What is added to an index.
    pub base_vertex: u32,
    pub instances: Range32,
    /// Of one instance.
    pub vertex_count: u32,
    indices: Option<Vec<u32>>,
    restarts: bool,
    /// The index that each number stands for, unless that is itself.
    originals: Option<Vec<u32>>,
}

impl Call {
    /// Hands over each call of a command that draws anything.
    pub fn read(draw: &Draw, mut take: impl FnMut(Self)) -> Result<()> {
        let mut add = |number, corners: Range32, instances: Range32, base_vertex| {
            if corners.count > 0 && instances.count > 0 {
                take(Self::new(draw, number, corners, instances, base_vertex)?);
            }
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

    fn new(
        draw: &Draw,
        number: u32,
        corners: Range32,
        instances: Range32,
        base: u32,
    ) -> Result<Self> {
        let restarts = draw.pipeline.description.restarts;
        let call = Self {
            number,
            base_vertex: corners.first,
            instances,
            vertex_count: corners.count,
            indices: None,
            restarts,
            originals: None,
        };
        let Some(buffer) = &draw.indices else { return Ok(call) };
        let mut indices = read_indices(buffer, corners, restarts)?;
        // A restart wraps around to 0.
        let past = indices.iter().fold(0, |most, index| index.wrapping_add(1).max(most));
        let are_numbers = past.checked_mul(instances.count).is_some()
            && (restarts || !indices.contains(&u32::MAX));
        // A vertex that stores must not run unless an index names it.
        let originals = (!are_numbers || draw.pipeline.program().vertex_has_side_effects())
            .then(|| renumber(&mut indices, restarts));
        let vertex_count = originals.as_ref().map_or(past, |list| list.len() as u32);
        Ok(Self { base_vertex: base, vertex_count, indices: Some(indices), originals, ..call })
    }

    pub fn primitives(&self, topology: Topology) -> Primitives<'_, ()> {
        let numbered = Primitives::numbered(topology, self.vertex_count as usize);
        let Some(indices) = &self.indices else { return numbered };
        let indexed = Primitives::indexed(topology, numbered.vertices(), indices);
        if self.restarts { indexed.with_restart() } else { indexed }
    }

    /// The shader's index for one of the rasterizer's vertices.
    #[inline]
    pub fn vertex_index(&self, vertex: u32) -> u32 {
        let number = if self.instances.count == 1 { vertex } else { vertex % self.vertex_count };
        let index = self.originals.as_ref().map_or(number, |list| list[number as usize]);
        index.wrapping_add(self.base_vertex)
    }

    #[inline]
    pub fn instance_index(&self, vertex: u32) -> u32 {
        self.instances.first.wrapping_add(vertex / self.vertex_count)
    }
}

/// Indices of 32 bits, in which a restart is the greatest.
fn read_indices(indices: &IndexBuffer, corners: Range32, restarts: bool) -> Result<Vec<u32>> {
    let IndexBuffer { buffer, ty } = indices;
    let bytes = if *ty == IndexType::Short { 2 } else { 4 };
    let offset = (u64::from(corners.first) * bytes).min(buffer.size());
    let present = ((buffer.size() - offset) / bytes).min(corners.count.into());
    let count = (present + MOST_MISSING).min(corners.count.into()) as usize;
    if *ty == IndexType::Long {
        let mut long = vec![0; count];
        buffer.read(offset, bytemuck::cast_slice_mut(&mut long[..present as usize]))?;
        return Ok(long);
    }
    let mut short = vec![0_u16; count];
    buffer.read(offset, bytemuck::cast_slice_mut(&mut short[..present as usize]))?;
    let widen = |index| if restarts && index == u16::MAX { u32::MAX } else { u32::from(index) };
    Ok(short.into_iter().map(widen).collect())
}

/// Numbers the different indices from 0, and lists them.
fn renumber(indices: &mut [u32], restarts: bool) -> Vec<u32> {
    let mut originals = indices.to_vec();
    originals.retain(|&index| !(restarts && index == u32::MAX));
    originals.sort_unstable();
    originals.dedup();
    for index in indices {
        *index = originals.binary_search(index).map_or(u32::MAX, |number| number as u32);
    }
    originals
}
