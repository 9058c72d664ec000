//! What a device shares with its queue and its command buffers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use ash::vk;
use goldraster_core::Device;
use parking_lot::{Condvar, Mutex};

use super::failure::{Failure, Outcome, guard};
use super::ffi::{Out, Slot};
use super::objects::{Handle, Objects};
use crate::execute::Queue;
use crate::journal::Journal;

pub struct Context {
    pub objects: Objects,
    /// The instance's.
    pub surfaces: Arc<Objects>,
    /// The bytes that are allocated from the heap.
    pub allocated: Arc<AtomicU64>,
    /// Whatever does arithmetic runs there, out of reach of the program's floating-point flags.
    pub threads: Device,
    pub executor: Mutex<Queue>,
    /// Kept while the program is captured. It is locked after the executor.
    pub journal: Option<Mutex<Journal>>,
    is_lost: AtomicBool,
    /// Held while a wait looks at what it waits for.
    watch: Mutex<()>,
    progress: Condvar,
}

impl Context {
    pub fn new(threads: Device, surfaces: Arc<Objects>, journal: Option<Journal>) -> Self {
        Self {
            objects: Objects::default(),
            surfaces,
            allocated: Arc::default(),
            executor: Queue::new(threads.clone()).into(),
            journal: journal.map(Mutex::new),
            threads,
            is_lost: false.into(),
            watch: Mutex::default(),
            progress: Condvar::new(),
        }
    }

    /// The body of most `vkCreate` calls.
    pub fn create<H: Handle>(
        &self,
        handle: &mut Out<H>,
        make: impl FnOnce(&Objects) -> Outcome<H::Object>,
    ) -> vk::Result {
        guard(|| {
            handle.set(H::from_raw(0));
            handle.set(self.objects.insert(make(&self.objects)?));
            Ok(())
        })
    }

    pub fn lose(&self) {
        self.is_lost.store(true, Ordering::Release);
        self.wake();
    }

    /// Fails if the device is lost. The reason was told at the time.
    pub fn check(&self) -> Outcome {
        let is_lost = self.is_lost.load(Ordering::Acquire);
        if is_lost { Err(vk::Result::ERROR_DEVICE_LOST.into()) } else { Ok(()) }
    }

    /// Has every wait look again.
    pub fn wake(&self) {
        let _watch = self.watch.lock();
        self.progress.notify_all();
    }

    /// Waits for what another thread's submission may yet do.
    pub fn wait(&self, nanoseconds: u64, is_done: impl Fn() -> bool) -> Outcome {
        let deadline = Instant::now().checked_add(Duration::from_nanos(nanoseconds));
        let mut watch = self.watch.lock();
        loop {
            self.check()?;
            match deadline {
                _ if is_done() => return Ok(()),
                Some(end) if Instant::now() >= end => {
                    return Err(Failure::from(vk::Result::TIMEOUT));
                }
                Some(end) => _ = self.progress.wait_until(&mut watch, end),
                None => self.progress.wait(&mut watch),
            }
        }
    }
}
