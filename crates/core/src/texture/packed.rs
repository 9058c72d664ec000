//! The usual read, where most of a frame's time goes: a whole batch from 8-bit texels that need no
//! decoding. It gives the bits of the general steps in `address` and `texels`.
//!
//! Places, loads and arithmetic each have a short loop, so that the CPU overlaps many rounds of it.
//! The loads are plain ones, a lane at a time: the gather instructions are slower on most CPUs.

use std::cell::RefCell;
use std::hint::select_unpredictable as select;

use fearless_simd::{dispatch, prelude::*, u32x4, u64x2};

use super::Wrap;
use super::texels::Channels;
use crate::lanes::{LANES, level, math, ones};

/// The rows of an image that is at least two texels each way.
#[derive(Clone, Copy)]
pub(super) struct Packed<'a> {
    pub texels: &'a [[u8; 4]],
    pub size: [u32; 2],
}

/// What each lane mixes. A thread keeps one, because clearing it would take a tenth of a read.
#[repr(align(64))]
struct Taps {
    /// The share of the second column and of the second row.
    shares: [[f32; LANES]; 2],
    /// The number of the top-left texel.
    places: [u32; LANES],
    /// Top left, top right, bottom left and bottom right.
    corners: [[u32; LANES]; 4],
}

thread_local! {
    static TAPS: RefCell<Taps> = const {
        RefCell::new(Taps { shares: [[0.0; LANES]; 2], places: [0; LANES], corners: [[0; LANES]; 4] })
    };
}

impl Packed<'_> {
    /// `wrap` is `Repeat`, or else it clamps.
    #[inline(always)]
    pub fn bilinear(self, [u, v]: [&[f32]; 2], wrap: Wrap, out: &mut Channels<LANES>) {
        let uv = [u, v].map(|list| list.first_chunk().expect("it is a batch"));
        self.read(uv, wrap == Wrap::Repeat, out);
    }

    #[inline(never)]
    fn read(&self, uv: [&[f32; LANES]; 2], repeats: bool, out: &mut Channels<LANES>) {
        TAPS.with(
            #[inline(always)]
            |taps| {
                let taps = &mut *taps.borrow_mut();
                dispatch!(level(), simd => {
                    let at_edges = match repeats {
                        true => self.locate(simd, uv, true, taps),
                        false => self.locate(simd, uv, false, taps),
                    };
                    self.load_corners(simd, taps);
                    for lane in ones(at_edges) {
                        self.load_apart(uv, lane % LANES, repeats, taps);
                    }
                    taps.mix(simd, out);
                })
            },
        );
    }

    /// Leaves out the lanes whose four texels do not lie together in the image, and gives them.
    #[inline(always)]
    fn locate<S: Simd>(
        self,
        simd: S,
        [u, v]: [&[f32; LANES]; 2],
        repeats: bool,
        taps: &mut Taps,
    ) -> u64 {
        let ([width, height], mut inside, step) = (self.size, 0, S::f32s::LEN);
        for at in (0..LANES).step_by(step) {
            let (x, across, column_fits) = first::<S>(floats(simd, u, at), width, repeats);
            let (y, down, row_fits) = first::<S>(floats(simd, v, at), height, repeats);
            (y * width + x).store_slice(&mut taps.places[at..][..step]);
            across.store_slice(&mut taps.shares[0][at..][..step]);
            down.store_slice(&mut taps.shares[1][at..][..step]);
            inside |= (column_fits & row_fits).to_bitmask() << at;
        }
        !inside
    }

    /// One load brings a texel and the one after it.
    #[inline(always)]
    fn load_corners<S: Simd>(self, simd: S, Taps { places, corners, .. }: &mut Taps) {
        // With lists of one length, a lane needs only one bounds check.
        let (width, count) = (self.size[0] as usize, self.texels.len() - self.size[0] as usize - 1);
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
    fn load_apart(self, [u, v]: [&[f32; LANES]; 2], lane: usize, repeats: bool, taps: &mut Taps) {
        let (columns, across) = folded(u[lane], self.size[0], repeats);
        let (rows, down) = folded(v[lane], self.size[1], repeats);
        (taps.shares[0][lane], taps.shares[1][lane]) = (across, down);
        for (corner, list) in taps.corners.iter_mut().enumerate() {
            let place = rows[corner / 2] * self.size[0] + columns[corner % 2];
            list[lane] = u32::from_le_bytes(self.texels[place as usize]);
        }
    }

    /// The texels in columns `x` and rows `y`.
    pub fn nearest(self, [x, y]: [&[u32]; 2], out: &mut Channels<LANES>) {
        TAPS.with_borrow_mut(
            |taps| dispatch!(level(), simd => {
                for (place, (x, y)) in taps.places.iter_mut().zip(x[..LANES].iter().zip(&y[..LANES])) {
                    *place = y * self.size[0] + x;
                }
                for (texel, &place) in taps.corners[0].iter_mut().zip(&taps.places) {
                    *texel = u32::from_le_bytes(self.texels[place as usize]);
                }
                taps.fill(simd, 0, out);
            }),
        );
    }
}

impl Taps {
    #[inline(always)]
    fn mix<S: Simd>(&self, simd: S, out: &mut Channels<LANES>) {
        // Most pictures are opaque, and many sprites have one colour.
        let mut differing = !0;
        if out.lists.len() > 1 {
            let [a, b, c, d] = &self.corners;
            differing = 0;
            for i in 0..LANES {
                differing |= (a[i] ^ b[i]) | (a[i] ^ c[i]) | (a[i] ^ d[i]);
            }
        }
        self.fill(simd, differing, out);
    }

    /// A channel with no bit in `differing` is that of the first corner.
    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S, differing: u32, out: &mut Channels<LANES>) {
        for (channel, list) in (out.first..).zip(out.lists.iter_mut()) {
            let (shift, is_plain) =
                (8 * channel as u32 % 32, differing.to_le_bytes()[channel % 4] == 0);
            // Left where they are, the levels are a power of two too large, which changes no bit.
            match channel {
                3 => self.fill_channel(simd, [24, 0], is_plain, list),
                _ => self.fill_channel(simd, [0, shift], is_plain, list),
            }
        }
    }

    #[inline(always)]
    fn fill_channel<S: Simd>(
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
            let (x, y) = (floats(simd, &self.shares[0], at), floats(simd, &self.shares[1], at));
            let (a, b) = (levels(simd, a, at, [down, up]), levels(simd, b, at, [down, up]));
            let (c, d) = (levels(simd, c, at, [down, up]), levels(simd, d, at, [down, up]));
            let (upper, lower) = (a + (b - a) * x, c + (d - c) * x);
            let level = upper + (lower - upper) * y;
            (level * scale + level * (scale * (1.0 / 255.0))).store_slice(values);
        }
    }
}

/// The first of the two columns or rows that each lane mixes, the share of the second, and whether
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

/// Both columns or rows of any coordinate, brought into the image, and the share of the second.
#[inline(always)]
fn folded(u: f32, size: u32, repeats: bool) -> ([u32; 2], f32) {
    let (u, scale) = (if repeats { u - u.floor() } else { u }, size as f32);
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
