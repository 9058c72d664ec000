//! The built-in shaders. Each is a pair of closures that records one draw.
//!
//! `lit`, `metaball`, `terrain` and `unlit` use the public API alone, so a copy of one compiles
//! anywhere with `goldraster` in place of `super`, and `goldraster::glam` in place of `glam`.

mod base_color;
mod light;
mod lightmap;
mod lit;
mod metaball;
mod probes;
mod terrain;
mod tone;
mod unlit;

use goldraster_core::device::FastPath;
use goldraster_core::{
    CubeMap, Floats, Fragment, LANES, Pass, State, Texture, Vec2s, Vec3s, Vec4s, math, varyings,
};

use crate::geometry::{Camera, Mesh, Vertex, normal_matrix};

pub use base_color::{BaseColor, BaseColors};
pub use light::{Cone, Falloff, Incidence, Incidences, Light, LightShape, Lighting, SkyMap};
pub use lightmap::{Lightmap, WHOLE};
pub use lit::Lit;
pub use metaball::Metaball;
pub use probes::{Harmonics, Occluder, Probe, Probes};
pub use terrain::Terrain;
pub use tone::{Tone, ToneCurve};
pub use unlit::Unlit;
