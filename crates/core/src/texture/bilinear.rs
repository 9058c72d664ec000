//! The mix of four texels of one mip level, where most of a frame's time goes.

use fearless_simd::{Simd, dispatch};

use super::address::{InnerTaps, Taps};
use super::corners::{Corners, Squares};
use super::magnified::Magnified;
use super::mix::{mix_corners, mix_four};
use super::plain::Reads;
use super::sampler::Wrap;
use super::texels::{Channels, Texels, as_batch};
use crate::device::{Device, FastPath};
use crate::format::{Field, from_level};
use crate::lanes::LANES;

#[repr(align(64))]
struct Aligned<T>(T);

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

    /// The usual read, in one step: of whole words, where no lane comes near an edge. Every
    /// wrap is then alike, but for whether it repeats. Says whether it could.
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
        if !self.has_four_levels
            && (self.texel_bytes < 4 || (is_near(u, self.size.x) && is_near(v, self.size.y)))
        {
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
            self.mix_squares(device, &squares, &x.fraction, &y.fraction, out);
            true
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
        if !(self.texel_bytes >= 4 && squares.are_usual() && device.takes(FastPath::Bilinear)) {
            return false;
        }
        self.mix_squares(device, &squares, &x.fraction, &y.fraction, out);
        true
    }

    #[inline(always)]
    fn mix_squares<S: Simd>(
        &self,
        device: &Device,
        squares: &Squares<S>,
        x: &[f32; LANES],
        y: &[f32; LANES],
        out: &mut Channels<LANES>,
    ) {
        // Zeros would be a call to `memset`, which takes longer.
        macro_rules! read {
            ($words:literal) => {{
                let corners = &mut Aligned([[[1; LANES]; 4]; $words]).0;
                squares.load(corners);
                self.mix_channels(device, corners, x, y, out);
            }};
        }
        match self.texel_bytes {
            4 => read!(1),
            8 => read!(2),
            _ => read!(4),
        }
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
        x: &[f32; LANES],
        y: &[f32; LANES],
        out: &mut Channels<LANES>,
    ) {
        let [a, b, c, d] = &corners[0];
        // Most pictures are opaque, and many sprites have one colour.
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
                Some(field) if WORDS == 1 && field.mixes_levels && field.shift < 24 => {
                    // Left where they are, the levels are a power of two too large, which changes no bit.
                    let mask = 255 << field.shift;
                    let scale = f32::from_bits(1.0_f32.to_bits() - (field.shift << 23));
                    let level = |word: u32| (word & mask) as i32 as f32;
                    for i in 0..LANES {
                        let levels = [level(a[i]), level(b[i]), level(c[i]), level(d[i])];
                        list[i] = from_level(mix_four(levels, x[i], y[i]) * scale);
                    }
                }
                Some(field) if WORDS == 1 && field.mixes_levels => {
                    let level = |word: u32| (word >> 24) as i32 as f32;
                    for i in 0..LANES {
                        let levels = [level(a[i]), level(b[i]), level(c[i]), level(d[i])];
                        list[i] = from_level(mix_four(levels, x[i], y[i]));
                    }
                }
                Some(field) => mix_field(device, field, &corners[field.word % WORDS], [x, y], list),
            }
        }
    }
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
