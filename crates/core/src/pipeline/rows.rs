//! Between a texture's rows of texels and a tile's blocks of words.

use std::sync::Mutex;

use fearless_simd::{dispatch, prelude::*, u32x8, u64x4};
use glam::IVec2;

use super::blocks::{BLOCK, Block, STRIP, TILE, pixel_at};
use crate::device::Device;
use crate::format::Format;
use crate::lanes::prefetch::{CACHE_LINE, prefetch};
use crate::lanes::{LANES, each};

const SIDE: usize = BLOCK as usize;

/// The rows that a row of tiles has in each sample of a texture. Each has a lock, which is held
/// only while one tile is copied.
pub(super) struct Bands<'a> {
    bands: Vec<Mutex<&'a mut [u8]>>,
    per_sample: usize,
    /// The texels in a row.
    pub width: i32,
}

impl<'a> Bands<'a> {
    pub fn new(bytes: &'a mut [u8], format: Format, size: IVec2) -> Self {
        let row = size.x as usize * format.block_bytes();
        let samples = bytes.chunks_mut(row * size.y as usize);
        let bands = samples.flat_map(|sample| sample.chunks_mut(row * TILE as usize));
        Self {
            bands: bands.map(Mutex::new).collect(),
            per_sample: (size.y as usize).div_ceil(TILE as usize),
            width: size.x,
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
    /// Rows have `stride` texels, which may be more than the picture has.
    pub fn new(format: Format, picture: IVec2, stride: i32, origin: IVec2) -> Self {
        let [width, height] =
            (picture - origin).min(IVec2::splat(TILE)).to_array().map(|side| side as usize);
        Self {
            stride: stride as usize,
            left: origin.x as usize,
            width,
            height,
            texel_bytes: format.block_bytes(),
        }
    }

    /// Copies `texels` into `rows`, with the bits of `set` on in texels of one word.
    #[inline(never)]
    pub fn store(self, device: &Device, texels: Texels, set: u32, rows: &mut [u8]) {
        self.prefetch(rows);
        let (blocks, plane_length) = match texels {
            Texels::Planes { blocks, plane_length } => (blocks, plane_length),
            Texels::Constant(words) => {
                return self.fill([words[0] | set, words[1], words[2], words[3]], rows);
            }
        };
        let planes = (blocks, plane_length);
        dispatch!(device.level(), simd => match self.texel_bytes {
            1 => self.store_as::<_, 1, 1>(simd, planes, set, rows),
            2 => self.store_as::<_, 2, 1>(simd, planes, set, rows),
            4 => self.store_as::<_, 4, 1>(simd, planes, set, rows),
            8 => self.store_as::<_, 8, 2>(simd, planes, set, rows),
            _ => self.store_as::<_, 16, 4>(simd, planes, set, rows),
        });
    }

    /// Asks for the window's part of `rows`.
    fn prefetch(self, rows: &[u8]) {
        for y in 0..self.height {
            let first = (y * self.stride + self.left) * self.texel_bytes;
            for offset in (first..first + self.width * self.texel_bytes).step_by(CACHE_LINE) {
                prefetch(rows, offset);
            }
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

    /// For texels of `BYTES`, which are `WORDS` words.
    #[inline(always)]
    fn store_as<S: Simd, const BYTES: usize, const WORDS: usize>(
        self,
        simd: S,
        (blocks, plane_length): (&[Block], usize),
        set: u32,
        rows: &mut [u8],
    ) {
        let rows = rows.as_chunks_mut::<BYTES>().0;
        for y in 0..self.height {
            let (block, strip) = strip_at(0, y);
            let row = &mut rows[y * self.stride + self.left..][..self.width];
            let (lines, rest) = row.as_chunks_mut::<SIDE>();
            let mut planes = [blocks; WORDS];
            for (word, plane) in planes.iter_mut().enumerate() {
                *plane = &blocks[word * plane_length + block..][..self.width.div_ceil(SIDE)];
            }
            for (at, line) in lines.iter_mut().enumerate() {
                *line = texels_of(line_of(simd, planes, at, strip, y % 2, set));
            }
            if !rest.is_empty() {
                let line = texels_of(line_of(simd, planes, lines.len(), strip, y % 2, set));
                copy_part(rest, &line[..rest.len()]);
            }
        }
    }

    /// Copies `rows` into a plane of `plane_length` blocks for each word.
    #[inline(never)]
    pub fn load(self, device: &Device, rows: &[u8], blocks: &mut [Block], plane_length: usize) {
        self.prefetch(rows);
        let planes = (blocks, plane_length);
        dispatch!(device.level(), simd => match self.texel_bytes {
            1 => self.load_as::<_, 1, 1>(simd, rows, planes),
            2 => self.load_as::<_, 2, 1>(simd, rows, planes),
            4 => self.load_as::<_, 4, 1>(simd, rows, planes),
            8 => self.load_as::<_, 8, 2>(simd, rows, planes),
            _ => self.load_as::<_, 16, 4>(simd, rows, planes),
        });
    }

    #[inline(always)]
    fn load_as<S: Simd, const BYTES: usize, const WORDS: usize>(
        self,
        simd: S,
        rows: &[u8],
        (blocks, plane_length): (&mut [Block], usize),
    ) {
        let rows = rows.as_chunks::<BYTES>().0;
        for (x, y) in self.strips() {
            let mut lines = [[u32x8::splat(simd, 0); WORDS]; 2];
            for (y, line) in (y..self.height).zip(&mut lines) {
                let row = &rows[y * self.stride + self.left + x..];
                *line = match self.width - x {
                    SIDE.. => words_of(simd, &row.as_chunks().0[0]),
                    rest => {
                        let mut texels = [[0; BYTES]; SIDE];
                        copy_part(&mut texels[..rest], &row[..rest]);
                        words_of(simd, &texels)
                    }
                };
            }
            let (block, strip) = strip_at(x, y);
            for word in 0..WORDS {
                let [upper, lower]: [u64x4<S>; 2] =
                    [lines[0][word].bitcast(), lines[1][word].bitcast()];
                let (left, right) = upper.interleave(lower);
                let words =
                    &mut blocks[word * plane_length + block].0.as_chunks_mut::<STRIP>().0[strip];
                left.bitcast::<u32x8<S>>().store_slice(&mut words[..SIDE]);
                right.bitcast::<u32x8<S>>().store_slice(&mut words[SIDE..]);
            }
        }
    }

    /// The top-left pixel of each strip that reaches into the window, in the order of memory.
    #[inline(always)]
    fn strips(self) -> impl Iterator<Item = (usize, usize)> {
        let (mut x, mut y) = (0, 0);
        std::iter::from_fn(move || {
            let corner = (y < self.height).then_some((x, y));
            (x, y) = if x + SIDE < self.width { (x + SIDE, y) } else { (0, y + 2) };
            corner
        })
    }
}

/// The numbers of a pixel's block, and of its strip there.
#[inline(always)]
fn strip_at(x: usize, y: usize) -> (usize, usize) {
    let pixel = pixel_at(x as i32, y as i32);
    (pixel / LANES, pixel % LANES / STRIP)
}

/// The upper (0) or lower (1) `line` of a strip, in one block of each plane, with the bits of `set`.
#[inline(always)]
fn line_of<S: Simd, const WORDS: usize>(
    simd: S,
    planes: [&[Block]; WORDS],
    block: usize,
    strip: usize,
    line: usize,
    set: u32,
) -> [u32x8<S>; WORDS] {
    let mut lines = [u32x8::splat(simd, set); WORDS];
    for (words, plane) in lines.iter_mut().zip(planes) {
        let strip = &plane[block].0.as_chunks::<STRIP>().0[strip];
        let left: u64x4<S> = u32x8::from_slice(simd, &strip[..SIDE]).bitcast();
        let right: u64x4<S> = u32x8::from_slice(simd, &strip[SIDE..]).bitcast();
        let pairs = if line == 0 { left.unzip_low(right) } else { left.unzip_high(right) };
        *words |= pairs.bitcast::<u32x8<S>>();
    }
    lines
}

#[cold]
#[inline(never)]
fn copy_part<T: Copy>(to: &mut [T], from: &[T]) {
    to.copy_from_slice(from);
}

/// A line of texels, from a vector for each of their words.
#[inline(always)]
fn texels_of<S: Simd, const BYTES: usize, const WORDS: usize>(
    mut line: [u32x8<S>; WORDS],
) -> [[u8; BYTES]; SIDE] {
    for _ in 0..WORDS.ilog2() {
        let before = line;
        for at in 0..WORDS / 2 {
            (line[2 * at], line[2 * at + 1]) = before[at].interleave(before[at + WORDS / 2]);
        }
    }
    let mut texels = [[0; BYTES]; SIDE];
    if BYTES < 4 {
        for (texel, word) in texels.iter_mut().zip(line[0].to_array()) {
            texel.copy_from_slice(&word.to_le_bytes()[..BYTES]);
        }
    } else {
        for (bytes, words) in texels.as_flattened_mut().as_chunks_mut::<32>().0.iter_mut().zip(line)
        {
            *bytes = bytemuck::cast(words.to_array());
        }
    }
    texels
}

/// The reverse of [`texels_of`].
#[inline(always)]
fn words_of<S: Simd, const BYTES: usize, const WORDS: usize>(
    simd: S,
    texels: &[[u8; BYTES]; SIDE],
) -> [u32x8<S>; WORDS] {
    let mut line = [u32x8::splat(simd, 0); WORDS];
    if BYTES < 4 {
        let widen = |texel: &[u8]| texel.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
        line[0] = u32x8::load_array(simd, each!(i => widen(&texels[i])));
    } else {
        for (words, bytes) in line.iter_mut().zip(texels.as_flattened().as_chunks::<32>().0) {
            *words = u32x8::load_array(simd, bytemuck::cast(*bytes));
        }
    }
    for _ in 0..WORDS.ilog2() {
        let before = line;
        for at in 0..WORDS / 2 {
            (line[at], line[at + WORDS / 2]) = before[2 * at].deinterleave(before[2 * at + 1]);
        }
    }
    line
}
