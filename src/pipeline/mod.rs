//! The rasterizer, by Direct3D 11's rules.
//!
//! A [`Pass`] records draws and runs them in two parallel phases.
//!
//! 1. For each chunk of a draw: `vertices`, `clip`, `setup`, `bins`.
//! 2. For each `tile`: `coverage`, `depth`, then `paint`: `batch`, `interpolate`, the closure,
//!    `merge`.
//!
//! A tile has one owner and sees its primitives in the order recorded, so threads change nothing.

mod batch;
mod bins;
mod blend;
mod blocks;
mod clip;
mod coverage;
mod depth;
mod draw;
mod fragment;
mod interpolate;
mod merge;
mod paint;
mod pass;
mod plane;
mod primitives;
mod setup;
mod state;
mod target;
mod tile;
mod trace;
mod varied;
mod varyings;
mod vertices;
mod viewport;

pub use blend::{Blend, BlendOp, Equation, Factor};
pub use fragment::{Fragment, Pixel};
pub use interpolate::Row;
pub use pass::Pass;
pub use primitives::Primitives;
pub use state::{Compare, Cull, Rect, State};
pub use target::Target;
pub use trace::{Outcome, Trace, TracedFragment};
pub use varyings::{Flat, Varying, Varyings};

#[expect(unused_imports, reason = "for GLSL shaders")]
pub(crate) use {draw::Closures, fragment::Outputs, interpolate::Inputs};
