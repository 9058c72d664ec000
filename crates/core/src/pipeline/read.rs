//! Reading back: from tiles of blocks to rows of pixels.

use rayon::prelude::*;

use super::blocks::{BLOCK, Block, TILE, pixel_at};
use super::store::{Layout, Tile};
use crate::Result;
use crate::lanes::{LANES, each, vectorize};
use crate::texture::{Image, Pixels};

/// The parts of a picture's rows that lie in one tile.
pub(super) type Window<'a, P> = Vec<&'a mut [P]>;

/// A window for each tile.
pub(super) fn windows<'a, P: Send>(pixels: &'a mut [P], layout: &Layout) -> Vec<Window<'a, P>> {
    let (width, side) = (layout.size.x as usize, TILE as usize);
    let band = |rows: &'a mut [P]| {
        let mut windows: Vec<_> = (0..layout.tiles().x).map(|_| Vec::with_capacity(side)).collect();
        for row in rows.chunks_mut(width) {
            windows
                .iter_mut()
                .zip(row.chunks_mut(side))
                .for_each(|(window, part)| window.push(part));
        }
        windows
    };
    pixels.par_chunks_mut(width * side).flat_map_iter(band).collect()
}

/// Fills a window from what `block` gives for each block's number.
#[inline(always)]
pub(super) fn copy<P: Copy>(window: &mut Window<P>, block: impl Fn(usize) -> [P; LANES]) {
    const SIDE: usize = BLOCK as usize;
    let line = |pixels: &[P; LANES], y: usize| -> [[P; 2]; SIDE / 2] {
        let (pairs, first) = (pixels.as_chunks().0, pixel_at(0, y as i32) / 2);
        [pairs[first], pairs[first + 2], pairs[first + 4], pairs[first + 6]]
    };
    for (band, rows) in window.chunks_mut(SIDE).enumerate() {
        let (whole, rest) = (rows[0].len() / SIDE, rows[0].len() % SIDE);
        for column in 0..whole {
            let pixels = block(band * SIDE + column);
            for (y, row) in (0..SIDE).zip(rows.iter_mut()) {
                row.as_chunks_mut::<2>().0.as_chunks_mut().0[column] = line(&pixels, y);
            }
        }
        if rest > 0 {
            let pixels = block(band * SIDE + whole);
            for (y, row) in rows.iter_mut().enumerate() {
                row[whole * SIDE..].copy_from_slice(&line(&pixels, y).as_flattened()[..rest]);
            }
        }
    }
}

/// Called with a tile's number and a way to read it into the picture.
pub(super) type Visit<'a> = dyn Fn(usize, &mut dyn FnMut(&Tile)) -> Result<()> + Sync + 'a;

/// The picture of the tiles that `visit` brings, in the memory of `spare` if that fits.
pub(super) fn picture(
    layout: &Layout,
    is_opaque: bool,
    spare: Option<Image>,
    visit: &Visit,
) -> Result<Image> {
    let [width, height] = layout.size.as_uvec2().to_array();
    let mut pixels = Pixels::recycled(spare, width, height, layout.format.is_float());
    match &mut pixels {
        Pixels::Floats(floats) => {
            each_tile(floats.as_chunks_mut::<4>().0, layout, visit, |tile, block| {
                let mut words = tile.resolve(block, layout);
                if is_opaque {
                    words[3] = [1.0_f32.to_bits(); LANES];
                }
                each!(i => words.each_ref().map(|plane| f32::from_bits(plane[i])))
            })
        }
        Pixels::Bytes(bytes) => {
            let alpha = if is_opaque { 255 << 24 } else { 0 };
            each_tile(
                bytes.as_chunks_mut::<4>().0,
                layout,
                visit,
                #[inline(always)]
                |tile, block| {
                    let words = match tile.color.get(block) {
                        Some(Block(only)) if layout.samples.len() == 1 => only,
                        None if layout.samples.len() == 1 => &[layout.clear_color[0]; LANES],
                        _ => &tile.resolve(block, layout)[0],
                    };
                    bytemuck::cast::<[u32; LANES], _>(each!(i => (words[i] | alpha).to_le()))
                },
            )
        }
    }?;
    Ok(Image::from_pixels(width, height, pixels))
}

fn each_tile<P: Copy + Send>(
    pixels: &mut [P],
    layout: &Layout,
    visit: &Visit,
    block: impl Fn(&Tile, usize) -> [P; LANES] + Sync,
) -> Result<()> {
    let fill = |(number, mut window)| {
        visit(number, &mut |tile| {
            vectorize(
                #[inline(always)]
                || {
                    copy(
                        &mut window,
                        #[inline(always)]
                        |at| block(tile, at),
                    )
                },
            )
        })
    };
    let windows = windows(pixels, layout).into_par_iter().enumerate().with_max_len(1);
    windows.map(fill).reduce(|| Ok(()), Result::and)
}
