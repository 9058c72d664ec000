//! What a pass draws into.

use std::fmt;

use glam::{IVec2, Vec4};
use rayon::prelude::*;

use super::blocks::{BLOCK, BLOCKS, Block, TILE, pixel_at};
use super::varied;
use crate::lanes::{LANES, each, math};
use crate::texture::{Format, Image, Pixels, Sampler, Texture, check_size};
use crate::{Error, Result, limits};

/// Colour and 32-bit float depth for every sample of a picture.
#[derive(Clone)]
pub struct Target {
    pub(super) layout: Layout,
    pub(super) tiles: Vec<Tile>,
}

/// What all of a target's tiles have in common.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub size: IVec2,
    pub format: Format,
    /// Where each sample lies in its pixel, in 1/256 pixel.
    pub samples: &'static [[i32; 2]],
    clear_color: [u32; 4],
    clear_depth: f32,
}

/// 64×64 pixels, as planes of [`BLOCKS`] blocks. A buffer is empty, and stands for the clear value,
/// until a draw needs it.
#[derive(Clone)]
pub(super) struct Tile {
    pub origin: IVec2,
    /// For each sample, a plane for each word of the format.
    color: Vec<Block>,
    /// A plane for each sample.
    depth: Vec<Block>,
}

impl Target {
    /// An 8-bit target with one sample a pixel, cleared to transparent black and depth 1.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Self::with_format(width, height, Format::Rgba8, 1)
    }

    /// Like [`new`](Self::new), with any format and 1, 2, 4 or 8 samples a pixel.
    pub fn with_format(width: u32, height: u32, format: Format, samples: u32) -> Result<Self> {
        let layout = Layout::new(width, height, format, samples)?;
        let grid = layout.tiles();
        let origins = (0..grid.x * grid.y).map(|at| IVec2::new(at % grid.x, at / grid.x) * TILE);
        let tiles = origins.map(|origin| Tile { origin, color: Vec::new(), depth: Vec::new() });
        Ok(Self { layout, tiles: tiles.collect() })
    }

    /// Width in pixels.
    pub fn width(&self) -> u32 {
        self.layout.size.x as u32
    }

    /// Height in pixels.
    pub fn height(&self) -> u32 {
        self.layout.size.y as u32
    }

    /// How colours are stored.
    pub fn format(&self) -> Format {
        self.layout.format
    }

    /// Samples in a pixel.
    pub fn samples(&self) -> u32 {
        self.layout.samples.len() as u32
    }

    /// Sets every sample's colour, and its depth, which is held within 0..1.
    pub fn clear(&mut self, color: Vec4, depth: f32) {
        self.layout.clear_color = self.layout.format.encode_one(color);
        self.layout.clear_depth = math::saturate(depth);
        for tile in &mut self.tiles {
            tile.color.clear();
            tile.depth.clear();
        }
    }

    /// The colours as stored, each pixel the mean of its samples: bytes for the 8-bit formats, still
    /// encoded if sRGB, and floats for the others.
    pub fn to_image(&self) -> Image {
        let (layout, count) = (&self.layout, self.layout.size.element_product() as usize);
        let pixels = if layout.format.is_float() {
            let mut floats = vec![0.0; count * 4];
            self.read(floats.as_chunks_mut::<4>().0, |tile, block| {
                let words = tile.resolve(block, layout);
                each!(i => words.each_ref().map(|plane| f32::from_bits(plane[i])))
            });
            Pixels::Floats(floats)
        } else {
            let mut bytes = vec![0; count * 4];
            self.read(bytes.as_chunks_mut().0, |tile, block| match tile.color.get(block) {
                Some(Block(only)) if layout.samples.len() == 1 => only.map(u32::to_le_bytes),
                _ => tile.resolve(block, layout)[0].map(u32::to_le_bytes),
            });
            Pixels::Bytes(bytes)
        };
        Image::from_pixels(self.width(), self.height(), pixels)
    }

    /// The picture as a texture for later passes. An sRGB target's is always decoded when sampled.
    pub fn to_texture(&self, sampler: Sampler) -> Texture {
        let srgb = sampler.srgb || self.layout.format == Format::Rgba8Srgb;
        Texture::new(self.to_image(), sampler.srgb(srgb))
    }

    /// The depth of each pixel's first sample, in rows from the top.
    pub fn to_depth(&self) -> Vec<f32> {
        let mut depths = vec![0.0; self.layout.size.element_product() as usize];
        self.read(&mut depths, |tile, block| tile.first_depth(block, &self.layout));
        depths
    }

    /// Copies blocks into rows.
    fn read<P: Copy + Send>(
        &self,
        rows: &mut [P],
        block: impl Fn(&Tile, usize) -> [P; LANES] + Sync,
    ) {
        let width = self.layout.size.x as usize;
        rows.par_chunks_mut(width * BLOCK as usize).enumerate().for_each(|(band, rows)| {
            for left in (0..width).step_by(BLOCK as usize) {
                let corner = IVec2::new(left as i32, band as i32 * BLOCK);
                let tile = &self.tiles[self.layout.tile_at(corner)];
                let pixels = block(tile, pixel_at(corner.x, corner.y) / LANES);
                for (y, row) in rows.chunks_exact_mut(width).enumerate() {
                    let line: [P; 8] =
                        std::array::from_fn(|x| pixels[pixel_at(x as i32, y as i32 & 7)]);
                    match row[left..].first_chunk_mut() {
                        Some(whole) => *whole = line,
                        None => row[left..].copy_from_slice(&line[..width - left]),
                    }
                }
            }
        });
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height, format) = (self.width(), self.height(), self.format());
        write!(f, "Target({width}x{height}, {format:?}, {} samples)", self.samples())
    }
}

impl Layout {
    fn new(width: u32, height: u32, format: Format, count: u32) -> Result<Self> {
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
            clear_color: [0; 4],
            clear_depth: 1.0,
        })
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

    pub fn first_depth(&self, block: usize, layout: &Layout) -> [f32; LANES] {
        self.depth.get(block).map_or([layout.clear_depth; LANES], |&depth| bytemuck::cast(depth))
    }

    /// The stored form of the mean of a block's samples.
    pub fn resolve(&self, block: usize, layout: &Layout) -> [[u32; LANES]; 4] {
        let (format, mut words) = (layout.format, layout.clear_color.map(|word| [word; LANES]));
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
