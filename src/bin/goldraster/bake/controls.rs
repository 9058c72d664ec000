//! The flags that shape a bake's result.

use clap::Args;
use goldraster::{BakeMethod, BakeOptions};

use crate::numbers;

#[derive(Args)]
#[command(next_help_heading = "The bake")]
pub struct Controls {
    /// The lightmap's size in texels [default: picked for the level]
    #[arg(long, value_name = "WxH", value_parser = numbers::atlas)]
    atlas: Option<[u32; 2]>,
    /// How wide a texel is in the world; pages are added if need be
    #[arg(long, value_name = "UNITS")]
    texel_size: Option<f32>,
    /// How many times each texel is sampled; four times as many halve the noise
    #[arg(long, value_name = "N", default_value_t = 32)]
    passes: u32,
    /// How views are drawn: batched, or literal for the general pipeline
    #[arg(long, default_value_t)]
    method: BakeMethod,
    /// How far views stray from the normal, from 0 to 1
    #[arg(long, value_name = "S", default_value_t = 1.0)]
    scatter: f32,
    /// The PNG holds the light to the power 1/C: above 1 lightens shadows, below 1 darkens them
    #[arg(long, value_name = "C", default_value_t = 1.0)]
    curve: f32,
    /// What a full texel of the PNG stands for [default: picked to fit]
    #[arg(long, value_name = "R")]
    range: Option<f32>,
    /// How many texels each chart is spread beyond its edge [default: 2, or 1 for a small chart]
    #[arg(long, value_name = "N")]
    padding: Option<u32>,
    /// Leave out the lights' direct light, and let the shader add it
    #[arg(long)]
    indirect_only: bool,
    /// Picks the noise
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Unwrap every mesh, even one that has lightmap coordinates
    #[arg(long)]
    unwrap: bool,
    /// Leave the noise in
    #[arg(long)]
    no_denoise: bool,
    /// Write the light's directions even if no material has a normal map
    #[arg(long)]
    directional: bool,
    /// Leave the seams between charts as they were sampled
    #[arg(long)]
    no_stitch: bool,
    /// Add a grid of light probes that fills the level
    #[arg(long, value_name = "XxYxZ", value_parser = numbers::grid)]
    probes: Option<[u32; 3]>,
    /// How many views start from each probe in a pass
    #[arg(long, value_name = "N", default_value_t = 32)]
    probe_views: u32,
}

impl Controls {
    pub fn options(&self) -> BakeOptions {
        let mut options = BakeOptions::new()
            .passes(self.passes)
            .method(self.method)
            .scatter(self.scatter)
            .curve(self.curve)
            .indirect_only(self.indirect_only)
            .seed(self.seed)
            .unwrap(self.unwrap)
            .denoise(!self.no_denoise)
            .directional(self.directional)
            .stitch(!self.no_stitch)
            .probe_views(self.probe_views);
        options.atlas = self.atlas;
        options.texel_size = self.texel_size;
        options.padding = self.padding;
        options.range = self.range;
        options.probe_grid = self.probes;
        options
    }
}
