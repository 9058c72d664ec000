//! Reading and mixing texels, for `N` lanes.

use std::sync::Arc;

use super::Pixels;
use super::address::Taps;
use super::format::{from_level, from_srgb, level_of, unpack, unpack_srgb};
use crate::lanes::{each, math};

/// Red, green, blue and alpha for `N` lanes.
pub(super) type Channels<const N: usize> = [[f32; N]; 4];

/// All the texels of a texture, every mipmap and face, in one list.
#[derive(Clone)]
pub(super) struct Texels {
    pub pixels: Arc<Pixels>,
    /// Only bytes are ever encoded.
    pub srgb: bool,
}

/// Where in the list each lane's image lies.
pub(super) struct Rows<const N: usize> {
    pub start: [u32; N],
    pub width: [f32; N],
}

impl<const N: usize> Rows<N> {
    #[inline(always)]
    fn starts(&self, y: &[u32; N]) -> [u32; N] {
        each!(i => self.start[i] + y[i] * math::to_int(self.width[i]) as u32)
    }
}

impl Texels {
    pub fn new(mut pixels: Arc<Pixels>, srgb: bool) -> Self {
        if srgb && matches!(*pixels, Pixels::Floats(_)) {
            if let Pixels::Floats(floats) = Arc::make_mut(&mut pixels) {
                let colors = floats.chunks_exact_mut(4).flat_map(|texel| &mut texel[..3]);
                colors.for_each(|channel| *channel = from_srgb(*channel));
            }
            return Self { pixels, srgb: false };
        }
        Self { pixels, srgb }
    }

    #[inline(always)]
    pub fn nearest<const N: usize>(
        &self,
        rows: &Rows<N>,
        x: &[u32; N],
        y: &[u32; N],
    ) -> Channels<N> {
        self.fetch(&sum(&rows.starts(y), x))
    }

    #[inline(always)]
    pub fn bilinear<const N: usize>(
        &self,
        rows: &Rows<N>,
        x: &Taps<N>,
        y: &Taps<N>,
    ) -> Channels<N> {
        let (upper, lower) = (rows.starts(&y.before), rows.starts(&y.after));
        let taps = [
            sum(&upper, &x.before),
            sum(&upper, &x.after),
            sum(&lower, &x.before),
            sum(&lower, &x.after),
        ];
        let mut color = [[0.0; N]; 4];
        match &*self.pixels {
            // The usual case keeps its texels packed until they are mixed.
            Pixels::Bytes(bytes) if !self.srgb => {
                let [a, b, c, d] = &taps;
                let [a, b, c, d] =
                    [gather(bytes, a), gather(bytes, b), gather(bytes, c), gather(bytes, d)];
                for i in 0..N {
                    for (channel, values) in color.iter_mut().enumerate() {
                        let upper =
                            mix(level_of(a[i], channel), level_of(b[i], channel), x.share[i]);
                        let lower =
                            mix(level_of(c[i], channel), level_of(d[i], channel), x.share[i]);
                        values[i] = from_level(mix(upper, lower, y.share[i]));
                    }
                }
            }
            _ => {
                let mut texels = [color; 4];
                for (texel, tap) in texels.iter_mut().zip(&taps) {
                    *texel = self.fetch(tap);
                }
                let [a, b, c, d] = &texels;
                color =
                    mix_colors(&mix_colors(a, b, &x.share), &mix_colors(c, d, &x.share), &y.share);
            }
        }
        color
    }

    /// The linear colours of the texels with these numbers.
    #[inline(always)]
    pub fn fetch<const N: usize>(&self, index: &[u32; N]) -> Channels<N> {
        match &*self.pixels {
            Pixels::Bytes(bytes) if self.srgb => unpack_srgb(&gather(bytes, index)),
            Pixels::Bytes(bytes) => unpack(&gather(bytes, index)),
            Pixels::Floats(floats) => {
                let (texels, mut color) = (floats.as_chunks::<4>().0, [[0.0; N]; 4]);
                for i in 0..N {
                    [color[0][i], color[1][i], color[2][i], color[3][i]] =
                        texels[index[i] as usize];
                }
                color
            }
        }
    }
}

/// Mixes two colours, keeping `a` to the bit where the two agree or `b` has no share, even if
/// either is infinite.
#[inline(always)]
pub(super) fn mix_colors<const N: usize>(
    a: &Channels<N>,
    b: &Channels<N>,
    share: &[f32; N],
) -> Channels<N> {
    let mut mixed = [[0.0; N]; 4];
    for ((mixed, a), b) in mixed.iter_mut().zip(a).zip(b) {
        *mixed = each!(i => {
            let between = mix(a[i], b[i], share[i]);
            if (a[i] == b[i]) | (share[i] == 0.0) | a[i].is_infinite() { a[i] } else { between }
        });
    }
    mixed
}

#[inline(always)]
fn mix(a: f32, b: f32, share: f32) -> f32 {
    a + (b - a) * share
}

#[inline(always)]
fn sum<const N: usize>(a: &[u32; N], b: &[u32; N]) -> [u32; N] {
    each!(i => a[i].wrapping_add(b[i]))
}

#[inline(always)]
fn gather<const N: usize>(bytes: &[u8], index: &[u32; N]) -> [u32; N] {
    let texels = bytes.as_chunks::<4>().0;
    each!(i => u32::from_le_bytes(texels[index[i] as usize]))
}
