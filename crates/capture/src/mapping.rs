//! Where the pixels that a transfer writes come from.

use glam::{UVec2, UVec3, Vec2};
use goldraster_core::Dimension;
use goldraster_driver::journal::Slice;
use goldraster_driver::model::{Layers, Transfer};

/// A rectangle of a slice, and what it shows.
pub struct Mapping {
    pub origin: UVec2,
    pub size: UVec2,
    /// `None` for a buffer.
    pub source: Option<Slice>,
    /// Where the rectangle's corner lies in the source, and the way from there for each pixel.
    start: Vec2,
    scale: Vec2,
}

impl Mapping {
    /// All of `source`, stretched over a slice of this `size`, and perhaps flipped along each axis.
    pub fn stretch(source: Slice, size: UVec2, flips: [bool; 2]) -> Self {
        let whole = source.size().as_vec2();
        let start = Vec2::select(flips.into(), whole, Vec2::ZERO);
        let scale = (whole - 2.0 * start) / size.as_vec2();
        Self { origin: UVec2::ZERO, size, source: Some(source), start, scale }
    }

    /// What a transfer that writes `target` does to it; `None` for a clear.
    pub fn of(transfer: &Transfer, target: &Slice) -> Option<Self> {
        let first = |layers: &Layers, corner: UVec3| match layers.image.descriptor().dimension {
            Dimension::D3 => corner.z,
            _ => layers.layers.start,
        };
        let source = |from: &Layers, from_corner, to: &Layers, to_corner| {
            let layer = first(from, from_corner)
                .wrapping_add(target.layer.wrapping_sub(first(to, to_corner)));
            Some(Slice { image: from.image.clone(), level: from.level, layer })
        };
        let plain = |origin: UVec3, size: UVec3, source, start: UVec3| Self {
            origin: origin.truncate(),
            size: size.truncate(),
            source,
            start: start.truncate().as_vec2(),
            scale: Vec2::ONE,
        };
        Some(match transfer {
            Transfer::BufferToImage(copy) => plain(copy.offset, copy.extent, None, UVec3::ZERO),
            Transfer::CopyImage(copy) | Transfer::Resolve(copy) => {
                let source =
                    source(&copy.source, copy.source_offset, &copy.target, copy.target_offset);
                plain(copy.target_offset, copy.extent, source, copy.source_offset)
            }
            Transfer::Blit(blit) => {
                let [start, end] = blit.source_corners.map(|corner| corner.as_vec3());
                let [from, to] = blit.target_corners.map(|corner| corner.as_vec3());
                let (least, scale) = (from.min(to), (end - start) / (to - from));
                Self {
                    origin: least.truncate().as_uvec2(),
                    size: (to - from).abs().truncate().as_uvec2(),
                    source: source(
                        &blit.source,
                        start.min(end).as_uvec3(),
                        &blit.target,
                        least.as_uvec3(),
                    ),
                    start: (start + (least - from) * scale).truncate(),
                    scale: scale.truncate(),
                }
            }
            _ => return None,
        })
    }

    pub fn has(&self, pixel: UVec2) -> bool {
        pixel.cmpge(self.origin).all() && (pixel - self.origin).cmplt(self.size).all()
    }

    /// The pixel that one of its own shows, in a source of this size.
    #[inline]
    pub fn at(&self, pixel: UVec2, source_size: UVec2) -> UVec2 {
        let place = self.start + ((pixel - self.origin).as_vec2() + 0.5) * self.scale;
        place.as_uvec2().min(source_size - 1)
    }
}
