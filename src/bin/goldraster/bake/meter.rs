//! The progress bar.

use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

const WIDTH: usize = 30;

/// How often a log, which cannot be redrawn, gets a line.
const LOG_PERIOD: Duration = Duration::from_secs(5);

/// A bar on a terminal, and a line now and then in a log.
pub struct Meter {
    start: Instant,
    /// The share that was done at the start.
    first: f64,
    next_line: Duration,
    is_drawn: bool,
}

impl Meter {
    pub fn new(done: f64) -> Self {
        Self { start: Instant::now(), first: done, next_line: LOG_PERIOD, is_drawn: false }
    }

    pub fn show(&mut self, done: f64) {
        let spent = self.start.elapsed();
        let left = spent.as_secs_f64() * (1.0 - done) / (done - self.first).max(1e-9);
        let words = format!("{:3.0}%, {} left", (done * 100.0).floor(), span(left.ceil() as u64));
        if stderr().is_terminal() {
            let bar = "#".repeat((done * WIDTH as f64) as usize);
            _ = write!(stderr(), "\rbaking [{bar:-<WIDTH$}] {words:<24}");
            self.is_drawn = true;
        } else if spent >= self.next_line {
            _ = writeln!(stderr(), "baking: {words}");
            self.next_line = spent + LOG_PERIOD;
        }
    }

    /// Makes way for a message.
    pub fn wipe(&mut self) {
        if std::mem::take(&mut self.is_drawn) {
            _ = write!(stderr(), "\r{:1$}\r", "", WIDTH + 34);
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.wipe();
    }
}

fn span(seconds: u64) -> String {
    match seconds {
        0..60 => format!("{seconds} s"),
        60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        _ => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}
