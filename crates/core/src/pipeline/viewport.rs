//! From clip space to the screen, where coordinates are whole numbers of 1/256 pixel, y down.

use glam::{DVec2, DVec4, I64Vec2, IVec2, Vec4Swizzles};

use super::draw::Draw;
use super::store::Layout;
use super::{Rect, State, varied};
use crate::lanes::is_varied;
use crate::{Result, limits};

/// Steps in a pixel, as a power of two and as a number.
pub(super) const SUBPIXEL_BITS: u32 = 8;
pub(super) const SUBPIXELS: i32 = 1 << SUBPIXEL_BITS;

/// How far from the viewport's centre nothing is clipped, in steps. Edges are then at most 2²⁴
/// steps long, so their functions fit in 64 bits, and their change across a block in 32.
const GUARD_BAND: f64 = (32_768 * SUBPIXELS) as f64;

/// A vertex on the screen.
#[derive(Clone, Copy, Default)]
pub(super) struct Corner {
    pub at: IVec2,
    pub z: f32,
    pub inverse_w: f32,
}

/// The pixels from `min` up to, but without, `max`.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

impl Area {
    /// The part of `rect` that any target could hold.
    pub fn of(rect: Rect) -> Self {
        let min = I64Vec2::new(rect.x.into(), rect.y.into());
        let max = min + I64Vec2::new(rect.width.into(), rect.height.into());
        let held = |at: I64Vec2| at.clamp(I64Vec2::ZERO, I64Vec2::splat(limits::IMAGE_SIDE.into()));
        Self { min: held(min).as_ivec2(), max: held(max).as_ivec2() }
    }

    #[inline(always)]
    pub fn intersect(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.min.x >= self.max.x || self.min.y >= self.max.y
    }
}

pub(super) struct Viewport {
    centre: DVec2,
    pub scale: DVec2,
    /// The guard band, as the greatest x / w and y / w.
    pub reach: DVec2,
    /// What the target, the viewport and the scissor have in common.
    pub area: Area,
    is_varied: bool,
}

impl Viewport {
    pub fn new(draw: &Draw, state: &State, layout: &Layout) -> Result<Self> {
        let whole = Rect { x: 0, y: 0, width: layout.size.x as u32, height: layout.size.y as u32 };
        let rect = state.viewport.unwrap_or(whole);
        let corner = DVec2::new(rect.x.into(), rect.y.into());
        let size = DVec2::new(rect.width.into(), rect.height.into());
        let most = limits::VIEWPORT_REACH;
        if corner.abs().max((corner + size).abs()).max_element() > most as f64 {
            return Err(draw
                .error("has a viewport that is too large or too far away")
                .help(format!("keep its corners within {most} pixels of the target's top left")));
        }
        let half = size * f64::from(SUBPIXELS / 2);
        let area = [rect, state.scissor.unwrap_or(whole)].map(Area::of);
        Ok(Self {
            centre: corner * f64::from(SUBPIXELS) + half,
            scale: half * DVec2::new(1.0, -1.0),
            reach: varied::reach(GUARD_BAND / half),
            area: Area::of(whole).intersect(area[0]).intersect(area[1]),
            is_varied: is_varied(),
        })
    }

    /// Divides by w and snaps to the nearest step, ties to even. Only rounding can leave a clipped
    /// position outside the guard band or the depth range, so it is held within them.
    #[inline(always)]
    pub fn project(&self, position: DVec4) -> Corner {
        let offset = position.xy() / position.w * self.scale;
        let at = self.centre + offset.clamp(DVec2::splat(-GUARD_BAND), DVec2::splat(GUARD_BAND));
        let inverse_w = 1.0 / position.w;
        let corner = Corner {
            at: IVec2::new(snap(at.x), snap(at.y)),
            z: (position.z * inverse_w).clamp(0.0, 1.0) as f32,
            inverse_w: inverse_w as f32,
        };
        if self.is_varied { varied::corner(at, corner) } else { corner }
    }
}

/// Adding 1.5·2⁵² leaves the rounded integer in the low bits of the mantissa.
#[inline(always)]
pub(super) fn snap(steps: f64) -> i32 {
    (steps + 6_755_399_441_055_744.0).to_bits() as i32
}
