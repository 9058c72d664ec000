//! Baking: lightmaps and light probes from 1×1 views.
//!
//! A 1×1 view shows what one ray hits. The scene's parts become a `world` and get places in an
//! `atlas`. A `survey` finds where views are needed. The `work` gathers `light` for each `block` of
//! texels from the rays that it `trace`s, and keeps its `progress`.
//! Then `finish` makes pictures of that, and `output` files.

#[macro_use]
extern crate goldraster_base;

mod advice;
mod atlas;
mod blending;
mod block;
mod canvas;
mod components;
mod estimate;
mod fingerprint;
mod finish;
mod guide;
mod light;
mod links;
mod options;
mod output;
mod prepare;
mod probes;
mod progress;
mod sky;
mod sobol;
mod state;
mod survey;
mod tally;
mod trace;
mod warp;
mod work;
mod world;

pub use atlas::AtlasReport;
pub use options::{BakeMethod, BakeOptions};
pub use output::BakedFiles;
pub use probes::Prober;
pub use state::Bake;
