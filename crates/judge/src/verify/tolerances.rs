//! What GPUs may do differently, and the replays that span it. docs/verify.md gives the sources.

use glam::{IVec2, Vec2, Vec4, ivec2, vec2, vec3, vec4};

use super::profile::Profile;
use goldraster_core::device::{Anisotropy, Bias, Footprint, GpuModel, Order, Rounding, Snap, Ties};

/// How far a profile's GPUs may stray.
#[derive(Clone, Copy)]
pub(super) struct GpuTolerances {
    /// In 1/256 pixel.
    vertex_steps: i32,
    texels: f32,
    /// How much finer and coarser a level of detail may be.
    lod: [f32; 2],
    /// Whether ties, lines, sample patterns and cube maps' edges follow Direct3D's fixed rules.
    pub is_direct3d: bool,
}

const DEPTH_ERROR: f32 = 3.0 / (1 << 24) as f32;
const VARYING_ERROR: f32 = 1e-5;
const COORDINATE_ERROR: f32 = 1e-6;
const WAVE_ERROR: f32 = 8e-4;
const FILTER_LEVELS: f32 = 1.25;
/// A filter that works in whole levels may round each of its steps down.
const FILTER_BIAS: f32 = -0.25;
/// Alpha's errors pile up layer on layer, so only its rounding is allowed for.
const ALPHA_FILTER_LEVELS: f32 = 0.5;
const COLOR_LEVELS: f32 = 0.5;
/// Beyond rounding to the nearest.
const BLEND_LEVELS: f32 = 0.5;
/// In 1/256 pixel, beyond what any vertex may move.
const POINT_STEPS: i32 = 32;
/// Just under half a sample, so that alpha to coverage may round either way.
const COVERAGE_SHIFT: f32 = 0.499;

/// The most replays that [`GpuTolerances::coverage`] gives.
pub(super) const COVERAGE_REPLAYS: usize = 12;

const ROUNDINGS: [Rounding; 4] = [
    Rounding::TowardZero,
    Rounding::AwayFromZero,
    Rounding::Nearest,
    Rounding::Either(0x9e37_79b1),
];

/// Whatever its slope, an edge or a gradient moves farthest at one of these.
const CORNERS: [IVec2; 4] = [ivec2(1, 1), ivec2(-1, -1), ivec2(1, -1), ivec2(-1, 1)];

impl GpuTolerances {
    pub fn of(profile: Profile) -> Self {
        match profile {
            Profile::Portable => {
                Self { vertex_steps: 16, texels: 1.0 / 32.0, lod: [-0.5, 1.0], is_direct3d: false }
            }
            Profile::D3d11 => {
                Self { vertex_steps: 2, texels: 1.0 / 256.0, lod: [-0.5, 0.5], is_direct3d: true }
            }
        }
    }

    /// Replays that cover the same samples as `base`, take the varyings a little way off, and
    /// do shaders' arithmetic in other ways.
    pub fn places(self, base: GpuModel) -> [GpuModel; 4] {
        [0, 1, 2, 3].map(|at| GpuModel {
            centre_shift: CORNERS[at] * self.vertex_steps,
            varying_error: CORNERS[at].element_product() as f32 * VARYING_ERROR,
            wave_error: some_wave_error(at),
            rounding: ROUNDINGS[at],
            reorders: at >= 2,
            centroid_turn: if self.is_direct3d { 0 } else { at },
            line_slide: if self.is_direct3d { 0.0 } else { [0.5, -0.5, 0.25, -0.25][at] },
            ..base
        })
    }

    /// Replays that read textures elsewhere, and replays that round colours another way. Four
    /// replays can turn three errors independently: by `x`, by `y` and by their product.
    pub fn values(self, base: GpuModel) -> [[GpuModel; 4]; 2] {
        use Footprint::*;
        let corners = [0, 1, 2, 3].map(|at| (at, CORNERS[at].as_vec2()));
        let [finer, coarser] = self.lod;
        let taps = corners.map(|(at, corner)| GpuModel {
            texel_shift: corner * self.texels,
            coordinate_error: corner * COORDINATE_ERROR,
            lod_bias: [finer, coarser / 2.0, coarser, finer / 2.0][at],
            derivative_lane: Some(at),
            footprint: [Shortest, OfLane, Longest, OfLane][at],
            has_cube_seams: !self.is_direct3d && at % 2 == 1,
            wave_error: some_wave_error(at + 4),
            filter_error: Vec4::W * corner.x * corner.y * ALPHA_FILTER_LEVELS,
            // With the errors of alpha, since the least of them may be rounded up to a sample.
            coverage_turn: at,
            coverage_shift: -corner.x * COVERAGE_SHIFT,
            // Apart from the errors of the source, which some blends turn round.
            blend_error: Vec4::splat(corner.x * corner.y * BLEND_LEVELS),
            ..base
        });
        let colors = corners.map(|(at, Vec2 { x, y })| GpuModel {
            wave_error: y * WAVE_ERROR / if at < 2 { 1.0 } else { 2.0 },
            has_unsigned_pow: base.has_unsigned_pow != (at >= 2),
            clamps_references: at >= 2,
            resolves_encoded: !self.is_direct3d && at >= 2,
            filter_error: (vec3(x, y, x * y) * FILTER_LEVELS + FILTER_BIAS).extend(0.0),
            color_error: vec4(x, y, x * y, 0.0) * COLOR_LEVELS,
            ..base
        });
        [taps, colors]
    }

    /// Replays in which the reads of one filter err in opposite ways.
    pub fn kernels(self, base: GpuModel) -> [GpuModel; 4] {
        CORNERS.map(|corner| GpuModel { texel_pull: corner.as_vec2() * self.texels, ..base })
    }

    /// Replays that filter anisotropically in other ways.
    pub fn anisotropies(base: GpuModel) -> [GpuModel; 4] {
        use Anisotropy::*;
        let ways = [Derivatives, Ellipse, EllipseAlong(0), EllipseAlong(1)];
        ways.map(|way| GpuModel { anisotropy: Some(way), ..base })
    }

    /// Replays that compute in halves what shaders allow to be.
    pub fn halves(base: GpuModel) -> [GpuModel; 4] {
        ROUNDINGS.map(|rounding| GpuModel { relaxes: true, rounding, ..base })
    }

    /// Replays whose invocations reach their atomics in other orders.
    pub fn orders(base: GpuModel) -> [GpuModel; 2] {
        [Order::Falling, Order::Shuffled(0x85eb_ca6a)].map(|order| GpuModel { order, ..base })
    }

    /// Replays in which other primitives may cover a sample.
    pub fn coverage(self, base: GpuModel) -> Vec<GpuModel> {
        let corners =
            (0..).zip(self.farthest(base)).flat_map(|(at, far)| [far, self.scattered(at, base)]);
        (8..).zip(corners.chain(self.devices(base))).map(seeded).collect()
    }

    /// Replays that are drawn only if a few pixels are still outside: rare slips at ties and
    /// folds, and several errors at once.
    pub fn extra_replays(self, base: GpuModel) -> Vec<GpuModel> {
        let slips = [(Ties::Both, 1), (Ties::Neither, -1)].map(|(ties, sign)| GpuModel {
            ties,
            depth_lean: sign * self.vertex_steps / 2,
            ..base
        });
        let ways = [vec2(0.7, 0.2), vec2(-0.7, -0.2), vec2(0.2, -0.7), vec2(-0.2, 0.7)];
        let mixed = ways.into_iter().enumerate().map(|(at, way)| GpuModel {
            snap: if self.is_direct3d { Snap::Strict } else { Snap::Fine },
            clips_to_viewport: at % 2 == 1,
            vertex_jitter: self.vertex_steps as f32 / 1024.0,
            vertex_nudge: (way * self.vertex_steps as f32).as_ivec2(),
            texel_shift: way.perp() * self.texels,
            line_shift: if self.is_direct3d { Vec2::ZERO } else { way / 2.0 },
            rounding: Rounding::Either((2 * at as u32 + 3).wrapping_mul(0x9e37_79b1)),
            reorders: at < 2,
            ..base
        });
        let slips = slips.into_iter().filter(|_| !self.is_direct3d);
        slips.chain((20..).zip(mixed).map(seeded)).collect()
    }

    /// Replays that move everything towards each corner, as far as it may go.
    pub fn farthest(self, base: GpuModel) -> [GpuModel; 4] {
        [0, 1, 2, 3].map(|at| self.towards(at, base))
    }

    fn towards(self, at: usize, base: GpuModel) -> GpuModel {
        let loose = if self.is_direct3d { IVec2::ZERO } else { CORNERS[at] };
        GpuModel {
            snap: if self.is_direct3d { Snap::Strict } else { Snap::Fine },
            clips_to_viewport: at.is_multiple_of(2),
            vertex_nudge: CORNERS[at] * self.vertex_steps,
            centre_shift: CORNERS[at] * self.vertex_steps,
            point_shift: loose * POINT_STEPS,
            line_shift: loose.as_vec2() / 2.0,
            line_growth: (loose.x * loose.y) as f32,
            narrows_lines: loose.x * loose.y > 0,
            coverage_turn: at,
            coverage_shift: CORNERS[at].x as f32 * COVERAGE_SHIFT,
            ..base
        }
    }

    /// Moves each vertex its own way, and tries one of the four rules for ties.
    fn scattered(self, at: usize, base: GpuModel) -> GpuModel {
        let strict = GpuModel {
            snap: Snap::Strict,
            clips_to_viewport: at.is_multiple_of(2),
            vertex_jitter: self.vertex_steps as f32 / [256.0, 512.0, 512.0, 2048.0][at],
            coverage_turn: at + 4,
            bias: if at < 2 { Bias::Fixed } else { Bias::Exact },
            ..base
        };
        let loose = GpuModel {
            ties: [Ties::TopLeft, Ties::BottomRight, Ties::TopRight, Ties::BottomLeft][at],
            bias: [Bias::Greatest, Bias::AtVertices, Bias::Exact, Bias::Greatest][at],
            depth_fold: [ivec2(1, 1), ivec2(2, 2), ivec2(2, 0), ivec2(0, 2)][at],
            line_shift: [Vec2::Y, Vec2::NEG_Y, Vec2::X, Vec2::NEG_X][at],
            ..strict
        };
        if self.is_direct3d { strict } else { loose }
    }

    /// The ways in which real devices round. Only they find a primitive that is thinner than the
    /// moves above, or an error that a far vertex magnifies.
    fn devices(self, base: GpuModel) -> Vec<GpuModel> {
        let clipped = GpuModel { clips_to_viewport: true, ..base };
        if self.is_direct3d {
            return vec![clipped];
        }
        let narrow = GpuModel { narrows_lines: true, ..clipped };
        let early = |vertex_nudge| GpuModel { snap: Snap::CoarseEarly, vertex_nudge, ..clipped };
        let bresenham = |tie: f32, device| GpuModel {
            centres_lines: true,
            line_shift: Vec2::splat(tie / 256.0),
            point_shift: ivec2(POINT_STEPS, -POINT_STEPS),
            ..device
        };
        vec![
            bresenham(1.0, GpuModel { ties: Ties::TopRight, bias: Bias::AtVertices, ..narrow }),
            GpuModel { snap: Snap::Coarse, ..narrow },
            GpuModel { draws_strips: true, ..early(ivec2(1, 2)) },
            bresenham(-1.0, early(ivec2(-1, -2))),
        ]
    }
}

/// Gives a replay errors of depth and of `sin`, and an order of atomics, that no other has.
fn seeded((number, replay): (usize, GpuModel)) -> GpuModel {
    GpuModel {
        seed: (number as u32).wrapping_mul(0x9e37_79b9) | 1,
        depth_error: DEPTH_ERROR,
        order: Order::Shuffled((number as u32).wrapping_mul(0x85eb_ca6b)),
        wave_error: some_wave_error(number),
        ..replay
    }
}

/// A hash built on `sin` turns any error into noise, and only many different errors show its range.
fn some_wave_error(number: usize) -> f32 {
    (((number + 1) as f32 * 0.618_034).fract() - 0.5) * WAVE_ERROR
}
