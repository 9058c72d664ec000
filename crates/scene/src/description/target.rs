//! What a scene draws on, and in which order.

use goldraster_core::Format;
use serde::Serialize;

use super::{Camera, Color, Sampler, spelling};
use crate::ToneCurve;

/// The keys that the output and a surface share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Target {
    /// The background.
    pub clear: Option<Color>,
    /// The depth that each frame starts with.
    pub clear_depth: Option<f32>,
    /// How colours are stored.
    #[serde(serialize_with = "spelling::name")]
    pub format: Option<Format>,
    /// For each pixel: 1, 2, 4 or 8.
    pub samples: Option<u32>,
}

/// `[output]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Output {
    /// Width and height in pixels.
    pub size: Option<[u32; 2]>,
    /// Its background, format and samples.
    #[serde(flatten)]
    pub target: Target,
    /// Whether the picture keeps the target's alpha.
    pub alpha: Option<bool>,
    /// In stops: each doubles the light.
    pub exposure: Option<f32>,
    /// What light that is brighter than white becomes.
    #[serde(serialize_with = "spelling::name")]
    pub tone_curve: Option<ToneCurve>,
}

/// `[surfaces.NAME]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Surface {
    /// Width and height in pixels. Without them it follows the output's.
    pub size: Option<[u32; 2]>,
    /// Its background, format and samples.
    #[serde(flatten)]
    pub target: Target,
    /// How materials sample it.
    #[serde(flatten)]
    pub sampler: Sampler,
    /// A name under which materials sample its depth.
    pub depth: Option<String>,
    /// In place of the scene's.
    pub camera: Option<Camera>,
}

/// One of `[[passes]]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Pass {
    /// The surfaces that it draws on, or none for the output.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub target: Vec<String>,
    /// The names of its nodes, in drawing order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<String>,
    /// It goes on to draw every node that is made from these.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub presets: Vec<String>,
    /// Whether it clears its targets first.
    pub clear: Option<bool>,
    /// In place of its first target's.
    pub camera: Option<Camera>,
}
