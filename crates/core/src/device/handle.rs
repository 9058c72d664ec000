//! A device, and the scope through which users' closures reach it.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::{Arc, LazyLock};

use fearless_simd::{Level, dispatch};

use super::threads::Threads;
use super::{Bug, FastPath, GpuModel, Simd, Usage};
use crate::{Result, limits};

/// What a [`Device`] is like. Only `model` and `bug` change any result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DeviceOptions {
    /// How many threads it has; 0, the default, is one a core.
    pub threads: usize,
    /// Its instruction set; by default the CPU's best.
    pub simd: Simd,
    /// Whether it takes [fast paths](FastPath), as it does by default.
    pub fast_paths: bool,
    /// The GPU that it imitates.
    pub model: GpuModel,
    /// A mistake that it makes on purpose.
    pub bug: Option<Bug>,
}

impl Default for DeviceOptions {
    fn default() -> Self {
        Self {
            threads: 0,
            simd: Simd::best(),
            fast_paths: true,
            model: GpuModel::default(),
            bug: None,
        }
    }
}

/// What draws: threads, an instruction set, and the GPU that they imitate. Clones are one device.
///
/// Every stage of a pass is handed its device. Your own code, which has no such parameter, uses the
/// [current](Self::current) one.
///
/// ```
/// # use goldraster_core as goldraster;
/// use goldraster::{Device, DeviceOptions, Pass, Target};
///
/// let plain = Device::new(DeviceOptions { threads: 1, fast_paths: false, ..Default::default() })?;
/// let mut target = Target::new(64, 64)?;
/// plain.run(|| Pass::new().render(&mut target))?;
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone)]
pub struct Device {
    state: Arc<State>,
    /// Without them, it uses the caller's rayon pool.
    threads: Option<Arc<Threads>>,
}

struct State {
    options: DeviceOptions,
    level: Level,
    is_exact: bool,
    usage: Usage,
}

/// The device of code that runs in no other.
static DEFAULT: LazyLock<Device> = LazyLock::new(|| {
    Device::without_threads(DeviceOptions::default()).expect("a CPU has its best instruction set")
});

/// What a user's closure needs, and has no parameter for.
struct Scope {
    device: RefCell<Option<Device>>,
    took_derivative: Cell<bool>,
}

thread_local! {
    static SCOPE: Scope = const {
        Scope { device: RefCell::new(None), took_derivative: Cell::new(false) }
    };
}

impl Device {
    /// Starts its threads. An instruction set that the CPU lacks is an error.
    pub fn new(options: DeviceOptions) -> Result<Self> {
        let device = Self::without_threads(options)?;
        let inside = device.clone();
        let threads = Threads::start(options.threads, move |thread| inside.enter(|| thread.run()))?;
        Ok(Self { threads: Some(threads.into()), ..device })
    }

    fn without_threads(options: DeviceOptions) -> Result<Self> {
        let level = options.simd.checked()?;
        let is_exact = options.model == GpuModel::default();
        let state = State { options, level, is_exact, usage: Usage::default() };
        Ok(Self { state: state.into(), threads: None })
    }

    /// The device that is [running](Self::run) this code, or drawing with this closure. Elsewhere it
    /// is one with the default options, on the caller's rayon pool.
    pub fn current() -> Self {
        Self::with_current(Self::clone)
    }

    /// Lends the [current](Self::current) device, which is quick enough for every batch.
    ///
    /// # Panics
    /// If `work` draws with another device.
    #[inline(always)]
    pub fn with_current<R>(work: impl FnOnce(&Self) -> R) -> R {
        SCOPE.with(|scope| work(scope.device.borrow().as_ref().unwrap_or_else(|| &DEFAULT)))
    }

    /// Runs `work`, and everything that it renders, on this device.
    pub fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.threads {
            Some(threads) => threads.pool.install(work),
            None => self.enter(work),
        }
    }

    /// Makes this the current device while `work` runs on this thread.
    pub(crate) fn enter<R>(&self, work: impl FnOnce() -> R) -> R {
        struct Leave(Option<Device>);

        impl Drop for Leave {
            fn drop(&mut self) {
                SCOPE.with(|scope| scope.device.replace(self.0.take()));
            }
        }

        let is_current = Self::with_current(|current| Arc::ptr_eq(&current.state, &self.state));
        let _leave = (!is_current)
            .then(|| Leave(SCOPE.with(|scope| scope.device.replace(Some(self.clone())))));
        work()
    }

    /// The options of another device like it.
    pub fn options(&self) -> DeviceOptions {
        DeviceOptions { threads: self.threads().min(limits::THREADS), ..self.state.options }
    }

    /// How many threads it has.
    pub fn threads(&self) -> usize {
        let own = |threads: &Arc<Threads>| threads.pool.current_num_threads();
        self.threads.as_ref().map_or_else(rayon::current_num_threads, own)
    }

    /// Its instruction set.
    pub fn simd(&self) -> Simd {
        self.state.options.simd
    }

    /// The GPU that it imitates, unless it draws goldraster's own results.
    #[inline(always)]
    pub fn model(&self) -> Option<&GpuModel> {
        (!self.state.is_exact).then_some(&self.state.options.model)
    }

    /// The mistake that it makes.
    #[inline(always)]
    pub fn bug(&self) -> Option<Bug> {
        self.state.options.bug
    }

    /// What it has been asked to do so far.
    #[inline(always)]
    pub fn usage(&self) -> &Usage {
        &self.state.usage
    }

    /// Whether it may take fast paths.
    #[inline(always)]
    pub fn has_fast_paths(&self) -> bool {
        self.state.options.fast_paths
    }

    /// Whether to take `path`, for a caller who has found that it applies. If so, that is recorded.
    #[inline(always)]
    pub fn takes(&self, path: FastPath) -> bool {
        if self.has_fast_paths() {
            self.usage().note_path(path);
        }
        self.has_fast_paths()
    }

    /// Its instruction set, for `fearless_simd`'s `dispatch!`.
    #[inline(always)]
    pub fn level(&self) -> Level {
        self.state.level
    }

    /// Compiles `work` once for each instruction set, and runs this device's. Only what is inlined
    /// into it benefits, so the closure and all that it calls must be `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorize<R>(&self, work: impl FnOnce() -> R) -> R {
        dispatch!(self.level(), _ => work())
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Device({} threads, {})", self.threads(), self.simd())
    }
}

/// [`Device::vectorize`] on the current device.
#[inline(always)]
pub fn vectorize<R>(work: impl FnOnce() -> R) -> R {
    dispatch!(Device::with_current(Device::level), _ => work())
}

/// Records that a closure relied on its lanes being quads.
#[inline]
pub(crate) fn note_derivative() {
    SCOPE.with(|scope| scope.took_derivative.set(true));
}

/// Whether this thread has taken a derivative since the last call.
#[inline]
pub fn took_derivative() -> bool {
    SCOPE.with(|scope| scope.took_derivative.replace(false))
}
