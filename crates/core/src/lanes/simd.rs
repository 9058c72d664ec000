//! The choice of instruction set and threads.

use std::cell::Cell;
use std::fmt;
use std::mem;
use std::num::NonZero;
use std::str::FromStr;
use std::thread::{self, JoinHandle};

use fearless_simd::{Level, dispatch};

use crate::{Error, Result, limits};

/// An instruction set. All of them draw the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Simd {
    /// What every x86 CPU has, and plain scalar code on other CPUs.
    Baseline,
    /// SSE4.2, on x86.
    Sse4,
    /// AVX2, on x86.
    Avx2,
    /// AVX-512 as in Ice Lake and Zen 4, on x86.
    Avx512,
    /// NEON, on 64-bit Arm.
    Neon,
}

impl Simd {
    const ALL: [Self; 5] = [Self::Baseline, Self::Sse4, Self::Avx2, Self::Avx512, Self::Neon];

    /// The instruction sets of this CPU, slowest first.
    pub fn available() -> Vec<Self> {
        Self::ALL.into_iter().filter(|simd| simd.level().is_some()).collect()
    }

    /// The fastest instruction set of this CPU.
    pub fn best() -> Self {
        Self::available().pop().unwrap_or(Self::Baseline)
    }

    fn level(self) -> Option<Level> {
        match self {
            #[cfg(target_arch = "aarch64")]
            Self::Baseline => Some(Level::fallback()),
            #[cfg(not(target_arch = "aarch64"))]
            Self::Baseline => Some(Level::baseline()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse4 => Level::new().as_sse4_2().map(Level::Sse4_2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().map(Level::Neon),
            _ => None,
        }
    }

    fn with_choices(message: String) -> Error {
        let names: Vec<_> = Self::available().iter().map(Self::to_string).collect();
        Error::new(message).help(format!("use auto or one of this CPU's: {}", names.join(", ")))
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Baseline => "baseline",
            Self::Sse4 => "sse4",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        })
    }
}

/// Reads the names that `Display` writes, and `auto` for [`Simd::best`].
impl FromStr for Simd {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        if name.eq_ignore_ascii_case("auto") {
            return Ok(Self::best());
        }
        let found = Self::ALL.into_iter().find(|simd| simd.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Self::with_choices(format!("`{name}` is not an instruction set")))
    }
}

/// A chosen number of threads on a chosen instruction set. Neither changes a bit of any result.
///
/// Without it, rendering uses the current rayon pool and [`Simd::best`].
///
/// ```
/// # use goldraster_core as goldraster;
/// use goldraster::{Pass, Simd, Target, Workers};
///
/// let mut target = Target::new(64, 64)?;
/// Workers::new(1, Simd::Baseline)?.run(|| Pass::new().render(&mut target))?;
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Debug)]
pub struct Workers {
    // Dropped first, which tells the threads to end.
    pool: rayon::ThreadPool,
    _threads: Threads,
    simd: Simd,
}

/// Waits for its threads when it is dropped. One that is still ending as the program exits races
/// with an OpenGL driver's exit handler, and both free the driver's state for that thread.
#[derive(Debug, Default)]
struct Threads(Vec<JoinHandle<()>>);

impl Drop for Threads {
    fn drop(&mut self) {
        let others = self.0.drain(..).filter(|it| it.thread().id() != thread::current().id());
        others.for_each(|thread| drop(thread.join()));
    }
}

impl Workers {
    /// Starts the threads; 0 asks for one a core. An instruction set that the CPU lacks is an error.
    pub fn new(threads: usize, simd: Simd) -> Result<Self> {
        let lacking = || Simd::with_choices(format!("this CPU cannot run {simd}"));
        let level = simd.level().ok_or_else(lacking)?;
        if threads > limits::THREADS {
            return Err(Error::new(format!("{threads} threads are too many"))
                .help(format!("use at most {}", limits::THREADS)));
        }
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let mut started = Threads::default();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(if threads == 0 { cores() } else { threads })
            .start_handler(move |_| CHOSEN.set(Some(level)))
            .spawn_handler(|worker| {
                // Whole programs run inside, so match a main thread's stack.
                started.0.push(thread::Builder::new().stack_size(8 << 20).spawn(|| worker.run())?);
                Ok(())
            })
            .build()
            .map_err(|error| {
                Error::new(format!("cannot start the threads: {error}")).help("ask for fewer")
            })?;
        Ok(Self { pool, _threads: started, simd })
    }

    /// A second set like the present thread's, whose thread-local state is the caller's own.
    pub fn like_present() -> Result<Self> {
        let is_present = |simd: &Simd| {
            simd.level().is_some_and(|own| mem::discriminant(&own) == mem::discriminant(&level()))
        };
        let simd = Simd::ALL.into_iter().find(is_present).unwrap_or_else(Simd::best);
        Self::new(rayon::current_num_threads().min(limits::THREADS), simd)
    }

    /// Runs `work`, and everything that it renders, on these threads.
    pub fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.pool.install(work)
    }

    /// How many threads there are.
    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Their instruction set.
    pub fn simd(&self) -> Simd {
        self.simd
    }
}

thread_local! {
    static CHOSEN: Cell<Option<Level>> = const { Cell::new(None) };
}

/// This thread's instruction set.
#[inline]
pub fn level() -> Level {
    CHOSEN.get().unwrap_or_else(Level::new)
}

/// Compiles `work` once for each instruction set and runs this thread's. Only what is inlined into
/// it benefits, so the closure and all that it calls must be `#[inline(always)]`.
#[inline(always)]
pub fn vectorize<R>(work: impl FnOnce() -> R) -> R {
    dispatch!(level(), _ => work())
}
