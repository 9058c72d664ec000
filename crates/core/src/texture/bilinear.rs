//! The usual read, where most of a frame's time goes: a whole batch of bilinear reads from texels of
//! four bytes. It gives the bits of the general steps in `address` and `texels`.
//!
//! Places, loads and arithmetic each have a short loop, so that the CPU overlaps many rounds of it.
//! The loads are plain ones, a lane at a time: the gather instructions are slower on most CPUs.

use std::hint::select_unpredictable as select;

use fearless_simd::{dispatch, prelude::*, u32x4, u64x2};

use super::sampler::Wrap;
use super::texels::{Channels, Texels, mix_corners};
use crate::device::Device;
use crate::lanes::{LANES, math, ones};

/// The first slice of a level that is at least two texels each way.
#[derive(Clone, Copy)]
pub(super) struct Bilinear<'a> {
    level: &'a Texels,
    texels: &'a [[u8; 4]],
    size: [u32; 2],
}

/// What each lane mixes.
#[repr(align(64))]
struct Quads {
    /// The fraction of the way to the second column, and to the second row.
    fractions: [[f32; LANES]; 2],
    /// The number of the top-left texel.
    places: [u32; LANES],
    /// Top left, top right, bottom left and bottom right.
    corners: [[u32; LANES]; 4],
}

impl<'a> Bilinear<'a> {
    #[inline(always)]
    pub fn of(level: &'a Texels) -> Option<Self> {
        let fits = level.texel_bytes == 4 && level.size.min_element() > 1;
        fits.then(|| Self {
            level,
            texels: level.bytes().as_chunks().0,
            size: level.size.to_array(),
        })
    }

    /// `wrap` is `Repeat`, or else it clamps.
    #[inline(always)]
    pub fn read(self, device: &Device, uv: [&[f32]; 2], wrap: Wrap, out: &mut Channels<LANES>) {
        let uv = uv.map(|list| list.first_chunk().expect("it is a batch"));
        self.read_batch(device, uv, wrap == Wrap::Repeat, out);
    }

    #[inline(never)]
    fn read_batch(
        &self,
        device: &Device,
        uv: [&[f32; LANES]; 2],
        repeats: bool,
        out: &mut Channels<LANES>,
    ) {
        dispatch!(device.level(), simd => {
            // Zeros would be a call to `memset`, which takes a tenth of a read.
            let quads = &mut Quads { fractions: [[1.0; _]; 2], places: [1; _], corners: [[1; _]; 4] };
            let at_edges = match repeats {
                true => self.locate(simd, uv, true, quads),
                false => self.locate(simd, uv, false, quads),
            };
            self.load_corners(simd, quads);
            for lane in ones(at_edges) {
                self.load_apart(uv, lane % LANES, repeats, quads);
            }
            // Most pictures are opaque, and many sprites have one colour.
            let differing = if out.lists.len() > 1 { quads.differing() } else { !0 };
            for (channel, list) in out.each() {
                match self.level.fields[channel] {
                    Some(field) if field.mixes_levels => {
                        let is_plain = field.raw(differing) == 0;
                        // Left where they are, the levels are a power of two too large, which changes no bit.
                        match field.shift {
                            24 => quads.mix_levels(simd, [24, 0], is_plain, list),
                            shift => quads.mix_levels(simd, [0, shift % 32], is_plain, list),
                        }
                    }
                    Some(field) => mix_corners(device, field, &quads.corners, quads.fractions.each_ref(), list),
                    None => *list = [self.level.format.missing(channel); LANES],
                }
            }
        });
    }

    /// Leaves out the lanes whose four texels do not lie together in the image, and gives them.
    #[inline(always)]
    fn locate<S: Simd>(
        self,
        simd: S,
        [u, v]: [&[f32; LANES]; 2],
        repeats: bool,
        quads: &mut Quads,
    ) -> u64 {
        let [width, height] = self.size;
        let step = S::f32s::LEN;
        let mut inside = 0;
        for at in (0..LANES).step_by(step) {
            let (x, across, column_fits) = first::<S>(floats(simd, u, at), width, repeats);
            let (y, down, row_fits) = first::<S>(floats(simd, v, at), height, repeats);
            (y * width + x).store_slice(&mut quads.places[at..][..step]);
            across.store_slice(&mut quads.fractions[0][at..][..step]);
            down.store_slice(&mut quads.fractions[1][at..][..step]);
            inside |= (column_fits & row_fits).to_bitmask() << at;
        }
        !inside
    }

    /// One load brings a texel and the one after it.
    #[inline(always)]
    fn load_corners<S: Simd>(self, simd: S, Quads { places, corners, .. }: &mut Quads) {
        // With lists of one length, a lane needs only one bounds check.
        let width = self.size[0] as usize;
        let count = self.texels.len() - width - 1;
        let from = |start: usize| &self.texels[start..][..count];
        let (upper, lower) = ([from(0), from(1)], [from(width), from(width + 1)]);
        let pair = |[left, right]: [&[[u8; 4]]; 2], place: u32| {
            let [left, right] =
                [left[place as usize], right[place as usize]].map(u32::from_le_bytes);
            u64::from(right) << 32 | u64::from(left)
        };
        for (quad, &[a, b, c, d]) in places.as_chunks().0.iter().enumerate() {
            for (row, [left, right]) in [upper, lower].into_iter().zip(corners.as_chunks_mut().0) {
                let low: u32x4<S> = u64x2::load_array(simd, [pair(row, a), pair(row, b)]).bitcast();
                let high =
                    u64x2::load_array(simd, [pair(row, c), pair(row, d)]).bitcast::<u32x4<S>>();
                low.unzip_low(high).store_array(&mut left.as_chunks_mut().0[quad]);
                low.unzip_high(high).store_array(&mut right.as_chunks_mut().0[quad]);
            }
        }
    }

    #[inline(always)]
    fn load_apart(self, [u, v]: [&[f32; LANES]; 2], lane: usize, repeats: bool, quads: &mut Quads) {
        let (columns, across) = folded(u[lane], self.size[0], repeats);
        let (rows, down) = folded(v[lane], self.size[1], repeats);
        (quads.fractions[0][lane], quads.fractions[1][lane]) = (across, down);
        for (corner, list) in quads.corners.iter_mut().enumerate() {
            let place = rows[corner / 2] * self.size[0] + columns[corner % 2];
            list[lane] = u32::from_le_bytes(self.texels[place as usize]);
        }
    }
}

impl Quads {
    /// The bits that are not the same in all four corners of every lane.
    #[inline(always)]
    fn differing(&self) -> u32 {
        let [a, b, c, d] = &self.corners;
        let mut differing = 0;
        for i in 0..LANES {
            differing |= (a[i] ^ b[i]) | (a[i] ^ c[i]) | (a[i] ^ d[i]);
        }
        differing
    }

    /// One 8-bit channel. If it `is_plain`, it is that of the first corner.
    #[inline(always)]
    fn mix_levels<S: Simd>(
        &self,
        simd: S,
        [down, up]: [u32; 2],
        is_plain: bool,
        list: &mut [f32; LANES],
    ) {
        let scale = f32::from_bits((1.0_f32 / 256.0).to_bits() - (up << 23));
        let lists = (0..LANES).step_by(S::f32s::LEN).zip(list.chunks_exact_mut(S::f32s::LEN));
        let [a, b, c, d] = &self.corners;
        if is_plain {
            for (at, values) in lists {
                let level = levels(simd, a, at, [down, up]);
                (level * scale + level * (scale * (1.0 / 255.0))).store_slice(values);
            }
            return;
        }
        for (at, values) in lists {
            let (x, y) =
                (floats(simd, &self.fractions[0], at), floats(simd, &self.fractions[1], at));
            let (a, b) = (levels(simd, a, at, [down, up]), levels(simd, b, at, [down, up]));
            let (c, d) = (levels(simd, c, at, [down, up]), levels(simd, d, at, [down, up]));
            let (upper, lower) = (a + (b - a) * x, c + (d - c) * x);
            let level = upper + (lower - upper) * y;
            (level * scale + level * (scale * (1.0 / 255.0))).store_slice(values);
        }
    }
}

/// The first of the two columns or rows that each lane mixes, the fraction to the second, and whether
/// both are in the image. If not, the first is just some place to read.
#[inline(always)]
fn first<S: Simd>(u: S::f32s, size: u32, repeats: bool) -> (S::u32s, S::f32s, S::mask32s) {
    let position = if repeats { u - u.floor() } else { u } * size as f32 - 0.5;
    let whole = position.floor();
    // As unsigned numbers, the bits of NaN and of all below 0 are huge.
    let bits = whole.bitcast::<S::u32s>();
    let held = bits.min(((size - 2) as f32).to_bits());
    (held.bitcast::<S::f32s>().to_int::<S::i32s>().bitcast(), position - whole, held.simd_eq(bits))
}

/// Both columns or rows of any coordinate, brought into the image, and the fraction to the second.
#[inline(always)]
fn folded(u: f32, size: u32, repeats: bool) -> ([u32; 2], f32) {
    let u = if repeats { u - u.floor() } else { u };
    let scale = size as f32;
    let most = f32::from_bits(scale.to_bits() - u32::from(repeats));
    let position = math::max(u, 0.0) * scale;
    let position = select(position < most, position, most) - 0.5;
    let first = math::to_int(position.floor()) as u32;
    let next = first.wrapping_add(1);
    let texels = match repeats {
        true => [first.min(size - 1), next.min(next.wrapping_sub(size))],
        false => [first.min(next), next.min(size - 1)],
    };
    (texels, position - position.floor())
}

#[inline(always)]
fn levels<S: Simd>(simd: S, texels: &[u32; LANES], at: usize, [down, up]: [u32; 2]) -> S::f32s {
    (words(simd, texels, at) >> down & 255 << up).bitcast::<S::i32s>().to_float()
}

#[inline(always)]
fn words<S: Simd>(simd: S, list: &[u32; LANES], at: usize) -> S::u32s {
    S::u32s::from_slice(simd, &list[at..][..S::u32s::LEN])
}

#[inline(always)]
fn floats<S: Simd>(simd: S, list: &[f32; LANES], at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &list[at..][..S::f32s::LEN])
}
