//! GameMaker's shaders, on top of `goldraster_shader`: its preambles, its uniforms, its rule for
//! matching attributes with a mesh, and its padded tiles.

mod attributes;
mod dialect;
mod draw;
mod program;
mod tiles;
mod uniforms;

pub use draw::Glsl;
pub use program::GlslProgram;

pub(crate) use uniforms::GameMakerUniforms;
#[cfg(feature = "gl")]
pub(crate) use {
    attributes::Column, dialect::GAMEMAKER, tiles::TILE_BORDER, uniforms::BASE_TEXTURE_SLOT,
};
