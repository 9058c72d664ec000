//! goldraster's rasterizer: lanes, textures and the pipeline, with closures for shaders.

#[macro_use]
extern crate goldraster_base;

pub mod device;
mod format;
pub mod lanes;
pub mod pipeline;
pub mod portable;
mod texture;

pub use glam;
use goldraster_base::limits;
pub use goldraster_base::{Error, Image, Result};

pub use device::{Device, DeviceOptions, Simd, Workers};
pub use format::{Format, Numeric, Words, from_srgb, to_srgb};
pub use lanes::{
    Floats, Ints, LANES, Mask, Masks, Mat2s, Mat3s, Mat4s, Select, Vec2s, Vec3s, Vec4s, Widen, math,
};
#[doc(hidden)]
pub use pipeline::Row as __Row;
pub use pipeline::{
    Attachments, Blend, BlendOp, Centroid, ColorAttachment, Colors, Cull, DepthStencilAttachment,
    Equation, Factor, Flat, Fragment, Load, Outcome, Pass, Pixel, Primitives, Rect, State, Stencil,
    StencilOp, Store, Target, Topology, Trace, TracedFragment, Varying, Varyings, VertexIndex,
    Viewport, Winding,
};
pub use texture::{
    Aspect, Compare, Coordinates, CubeMap, Dimension, Fetch, Filter, FilterMode, LevelMut, Lookup,
    Number, Sampler, Swizzle, Texture, TextureDescriptor, TextureStorage, TextureView,
    ViewDescriptor, ViewMut, Wrap,
};
