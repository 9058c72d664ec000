//! Reading and mixing texels, a strip at a time.

use std::sync::Arc;

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

use super::address::Taps;
use super::format::{from_level, from_srgb, level_of};
use super::{Format, Pixels};
use crate::lanes::{Colors, STRIP, channels, each};

/// All the texels of a texture, every mipmap and face, in one list.
#[derive(Clone)]
pub(super) struct Texels {
    pub pixels: Arc<Pixels>,
    pub format: Format,
}

/// Where in the list each lane's image lies. Texel numbers wrap, and are read as unsigned.
#[derive(Clone, Copy)]
pub(super) struct Grid<S: Simd> {
    pub start: i32x16<S>,
    pub width: i32x16<S>,
    pub height: i32x16<S>,
}

impl Texels {
    /// Floats are decoded from sRGB now, and bytes when they are read.
    pub fn new(mut pixels: Arc<Pixels>, srgb: bool) -> Self {
        if matches!(*pixels, Pixels::Bytes(_)) {
            return Self { pixels, format: if srgb { Format::Rgba8Srgb } else { Format::Rgba8 } };
        }
        if srgb && let Pixels::Floats(floats) = Arc::make_mut(&mut pixels) {
            let colors = floats.chunks_exact_mut(4).flat_map(|texel| &mut texel[..3]);
            colors.for_each(|channel| *channel = from_srgb(*channel));
        }
        Self { pixels, format: Format::Rgba32f }
    }

    #[inline(always)]
    pub fn nearest<S: Simd>(&self, grid: Grid<S>, x: i32x16<S>, y: i32x16<S>) -> Colors<S> {
        self.fetch(grid.start + y * grid.width + x)
    }

    #[inline(always)]
    pub fn bilinear<S: Simd>(&self, grid: Grid<S>, x: Taps<S>, y: Taps<S>) -> Colors<S> {
        let rows = [grid.start + y.before * grid.width, grid.start + y.after * grid.width];
        // The usual case keeps its texels packed until they are mixed.
        if let (Pixels::Bytes(bytes), Format::Rgba8) = (&*self.pixels, self.format) {
            let ([a, b], [c, d]) = (gather_row(bytes, rows[0], x), gather_row(bytes, rows[1], x));
            return channels!(channel => {
                let upper = mix(level_of(a, channel), level_of(b, channel), x.share);
                let lower = mix(level_of(c, channel), level_of(d, channel), x.share);
                from_level(mix(upper, lower, y.share))
            });
        }
        let mut mixed = [[x.share; 4]; 2];
        for (mixed, row) in mixed.iter_mut().zip(rows) {
            *mixed = mix_colors(self.fetch(row + x.before), self.fetch(row + x.after), x.share);
        }
        mix_colors(mixed[0], mixed[1], y.share)
    }

    /// The linear colours of the texels with these numbers.
    #[inline(always)]
    fn fetch<S: Simd>(&self, numbers: i32x16<S>) -> Colors<S> {
        match &*self.pixels {
            Pixels::Bytes(bytes) => self.format.decode([gather(bytes, numbers); 4]),
            Pixels::Floats(floats) => {
                let mut texels = [[0.0; 4]; STRIP];
                copy_texels(floats, numbers.as_array(), &mut texels);
                let [a, b, c, d] = channels!(at => f32x16::from_slice(numbers.simd, texels[4 * at..][..4].as_flattened()));
                let ((even_ab, odd_ab), (even_cd, odd_cd)) = (a.deinterleave(b), c.deinterleave(d));
                let ((r, b), (g, a)) = (even_ab.deinterleave(even_cd), odd_ab.deinterleave(odd_cd));
                [r, g, b, a]
            }
        }
    }
}

/// Mixes two colours, keeping `a` to the bit where `b` has no share, even if that is infinite.
#[inline(always)]
pub(super) fn mix_colors<S: Simd>(a: Colors<S>, b: Colors<S>, share: f32x16<S>) -> Colors<S> {
    channels!(c => (share.simd_eq(0.0) | a[c].is_infinite()).select(a[c], mix(a[c], b[c], share)))
}

#[inline(always)]
fn mix<S: Simd>(a: f32x16<S>, b: f32x16<S>, share: f32x16<S>) -> f32x16<S> {
    a + (b - a) * share
}

/// The texels before and after, in the rows that start at `row`.
#[inline(always)]
fn gather_row<S: Simd>(bytes: &[u8], row: i32x16<S>, x: Taps<S>) -> [u32x16<S>; 2] {
    if x.after.simd_ne(x.before + 1).any_true() {
        return [gather(bytes, row + x.before), gather(bytes, row + x.after)];
    }
    // Away from the image's edges the two are neighbours, and one read fetches both.
    let (texels, numbers) = (bytes.as_chunks::<4>().0, (row + x.before).to_array());
    let pairs: [u64; STRIP] = each!(i => {
        let first = numbers[i] as u32 as usize;
        let pair = &texels[first..first + 2];
        u64::from_le_bytes(bytemuck::cast([pair[0], pair[1]]))
    });
    let [low, high]: [[u32; STRIP]; 2] = bytemuck::cast(pairs);
    u32x16::load_array(row.simd, low).deinterleave(u32x16::load_array(row.simd, high)).into()
}

#[inline(always)]
fn gather<S: Simd>(bytes: &[u8], numbers: i32x16<S>) -> u32x16<S> {
    let mut texels = [[0; 4]; STRIP];
    copy_texels(bytes, numbers.as_array(), &mut texels);
    u32x16::load_array(numbers.simd, each!(i => u32::from_le_bytes(texels[i])))
}

#[inline(never)]
fn copy_texels<T: Copy>(channels: &[T], numbers: &[i32; STRIP], texels: &mut [[T; 4]; STRIP]) {
    let all = channels.as_chunks().0;
    for (texel, &number) in texels.iter_mut().zip(numbers) {
        *texel = all[number as u32 as usize];
    }
}
