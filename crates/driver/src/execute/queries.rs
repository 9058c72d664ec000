//! Occlusion queries. A pass's draws run later than the commands around them, and so do the ends
//! of its queries.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use goldraster_core::Result;

use crate::model::{Buffer, QueryPool};

/// The samples that one query's draws have left.
pub type Counter = Arc<AtomicU64>;

#[derive(Default)]
pub struct Queries<'c> {
    pub active: Option<Counter>,
    ended: Vec<Ended<'c>>,
}

struct Ended<'c> {
    pool: &'c QueryPool,
    query: u32,
    counter: Counter,
}

impl<'c> Queries<'c> {
    pub fn begin(&mut self) {
        self.active = Some(Counter::default());
    }

    pub fn end(&mut self, pool: &'c QueryPool, query: u32) {
        self.ended.push(Ended { pool, query, counter: self.active.take().unwrap_or_default() });
    }

    /// Gives the queries that have ended their results, once no draw waits.
    pub fn publish(&mut self) {
        for Ended { pool, query, counter } in self.ended.drain(..) {
            pool.set(query, counter.load(Relaxed));
        }
    }
}

/// Stores numbers of `width` bytes: each result that is available, and perhaps whether it is.
pub fn copy(
    pool: &QueryPool,
    queries: Range<u32>,
    target: &Buffer,
    stride: u64,
    width: usize,
    with_availability: bool,
) -> Result<()> {
    let write = |offset, number: u64| {
        let number = number.min(u64::MAX >> (64 - 8 * width));
        target.write(offset, &number.to_le_bytes()[..width])
    };
    for (place, query) in (0..).zip(queries) {
        let offset = stride.saturating_mul(place);
        let result = pool.get(query);
        if let Some(count) = result {
            write(offset, count)?;
        }
        if with_availability {
            write(offset.saturating_add(width as u64), result.is_some().into())?;
        }
    }
    Ok(())
}
