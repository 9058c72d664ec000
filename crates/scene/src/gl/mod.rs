//! A scene's draws, played on an OpenGL driver. `twins` describes each material in GLSL, `driver`
//! holds every call into EGL and OpenGL, and `player` joins them.

mod cache;
mod custom;
mod custom_text;
#[allow(unsafe_code)]
mod driver;
mod effect;
mod player;
mod renderer;
mod textures;
mod tiles;
mod twins;

pub use renderer::GlRenderer;
