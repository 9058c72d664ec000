//! A pool of threads that ends with its owner.

use std::num::NonZero;
use std::thread::{self, JoinHandle};

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::float_flags;
use crate::{Error, Result, limits};

pub(super) struct Threads {
    // Dropped first, which tells the threads to end.
    pub pool: ThreadPool,
    _handles: Handles,
}

impl Threads {
    /// Starts `count` threads, or for 0 one a core. Each spends its life in `live`.
    pub fn start(
        count: usize,
        live: impl Fn(ThreadBuilder) + Clone + Send + 'static,
    ) -> Result<Self> {
        if count > limits::THREADS {
            return Err(Error::new(format!("{count} threads are too many"))
                .help(format!("use at most {}", limits::THREADS)));
        }
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let mut handles = Handles::default();
        let pool = ThreadPoolBuilder::new()
            .num_threads(if count == 0 { cores() } else { count })
            .spawn_handler(|worker| {
                let live = live.clone();
                // Whole programs run inside, so match a main thread's stack.
                handles.0.push(thread::Builder::new().stack_size(8 << 20).spawn(move || {
                    float_flags::reset();
                    live(worker)
                })?);
                Ok(())
            })
            .build()
            .map_err(|error| {
                Error::new(format!("cannot start the threads: {error}")).help("ask for fewer")
            })?;
        Ok(Self { pool, _handles: handles })
    }
}

/// Waits for its threads when it is dropped. One that is still ending as the program exits races
/// with an OpenGL driver's exit handler, and both free the driver's state for that thread.
#[derive(Default)]
struct Handles(Vec<JoinHandle<()>>);

impl Drop for Handles {
    fn drop(&mut self) {
        let others = self.0.drain(..).filter(|it| it.thread().id() != thread::current().id());
        others.for_each(|thread| drop(thread.join()));
    }
}
