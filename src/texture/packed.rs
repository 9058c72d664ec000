//! The usual read, where most of a frame's time goes: a whole batch from 8-bit texels that need no
//! decoding. It gives the bits of the general steps in `address` and `texels`.
//!
//! The loads are plain ones, a lane at a time: the gather instructions are slower on most CPUs.

use fearless_simd::{dispatch, prelude::*};

use super::Wrap;
use super::texels::Channels;
use crate::lanes::{LANES, level};

/// The rows of an image that is at least two texels each way.
#[derive(Clone, Copy)]
pub(super) struct Packed<'a> {
    pub texels: &'a [[u8; 4]],
    pub size: [u32; 2],
}

impl Packed<'_> {
    /// `wrap` is `Repeat`, or else it clamps.
    #[inline(never)]
    pub fn bilinear(self, [u, v]: [&[f32]; 2], wrap: Wrap, out: &mut Channels<LANES>) {
        let uv = [&u[..LANES], &v[..LANES]];
        dispatch!(level(), simd => match wrap {
            Wrap::Repeat => self.mix(simd, uv, true, out),
            _ => self.mix(simd, uv, false, out),
        });
    }

    #[inline(always)]
    fn mix<S: Simd>(self, simd: S, [u, v]: [&[f32]; 2], repeats: bool, out: &mut Channels<LANES>) {
        let ([width, height], step) = (self.size, S::f32s::LEN);
        let (mut places, mut shares, mut at_edges) = ([0; LANES], [[0.0; LANES]; 2], 0);
        for at in (0..LANES).step_by(step) {
            let (x, across) =
                first::<S>(S::f32s::from_slice(simd, &u[at..at + step]), width, repeats);
            let (y, down) =
                first::<S>(S::f32s::from_slice(simd, &v[at..at + step]), height, repeats);
            (y * width + x).store_slice(&mut places[at..at + step]);
            across.store_slice(&mut shares[0][at..at + step]);
            down.store_slice(&mut shares[1][at..at + step]);
            at_edges |= (x.simd_ge(width - 1) | y.simd_ge(height - 1)).to_bitmask() << at;
        }
        // With lists of one length, and places held within it, no load needs a bounds check.
        let last = self.texels.len() - width as usize - 2;
        let (upper, lower) =
            (&self.texels[..=last + 1], &self.texels[width as usize..][..=last + 1]);
        assert!(last < u32::MAX as usize);
        for at in (0..LANES).step_by(step) {
            let corners = if at_edges >> at & ((1 << step) - 1) == 0 {
                let places = &places[at..at + step];
                let ((a, b), (c, d)) =
                    (pairs(simd, upper, places, last), pairs(simd, lower, places, last));
                [a, b, c, d]
            } else {
                self.apart(simd, [&u[at..at + step], &v[at..at + step]], repeats)
            };
            let shares = [
                S::f32s::from_slice(simd, &shares[0][at..at + step]),
                S::f32s::from_slice(simd, &shares[1][at..at + step]),
            ];
            match &mut *out.lists {
                [red, green, blue, alpha] => {
                    let [a, b, c, d] = corners;
                    let differing = (a ^ b) | (a ^ c) | (a ^ d);
                    // Most pictures are opaque, and many sprites have one colour.
                    let is_plain = (differing << 8).simd_eq(0).all_true();
                    channel::<S>(corners, shares, 0, is_plain).store_slice(&mut red[at..at + step]);
                    channel::<S>(corners, shares, 1, is_plain)
                        .store_slice(&mut green[at..at + step]);
                    channel::<S>(corners, shares, 2, is_plain)
                        .store_slice(&mut blue[at..at + step]);
                    let is_plain = (differing >> 24).simd_eq(0).all_true();
                    channel::<S>(corners, shares, 3, is_plain)
                        .store_slice(&mut alpha[at..at + step]);
                }
                lists => channel::<S>(corners, shares, out.first as u32, false)
                    .store_slice(&mut lists[0][at..at + step]),
            }
        }
    }

    /// The four texels of lanes that may lie across an edge.
    #[inline(always)]
    fn apart<S: Simd>(self, simd: S, [u, v]: [&[f32]; 2], repeats: bool) -> [S::u32s; 4] {
        let [left, right] = folded(simd, u, self.size[0], repeats);
        let [top, bottom] = folded(simd, v, self.size[1], repeats);
        let (top, bottom) = (top * self.size[0], bottom * self.size[0]);
        let texels = self.texels;
        [
            load::<S>(texels, top + left),
            load::<S>(texels, top + right),
            load::<S>(texels, bottom + left),
            load::<S>(texels, bottom + right),
        ]
    }

    /// The texels in columns `x` and rows `y`.
    #[inline(always)]
    pub fn nearest<S: Simd>(self, simd: S, [x, y]: [&[u32]; 2], out: &mut Channels<LANES>) {
        let step = S::u32s::LEN;
        for at in (0..LANES).step_by(step) {
            let (x, y) = (
                S::u32s::from_slice(simd, &x[at..at + step]),
                S::u32s::from_slice(simd, &y[at..at + step]),
            );
            let texels = [load::<S>(self.texels, y * self.size[0] + x); 4];
            let shares = [S::f32s::splat(simd, 0.0); 2];
            match &mut *out.lists {
                [red, green, blue, alpha] => {
                    channel::<S>(texels, shares, 0, true).store_slice(&mut red[at..at + step]);
                    channel::<S>(texels, shares, 1, true).store_slice(&mut green[at..at + step]);
                    channel::<S>(texels, shares, 2, true).store_slice(&mut blue[at..at + step]);
                    channel::<S>(texels, shares, 3, true).store_slice(&mut alpha[at..at + step]);
                }
                lists => channel::<S>(texels, shares, out.first as u32, true)
                    .store_slice(&mut lists[0][at..at + step]),
            }
        }
    }
}

/// The first of the two columns or rows that each lane mixes, which may be -1, and the share of
/// the second.
#[inline(always)]
fn first<S: Simd>(u: S::f32s, size: u32, repeats: bool) -> (S::u32s, S::f32s) {
    let (size, zero) = (size as f32, S::f32s::splat(u.token(), 0.0));
    let (u, most) =
        if repeats { (u - u.floor(), f32::from_bits(size.to_bits() - 1)) } else { (u, size) };
    let position = (u.simd_gt(zero).select(u, zero) * size).min(most) - 0.5;
    let whole = position.floor();
    (whole.to_int::<S::i32s>().bitcast(), position - whole)
}

/// Both columns or rows, brought into the image.
#[inline(always)]
fn folded<S: Simd>(simd: S, u: &[f32], size: u32, repeats: bool) -> [S::u32s; 2] {
    let (first, _) = first::<S>(S::f32s::from_slice(simd, u), size, repeats);
    let next = first + 1;
    // As unsigned numbers, -1 and every other difference below 0 are huge.
    if repeats {
        [first.min(size - 1), next.min(next - size)]
    } else {
        [first.min(next), next.min(size - 1)]
    }
}

#[inline(always)]
fn load<S: Simd>(texels: &[[u8; 4]], places: S::u32s) -> S::u32s {
    let last = texels.len().checked_sub(1).expect("an image has texels");
    S::u32s::from_fn(
        places.token(),
        #[inline(always)]
        |lane| u32::from_le_bytes(texels[(places[lane] as usize).min(last)]),
    )
}

/// The texel at each place, and the one after it.
#[inline(always)]
fn pairs<S: Simd>(simd: S, texels: &[[u8; 4]], places: &[u32], last: usize) -> (S::u32s, S::u32s) {
    let pair = |lane: usize| {
        let at = (places[lane] as usize).min(last);
        u64::from_le_bytes(bytemuck::cast(texels[at..at + 2].as_chunks::<2>().0[0]))
    };
    let low: S::u32s = S::u64s::from_fn(simd, pair).bitcast();
    low.deinterleave(
        S::u64s::from_fn(
            simd,
            #[inline(always)]
            |lane| pair(lane + S::u64s::LEN),
        )
        .bitcast::<S::u32s>(),
    )
}

/// One channel of the mixed `corners`; or of the first, if that `is_plain`.
#[inline(always)]
fn channel<S: Simd>(
    [a, b, c, d]: [S::u32s; 4],
    [x, y]: [S::f32s; 2],
    channel: u32,
    is_plain: bool,
) -> S::f32s {
    // Left where they are, the levels are a power of two too large, which changes no bit.
    let (down, up) = if channel == 3 { (24, 0) } else { (0, 8 * channel) };
    let mut mixed = level_of::<S>(a, down, up);
    if !is_plain {
        let (b, c, d) =
            (level_of::<S>(b, down, up), level_of::<S>(c, down, up), level_of::<S>(d, down, up));
        let (upper, lower) = (mixed + (b - mixed) * x, c + (d - c) * x);
        mixed = upper + (lower - upper) * y;
    }
    let scale = 1.0 / (256 << up) as f32;
    mixed * scale + mixed * (scale * (1.0 / 255.0))
}

#[inline(always)]
fn level_of<S: Simd>(texels: S::u32s, down: u32, up: u32) -> S::f32s {
    (texels >> down & 255 << up).bitcast::<S::i32s>().to_float()
}
