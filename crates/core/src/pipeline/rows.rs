//! Between a texture's rows of texels and a tile's blocks of words.

use std::sync::Mutex;

use bytemuck::Pod;
use glam::IVec2;

use super::blocks::{BLOCK, Block, TILE, pixel_at, place};
use crate::device::Device;
use crate::format::Format;
use crate::lanes::{LANES, each};

const SIDE: usize = BLOCK as usize;

/// The rows that a row of tiles has in each sample of a texture. Each has a lock, which is held
/// only while one tile is copied.
pub(super) struct Bands<'a> {
    bands: Vec<Mutex<&'a mut [u8]>>,
    per_sample: usize,
}

impl<'a> Bands<'a> {
    pub fn new(bytes: &'a mut [u8], format: Format, size: IVec2) -> Self {
        let row = size.x as usize * format.block_bytes();
        let samples = bytes.chunks_mut(row * size.y as usize);
        let bands = samples.flat_map(|sample| sample.chunks_mut(row * TILE as usize));
        Self {
            bands: bands.map(Mutex::new).collect(),
            per_sample: (size.y as usize).div_ceil(TILE as usize),
        }
    }

    /// Lends the rows that start with a tile's first.
    pub fn with<R>(&self, sample: usize, origin: IVec2, work: impl FnOnce(&mut [u8]) -> R) -> R {
        let band = &self.bands[sample * self.per_sample + (origin.y / TILE) as usize];
        work(&mut band.lock().expect("copying does not panic"))
    }
}

/// The part of a tile that lies in the picture, among rows that start with its first.
#[derive(Clone, Copy)]
pub(super) struct Window {
    /// Texels in a whole row, and before the tile's.
    stride: usize,
    left: usize,
    width: usize,
    height: usize,
    texel_bytes: usize,
}

/// A tile's words for one sample: a plane of blocks for each word of the format.
#[derive(Clone, Copy)]
pub(super) enum Texels<'a> {
    Planes {
        blocks: &'a [Block],
        plane_length: usize,
    },
    /// The same everywhere.
    Constant([u32; 4]),
}

impl Window {
    pub fn new(format: Format, picture: IVec2, origin: IVec2) -> Self {
        let [width, height] =
            (picture - origin).min(IVec2::splat(TILE)).to_array().map(|side| side as usize);
        Self {
            stride: picture.x as usize,
            left: origin.x as usize,
            width,
            height,
            texel_bytes: format.block_bytes(),
        }
    }

    /// Copies `texels` into `rows`, with the bits of `set` on in texels of one word.
    #[inline(never)]
    pub fn store(self, device: &Device, texels: Texels, set: u32, rows: &mut [u8]) {
        let (blocks, plane_length) = match texels {
            Texels::Planes { blocks, plane_length } => (blocks, plane_length),
            Texels::Constant(words) => {
                return self.fill([words[0] | set, words[1], words[2], words[3]], rows);
            }
        };
        let plane = |word: usize, block: usize| &blocks[word * plane_length + block].0;
        match self.texel_bytes {
            1 => self.store_as(rows, |at| plane(0, at).map(|word| word as u8)),
            2 => self.store_as(rows, |at| plane(0, at).map(|word| (word as u16).to_le_bytes())),
            4 => device.vectorize(
                #[inline(always)]
                || {
                    self.store_as::<[u8; 4]>(
                        rows,
                        #[inline(always)]
                        |at| {
                            let words = plane(0, at);
                            bytemuck::cast::<[u32; LANES], _>(each!(i => words[i] | set))
                        },
                    );
                },
            ),
            8 => self.store_as::<[u8; 8]>(rows, |at| {
                let [a, b] = [0, 1].map(|word| plane(word, at));
                each!(i => bytemuck::cast([a[i], b[i]]))
            }),
            _ => self.store_as::<[u8; 16]>(rows, |at| {
                let [a, b, c, d] = [0, 1, 2, 3].map(|word| plane(word, at));
                each!(i => bytemuck::cast([a[i], b[i], c[i], d[i]]))
            }),
        }
    }

    fn fill(self, words: [u32; 4], rows: &mut [u8]) {
        let first = &mut rows[self.left * self.texel_bytes..][..self.width * self.texel_bytes];
        match self.texel_bytes {
            1 => first.fill(words[0] as u8),
            2 => first.as_chunks_mut().0.fill((words[0] as u16).to_le_bytes()),
            4 => first.as_chunks_mut().0.fill(words[0].to_le_bytes()),
            8 => first.as_chunks_mut::<8>().0.fill(bytemuck::cast([words[0], words[1]])),
            _ => first.as_chunks_mut::<16>().0.fill(bytemuck::cast(words)),
        }
        let first = self.left * self.texel_bytes..(self.left + self.width) * self.texel_bytes;
        for y in 1..self.height {
            rows.copy_within(first.clone(), first.start + y * self.stride * self.texel_bytes);
        }
    }

    /// Fills the window from what `block` gives for each block's number.
    #[inline(always)]
    fn store_as<P: Pod>(self, rows: &mut [u8], block: impl Fn(usize) -> [P; LANES]) {
        let rows: &mut [P] = bytemuck::cast_slice_mut(rows);
        for top in (0..self.height).step_by(SIDE) {
            for left in (0..self.width).step_by(SIDE) {
                let texels = block(pixel_at(left as i32, top as i32) / LANES);
                let start = top * self.stride + self.left + left;
                if left + SIDE <= self.width && top + SIDE <= self.height {
                    for y in 0..SIDE {
                        let (pairs, first) = (texels.as_chunks::<2>().0, pixel_at(0, y as i32) / 2);
                        let line =
                            [pairs[first], pairs[first + 2], pairs[first + 4], pairs[first + 6]];
                        rows[start + y * self.stride..][..SIDE]
                            .copy_from_slice(line.as_flattened());
                    }
                } else {
                    self.store_part(&mut rows[start..], [left, top], &texels);
                }
            }
        }
    }

    #[inline(never)]
    fn store_part<P: Pod>(self, rows: &mut [P], [left, top]: [usize; 2], texels: &[P; LANES]) {
        for y in 0..SIDE.min(self.height - top) {
            for x in 0..SIDE.min(self.width - left) {
                rows[y * self.stride + x] = texels[pixel_at(x as i32, y as i32)];
            }
        }
    }

    /// Copies `rows` into a plane of `plane_length` blocks for each word.
    #[inline(never)]
    pub fn load(self, device: &Device, rows: &[u8], blocks: &mut [Block], plane_length: usize) {
        match self.texel_bytes {
            1 => self.load_as(rows, |at, texels: &[u8; _]| blocks[at].0 = texels.map(u32::from)),
            2 => self.load_as(rows, |at, texels| {
                blocks[at].0 = texels.map(|texel| u16::from_le_bytes(texel).into())
            }),
            4 => device.vectorize(
                #[inline(always)]
                || {
                    self.load_as::<[u8; 4]>(
                        rows,
                        #[inline(always)]
                        |at, texels| blocks[at].0 = bytemuck::cast(*texels),
                    );
                },
            ),
            8 => self.load_words::<2>(rows, blocks, plane_length),
            _ => self.load_words::<4>(rows, blocks, plane_length),
        }
    }

    fn load_words<const WORDS: usize>(self, rows: &[u8], blocks: &mut [Block], plane_length: usize)
    where
        [[u8; 4]; WORDS]: Pod,
    {
        self.load_as::<[[u8; 4]; WORDS]>(rows, |at, texels| {
            for word in 0..WORDS {
                blocks[word * plane_length + at].0 =
                    each!(i => u32::from_le_bytes(texels[i][word]));
            }
        });
    }

    /// Gives `block` each block's number and texels. Those outside the picture are zeros.
    #[inline(always)]
    fn load_as<P: Pod>(self, rows: &[u8], mut block: impl FnMut(usize, &[P; LANES])) {
        let rows: &[P] = bytemuck::cast_slice(rows);
        for top in (0..self.height).step_by(SIDE) {
            for left in (0..self.width).step_by(SIDE) {
                let rows = &rows[top * self.stride + self.left + left..];
                let mut texels = [P::zeroed(); LANES];
                if left + SIDE <= self.width && top + SIDE <= self.height {
                    for y in 0..SIDE {
                        let (pairs, first) =
                            (texels.as_chunks_mut::<2>().0, pixel_at(0, y as i32) / 2);
                        for (at, pair) in
                            rows[y * self.stride..][..SIDE].as_chunks().0.iter().enumerate()
                        {
                            pairs[first + 2 * at] = *pair;
                        }
                    }
                } else {
                    self.load_part(rows, [left, top], &mut texels);
                }
                block(pixel_at(left as i32, top as i32) / LANES, &texels);
            }
        }
    }

    #[inline(never)]
    fn load_part<P: Pod>(self, rows: &[P], [left, top]: [usize; 2], texels: &mut [P; LANES]) {
        for (lane, texel) in texels.iter_mut().enumerate() {
            let [x, y] = place(lane).map(|at| at as usize);
            if left + x < self.width && top + y < self.height {
                *texel = rows[y * self.stride + x];
            }
        }
    }
}
