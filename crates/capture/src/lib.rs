//! One frame of a program that ran on goldraster's Vulkan driver, as a file.
//!
//! A [`Recording`] reads the journal that a device kept, and `slicing` picks the steps that one
//! picture depends on. `file` packs them. A [`Capture`] reads them into a `frame`, which it replays
//! through the driver's own executor: for the picture, for a pixel's [`History`], and for the
//! `owners` of all pixels.

mod capture;
mod file;
mod frame;
mod history;
mod mapping;
mod outline;
mod owners;
mod recording;
mod slicing;
mod summary;
mod variants;
mod work;

pub use capture::Capture;
pub use file::{CAPTURE_VERSION, starts_as_capture};
pub use history::{History, SurfaceHistory};
pub use recording::{RecordedPicture, Recording};
pub use summary::{PassSummary, Summary, SurfaceSummary};
