//! Drawing a scene: its passes (`schedule`), their draws (`gather`), and running them (`render`).

mod draws;
mod gather;
mod render;
mod schedule;
mod targets;
mod uniforms;
mod workload;

pub(crate) use draws::{Draw, DrawList};
#[cfg(feature = "gl")]
pub(crate) use gather::draw_lists;
pub(super) use gather::{draw, parts_of};
pub(super) use render::{Stage, render, stage, stage_of, stage_watched};
pub(super) use schedule::{nodes_of, passes_for};
pub use targets::Targets;
#[cfg(feature = "gl")]
pub(crate) use uniforms::uniforms;
pub(super) use workload::{nodes_within_limits, too_many_draws};
