//! Scenes. A file is parsed (`file`), laid over its room and overridden (`resolve`), read into a description (`read`) and loaded
//! (`load`) as plain data (`content`), which `frame` draws. [`Scene`] puts these together.

mod api;
mod assets;
pub mod baking;
mod content;
mod custom;
mod describe;
pub mod editing;
mod file;
pub(crate) mod frame;
mod inputs;
mod inspect;
mod load;
mod material;
mod model;
mod node;
mod overrides;
mod pass;
mod play;
mod read;
mod render_target;
mod resolve;
mod room;
mod save;
mod surroundings;
mod texture_id;

pub use api::Scene;
pub(crate) use content::Content;
#[cfg(feature = "gl")]
pub(crate) use custom::{Custom, Picture};
use frame::Stage;
pub use frame::Targets;
pub(crate) use frame::{Draw, DrawList};
pub use inspect::{Diagram, Show};
#[cfg(feature = "gl")]
pub(crate) use material::Material;
pub(crate) use material::Shader;
pub(crate) use model::{Home, open_model};
pub use overrides::Overrides;
#[cfg(feature = "gl")]
pub(crate) use {render_target::RenderTarget, texture_id::TextureId};
