//! Looking into a scene's picture: the diagrams of `show`, and what `verify` and `explain` ask for.

mod mistake;
mod show;
mod suspects;
mod trace;
mod windows;

pub(super) use show::nodes_seen;
pub use show::{Diagram, Show};
pub(super) use suspects::{all as suspects, missing_node, redraw};
pub(super) use trace::passes as traced_passes;
