//! Runs a list of commands, by making passes of closures for the one pipeline.
//!
//! `queue` goes through the list. `pass` gathers a render pass's draws into runs, and `run` makes
//! each one a pass of the rasterizer's. `resources` finds what shaders read, and `loans` lends the
//! bytes of images, so that none is copied to be written.

mod blit;
mod calls;
mod clear;
mod copy;
mod draw;
mod gather;
mod indices;
mod loans;
mod pass;
mod probe;
mod queries;
mod queue;
mod resources;
mod run;
mod texels;
mod transfer;
mod vertices;

pub use copy::buffer_bytes;
pub use probe::{Probe, TracedRun};
pub use queue::Queue;
