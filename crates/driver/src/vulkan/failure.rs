//! Why a call fails, and the guard that keeps a panic out of the program.

use std::any::Any;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};

use ash::vk;
use goldraster_core::Error;
use parking_lot::Mutex;

/// A code for the program, and usually a reason for its user.
pub struct Failure {
    code: vk::Result,
    reason: Option<Error>,
}

pub type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub fn new(code: vk::Result, reason: impl Into<String>) -> Self {
        Self { code, reason: Some(Error::new(reason)) }
    }

    /// For a call that breaks Vulkan's rules, or uses what the device does not offer.
    pub fn invalid(reason: impl Into<String>) -> Self {
        Error::new(reason).help("Khronos's validation layer can say more").into()
    }

    /// For `map_err`.
    pub fn with(code: vk::Result) -> impl Fn(Error) -> Self {
        move |reason| Self { code, reason: Some(reason) }
    }

    /// Prints the reason, as one line.
    fn report(self) -> vk::Result {
        if let Some(reason) = self.reason {
            let text = reason.to_string();
            let parts: Vec<_> =
                text.lines().map(|line| line.trim_start_matches("help: ")).collect();
            // Nothing more can be done if standard error is closed.
            _ = io::stderr().write_all(format!("goldraster: {}\n", parts.join("; ")).as_bytes());
        }
        self.code
    }
}

/// An answer that needs no reason, such as `TIMEOUT`.
impl From<vk::Result> for Failure {
    fn from(code: vk::Result) -> Self {
        Self { code, reason: None }
    }
}

impl From<Error> for Failure {
    fn from(reason: Error) -> Self {
        Self::with(vk::Result::ERROR_UNKNOWN)(reason)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.reason.unwrap_or_else(|| Self::new(failure.code.to_string()))
    }
}

/// Makes a failure of a panic.
#[inline]
pub fn catch(work: impl FnOnce() -> Outcome) -> Outcome {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|it| Err(describe_panic(&*it)))
}

/// Runs an entry point's body. A failure or a panic becomes a code and a line on standard error.
#[inline]
pub fn guard(work: impl FnOnce() -> Outcome) -> vk::Result {
    catch(work).map_or_else(Failure::report, |()| vk::Result::SUCCESS)
}

/// [`guard`], for an entry point that returns nothing.
#[inline]
pub fn guard_void(work: impl FnOnce() -> Outcome) {
    _ = guard(work);
}

static PANIC_PLACE: Mutex<Option<String>> = Mutex::new(None);

/// Leaves it to `guard` to tell of a panic. The library has its own copy of `std`, so the
/// program's hook stays.
pub fn quieten_panics() {
    panic::set_hook(Box::new(|info| {
        *PANIC_PLACE.lock() = info.location().map(ToString::to_string)
    }));
}

fn describe_panic(payload: &(dyn Any + Send)) -> Failure {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    let place = PANIC_PLACE.lock().take().map(|place| format!(" at {place}")).unwrap_or_default();
    Error::new(format!("the driver failed{place}: {text}"))
        .help("if the validation layer finds no fault in the program, please report this")
        .into()
}
