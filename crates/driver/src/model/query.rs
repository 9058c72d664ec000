//! What commands tell the host: occlusion queries and events.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Occlusion queries. Each has a count of samples once it has ended.
#[derive(Debug)]
pub struct QueryPool(Mutex<Vec<Option<u64>>>);

impl QueryPool {
    /// So many, with no results.
    pub fn new(count: u32) -> Self {
        Self(vec![None; count as usize].into())
    }

    /// One query's result, if it is available.
    pub fn get(&self, query: u32) -> Option<u64> {
        self.results().get(query as usize).copied().flatten()
    }

    /// Makes one query's result available.
    pub fn set(&self, query: u32, count: u64) {
        if let Some(result) = self.results().get_mut(query as usize) {
            *result = Some(count);
        }
    }

    /// Makes results unavailable.
    pub fn reset(&self, queries: Range<u32>) {
        let mut results = self.results();
        let results = results.iter_mut().take(queries.end as usize).skip(queries.start as usize);
        results.for_each(|result| *result = None);
    }

    fn results(&self) -> MutexGuard<'_, Vec<Option<u64>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A flag that the host and commands may set.
#[derive(Debug, Default)]
pub struct Event(AtomicBool);

impl Event {
    /// Sets or resets it.
    pub fn set(&self, is_set: bool) {
        self.0.store(is_set, Ordering::Release);
    }

    /// Whether it is set.
    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Acquire)
    }
}
