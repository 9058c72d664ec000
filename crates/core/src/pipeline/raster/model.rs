//! How other GPUs, within the rules, find a primitive's depth.

use glam::{DVec2, IVec2};

use crate::device::{Bias, GpuModel};
use crate::pipeline::blocks::CENTRE;

/// Where in its pixel the depth of a sample is taken, in subpixels.
#[inline(always)]
pub(super) fn depth_place(gpu: &GpuModel, sample: IVec2) -> IVec2 {
    sample - (sample - CENTRE) * gpu.depth_fold
}

/// How much deeper a primitive lies.
pub(super) fn lean(gpu: &GpuModel, gradient: DVec2, is_front: bool) -> f64 {
    let subpixels = if is_front { gpu.depth_lean } else { -gpu.depth_lean };
    f64::from(subpixels) * gradient.abs().element_sum()
}

/// What the two parts of a depth bias are multiplied by.
#[derive(Clone, Copy)]
pub(super) struct BiasScales {
    pub unit: f64,
    /// The change of depth in one subpixel.
    pub slope: f64,
}

pub(super) fn bias_scales(gpu: &GpuModel, exact: BiasScales, gradient: DVec2) -> BiasScales {
    const STEP: f64 = 1.0 / (1 << 24) as f64;
    match gpu.bias {
        Bias::Exact | Bias::AtVertices => exact,
        Bias::Fixed => BiasScales { unit: exact.unit.max(STEP), ..exact },
        Bias::Greatest => BiasScales { unit: 2.0 * exact.unit.max(STEP), slope: gradient.length() },
    }
}

/// A triangle's `depths` with their `bias`. If that `has_slope`, each triangle's is rounded by
/// itself, even where two share their steepest edge.
pub(super) fn biased(
    gpu: &GpuModel,
    depths: [f64; 3],
    bias: f64,
    gradient: DVec2,
    has_slope: bool,
) -> [f64; 3] {
    let key = (gradient.element_sum() as f32).to_bits();
    let error = if has_slope { gpu.depth_error * gpu.sign(key) } else { 0.0 };
    let moved = depths.map(|z| z + bias + f64::from(error));
    if gpu.bias == Bias::AtVertices { moved.map(|z| z.clamp(0.0, 1.0)) } else { moved }
}
