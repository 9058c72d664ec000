//! The window's pixels, and how pictures and text get there.

use glam::{IVec2, UVec2, Vec2, ivec2};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::loupe::Placement;
use crate::Image;

const WEIGHT: FontWeight = FontWeight::Regular;
const HEIGHT: RasterHeight = RasterHeight::Size16;
/// The room that one character takes.
pub(super) const CELL: IVec2 = ivec2(get_raster_width(WEIGHT, HEIGHT) as i32, 15);

const SURROUND: u32 = 0x14_16_1b;
const CHECKERS: [u32; 2] = [0x55_55_55, 0x77_77_77];

/// Pixels as `0xRRGGBB`, in rows from the top.
#[derive(Default)]
pub(super) struct Canvas {
    pub size: UVec2,
    pub pixels: Vec<u32>,
}

impl Canvas {
    /// Starts anew with `image` stretched over the placement, and checkers where it is translucent.
    pub fn show(&mut self, image: &Image, placed: Placement) {
        self.size = placed.window;
        self.pixels.clear();
        self.pixels.resize(self.size.element_product() as usize, SURROUND);
        let bytes = image.to_rgba8();
        let (texels, _) = bytes.as_chunks::<4>();
        let columns = sources(placed, 0, image.width());
        let rows = self.pixels.chunks_exact_mut(self.size.x as usize);
        for (y, (row, source)) in rows.zip(sources(placed, 1, image.height())).enumerate() {
            let Some(line) = source.map(|y| &texels[y * image.width() as usize..]) else {
                continue;
            };
            for (x, (pixel, source)) in row.iter_mut().zip(&columns).enumerate() {
                if let Some([r, g, b, a]) = source.map(|x| line[x]) {
                    *pixel =
                        mix(CHECKERS[(x / 8 + y / 8) % 2], u32::from_be_bytes([0, r, g, b]), a);
                }
            }
        }
    }

    pub fn fill(&mut self, corner: IVec2, size: IVec2, color: u32, opacity: u8) {
        let first = corner.max(IVec2::ZERO);
        let end = (corner + size).min(self.size.as_ivec2());
        for y in first.y..end.y {
            (first.x..end.x).for_each(|x| self.blend(ivec2(x, y), color, opacity));
        }
    }

    pub fn outline(&mut self, corner: IVec2, size: IVec2, color: u32, opacity: u8) {
        for (edge, across) in [(size.with_y(1), IVec2::Y), (size.with_x(1), IVec2::X)] {
            self.fill(corner, edge, color, opacity);
            self.fill(corner + across * (size - 1), edge, color, opacity);
        }
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, color: u32) {
        let steps = (to - from).abs().max_element().ceil().max(1.0);
        for step in 0..=steps as u32 {
            self.blend(from.lerp(to, step as f32 / steps).as_ivec2(), color, u8::MAX);
        }
    }

    /// Writes one line. A character that the font lacks becomes a question mark.
    pub fn write(&mut self, corner: IVec2, line: &str, color: u32) {
        let glyph = |c| get_raster(c, WEIGHT, HEIGHT).or(get_raster('?', WEIGHT, HEIGHT));
        for (column, glyph) in (0..).zip(line.chars().filter_map(glyph)) {
            for (y, row) in (0..).zip(glyph.rows()) {
                for (x, &ink) in (column * CELL.x..).zip(row) {
                    self.blend(corner + ivec2(x, y), color, ink);
                }
            }
        }
    }

    fn blend(&mut self, at: IVec2, color: u32, opacity: u8) {
        if at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size.as_ivec2()).all() {
            let pixel = &mut self.pixels[at.y as usize * self.size.x as usize + at.x as usize];
            *pixel = mix(*pixel, color, opacity);
        }
    }
}

/// For each of the window's columns or rows, the image's, of which there are `count`.
fn sources(placed: Placement, axis: usize, count: u32) -> Vec<Option<usize>> {
    let source = |at: u32| {
        let pixel = ((at as f32 + 0.5 - placed.origin[axis]) / placed.scale).floor();
        let inside = (0.0..placed.picture[axis] as f32).contains(&pixel);
        inside.then(|| (pixel as u32 * count / placed.picture[axis]) as usize)
    };
    (0..placed.window[axis]).map(source).collect()
}

fn mix(under: u32, over: u32, opacity: u8) -> u32 {
    if opacity == u8::MAX {
        return over;
    }
    let under = under.to_be_bytes();
    let over = over.to_be_bytes();
    let opacity = u32::from(opacity);
    u32::from_be_bytes(std::array::from_fn(|at| {
        ((u32::from(under[at]) * (255 - opacity) + u32::from(over[at]) * opacity + 127) / 255) as u8
    }))
}
