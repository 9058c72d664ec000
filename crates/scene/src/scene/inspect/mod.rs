//! Looking into a scene's picture: the diagrams of `show`, and what `verify` and `explain` ask for.

mod mistake;
mod show;
mod suspects;
mod trace;

pub(super) use mistake::Mistake;
pub(super) use show::nodes_seen;
pub use show::{Diagram, Show};
pub(super) use suspects::{all as suspects, redraw};
pub(super) use trace::passes as traced_passes;
