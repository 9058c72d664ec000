//! An irradiance cache: the light on each texel, roughly. A path can end there if it comes from too
//! far to tell small things apart, so many paths share the cost of the later bounces.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::trace::Hit;
use crate::world::interpolate;

/// A later bounce blurs what it sees, and may use the cache from this share of the distance.
const LATER_REACH: f32 = 0.25;

pub(crate) struct IrradianceCache {
    /// For each side of each triangle that lies in the atlas in one piece: its corners, in texels.
    pub corners: Vec<Option<[Vec2; 3]>>,
    /// The number of the texel at each place, row by row.
    pub numbers: Arc<[u32]>,
    pub width: u32,
    pub entries: Vec<CacheEntry>,
}

#[derive(Clone, Copy)]
pub(crate) struct CacheEntry {
    pub light: Vec3,
    /// The least distance from which it serves.
    pub reach: f32,
}

impl IrradianceCache {
    /// The light at the end of a ray that `went` so far, and was the path's first or not.
    #[inline(always)]
    pub fn at(&self, hit: Hit, is_back: bool, went: Vec3, is_first: bool) -> Option<Vec3> {
        let corners = self.corners[2 * hit.triangle as usize + usize::from(is_back)]?;
        let texel = interpolate(corners, hit.barycentrics).as_uvec2();
        let place = texel.y as usize * self.width as usize + texel.x.min(self.width - 1) as usize;
        let entry = self.entries.get(*self.numbers.get(place)? as usize)?;
        let reach = if is_first { entry.reach } else { LATER_REACH * entry.reach };
        (went.length_squared() >= reach * reach).then_some(entry.light)
    }
}
