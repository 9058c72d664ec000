//! The rasterizer, by Direct3D 11's rules.
//!
//! A [`Pass`] records draws and runs them in two parallel phases.
//!
//! 1. For each chunk of a draw: `vertices`, `clip`, `setup`, `bins`.
//! 2. For each `tile`: `coverage`, `stencil`, `depth`, then `paint`: `batch`, `interpolate`, the closure,
//!    `merge`.
//!
//! A tile has one owner and sees its primitives in the order recorded, so threads change nothing.

mod batch;
mod bins;
mod blend;
mod blocks;
mod centroid;
mod clip;
mod coverage;
mod depth;
mod draw;
mod fragment;
mod hidden;
mod inputs;
mod interpolate;
mod merge;
mod merge8;
mod outputs;
mod paint;
mod pass;
mod plane;
mod primitives;
mod raster;
mod read;
mod settle;
mod setup;
mod state;
mod stencil;
mod store;
mod target;
mod tile;
mod topology;
mod trace;
mod varied;
mod varyings;
mod vertices;
mod viewport;
mod weights;

pub use blend::{Blend, BlendOp, Equation, Factor};
pub use fragment::{Fragment, Pixel};
pub use inputs::Row;
pub use outputs::Colors;
pub use pass::Pass;
pub use primitives::Primitives;
pub use state::{Cull, Rect, State};
pub use stencil::{Stencil, StencilOp};
pub use target::Target;
pub use topology::{Topology, Winding};
pub use trace::{Outcome, Trace, TracedFragment};
pub use varyings::{Centroid, Flat, Varying, Varyings};

pub use {blocks::whole_quads, draw::Closures, inputs::Inputs, outputs::Outputs};
