//! A batch that reads within 4×4 texels, as it does where a picture is magnified. Those are loaded
//! and decoded once, and each lane picks its own from a register.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

use super::address::Taps;
use super::corners::four_of;
use super::mix::{mix, mix_four};
use super::texels::{Channels, Packing, Texels};
use crate::device::{Device, FastPath};
use crate::format::{Field, Numeric, from_level};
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
        let origin = [left, top];
        (fits && device.takes(FastPath::Magnified)).then_some(Self { simd, device, level, origin })
    }

    /// As [`Texels::nearest`].
    #[inline(always)]
    pub fn nearest(&self, x: &List, y: &List, out: &mut Channels<LANES>) {
        let mut tables = [f32x16::splat(self.simd, 0.0); 4];
        self.decode(false, out, &mut tables);
        for part in 0..LANES / TEXELS {
            let place = self.place(x, y, part);
            for (list, &table) in out.lists.iter_mut().zip(&tables) {
                pick(table, place).store_array(&mut list.as_chunks_mut().0[part]);
            }
        }
    }

    /// As [`Texels::bilinear`].
    #[inline(always)]
    pub fn bilinear(&self, x: &Taps<LANES>, y: &Taps<LANES>, out: &mut Channels<LANES>) {
        let simd = self.simd;
        let mut tables = [f32x16::splat(simd, 0.0); 4];
        self.decode(true, out, &mut tables);
        let mut places = [[u32x16::splat(simd, 0); 4]; LANES / TEXELS];
        for (part, places) in places.iter_mut().enumerate() {
            *places = [
                self.place(&x.before, &y.before, part),
                self.place(&x.after, &y.before, part),
                self.place(&x.before, &y.after, part),
                self.place(&x.after, &y.after, part),
            ];
        }
        for ((channel, list), &table) in out.each().zip(&tables) {
            let field = self.level.fields[channel].as_ref();
            let mixes_levels = field.is_some_and(|field| field.mixes_levels);
            let is_float = field.is_some_and(|field| field.numeric == Numeric::Float);
            macro_rules! fill {
                (|$corners:pat_param, $x:pat_param, $y:pat_param| $value:expr) => {
                    for (part, values) in list.as_chunks_mut().0.iter_mut().enumerate() {
                        let [a, b, c, d] = places[part];
                        let $corners =
                            [pick(table, a), pick(table, b), pick(table, c), pick(table, d)];
                        let $x = f32x16::load_array_ref(simd, &x.fraction.as_chunks().0[part]);
                        let $y = f32x16::load_array_ref(simd, &y.fraction.as_chunks().0[part]);
                        $value.store_array(values);
                    }
                };
            }
            // Most pictures are opaque, and many have areas of one colour.
            if !is_float && table.simd_eq(table.rotate_elements_left::<1>()).all_true() {
                let value = if mixes_levels { from_level(table) } else { table };
                fill!(|_, _, _| value);
            } else if mixes_levels {
                fill!(|corners, x, y| from_level(mix_four(corners, x, y)));
            } else if is_float {
                fill!(|[a, b, c, d], x, y| mix_safely(mix_safely(a, b, x), mix_safely(c, d, x), y));
            } else {
                fill!(|corners, x, y| mix_four(corners, x, y));
            }
        }
    }

    /// Fills a table for each channel of `out`.
    #[inline(always)]
    fn decode(&self, is_for_mixing: bool, out: &Channels<LANES>, tables: &mut [f32x16<S>; 4]) {
        let Self { simd, device, level, origin: [left, top] } = *self;
        let width = level.size.x as usize;
        let first = top as usize * width + left as usize;
        let channels = (out.first..4).zip(tables).take(out.lists.len());
        // Texels past the level's edge are never picked, so any will do for them.
        let rows = level.bytes().as_chunks::<4>().0.get(first..first + 3 * width + SIDE as usize);
        if let Some(rows) = rows.filter(|_| level.packing == Packing::Levels) {
            let upper = four_of(simd, rows).combine(four_of(simd, &rows[width..]));
            let lower =
                four_of(simd, &rows[2 * width..]).combine(four_of(simd, &rows[3 * width..]));
            let words = upper.combine(lower);
            for (channel, table) in channels {
                let shift = level.fields[channel].as_ref().map_or(0, |field| field.shift);
                let levels = (words >> shift & 255).bitcast::<i32x16<S>>().to_float();
                *table = if is_for_mixing { levels } else { from_level(levels) };
            }
            return;
        }
        let last = level.size.x * level.size.y * level.slices - 1;
        let place = |i: u32| (first as u32 + i / SIDE * level.size.x + i % SIDE).min(last);
        let mut words = [[1; TEXELS]; 4];
        level.load_all(&each!(i => place(i as u32)), &mut words);
        for (channel, table) in channels {
            let mut values = [level.format.missing(channel); TEXELS];
            if let Some(field) = &level.fields[channel] {
                decode_few(device, field, is_for_mixing, &words[field.word % 4], &mut values);
            }
            *table = f32x16::load_array(simd, values);
        }
    }

    /// Where one part of the lanes finds its texels, as [`pick`] takes it.
    #[inline(always)]
    fn place(&self, x: &List, y: &List, part: usize) -> u32x16<S> {
        let column = u32x16::load_array_ref(self.simd, &x.as_chunks().0[part]) - self.origin[0];
        let row = u32x16::load_array_ref(self.simd, &y.as_chunks().0[part]) - self.origin[1];
        index_for_pick((row << SIDE.ilog2()) + column)
    }
}

/// The least of all the lists, and a vector that has the greatest in some lane.
#[inline(always)]
fn range<S: Simd, const LISTS: usize>(simd: S, lists: [&List; LISTS]) -> (u32, u32x16<S>) {
    let (mut least, mut greatest) = (u32x16::splat(simd, u32::MAX), u32x16::splat(simd, 0));
    for list in lists {
        for part in list.as_chunks().0 {
            let part = u32x16::load_array_ref(simd, part);
            (least, greatest) = (least.min(part), greatest.max(part));
        }
    }
    (least.reduce_min(), greatest)
}

/// By itself, its loops become vector instructions.
#[inline(never)]
fn decode_few(
    device: &Device,
    field: &Field,
    is_for_mixing: bool,
    words: &[u32; TEXELS],
    values: &mut [f32; TEXELS],
) {
    device.vectorize(
        #[inline(always)]
        || match is_for_mixing {
            true => field.decode_for_mixing(device, words, values),
            false => field.decode(device, words, values),
        },
    );
}

/// [`super::mix::mix_safely`] in registers.
#[inline(always)]
fn mix_safely<S: Simd>(a: f32x16<S>, b: f32x16<S>, fraction: f32x16<S>) -> f32x16<S> {
    (fraction.simd_eq(0.0) | a.is_infinite()).select(a, mix(a, b, fraction))
}
