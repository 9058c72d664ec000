//! What a fragment shader can tell a trace about one lane, beyond its varyings.

use glam::{IVec3, Vec3, Vec4};

use super::varyings::Varying;

/// What a shader did for one fragment. A closure tells nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inspection {
    /// Its outputs, by their names.
    pub outputs: Vec<Varying>,
    /// What it read, in order.
    pub reads: Vec<TracedRead>,
}

/// One read of a texture or a buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TracedRead {
    /// The place of what is read among the program's resources.
    pub resource: usize,
    /// Where in it.
    pub place: ReadPlace,
    /// What it gave. Channels that the shader does not use are 0.
    pub value: Vec4,
}

/// Where a read goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReadPlace {
    /// Through a sampler.
    Filtered {
        /// From 0 to 1, once they are wrapped. A direction means nothing here.
        coordinates: Vec3,
        /// The layer of an array.
        layer: f32,
        /// The level of detail.
        level: f32,
    },
    /// By number.
    Texel {
        /// The column, the row, and the layer or slice.
        at: IVec3,
        /// The mip level.
        level: i32,
    },
    /// From this word of a buffer on.
    Word(usize),
}
