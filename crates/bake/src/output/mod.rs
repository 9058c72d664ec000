//! The files of a bake.

mod folder;
mod level;
mod models;
mod save;
mod scene;

pub use save::BakedFiles;
