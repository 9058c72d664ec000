//! The mix of four texels of one mip level, where most of a frame's time goes.

use fearless_simd::{dispatch, prelude::*};

use super::address::{InnerTaps, Taps};
use super::corners::{Corners, Squares};
use super::magnified::Magnified;
use super::mix::mix_corners;
use super::plain::Reads;
use super::sampler::Wrap;
use super::texels::{Channels, Packing, Texels, as_batch};
use crate::device::{Device, FastPath};
use crate::format::Field;
use crate::lanes::{Aligned, LANES, Windows};

impl Texels {
    /// The mix of the four texels where columns `x` cross rows `y`.
    #[inline(never)]
    pub fn bilinear<const N: usize>(
        &self,
        device: &Device,
        x: &Taps<N>,
        y: &Taps<N>,
        out: &mut Channels<N>,
    ) {
        let is_done = match (as_batch(x), as_batch(y), &mut out.as_batch()) {
            (Some(x), Some(y), Some(out)) => {
                dispatch!(device.level(), simd => self.bilinear_batch(simd, device, x, y, out))
            }
            _ => false,
        };
        if !is_done {
            device.vectorize(
                #[inline(always)]
                || self.bilinear_any(device, x, y, out),
            );
        }
    }

    /// The usual read, in one step, where no lane comes near an edge. Every wrap is then alike, but
    /// for whether it repeats. Says whether it could.
    #[inline(never)]
    pub fn bilinear_inside(
        &self,
        device: &Device,
        reads: &Reads,
        out: &mut Channels<LANES>,
    ) -> bool {
        let Reads { coordinates: [u, v], wraps, first_row, .. } = *reads;
        let repeats = wraps[0] == Wrap::Repeat;
        // Texels that are slow to decode are better read as `Magnified`, if they are so few.
        let is_near =
            |list: &[f32; LANES], size| (list[0] - list[LANES - 1]).abs() * (size as f32) < 3.0;
        if self.packing != Packing::Levels && is_near(u, self.size.x) && is_near(v, self.size.y) {
            return false;
        }
        dispatch!(device.level(), simd => {
            let mut x = InnerTaps::ZERO;
            if !x.set(simd, u, self.size.x, repeats) {
                return false;
            }
            let mut y = InnerTaps::ZERO;
            let is_inside = y.set(simd, v, self.size.y, repeats);
            if !(is_inside && device.takes(FastPath::Interior)) {
                return false;
            }
            let squares = Squares::inside(simd, self, [&x, &y], first_row);
            self.mix_squares(simd, device, &squares, [&x.fraction, &y.fraction], out)
        })
    }

    /// One `channel` of the texels that a batch would mix, if they mostly lie side by side.
    #[inline(never)]
    pub fn corners(
        &self,
        device: &Device,
        [x, y]: [&Taps<LANES>; 2],
        channel: usize,
        out: &mut Channels<LANES>,
    ) -> bool {
        let Some(field) = self.fields[channel].filter(|_| self.texel_bytes == 4) else {
            return false;
        };
        dispatch!(device.level(), simd => {
            let squares = Squares::of(simd, self, x, y);
            if !(squares.are_usual() && device.takes(FastPath::Bilinear)) {
                return false;
            }
            let corners = &mut Aligned([[[1; LANES]; 4]]).0;
            squares.prefetch_ahead();
            squares.load(corners);
            for (words, values) in corners[0].iter().zip(out.lists.iter_mut()) {
                field.decode(device, words, values);
            }
            true
        })
    }

    /// Says whether it could.
    #[inline(always)]
    fn bilinear_batch<S: Simd>(
        &self,
        simd: S,
        device: &Device,
        x: &Taps<LANES>,
        y: &Taps<LANES>,
        out: &mut Channels<LANES>,
    ) -> bool {
        let (columns, rows) = ([&x.before, &x.after], [&y.before, &y.after]);
        if let Some(few) = Magnified::around(simd, device, self, columns, rows) {
            few.bilinear(x, y, out);
            return true;
        }
        let squares = Squares::of(simd, self, x, y);
        (squares.are_usual() && device.takes(FastPath::Bilinear))
            && self.mix_squares(simd, device, &squares, [&x.fraction, &y.fraction], out)
    }

    /// Says whether it could, as it always can unless a texel is less than a word.
    #[inline(always)]
    fn mix_squares<S: Simd>(
        &self,
        simd: S,
        device: &Device,
        squares: &Squares<S>,
        fractions: [&[f32; LANES]; 2],
        out: &mut Channels<LANES>,
    ) -> bool {
        squares.prefetch_ahead();
        match self.texel_bytes {
            ..=4 => self.mix_words::<_, 1>(simd, device, squares, fractions, out),
            8 => self.mix_words::<_, 2>(simd, device, squares, fractions, out),
            _ => self.mix_words::<_, 4>(simd, device, squares, fractions, out),
        }
    }

    #[inline(always)]
    fn mix_words<S: Simd, const WORDS: usize>(
        &self,
        simd: S,
        device: &Device,
        squares: &Squares<S>,
        fractions: [&[f32; LANES]; 2],
        out: &mut Channels<LANES>,
    ) -> bool {
        let mut windows = Windows::new(simd);
        let shown = if WORDS <= 2 { squares.fit(device, &mut windows) } else { None };
        if let Some([a, b, c, d]) = shown
            && self.mix_colors::<_, WORDS>(
                simd,
                #[inline(always)]
                |piece, word| {
                    [
                        windows.load(piece, a, word),
                        windows.load(piece, b, word),
                        windows.load(piece, c, word),
                        windows.load(piece, d, word),
                    ]
                },
                fractions,
                out,
            )
        {
            return true;
        }
        // Zeros would be a call to `memset`, which takes longer.
        let corners = &mut Aligned([[[1; LANES]; 4]; WORDS]).0;
        match shown {
            Some(shown) => {
                for (word, corners) in corners.iter_mut().enumerate() {
                    for (bytes, words) in shown.iter().zip(corners) {
                        windows.load_all(bytes, word, words);
                    }
                }
            }
            None if self.texel_bytes < 4 => return false,
            None => squares.load(corners),
        }
        let is_mixed = self.mix_colors::<_, WORDS>(
            simd,
            #[inline(always)]
            |piece, word| {
                let [a, b, c, d] = &corners[word % WORDS];
                [
                    piece_of(simd, a, piece),
                    piece_of(simd, b, piece),
                    piece_of(simd, c, piece),
                    piece_of(simd, d, piece),
                ]
            },
            fractions,
            out,
        );
        if !is_mixed {
            self.mix_channels(device, corners, fractions, out);
        }
        true
    }

    #[inline(always)]
    fn bilinear_any<const N: usize>(
        &self,
        device: &Device,
        x: &Taps<N>,
        y: &Taps<N>,
        out: &mut Channels<N>,
    ) {
        let places = [
            self.places(&x.before, &y.before),
            self.places(&x.after, &y.before),
            self.places(&x.before, &y.after),
            self.places(&x.after, &y.after),
        ];
        let mut corners = [[1; N]; 4];
        let mut loaded = None;
        for (channel, list) in out.each() {
            let Some(field) = &self.fields[channel] else {
                *list = [self.format.missing(channel); N];
                continue;
            };
            if loaded.replace(field.word) != Some(field.word) {
                for (places, words) in places.iter().zip(&mut corners) {
                    self.load(places, field.word, words);
                }
            }
            mix_field(device, field, &corners, [&x.fraction, &y.fraction], list);
        }
    }

    #[inline(always)]
    fn mix_channels<const WORDS: usize>(
        &self,
        device: &Device,
        corners: &[Corners<LANES>; WORDS],
        fractions: [&[f32; LANES]; 2],
        out: &mut Channels<LANES>,
    ) {
        let [a, b, c, d] = &corners[0];
        // What is the same in all four corners needs no mixing.
        let mut differing = !0;
        if WORDS == 1 && out.lists.len() > 1 {
            differing = 0;
            for i in 0..LANES {
                differing |= (a[i] ^ b[i]) | (a[i] ^ c[i]) | (a[i] ^ d[i]);
            }
        }
        for (channel, list) in out.each() {
            match &self.fields[channel] {
                None => *list = [self.format.missing(channel); LANES],
                Some(field) if field.bits == 8 && field.raw(differing) == 0 => {
                    field.decode(device, a, list);
                }
                Some(field) => {
                    mix_field(device, field, &corners[field.word % WORDS], fractions, list)
                }
            }
        }
    }
}

#[inline(always)]
fn piece_of<S: Simd>(simd: S, list: &[u32; LANES], piece: usize) -> S::u32s {
    S::u32s::from_slice(simd, &list[piece * S::u32s::LEN..][..S::u32s::LEN])
}

/// One channel of the mix of four texels.
#[inline(never)]
fn mix_field<const N: usize>(
    device: &Device,
    field: &Field,
    corners: &Corners<N>,
    [x, y]: [&[f32; N]; 2],
    out: &mut [f32; N],
) {
    device.vectorize(
        #[inline(always)]
        || {
            let values = &mut Aligned([[1.0; N]; 4]).0;
            for (words, values) in corners.iter().zip(values.iter_mut()) {
                field.decode_for_mixing(device, words, values);
            }
            mix_corners(field, values, [x, y], out);
        },
    );
}
