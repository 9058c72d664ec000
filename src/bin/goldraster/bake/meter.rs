//! How far a bake has come.

use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use crate::progress::{self, LOG_PERIOD};
use crate::report::note;

const STEPS: u64 = 1000;

/// A bar on a terminal, and a line now and then in a log.
pub struct Meter {
    bar: ProgressBar,
    start: Instant,
    /// The share that was done at the start.
    first: f64,
    next_line: Duration,
}

impl Meter {
    pub fn new(done: f64) -> Self {
        progress::hand_over();
        let style = ProgressStyle::with_template("baking [{bar:30}] {msg}");
        let style = style.expect("the template is valid").progress_chars("#-");
        let bar = ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, start: Instant::now(), first: done, next_line: LOG_PERIOD }
    }

    pub fn show(&mut self, done: f64) {
        let spent = self.start.elapsed();
        let left = HumanDuration(spent.mul_f64((1.0 - done) / (done - self.first).max(1e-9)));
        let words = format!("{:3.0}%, {left} left", (done * 100.0).floor());
        if self.bar.is_hidden() && spent >= self.next_line {
            note(format_args!("baking: {words}"));
            self.next_line = spent + LOG_PERIOD;
        }
        self.bar.set_position((done * STEPS as f64) as u64);
        self.bar.set_message(words);
    }

    /// Makes way for the messages of `task`.
    pub fn suspend<T>(&self, task: impl FnOnce() -> T) -> T {
        self.bar.suspend(task)
    }
}
