//! What all the tiles of a pass have in common.

use glam::{IVec2, UVec2, ivec2};

use super::blocks::{BLOCK, SUBPIXELS, TILE, pixel_at};
use crate::device::{Device, Feature, Ties};
use crate::format::Format;
use crate::lanes::LANES;
use crate::limits::COLOR_TARGETS;

pub(super) struct Layout<'a> {
    pub device: &'a Device,
    /// The device's, kept at hand.
    pub ties: Ties,
    pub size: IVec2,
    /// Where each sample lies in its pixel, in subpixels.
    pub samples: &'static [IVec2],
    /// The blocks in a plane of a tile. A target that is smaller than a tile needs only the first.
    pub blocks: usize,
    /// The formats of the attachments that the pass has.
    pub colors: [Option<Format>; COLOR_TARGETS],
    pub depth: Option<Format>,
    pub has_stencil: bool,
}

impl<'a> Layout<'a> {
    /// With no attachments yet.
    pub fn new(device: &'a Device, size: UVec2, samples: u32) -> Self {
        let size = size.as_ivec2();
        let last = size.min(IVec2::splat(TILE)) - 1;
        if samples > 1 {
            device.usage().note(Feature::Multisampling);
        }
        Self {
            device,
            ties: device.model().map_or(Ties::TopLeft, |gpu| gpu.ties),
            size,
            samples: pattern(samples, device.model().is_some_and(|gpu| gpu.mirrors_samples)),
            blocks: pixel_at(last.x & -BLOCK, last.y & -BLOCK) / LANES + 1,
            colors: [None; _],
            depth: None,
            has_stencil: false,
        }
    }

    /// Columns and rows of tiles.
    pub fn tiles(&self) -> IVec2 {
        (self.size + (TILE - 1)) / TILE
    }

    /// The number of the tile that holds a pixel.
    #[inline]
    pub fn tile_at(&self, pixel: IVec2) -> usize {
        (pixel.y / TILE * self.tiles().x + pixel.x / TILE) as usize
    }

    /// The top-left pixel of a tile.
    pub fn origin(&self, tile: usize) -> IVec2 {
        ivec2(tile as i32 % self.tiles().x, tile as i32 / self.tiles().x) * TILE
    }
}

/// Direct3D 11's places for so many samples (19.2.4), or the same upside down.
fn pattern(count: u32, is_mirrored: bool) -> &'static [IVec2] {
    const fn from_sixteenths<const N: usize>(places: [[i32; 2]; N]) -> [[IVec2; N]; 2] {
        let mut patterns = [[IVec2::ZERO; N]; 2];
        let mut at = 0;
        while at < N {
            let [x, y] = places[at];
            patterns[0][at] = ivec2(x * SUBPIXELS / 16, y * SUBPIXELS / 16);
            patterns[1][at] = ivec2(x * SUBPIXELS / 16, (16 - y) * SUBPIXELS / 16);
            at += 1;
        }
        patterns
    }
    static ONE: [[IVec2; 1]; 2] = from_sixteenths([[8, 8]]);
    static TWO: [[IVec2; 2]; 2] = from_sixteenths([[12, 12], [4, 4]]);
    static FOUR: [[IVec2; 4]; 2] = from_sixteenths([[6, 2], [14, 6], [2, 10], [10, 14]]);
    static EIGHT: [[IVec2; 8]; 2] =
        from_sixteenths([[9, 5], [7, 11], [13, 9], [5, 3], [3, 13], [1, 7], [11, 15], [15, 1]]);
    let which = usize::from(is_mirrored);
    match count {
        2 => &TWO[which],
        4 => &FOUR[which],
        8 => &EIGHT[which],
        _ => &ONE[which],
    }
}
