//! A batch whose reads all lie in an area of one colour, as most do in a plot or an interface.
//! Looking at each of its texels once is much quicker than filtering.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u32x8, u32x16};
use glam::{IVec2, UVec2};

use super::sampler::Wrap;
use super::texels::{Channels, Texels};
use crate::device::{Device, FastPath};
use crate::format::Numeric;
use crate::lanes::LANES;
use crate::lanes::math::to_int;
use crate::lanes::prefetch::prefetch;

/// With more bytes than this, filtering is as quick.
const MOST_BYTES: usize = 8192;

/// Where a batch reads in one slice of a level.
pub(super) struct Reads<'a> {
    pub coordinates: [&'a [f32; LANES]; 2],
    pub wraps: [Wrap; 2],
    pub offset: IVec2,
    /// That of the slice.
    pub first_row: u32,
}

impl Texels {
    /// Fills `out`, by either filter, if every texel that may be read is the same. Says whether so.
    #[inline(always)]
    pub fn read_plain(&self, device: &Device, reads: &Reads, out: &mut Channels<LANES>) -> bool {
        let first = self.word_near(reads, 0);
        first == self.word_near(reads, LANES - 1) && self.read_if_plain(device, reads, out)
    }

    /// The start of the texel under one lane, or of some other. It only tells when not to try.
    #[inline(always)]
    fn word_near(
        &self,
        Reads { coordinates: [u, v], first_row, .. }: &Reads,
        lane: usize,
    ) -> Option<&[u8; 4]> {
        let [x, y] = [u[lane] * self.size.x as f32, v[lane] * self.size.y as f32]
            .map(|it| to_int(it) as u16);
        let texel = (*first_row as usize + usize::from(y)) * self.size.x as usize + usize::from(x);
        self.bytes().get(texel * self.texel_bytes..)?.first_chunk()
    }

    #[inline(never)]
    fn read_if_plain(&self, device: &Device, reads: &Reads, out: &mut Channels<LANES>) -> bool {
        dispatch!(device.level(), simd => {
            let Some([left, right]) = reads.reach(simd, 0, self.size) else { return false };
            let Some([top, bottom]) = reads.reach(simd, 1, self.size) else { return false };
            let [top, bottom] = [top, bottom].map(|row| row + reads.first_row as usize);
            let Some(words) = self.common_texel(simd, left..right + 1, top..bottom + 1) else {
                return false;
            };
            let mut color = [[0.0]; 4];
            for (channel, value) in color.iter_mut().enumerate() {
                match &self.fields[channel] {
                    Some(field) => field.decode(device, &[words[field.word % 4]], value),
                    None => *value = [self.format.missing(channel)],
                }
            }
            // Mixing changes the bits of these.
            let is_odd = |[value]: &[f32; 1]| value.is_nan() || value.to_bits() == 1 << 31;
            let has_odd = self.format.numeric() == Numeric::Float && color.iter().any(is_odd);
            if has_odd || !device.takes(FastPath::PlainArea) {
                return false;
            }
            for (channel, list) in out.each() {
                *list = [color[channel][0]; LANES];
            }
            true
        })
    }

    /// The words of the texel that fills these `columns` and `rows`, and perhaps a few beyond.
    #[inline(always)]
    fn common_texel<S: Simd>(
        &self,
        simd: S,
        columns: Range<usize>,
        rows: Range<usize>,
    ) -> Option<[u32; 4]> {
        let pitch = self.size.x as usize * self.texel_bytes;
        let length = columns.len() * self.texel_bytes;
        if length * rows.len() > MOST_BYTES {
            return None;
        }
        let bytes = self.bytes().get(rows.start * pitch + columns.start * self.texel_bytes..)?;
        let area = Area { bytes, pitch, length, rows: rows.len(), texel_bytes: self.texel_bytes };
        let is_plain = if length > 32 {
            area.is_plain::<_, u32x16<S>>(simd)
        } else {
            area.is_plain::<_, u32x8<S>>(simd)
        };
        Some(bytemuck::cast(*bytes.first_chunk::<16>().filter(|_| is_plain)?))
    }
}

/// Some rows of texels, each of `length` bytes, from the start of `bytes` on.
struct Area<'a> {
    bytes: &'a [u8],
    pitch: usize,
    length: usize,
    rows: usize,
    texel_bytes: usize,
}

impl Area<'_> {
    /// It compares pieces of the size of a `V`, which may reach past the rows' ends.
    #[inline(always)]
    fn is_plain<S: Simd, V: SimdInt<S, Element = u32>>(&self, simd: S) -> bool {
        let Self { bytes, pitch, length, rows, texel_bytes } = *self;
        let size = 4 * V::LEN;
        let last = length.saturating_sub(size);
        if (rows - 1) * pitch + last.max(texel_bytes) + size > bytes.len() {
            return false;
        }
        macro_rules! piece {
            ($start:expr) => {
                V::from_bytes(V::ByteVector::from_slice(simd, &bytes[$start..$start + size]))
            };
        }
        let first = piece!(0);
        // A piece that equals itself a texel later has only one.
        let mut differing = first ^ piece!(texel_bytes);
        let mut column = 0;
        while differing.simd_eq(0).all_true() {
            if column >= length {
                return true;
            }
            for row in 0..rows {
                let start = row * pitch + column.min(last);
                // The next batch but one is likely to lie there.
                prefetch(bytes, start + 2 * length + size);
                differing |= first ^ piece!(start);
            }
            column += size;
        }
        false
    }
}

impl Reads<'_> {
    /// The first and last texel along an axis that may be read, unless a read wraps.
    #[inline(always)]
    fn reach<S: Simd>(&self, simd: S, axis: usize, size: UVec2) -> Option<[usize; 2]> {
        // As unsigned numbers, the bits of floats from 0 to 1 are in order, and all others' greater.
        let (mut least, mut most) = (u32x16::splat(simd, u32::MAX), u32x16::splat(simd, 0));
        for part in self.coordinates[axis].as_chunks::<16>().0 {
            let bits = u32x16::load_array(simd, bytemuck::cast(*part));
            (least, most) = (least.min(bits), most.max(bits));
        }
        let [least, most] = [least.reduce_min(), most.reduce_max()];
        if most >= 1.0_f32.to_bits() {
            return None;
        }
        let before = |bits| to_int((f32::from_bits(bits) * size[axis] as f32 - 0.5).floor());
        let [first, last] = [before(least), before(most) + 1].map(|it| it + self.offset[axis]);
        let [held_first, held_last] = [first, last].map(|it| it.max(0).min(size[axis] as i32 - 1));
        (self.wraps[axis] == Wrap::Clamp || [held_first, held_last] == [first, last])
            .then_some([held_first as usize, held_last as usize])
    }
}
