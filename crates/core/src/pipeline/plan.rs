//! What a draw's state comes to on a pass's attachments.

use super::blend::Blend;
use super::draw::{Draw, Interface};
use super::layout::Layout;
use crate::device::FastPath;
use crate::format::{Field, Format, Numeric};
use crate::lanes::math;
use crate::texture::Compare;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub z_order: ZOrder,
    pub depth_test: Option<DepthTest>,
    pub depths: DepthRange,
    pub tests_stencil: bool,
    pub is_per_sample: bool,
    /// Whether shading may take samples away.
    pub may_drop: bool,
    /// Whether it changes any colour.
    pub has_color: bool,
    /// Whether a sample that passes the early tests loses all trace of its earlier colours.
    pub is_opaque: bool,
    /// Whether it does so wherever the closure's alpha is 1.
    pub may_cover: bool,
}

/// When stencil and depth are tested. The rules say after the closure, but earlier is faster
/// wherever no one can tell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ZOrder {
    Early,
    /// Depth is tested before the closure, and stored for the fragments that it keeps.
    EarlyTestLateWrite,
    Late,
}

#[derive(Clone, Copy)]
pub(super) struct DepthTest {
    pub compare: Compare,
    /// Whether the samples that pass store their depth.
    pub writes: bool,
}

/// What a depth is held within, and rounded to.
#[derive(Clone, Copy)]
pub(super) struct DepthRange {
    pub least: f32,
    pub most: f32,
    /// Unless it is a float.
    pub fixed_point: Option<Field>,
}

impl DepthRange {
    /// NaN gives the least.
    #[inline(always)]
    pub fn hold(&self, depth: f32) -> f32 {
        math::min(math::max(depth, self.least), self.most)
    }

    /// A depth as it is stored. In every format, these are in order as signed integers.
    #[inline(always)]
    pub fn encode(&self, depth: f32) -> i32 {
        let depth = self.hold(depth);
        self.fixed_point.map_or(depth.to_bits(), |field| field.to_unorm(depth)) as i32
    }
}

impl Plan {
    pub fn new(draw: &Draw, layout: &Layout) -> Self {
        let state = &draw.state;
        let tests_depth = state.uses_depth() && layout.depth.is_some();
        let tests_stencil = state.uses_stencil() && layout.has_stencil;
        let is_per_sample = state.sample_shading && layout.samples.len() > 1;
        let may_drop = state.discards || state.alpha_test.is_some() || state.alpha_to_coverage;
        let Interface { has_side_effects, tests_first, counts_samples, .. } = draw.interface;
        let is_late = state.sets_depth
            || is_per_sample
            || has_side_effects
            || (may_drop && (tests_stencil || tests_first || counts_samples));
        let z_order = if is_late || !layout.device.takes(FastPath::EarlyZ) {
            ZOrder::Late
        } else if tests_depth && state.depth_write && may_drop {
            ZOrder::EarlyTestLateWrite
        } else {
            ZOrder::Early
        };

        let targets = || (0..).zip(layout.colors).filter_map(|(at, format)| Some((at, format?)));
        let mask = |at: usize| {
            if at < draw.interface.colors { state.color_mask_of(at) } else { [false; 4] }
        };
        let replaces = |(at, _)| mask(at) == [true; 4] && state.blend_of(at) == Blend::NONE;
        let covers = |(at, format): (usize, Format)| {
            at == 0
                && format.has_levels()
                && mask(at) == [true; 4]
                && state.blend_of(at).is_replacing_when_opaque()
        };
        let blends_exactly = layout.device.model().is_none_or(|gpu| !gpu.changes_blending());
        let has_color = targets().any(|(at, _)| mask(at) != [false; 4]);
        // Adding 0 makes -0 positive.
        let [near, far] = state.depth_range.map(|depth| depth + 0.0);
        let depth_field = layout.depth.and_then(|format| format.field(0));
        Self {
            z_order,
            depth_test: tests_depth
                .then_some(DepthTest { compare: state.depth_test, writes: state.depth_write }),
            depths: DepthRange {
                least: near.min(far),
                most: near.max(far),
                fixed_point: depth_field.filter(|field| field.numeric == Numeric::Unorm),
            },
            tests_stencil,
            is_per_sample,
            may_drop,
            has_color,
            is_opaque: z_order == ZOrder::Early && !may_drop && targets().all(replaces),
            may_cover: z_order == ZOrder::Early
                && has_color
                && blends_exactly
                && targets().all(covers),
        }
    }
}
