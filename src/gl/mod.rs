//! A scene's draws, played on an OpenGL driver. `twins` describes each material in GLSL, `driver`
//! holds every call into EGL and OpenGL, and `renderer` joins them.

mod custom;
#[allow(unsafe_code)]
mod driver;
mod renderer;
mod resources;
mod twins;

pub use renderer::GlRenderer;
