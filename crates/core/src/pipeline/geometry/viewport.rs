//! From clip space to the screen.

use glam::{DVec2, DVec4, IVec2, Vec4Swizzles};

use super::clip::Volume;
use super::model;
use super::primitive::{Corner, snap};
use crate::device::{Bug, GpuModel};
use crate::pipeline::blocks::{Area, SUBPIXELS};
use crate::pipeline::layout::Layout;
use crate::pipeline::state::{Rect, State};

/// How far from the viewport's centre nothing is clipped, in subpixels. Edges are then at most 2²⁴
/// subpixels long, so their functions fit in 64 bits, and their change across a block in 32.
const GUARD_BAND: f64 = (32_768 * SUBPIXELS) as f64;

pub(super) struct Viewport<'a> {
    centre: DVec2,
    pub scale: DVec2,
    /// The depth of the near plane, and the way from there to the far one's.
    near: f64,
    depth_scale: f64,
    /// The least and greatest z / w.
    z_limits: [f64; 2],
    pub volume: Volume,
    /// What the target, the viewport and the scissor have in common.
    pub area: Area,
    gpu: Option<&'a GpuModel>,
    is_affine: bool,
}

impl<'a> Viewport<'a> {
    pub fn new(state: &State, layout: &Layout<'a>) -> Self {
        let whole = Rect { x: 0, y: 0, width: layout.size.x as u32, height: layout.size.y as u32 };
        let rect = state.own_viewport().unwrap_or(whole.into());
        let mut corner = rect.corner;
        if let Some(Bug::VerticesOff(pixels)) = layout.device.bug() {
            corner += pixels.as_dvec2();
        }
        let half = rect.size * f64::from(SUBPIXELS / 2);
        let gpu = layout.device.model();
        let clips_to_viewport = gpu.is_some_and(|gpu| gpu.clips_to_viewport);
        let [near, far] = state.depth_range.map(f64::from);
        Self {
            centre: corner * f64::from(SUBPIXELS) + half,
            scale: half * DVec2::new(1.0, -1.0),
            near,
            depth_scale: far - near,
            z_limits: if state.depth_clamp {
                [f32::MIN.into(), f32::MAX.into()]
            } else {
                [0.0, 1.0]
            },
            volume: Volume {
                reach: if clips_to_viewport { DVec2::ONE } else { GUARD_BAND / half.abs() },
                has_depth_planes: !state.depth_clamp,
            },
            area: whole
                .area()
                .intersect(rect.area())
                .intersect(state.scissor.unwrap_or(whole).area()),
            gpu,
            is_affine: layout.device.bug() == Some(Bug::Affine),
        }
    }

    /// Divides by w and snaps to the nearest subpixel. Only rounding can leave a clipped position
    /// outside the guard band or the depth range, so it is held within them.
    #[inline(always)]
    pub fn project(&self, position: DVec4) -> Corner {
        let offset = position.xy() / position.w * self.scale;
        let at = self.centre + offset.clamp(DVec2::splat(-GUARD_BAND), DVec2::splat(GUARD_BAND));
        let inverse_w = 1.0 / position.w;
        let z = position.z * inverse_w;
        let z = if z < self.z_limits[0] { self.z_limits[0] } else { z };
        let z = if z > self.z_limits[1] { self.z_limits[1] } else { z };
        let corner = Corner {
            at: IVec2::new(snap(at.x), snap(at.y)),
            z: (self.near + z * self.depth_scale) as f32,
            inverse_w: if self.is_affine { 1.0 } else { inverse_w as f32 },
        };
        self.gpu.map_or(corner, |gpu| model::corner(gpu, at, corner))
    }
}
