//! How a target keeps its samples: in tiles, each with planes of colour, depth and stencil.

use glam::{IVec2, Vec4};

use super::blocks::{BLOCK, BLOCKS, Block, TILE};
use super::{Target, stencil, varied};
use crate::lanes::LANES;
use crate::texture::{Format, check_size};
use crate::{Error, Result, limits};

/// What all of a target's tiles have in common.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub size: IVec2,
    pub format: Format,
    /// Where each sample lies in its pixel, in 1/256 pixel.
    pub samples: &'static [[i32; 2]],
    pub clear_color: [u32; 4],
    pub clear_depth: f32,
    pub clear_stencil: u8,
}

/// 64×64 pixels, as planes of [`BLOCKS`] blocks. A buffer is empty, and stands for the clear value,
/// until a draw needs it.
#[derive(Clone, Default)]
pub(super) struct Tile {
    pub origin: IVec2,
    /// For each sample, a plane for each word of the format.
    pub color: Vec<Block>,
    /// A plane for each sample.
    pub depth: Vec<Block>,
    pub stencil: Vec<stencil::Plane>,
}

impl Layout {
    pub fn new(width: u32, height: u32, format: Format, count: u32) -> Result<Self> {
        check_size(width, height)?;
        let samples: &[[i32; 2]] = match count {
            1 => &const { sixteenths([[8, 8]]) },
            2 => &const { sixteenths([[12, 12], [4, 4]]) },
            4 => &const { sixteenths([[6, 2], [14, 6], [2, 10], [10, 14]]) },
            8 => {
                &const {
                    sixteenths([
                        [9, 5],
                        [7, 11],
                        [13, 9],
                        [5, 3],
                        [3, 13],
                        [1, 7],
                        [11, 15],
                        [15, 1],
                    ])
                }
            }
            _ => {
                let message = format!("a pixel cannot have {count} samples");
                return Err(Error::new(message).help("use 1, 2, 4 or 8"));
            }
        };
        let bytes = u64::from(width * height) * u64::from(count) * 4 * (format.words() as u64 + 1);
        if bytes > limits::TARGET_BYTES {
            let (needed, most) = (bytes >> 20, limits::TARGET_BYTES >> 20);
            return Err(Error::new(format!(
                "the target needs {needed} MiB, and the limit is {most}"
            ))
            .help("use a smaller size, fewer samples or an 8-bit format"));
        }
        let size = IVec2::new(width as i32, height as i32);
        Ok(Self {
            size,
            format,
            samples: varied::samples(samples),
            clear_color: format.encode_one(Vec4::ZERO),
            clear_depth: 1.0,
            clear_stencil: 0,
        })
    }

    /// The layouts of targets that one pass draws into.
    pub fn of_all<'t>(targets: impl Iterator<Item = &'t Target>) -> Result<Vec<Self>> {
        let layouts: Vec<_> = targets.map(|target| target.layout).collect();
        let (count, most) = (layouts.len(), limits::COLOR_TARGETS);
        if !(1..=most).contains(&count) {
            let message = format!("a pass cannot draw into {count} targets");
            return Err(Error::new(message).help(format!("give it 1 to {most}")));
        }
        let shape = |layout: &Self| (layout.size, layout.samples.len());
        match layouts.iter().position(|layout| shape(layout) != shape(&layouts[0])) {
            None => Ok(layouts),
            Some(odd) => {
                Err(Error::new(format!("target {odd} of the pass differs from the first"))
                    .help("they may differ in format, but not in size or samples"))
            }
        }
    }

    /// Columns and rows of tiles.
    pub fn tiles(&self) -> IVec2 {
        (self.size + (TILE - 1)) / TILE
    }

    /// The number of the tile that holds a pixel.
    pub fn tile_at(&self, pixel: IVec2) -> usize {
        (pixel.y / TILE * self.tiles().x + pixel.x / TILE) as usize
    }
}

const fn sixteenths<const N: usize>(mut places: [[i32; 2]; N]) -> [[i32; 2]; N] {
    let mut at = 0;
    while at < N {
        places[at] = [places[at][0] * 16, places[at][1] * 16];
        at += 1;
    }
    places
}

impl Tile {
    /// The planes of colour, for each sample one for each word.
    #[inline]
    pub fn color(&mut self, layout: &Layout) -> &mut [[Block; BLOCKS]] {
        if self.color.is_empty() {
            fill(&mut self.color, &layout.clear_color[..layout.format.words()], layout);
        }
        self.color.as_chunks_mut().0
    }

    /// The planes of depth, one for each sample.
    #[inline]
    pub fn depth(&mut self, layout: &Layout) -> &mut [[Block; BLOCKS]] {
        if self.depth.is_empty() {
            fill(&mut self.depth, &[layout.clear_depth.to_bits()], layout);
        }
        self.depth.as_chunks_mut().0
    }

    /// The planes of stencil, one for each sample.
    pub fn stencil(&mut self, layout: &Layout) -> &mut [stencil::Plane] {
        if self.stencil.is_empty() {
            self.stencil.resize(layout.samples.len(), [[layout.clear_stencil; LANES]; BLOCKS]);
        }
        &mut self.stencil
    }

    pub fn first_stencil(&self, block: usize, layout: &Layout) -> [u8; LANES] {
        self.stencil.first().map_or([layout.clear_stencil; LANES], |plane| plane[block])
    }

    pub fn first_depth(&self, block: usize, layout: &Layout) -> [f32; LANES] {
        self.depth.get(block).map_or([layout.clear_depth; LANES], |&depth| bytemuck::cast(depth))
    }

    /// The stored form of the mean of a block's samples.
    pub fn resolve(&self, block: usize, layout: &Layout) -> [[u32; LANES]; 4] {
        let format = varied::resolving(layout.format);
        let mut words = layout.clear_color.map(|word| [word; LANES]);
        let mut colors = Vec::with_capacity(layout.samples.len());
        for planes in self.color.as_chunks::<BLOCKS>().0.chunks(format.words()) {
            words.iter_mut().zip(planes).for_each(|(words, plane)| *words = plane[block].0);
            if layout.samples.len() > 1 {
                let mut color = [[0.0; LANES]; 4];
                format.decode(&words, &mut color);
                colors.push(color);
            }
        }
        if let Some(mean) = mean(&mut colors) {
            format.encode(mean, &mut words);
        }
        words
    }
}

/// Makes a buffer stand for `words`. A target of one block, such as a bake's view, keeps its planes:
/// filling them again would be most of its work.
pub(super) fn clear(buffer: &mut Vec<Block>, words: &[u32], layout: &Layout) {
    if layout.size.max_element() > BLOCK {
        return buffer.clear();
    }
    let firsts = buffer.iter_mut().step_by(BLOCKS);
    firsts.zip(words.iter().cycle()).for_each(|(block, &word)| *block = Block([word; LANES]));
}

#[inline(never)]
fn fill(buffer: &mut Vec<Block>, words: &[u32], layout: &Layout) {
    buffer.reserve_exact(layout.samples.len() * words.len() * BLOCKS);
    for &word in layout.samples.iter().flat_map(|_| words) {
        buffer.resize(buffer.len() + BLOCKS, Block([word; LANES]));
    }
}

/// Averages a power of two of colours in pairs, so that equal samples resolve to themselves.
fn mean(mut colors: &mut [[[f32; LANES]; 4]]) -> Option<&[[f32; LANES]; 4]> {
    while colors.len() > 1 {
        let (low, high) = colors.split_at_mut(colors.len() / 2);
        let pairs = low
            .as_flattened_mut()
            .as_flattened_mut()
            .iter_mut()
            .zip(high.as_flattened().as_flattened());
        pairs.for_each(|(low, high)| *low = *low * 0.5 + high * 0.5);
        colors = low;
    }
    colors.first()
}
