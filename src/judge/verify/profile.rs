//! What GPUs may do differently, and the replays that span it. docs/verify.md gives the sources.

use std::fmt;
use std::str::FromStr;

use glam::{IVec2, Vec2, Vec4, ivec2, vec4};

use crate::lanes::{Snap, Variation};
use crate::scene::suggest;
use crate::{Error, Result};

/// Which GPUs count as conforming.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// Ordinary OpenGL, Vulkan and Direct3D devices, those with four sub-pixel bits included.
    #[default]
    Portable,
    /// Direct3D 11 devices, which GameMaker uses on Windows. It is tighter.
    D3d11,
}

impl Profile {
    /// Every profile.
    pub const ALL: &[Self] = &[Self::Portable, Self::D3d11];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::D3d11 => "d3d11",
        }
    }

    pub(super) fn slack(self) -> Slack {
        match self {
            Self::Portable => Slack {
                vertex_steps: 16,
                texels: 1.0 / 32.0,
                detail: [-0.5, 1.0],
                blend_levels: 0.5,
                is_direct3d: false,
            },
            Self::D3d11 => Slack {
                vertex_steps: 2,
                texels: 1.0 / 256.0,
                detail: [-0.5, 0.5],
                blend_levels: 0.1,
                is_direct3d: true,
            },
        }
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Profile {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let all = || Self::ALL.iter().copied();
        all().find(|profile| profile.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::new(format!("there is no profile `{name}`"))
                .help(suggest(name, all().map(Self::name)))
        })
    }
}

/// How far a profile's GPUs may stray.
#[derive(Clone, Copy)]
pub(super) struct Slack {
    /// In 1/256 pixel.
    vertex_steps: i32,
    texels: f32,
    detail: [f32; 2],
    /// Beyond rounding to the nearest.
    blend_levels: f32,
    /// Whether ties, lines, sample patterns and cube maps' edges follow Direct3D's fixed rules.
    pub is_direct3d: bool,
}

const DEPTH_ERROR: f32 = 3.0 / (1 << 24) as f32;
const VARYING_ERROR: f32 = 1e-5;
const COORDINATE_ERROR: f32 = 1e-6;
const WAVE_ERROR: f32 = 8e-4;
const FILTER_LEVELS: f32 = 1.5;
const COLOR_LEVELS: f32 = 0.5;

/// Whatever its slope, an edge or a gradient moves farthest at one of these.
const CORNERS: [IVec2; 4] = [ivec2(1, 1), ivec2(-1, -1), ivec2(1, -1), ivec2(-1, 1)];

impl Slack {
    /// Replays that cover the same samples as `base`, and take the varyings a little way off.
    pub fn places(self, base: Variation) -> [Variation; 4] {
        CORNERS.map(|corner| Variation {
            centre_shift: corner * self.vertex_steps,
            varying_error: (corner.x * corner.y) as f32 * VARYING_ERROR,
            ..base
        })
    }

    /// Replays that read textures elsewhere, and replays that round colours another way. Four
    /// replays can turn three errors independently: by `x`, by `y` and by their product.
    pub fn values(self, base: Variation) -> [[Variation; 4]; 2] {
        let rounded = |signs: Vec4| Variation {
            filter_error: signs * FILTER_LEVELS,
            color_error: signs * COLOR_LEVELS,
            blend_error: signs * self.blend_levels,
            ..base
        };
        let corners = [0, 1, 2, 3].map(|at| (at, CORNERS[at].as_vec2()));
        let [finer, coarser] = self.detail;
        let taps = corners.map(|(at, corner)| Variation {
            texel_shift: base.texel_shift + corner * self.texels,
            coordinate_error: corner * COORDINATE_ERROR,
            detail_bias: [finer, coarser / 2.0, coarser, finer / 2.0][at],
            derivative_lane: Some(at),
            has_cube_seams: !self.is_direct3d && at % 2 == 1,
            ..rounded(Vec4::W * corner.x * corner.y)
        });
        let colors = corners.map(|(at, Vec2 { x, y })| Variation {
            wave_error: y * WAVE_ERROR,
            has_unsigned_pow: at >= 2,
            ..rounded(vec4(x, y, x * y, 0.0))
        });
        [taps, colors]
    }

    /// Replays in which other primitives may cover a sample.
    pub fn coverage(self, base: Variation) -> Vec<Variation> {
        let snap = if self.is_direct3d { Snap::Strict } else { Snap::Fine };
        let loose = i32::from(!self.is_direct3d);
        let mut replays = Vec::new();
        for (at, corner) in CORNERS.into_iter().enumerate() {
            let base = Variation { snap, clips_to_viewport: at % 2 == 0, ..base };
            let line = (corner * loose).as_vec2();
            // As far as edges go.
            replays.push(Variation {
                vertex_nudge: corner * self.vertex_steps,
                centre_shift: corner * self.vertex_steps,
                line_shift: line * 0.5,
                line_growth: line.x * line.y,
                ..base
            });
            // Each vertex its own way.
            replays.push(Variation {
                vertex_jitter: self.vertex_steps as f32 / [256.0, 512.0, 512.0, 2048.0][at],
                depth_fold: [ivec2(1, 1), ivec2(2, 2), ivec2(2, 0), ivec2(0, 2)][at] * loose,
                wave_error: WAVE_ERROR,
                line_shift: if at < 2 { line.with_x(0.0) } else { line.with_y(0.0) },
                ..base
            });
        }
        // Where primitives are thinner than those moves, only a device's own rounding finds them.
        let clipped = Variation { snap, clips_to_viewport: true, ..base };
        if self.is_direct3d {
            replays.push(clipped);
        } else {
            replays.extend([
                Variation { owns_bottom_edges: true, centres_lines: true, ..clipped },
                Variation { snap: Snap::Coarse, ..clipped },
                Variation { snap: Snap::Coarse, owns_bottom_edges: true, ..base },
                Variation { snap: Snap::CoarseEarly, ..clipped },
            ]);
        }
        let seeded = (1..).zip(replays).map(|(number, replay): (u32, _)| Variation {
            seed: number.wrapping_mul(0x9e37_79b9) | 1,
            depth_error: DEPTH_ERROR,
            ..replay
        });
        seeded.collect()
    }
}
