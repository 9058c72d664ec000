//! The keys of a material that set the pipeline's state.

use goldraster_core::{BlendOp, Compare, Cull, Factor, StencilOp};
use serde::Serialize;

use super::spelling;

/// The keys of a material that set the pipeline's state. Its shader has the defaults.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct State {
    /// How a fragment is mixed with what is there.
    pub blend: Option<Blend>,
    /// For colour, and for alpha.
    #[serde(serialize_with = "spelling::pair")]
    pub blend_op: Option<[BlendOp; 2]>,
    /// The side to leave out.
    #[serde(serialize_with = "spelling::name")]
    pub cull: Option<Cull>,
    /// When a fragment's depth passes.
    #[serde(serialize_with = "spelling::name")]
    pub depth_test: Option<Compare>,
    /// Whether its depth is stored.
    pub depth_write: Option<bool>,
    /// A constant, and a factor of the depth's slope.
    pub depth_bias: Option<[f32; 2]>,
    /// Which fragments are discarded.
    pub alpha_test: Option<AlphaTest>,
    /// Whether alpha says what share of a pixel's samples is drawn.
    pub alpha_to_coverage: Option<bool>,
    /// The channels to write: some of the letters of `rgba`.
    pub color_mask: Option<String>,
    /// Left, top, width and height, in pixels.
    pub viewport: Option<[i32; 4]>,
    /// Left, top, width and height, in pixels.
    pub scissor: Option<[i32; 4]>,
    /// The stencil test.
    pub stencil: Option<Stencil>,
}

/// One of GameMaker's blend modes, or the factors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Blend {
    /// The fragment replaces what is there.
    None,
    /// `bm_normal`.
    Normal,
    /// `bm_add`.
    Add,
    /// `bm_subtract`.
    Subtract,
    /// `bm_max`.
    Max,
    /// The source's and the destination's for colour, and then those for alpha.
    #[serde(untagged)]
    Factors(#[serde(serialize_with = "spelling::names")] [Factor; 4]),
}

/// A material's `alpha_test`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum AlphaTest {
    /// There is none, even for vegetation.
    #[serde(serialize_with = "spelling::off")]
    Off,
    /// Only a fragment whose alpha is above this is kept.
    Above(f32),
}

/// A material's `stencil`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Stencil {
    /// For a triangle's front, and for lines and points.
    #[serde(flatten)]
    pub front: StencilFace,
    /// What differs for a triangle's back.
    pub back: Option<StencilFace>,
}

/// The stencil test of one side of a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct StencilFace {
    /// When the reference passes against the stored value.
    #[serde(serialize_with = "spelling::name")]
    pub test: Option<Compare>,
    /// What is tested, and what `replace` stores.
    pub reference: Option<u8>,
    /// The bits that the test sees.
    pub read_mask: Option<u8>,
    /// The bits that may change.
    pub write_mask: Option<u8>,
    /// For a sample that fails this test.
    #[serde(serialize_with = "spelling::name")]
    pub fail: Option<StencilOp>,
    /// For one that fails only the depth test.
    #[serde(serialize_with = "spelling::name")]
    pub depth_fail: Option<StencilOp>,
    /// For one that passes both.
    #[serde(serialize_with = "spelling::name")]
    pub pass: Option<StencilOp>,
}
