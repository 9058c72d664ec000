//! The timing of what a bake does on the side.

use std::time::{Duration, Instant};

/// Something that is done every `period`, unless that would take over a tenth of the time.
pub struct Chore {
    period: Duration,
    last: Instant,
    took: Duration,
}

impl Chore {
    pub fn every(period: Duration) -> Self {
        Self { period, last: Instant::now(), took: Duration::ZERO }
    }

    pub fn if_due<T>(&mut self, chore: impl FnOnce() -> T) -> Option<T> {
        (self.last.elapsed() >= self.period.max(9 * self.took)).then(|| {
            let start = Instant::now();
            let result = chore();
            self.took = start.elapsed();
            self.last = Instant::now();
            result
        })
    }
}
