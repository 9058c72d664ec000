//! A batch that reads within 4×4 texels, as it does where a picture is magnified. Those are loaded
//! and decoded once, and each lane picks its own from a register.

use fearless_simd::{f32x16, prelude::*, u32x4, u32x16};

use super::address::Taps;
use super::mix::mix_four;
use super::texels::{Channels, Texels};
use crate::device::{Device, FastPath};
use crate::format::{Field, Numeric, Words, from_level};
use crate::lanes::shuffle::{can_pick, index_for_pick, pick};
use crate::lanes::{LANES, each};

const SIDE: u32 = 4;
const TEXELS: usize = 16;

type List = [u32; LANES];

/// The texels of a level from a column and a row on.
pub(super) struct Magnified<'a, S> {
    simd: S,
    device: &'a Device,
    level: &'a Texels,
    origin: [u32; 2],
}

impl<'a, S: Simd> Magnified<'a, S> {
    /// Those that hold all the `columns` and `rows`, if any do.
    #[inline(always)]
    pub fn around<const LISTS: usize>(
        simd: S,
        device: &'a Device,
        level: &'a Texels,
        columns: [&List; LISTS],
        rows: [&List; LISTS],
    ) -> Option<Self> {
        let may_fit = |list: &List| list[0].abs_diff(list[LANES - 1]) < SIDE;
        if !(can_pick(simd) && may_fit(columns[0]) && may_fit(rows[0])) {
            return None;
        }
        let (left, right) = range(simd, columns);
        let (top, bottom) = range(simd, rows);
        let fits = ((right - left) | (bottom - top)).simd_lt(SIDE).all_true();
        let origin = [left[0], top[0]];
        (fits && device.takes(FastPath::Magnified)).then_some(Self { simd, device, level, origin })
    }

    /// As [`Texels::nearest`].
    #[inline(always)]
    pub fn nearest(&self, x: &List, y: &List, out: &mut Channels<LANES>) {
        let words = self.load();
        let places: [_; LANES / TEXELS] = std::array::from_fn(
            #[inline(always)]
            |part| self.place(x, y, part),
        );
        for (channel, list) in out.each() {
            let mut table = [self.level.format.missing(channel); TEXELS];
            if let Some(field) = &self.level.fields[channel] {
                field.decode(self.device, &words[field.word % 4], &mut table);
            }
            let table = f32x16::load_array(self.simd, table);
            for (values, &place) in list.as_chunks_mut().0.iter_mut().zip(&places) {
                pick(table, place).store_array(values);
            }
        }
    }

    /// As [`Texels::bilinear`].
    #[inline(always)]
    pub fn bilinear(&self, x: &Taps<LANES>, y: &Taps<LANES>, out: &mut Channels<LANES>) {
        let simd = self.simd;
        let words = self.load();
        let places: [_; LANES / TEXELS] = std::array::from_fn(
            #[inline(always)]
            |part| {
                [
                    self.place(&x.before, &y.before, part),
                    self.place(&x.after, &y.before, part),
                    self.place(&x.before, &y.after, part),
                    self.place(&x.after, &y.after, part),
                ]
            },
        );
        for (channel, list) in out.each() {
            let Some(field) = &self.level.fields[channel] else {
                *list = [self.level.format.missing(channel); LANES];
                continue;
            };
            let mut table = [1.0; TEXELS];
            field.decode_for_mixing(self.device, &words[field.word % 4], &mut table);
            let table = f32x16::load_array(simd, table);
            // Most pictures are opaque, and many have areas of one colour.
            if field.numeric != Numeric::Float && table.simd_eq(table[0]).all_true() {
                *list = [if field.mixes_levels { from_level(table[0]) } else { table[0] }; LANES];
                continue;
            }
            for (part, values) in list.as_chunks_mut::<TEXELS>().0.iter_mut().enumerate() {
                let [a, b, c, d] = places[part];
                let corners = [pick(table, a), pick(table, b), pick(table, c), pick(table, d)];
                let across = f32x16::load_array_ref(simd, &x.fraction.as_chunks().0[part]);
                let down = f32x16::load_array_ref(simd, &y.fraction.as_chunks().0[part]);
                mixed(field, corners, across, down).store_array(values);
            }
        }
    }

    /// Texels past the level's edge are never picked, so any will do for them.
    #[inline(always)]
    fn load(&self) -> Words<TEXELS> {
        let Self { simd, level, origin: [left, top], .. } = *self;
        let width = level.size.x;
        let mut words = [[1; TEXELS]; 4];
        let first = (top * width + left) as usize;
        let span = first..first + (3 * width + SIDE) as usize;
        match level.bytes().as_chunks::<4>().0.get(span) {
            Some(texels) if level.texel_bytes == 4 => {
                let row = |row: usize| {
                    let texels = &texels[row * width as usize..][..SIDE as usize];
                    u32x4::load_array(simd, bytemuck::pod_read_unaligned(texels.as_flattened()))
                };
                let rows = row(0).combine(row(1)).combine(row(2).combine(row(3)));
                rows.store_array(&mut words[0]);
            }
            _ => {
                let last = width * level.size.y * level.slices - 1;
                let places = each!(i => (first as u32 + i as u32 / SIDE * width + i as u32 % SIDE).min(last));
                level.load_all(&places, &mut words);
            }
        }
        words
    }

    /// Where one part of the lanes finds its texels, as [`pick`] takes it.
    #[inline(always)]
    fn place(&self, x: &List, y: &List, part: usize) -> u32x16<S> {
        let column = u32x16::load_array_ref(self.simd, &x.as_chunks().0[part]) - self.origin[0];
        let row = u32x16::load_array_ref(self.simd, &y.as_chunks().0[part]) - self.origin[1];
        index_for_pick((row << SIDE.ilog2()) + column)
    }
}

/// The least of all the lists in every lane, and the greatest in some lane.
#[inline(always)]
fn range<S: Simd, const LISTS: usize>(simd: S, lists: [&List; LISTS]) -> (u32x16<S>, u32x16<S>) {
    let (mut least, mut greatest) = (u32x16::splat(simd, u32::MAX), u32x16::splat(simd, 0));
    for list in lists {
        for part in list.as_chunks().0 {
            let part = u32x16::load_array_ref(simd, part);
            (least, greatest) = (least.min(part), greatest.max(part));
        }
    }
    (u32x16::splat(simd, least.reduce_min()), greatest)
}

/// As [`mix_corners`](super::mix::mix_corners), in registers.
#[inline(always)]
fn mixed<S: Simd>(field: &Field, corners: [f32x16<S>; 4], x: f32x16<S>, y: f32x16<S>) -> f32x16<S> {
    #[inline(always)]
    fn safely<S: Simd>(a: f32x16<S>, b: f32x16<S>, fraction: f32x16<S>) -> f32x16<S> {
        (fraction.simd_eq(0.0) | a.is_infinite()).select(a, super::mix::mix(a, b, fraction))
    }
    let [a, b, c, d] = corners;
    if field.mixes_levels {
        from_level(mix_four(corners, x, y))
    } else if field.numeric == Numeric::Float {
        safely(safely(a, b, x), safely(c, d, x), y)
    } else {
        mix_four(corners, x, y)
    }
}
