//! The files of a bake.

mod export;
mod folder;
mod gamemaker;
mod level;
mod made_gltf;
mod models;
mod pages;
mod save;
mod scene;

pub(crate) use level::export_time;
pub use save::BakedFiles;
pub(crate) use scene::is_another_view;
