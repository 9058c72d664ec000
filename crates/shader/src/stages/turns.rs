//! Runs tasks on all threads, with the results of running them in order.
//!
//! Only the task whose turn it is writes to memory. Later ones run early, each into a [`Journal`],
//! which is committed at its turn; if what it read has changed by then, it runs again.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use goldraster_core::{Device, Error, Result};

use crate::machine::{Binding, Journal};

/// How many tasks for each thread may be ahead of the turn.
const LEAD: u64 = 8;

/// Runs the task of this number, into a journal or else straight into memory.
pub type Task<'a> = dyn Fn(u64, Option<&mut Journal>) -> Result<()> + Sync + 'a;

/// `written` says of each of `bindings` whether the tasks may change it.
pub fn run(
    device: &Device,
    bindings: &[Binding],
    written: Vec<bool>,
    count: u64,
    task: &Task,
) -> Result<()> {
    let turns = Turns {
        device,
        bindings,
        written,
        count,
        task,
        queue: Mutex::default(),
        moved: Condvar::new(),
    };
    device.run(|| {
        rayon::scope(|scope| {
            (1..count.min(device.threads() as u64)).for_each(|_| scope.spawn(|_| turns.work()));
            turns.work();
        });
    });
    turns.lock().failure.take().map_or(Ok(()), Err)
}

struct Turns<'a> {
    device: &'a Device,
    bindings: &'a [Binding<'a>],
    written: Vec<bool>,
    count: u64,
    task: &'a Task<'a>,
    queue: Mutex<Queue>,
    moved: Condvar,
}

#[derive(Default)]
struct Queue {
    /// The task whose turn it is, and the first that has not started.
    turn: u64,
    next: u64,
    finished: BTreeMap<u64, Journal>,
    spare: Vec<Journal>,
    /// How many tasks ran early in vain.
    wasted: u64,
    failure: Option<Error>,
}

impl Turns<'_> {
    /// Whoever ends a turn takes the next if it is free, so the others may leave at any time.
    fn work(&self) {
        let _alarm = Alarm(self);
        let mut queue = self.lock();
        while queue.failure.is_none() && queue.turn < self.count {
            let Queue { turn, next, wasted, .. } = *queue;
            let journal = queue.finished.remove(&turn);
            if journal.is_some() || next == turn {
                queue.next = next.max(turn + 1);
                drop(queue);
                queue = self.take_turn(turn, journal);
            } else if next == self.count || wasted > 2 + turn / 4 {
                return;
            } else if next - turn < LEAD * self.device.threads() as u64 {
                queue.next += 1;
                let mut journal =
                    queue.spare.pop().unwrap_or_else(|| Journal::new(self.written.clone()));
                drop(queue);
                if (self.task)(next, Some(&mut journal)).is_err() {
                    journal.spoil();
                }
                queue = self.lock();
                queue.finished.insert(next, journal);
            } else {
                queue = self.moved.wait(queue).unwrap_or_else(PoisonError::into_inner);
            }
        }
    }

    fn take_turn(&self, turn: u64, mut journal: Option<Journal>) -> MutexGuard<'_, Queue> {
        let held = journal.as_mut().map(|journal| journal.commit(self.device, self.bindings));
        let outcome = if held == Some(true) { Ok(()) } else { (self.task)(turn, None) };
        let mut queue = self.lock();
        queue.turn += 1;
        queue.wasted += u64::from(held == Some(false));
        queue.spare.extend(journal);
        queue.failure = queue.failure.take().or(outcome.err());
        self.moved.notify_all();
        queue
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Keeps the other threads from waiting for one that has panicked.
struct Alarm<'a>(&'a Turns<'a>);

impl Drop for Alarm<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().failure = Some(Error::new("a workgroup panicked"));
            self.0.moved.notify_all();
        }
    }
}
