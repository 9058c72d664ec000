//! goldraster's rasterizer: lanes, textures and the pipeline, with closures for shaders.

#![allow(missing_docs)]

#[macro_use]
extern crate goldraster_base;

pub mod lanes;
pub mod pipeline;
pub mod portable;
pub mod texture;

pub use glam;
use goldraster_base::limits;
pub use goldraster_base::{Error, Image, Result};

pub use lanes::{
    Floats, Ints, LANES, Mask, Masks, Mat2s, Mat3s, Mat4s, Select, Simd, Vec2s, Vec3s, Vec4s,
    Widen, Workers, math,
};
#[doc(hidden)]
pub use pipeline::Row as __Row;
pub use pipeline::{
    Blend, BlendOp, Centroid, Colors, Cull, Equation, Factor, Flat, Fragment, Outcome, Pass, Pixel,
    Primitives, Rect, State, Stencil, StencilOp, Target, Topology, Trace, TracedFragment, Varying,
    Varyings, Winding,
};
pub use texture::{Compare, CubeMap, Filter, Format, Sampler, Texture, Wrap};
