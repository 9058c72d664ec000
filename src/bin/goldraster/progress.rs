//! Says what a command is doing once it has been silent for a second.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use goldraster::Device;

const PATIENCE: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);

/// How often a log, which cannot be redrawn, gets a line.
pub const LOG_PERIOD: Duration = Duration::from_secs(5);

/// The task that has a share to show: that of the device's passes so far.
pub const DRAWING: &str = "drawing";

static STATUS: Mutex<Status> = Mutex::new(Status { task: None, silence: Silence::NEW, shown: 0 });

struct Status {
    /// `None` while something else shows the progress.
    task: Option<&'static str>,
    silence: Silence,
    /// The length of the line that stands on the terminal.
    shown: usize,
}

/// For how long nothing has been printed, and when that is next remarked on.
struct Silence {
    length: Duration,
    next_line: Duration,
}

/// Runs a command, and watches it from another thread.
pub fn watch<T>(device: &Device, command: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let (running, ended) = channel::<()>();
    std::thread::scope(|threads| {
        threads.spawn(move || {
            let mut last = start;
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                let passed = std::mem::replace(&mut last, Instant::now()).elapsed();
                status().tick(passed, start.elapsed(), device);
            }
            status().erase();
        });
        let _running = running;
        command()
    })
}

/// Names what the command does from now on.
pub fn begin(task: &'static str) {
    status().task = Some(task);
}

/// Leaves the progress to the caller, or to a window.
pub fn hand_over() {
    make_way(|| ());
    status().task = None;
}

/// Runs `print` with the terminal's line cleared.
pub fn make_way<T>(print: impl FnOnce() -> T) -> T {
    let mut status = status();
    status.erase();
    status.silence = Silence::NEW;
    print()
}

fn status() -> MutexGuard<'static, Status> {
    STATUS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Status {
    fn tick(&mut self, passed: Duration, spent: Duration, device: &Device) {
        let is_terminal = io::stderr().is_terminal();
        let is_due = self.silence.last(passed, if is_terminal { TICK } else { LOG_PERIOD });
        let Some(task) = self.task.filter(|_| is_due) else { return };
        let line = line(task, spent, device.usage().progress());
        self.erase();
        self.shown = if is_terminal { line.len() } else { 0 };
        _ = write!(io::stderr(), "{line}{}", if is_terminal { "" } else { "\n" });
    }

    fn erase(&mut self) {
        let width = std::mem::take(&mut self.shown);
        if width > 0 {
            _ = write!(io::stderr(), "\r{:width$}\r", "");
        }
    }
}

impl Silence {
    const NEW: Self = Self { length: Duration::ZERO, next_line: PATIENCE };

    /// Makes it longer, and says whether a line is due. The next one is then due after `period`.
    fn last(&mut self, longer: Duration, period: Duration) -> bool {
        self.length += longer;
        let is_due = self.length >= self.next_line;
        if is_due {
            self.next_line = self.length + period;
        }
        is_due
    }
}

fn line(task: &str, spent: Duration, (done, total): (u64, u64)) -> String {
    let seconds = spent.as_secs();
    if task == DRAWING && done < total {
        return format!(
            "{task}: {}% of the passes so far, {seconds} s",
            100 * u128::from(done) / u128::from(total)
        );
    }
    format!("{task}: {seconds} s")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_gets_a_line_after_a_second_and_then_every_five() {
        let mut silence = Silence::NEW;
        let due: Vec<_> = (1..=120).filter(|_| silence.last(TICK, LOG_PERIOD)).collect();
        assert_eq!(due, [10, 60, 110]);
    }

    #[test]
    fn only_a_pass_that_is_under_way_has_a_share() {
        let spent = Duration::from_millis(2500);
        assert_eq!(line(DRAWING, spent, (3, 8)), "drawing: 37% of the passes so far, 2 s");
        assert_eq!(line(DRAWING, spent, (0, 0)), "drawing: 2 s");
        assert_eq!(line("loading", spent, (3, 8)), "loading: 2 s");
    }
}
