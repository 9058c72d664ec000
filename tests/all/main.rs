//! The one test binary: a module for each topic.

mod assets;
mod geometry;
mod goldens;
mod judge;
#[cfg(feature = "cli")]
mod program;
mod scene;
mod techniques;
