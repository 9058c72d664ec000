//! The rasterizer, by Direct3D 11's rules.
//!
//! A [`Pass`] records draws, and `frame` runs them in two parallel phases.
//!
//! 1. For each chunk of a draw, `geometry`: vertices, clipping, set-up and bins.
//! 2. For each tile, `pixels`: `raster` (coverage, depth and stencil), and then `fragments`, which
//!    takes what is left through `shading` and `output`.
//!
//! A tile has one owner and sees its primitives in the order recorded, so threads change nothing.
//! The files beside those folders hold what the stages share.

mod attachments;
mod blend;
mod blocks;
mod draw;
mod fragments;
mod frame;
mod framebuffer;
mod geometry;
mod inspection;
mod layout;
mod output;
mod pass;
mod pixels;
mod plan;
mod primitives;
mod program;
mod raster;
mod row;
mod rows;
mod shading;
mod state;
mod stencil;
mod surfaces;
mod target;
mod tile;
mod topology;
mod trace;
mod varyings;

pub use attachments::{Attachments, ColorAttachment, DepthStencilAttachment, Load, Store};
pub use blend::{Blend, BlendOp, Equation, Factor};
pub use blocks::whole_quads;
pub use draw::{Interface, VertexShader, Vertices};
pub use inspection::{Inspection, ReadPlace, TracedRead};
pub use pass::{Pass, VertexIndex};
pub use primitives::Primitives;
pub use program::FragmentShader;
pub use row::Row;
pub use shading::{Colors, Fragment, Inputs, Outputs, Pixel, Positions};
pub use state::{Cull, Rect, State, Viewport};
pub use stencil::{Stencil, StencilOp};
pub use surfaces::{Access, Rows, Surface, Surfaces};
pub use target::Target;
pub use topology::{Topology, Winding};
pub use trace::{Outcome, Trace, TracedFragment};
pub use varyings::{Centroid, Flat, Varying, Varyings};
