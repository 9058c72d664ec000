//! The texels of one mip level, in any format, and how `N` lanes load them.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use glam::UVec2;
use goldraster_base::Pixels;

use crate::format::{Field, Format, Words};
use crate::lanes::prefetch::prefetch;
use crate::lanes::{LANES, each};

/// A level of less than this stays in the cache.
const CACHED_BYTES: usize = 256 << 10;

/// A list of `N` values for each channel from `first` on.
pub(super) struct Channels<'a, const N: usize> {
    pub lists: &'a mut [[f32; N]],
    pub first: usize,
}

impl<'a, const N: usize> Channels<'a, N> {
    #[inline(always)]
    pub fn all(lists: &'a mut [[f32; N]]) -> Self {
        Self { lists, first: 0 }
    }

    /// The same channels, in other memory.
    #[inline(always)]
    pub fn like<'b>(&self, room: &'b mut [[f32; N]; 4]) -> Channels<'b, N> {
        Channels { lists: &mut room[..self.lists.len()], first: self.first }
    }

    /// Each channel's number and list.
    #[inline(always)]
    pub fn each(&mut self) -> impl Iterator<Item = (usize, &mut [f32; N])> {
        (self.first..4).zip(self.lists.iter_mut())
    }

    /// The same lists, if they are those of a batch.
    #[inline(always)]
    pub fn as_batch(&mut self) -> Option<Channels<'_, LANES>> {
        let lists = self.lists.as_flattened_mut().as_chunks_mut().0;
        (N == LANES).then_some(Channels { lists, first: self.first })
    }
}

/// How the commonest formats hold their four channels.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Packing {
    Levels,
    Srgb,
    Halves,
    Other,
}

/// The texels of one level, in rows from the top. Its slices, which are layers, faces or samples,
/// lie one above another, so that a row's number can name any of them.
#[derive(Clone)]
pub(super) struct Texels {
    pub format: Format,
    /// The format's, kept at hand.
    pub fields: [Option<Field>; 4],
    pub texel_bytes: usize,
    pub packing: Packing,
    /// Of one slice.
    pub size: UVec2,
    pub slices: u32,
    pub memory: Arc<Pixels>,
    range: Range<usize>,
}

impl Texels {
    /// Some of the `slices` in `memory`.
    pub fn new(format: Format, size: UVec2, slices: Range<u32>, memory: Arc<Pixels>) -> Self {
        let texel_bytes = format.block_bytes();
        let slice_bytes = size.x as usize * size.y as usize * texel_bytes;
        Self {
            format,
            fields: [0, 1, 2, 3].map(|channel| format.field(channel)),
            texel_bytes,
            packing: match format {
                Format::Rgba8 | Format::Bgra8 => Packing::Levels,
                Format::Rgba8Srgb | Format::Bgra8Srgb => Packing::Srgb,
                Format::Rgba16f => Packing::Halves,
                _ => Packing::Other,
            },
            size,
            slices: slices.end - slices.start,
            memory,
            range: slices.start as usize * slice_bytes..slices.end as usize * slice_bytes,
        }
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &bytes_of(&self.memory)[self.range.clone()]
    }

    /// The numbers of the texels in columns `x` and rows `y`.
    #[inline(always)]
    pub fn places<const N: usize>(&self, x: &[u32; N], y: &[u32; N]) -> [u32; N] {
        each!(i => y[i].wrapping_mul(self.size.x).wrapping_add(x[i]))
    }

    /// Asks for the texels of the next block but one, if these `places` are a block's. Each row of
    /// pixels is taken to go on as it does here.
    #[inline(always)]
    pub fn prefetch_ahead<const N: usize>(&self, places: &[u32; N]) {
        if self.range.len() < CACHED_BYTES {
            return;
        }
        let bytes = self.bytes();
        let row_bytes = self.size.x as usize * self.texel_bytes;
        for &[first, .., last, _, _] in places.as_chunks::<16>().0 {
            let ahead = last.wrapping_add(last.wrapping_sub(first).wrapping_mul(2));
            prefetch(bytes, ahead as usize * self.texel_bytes);
            prefetch(bytes, ahead as usize * self.texel_bytes + row_bytes);
        }
    }

    /// One word of each texel. It stays out of line, where it has plain loads: the gather
    /// instructions are slower on most CPUs.
    #[inline(never)]
    pub fn load<const N: usize>(&self, places: &[u32; N], word: usize, out: &mut [u32; N]) {
        fn gather<const BYTES: usize>(
            bytes: &[u8],
            places: &[u32],
            out: &mut [u32],
            read: impl Fn(&[u8; BYTES]) -> u32,
        ) {
            let texels = bytes.as_chunks().0;
            out.iter_mut()
                .zip(places)
                .for_each(|(word, &place)| *word = read(&texels[place as usize]));
        }
        let nth = |texel: &[u8], word: usize| u32::from_le_bytes(texel.as_chunks().0[word]);
        let bytes = self.bytes();
        match self.texel_bytes {
            1 => gather(bytes, places, out, |&[byte]| byte.into()),
            2 => gather(bytes, places, out, |&texel| u16::from_le_bytes(texel).into()),
            4 => gather(bytes, places, out, |&texel| u32::from_le_bytes(texel)),
            8 => gather(bytes, places, out, |texel: &[u8; 8]| nth(texel, word % 2)),
            _ => gather(bytes, places, out, |texel: &[u8; 16]| nth(texel, word % 4)),
        }
    }

    /// Every word of each texel.
    pub fn load_all<const N: usize>(&self, places: &[u32; N], words: &mut Words<N>) {
        for (word, list) in words.iter_mut().enumerate().take(self.format.words()) {
            self.load(places, word, list);
        }
    }
}

/// The same list, if it is a batch's.
#[inline(always)]
pub(super) fn as_batch<T: Any>(list: &dyn Any) -> Option<&T> {
    list.downcast_ref()
}

/// Writes one lane after another as texels of `texel_bytes`, until `bytes` are full.
pub(super) fn store<const N: usize>(words: &Words<N>, texel_bytes: usize, bytes: &mut [u8]) {
    fn scatter<const BYTES: usize>(
        bytes: &mut [u8],
        texel: impl Fn(usize) -> [u8; BYTES],
        count: usize,
    ) {
        bytes
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(0..count)
            .for_each(|(stored, lane)| *stored = texel(lane));
    }
    let [a, b, c, d] = words;
    match texel_bytes {
        1 => scatter(bytes, |i| [a[i] as u8], N),
        2 => scatter(bytes, |i| (a[i] as u16).to_le_bytes(), N),
        4 => scatter(bytes, |i| a[i].to_le_bytes(), N),
        8 => scatter::<8>(bytes, |i| bytemuck::cast([a[i], b[i]]), N),
        _ => scatter::<16>(bytes, |i| bytemuck::cast([a[i], b[i], c[i], d[i]]), N),
    }
}

// Textures share memory with images, whose floats are in the machine's own order.
const _: () = assert!(cfg!(target_endian = "little"), "texels are little-endian");

#[inline(always)]
pub(crate) fn bytes_of(memory: &Pixels) -> &[u8] {
    match memory {
        Pixels::Bytes(bytes) => bytes,
        Pixels::Floats(floats) => bytemuck::cast_slice(floats),
    }
}

pub(crate) fn bytes_of_mut(memory: &mut Pixels) -> &mut [u8] {
    match memory {
        Pixels::Bytes(bytes) => bytes,
        Pixels::Floats(floats) => bytemuck::cast_slice_mut(floats),
    }
}
