//! The controls of a bake.

use std::fmt;
use std::ops::RangeInclusive;

use goldraster_base::{Error, Result, limits};

/// How a bake draws its 1×1 views. Both see the same surfaces, except within 2⁻¹⁸ radians of an
/// edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BakeMethod {
    /// The rasterizer cut down to one sample, for many triangles at a time.
    #[default]
    Batched,
    /// A pass of the general pipeline for each view. It is the reference, and far slower.
    Literal,
}

names!(BakeMethod, "method": Batched = "batched", Literal = "literal");

/// The controls of a [`Bake`](crate::Bake). Each field has a method of the same name that sets it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeOptions {
    /// The lightmap's width and height in texels. By default the level settles them.
    pub atlas: Option<[u32; 2]>,
    /// How wide a texel is in the world. The bake then adds pages as it needs them.
    pub texel_size: Option<f32>,
    /// How many times each texel is sampled, with more views where its light is noisier: 32.
    pub passes: u32,
    /// How views are drawn.
    pub method: BakeMethod,
    /// How far a texel's views stray from its normal: 1 is the cosine distribution, 0 not at all.
    pub scatter: f32,
    /// The PNG holds the light to the power 1 / `curve`, so above 1 lightens shadows.
    pub curve: f32,
    /// What a full texel of the PNG stands for. By default the bake picks it.
    pub range: Option<f32>,
    /// How many texels each chart's colours are spread beyond its edge, and kept from other charts'.
    /// By default it is 2, of which a small chart is sure of only 1.
    pub padding: Option<u32>,
    /// Leaves out what lights shine straight on a surface, for the shader to add.
    pub indirect_only: bool,
    /// Picks the noise.
    pub seed: u32,
    /// Unwraps every mesh, even one that has lightmap coordinates.
    pub unwrap: bool,
    /// Whether the noise is filtered out: it is.
    pub denoise: bool,
    /// Finds the direction of the light even if no material has a normal map.
    pub directional: bool,
    /// Whether the two sides of each seam are made to agree: they are.
    pub stitch: bool,
    /// Adds a grid of so many probes along x, y and z that fills the level.
    pub probe_grid: Option<[u32; 3]>,
    /// How many views start from each probe in a pass: 32.
    pub probe_views: u32,
    /// `[i, n]` does only the i-th of n shares of the work, counted from 1.
    pub shard: [u32; 2],
    /// Whether saving replaces even files that no bake wrote, or that were edited since.
    pub force: bool,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self {
            atlas: None,
            texel_size: None,
            passes: 32,
            method: BakeMethod::default(),
            scatter: 1.0,
            curve: 1.0,
            range: None,
            padding: None,
            indirect_only: false,
            seed: 0,
            unwrap: false,
            denoise: true,
            directional: false,
            stitch: true,
            probe_grid: None,
            probe_views: 32,
            shard: [1, 1],
            force: false,
        }
    }
}

impl BakeOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        atlas: [u32; 2], passes: u32, method: BakeMethod, scatter: f32, curve: f32, range: f32,
        padding: u32, indirect_only: bool, seed: u32, unwrap: bool, stitch: bool,
        probe_grid: [u32; 3], probe_views: u32, shard: [u32; 2], force: bool, texel_size: f32,
        denoise: bool, directional: bool
    }

    pub(super) fn check(&self) -> Result<()> {
        for side in self.atlas.into_iter().flatten() {
            within("a side of the atlas", side, 1..=limits::ATLAS_SIDE)?;
        }
        for count in self.probe_grid.into_iter().flatten() {
            within("a side of the grid of probes", count, 1..=limits::PROBES as u32)?;
        }
        within("the number of passes", self.passes, 1..=limits::BAKE_PASSES)?;
        within("the size of a texel", self.texel_size.unwrap_or(1.0), 1e-9..=1e9)?;
        within("scatter", self.scatter, 0.0..=1.0)?;
        within("the curve", self.curve, 0.1..=10.0)?;
        within("the range", self.range.unwrap_or(1.0), 1e-6..=1e6)?;
        within("padding", self.padding.unwrap_or(0), 0..=limits::ATLAS_PADDING)?;
        within("the number of views of a probe", self.probe_views, 4..=limits::PROBE_VIEWS)?;
        within("the number of shards", self.shard[1], 1..=limits::BAKE_SHARDS)?;
        within("the shard", self.shard[0], 1..=self.shard[1])
    }
}

fn within<T: PartialOrd + fmt::Display>(
    what: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Error::new(format!("{what} cannot be {value}")).help(format!("use {least} to {most}")))
}
