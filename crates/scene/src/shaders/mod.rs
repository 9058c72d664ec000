//! The built-in shaders. Each is a pair of closures on the public API, and records one draw.

mod base;
mod light;
mod lit;
mod metaball;
mod probes;
mod terrain;
mod unlit;

pub use base::Lightmap;
pub use base::{WHOLE, to_clip};
pub use light::Shape;
pub use light::{Light, Lighting};
pub use lit::Lit;
pub use metaball::Metaball;
pub use probes::{Harmonics, Probe, Probes};
pub use terrain::Terrain;
pub use unlit::Unlit;
