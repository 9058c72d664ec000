//! Reads indices, once for all the draws of a run that have the same.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use goldraster_core::Result;

use crate::model::{IndexBuffer, IndexType, Range32};

/// Indices past the end of their buffer are 0. After so many, they only repeat a primitive.
const MOST_MISSING: u64 = 6;

/// Indices as the rasterizer takes them: of 32 bits, in which a restart is the greatest.
pub struct Indices {
    pub numbers: Vec<u32>,
    /// All of them lie below this, but for restarts. It is `None` if no `u32` is so great.
    pub vertex_count: Option<u32>,
    /// The index that each number stands for, unless that is itself.
    pub originals: Option<Vec<u32>>,
}

/// Which indices, and how they are read.
#[derive(Clone, Copy)]
pub struct Request<'c> {
    pub source: &'c IndexBuffer,
    pub corners: Range32,
    pub restarts: bool,
    /// Whether the different indices are numbered from 0, so that each number is used.
    pub renumbers: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    memory: usize,
    bytes: [u64; 2],
    corners: [u32; 2],
    is_short: bool,
    restarts: bool,
    renumbers: bool,
}

#[derive(Default)]
pub struct IndexCache(BTreeMap<Key, Arc<Indices>>);

impl IndexCache {
    pub fn get(&mut self, request: Request) -> Result<Arc<Indices>> {
        let Request { source: IndexBuffer { buffer, ty }, corners, restarts, renumbers } = request;
        let key = Key {
            memory: Arc::as_ptr(buffer.memory()).addr(),
            bytes: [buffer.offset(), buffer.size()],
            corners: [corners.first, corners.count],
            is_short: *ty == IndexType::Short,
            restarts,
            renumbers,
        };
        Ok(match self.0.entry(key) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => place.insert(request.indices()?.into()).clone(),
        })
    }
}

impl Request<'_> {
    fn indices(self) -> Result<Indices> {
        let mut numbers = self.read()?;
        if self.renumbers {
            let originals = renumber(&mut numbers, self.restarts);
            let vertex_count = Some(originals.len() as u32);
            return Ok(Indices { numbers, vertex_count, originals: Some(originals) });
        }
        let vertex_count = match self.restarts {
            // A restart wraps around to 0.
            true => numbers.iter().map(|index| index.wrapping_add(1)).max(),
            false => numbers.iter().copied().max().and_then(|most| most.checked_add(1)),
        };
        Ok(Indices { numbers, vertex_count, originals: None })
    }

    fn read(self) -> Result<Vec<u32>> {
        let Self { source: IndexBuffer { buffer, ty }, corners, restarts, .. } = self;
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
