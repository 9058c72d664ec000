//! Reading one texel of a mip level for each lane.

use fearless_simd::{dispatch, prelude::*};

use super::magnified::Magnified;
use super::texels::{Channels, Texels, as_batch};
use crate::device::{Device, FastPath};
use crate::format::{Format, from_level};
use crate::lanes::{Aligned, Windows};

impl Texels {
    /// The texels in columns `x` and rows `y`.
    #[inline(never)]
    pub fn nearest<const N: usize>(
        &self,
        device: &Device,
        x: &[u32; N],
        y: &[u32; N],
        out: &mut Channels<N>,
    ) {
        dispatch!(device.level(), simd => {
            if let (Some(x), Some(y), Some(mut out)) = (as_batch(x), as_batch(y), out.as_batch())
                && let Some(few) = Magnified::around(simd, device, self, [x], [y])
            {
                return few.nearest(x, y, &mut out);
            }
            self.at_places(simd, device, &Aligned(self.places(x, y)).0, out);
        });
    }

    /// The texels of these numbers.
    #[inline(always)]
    pub fn at_places<S: Simd, const N: usize>(
        &self,
        simd: S,
        device: &Device,
        places: &[u32; N],
        out: &mut Channels<N>,
    ) {
        self.prefetch_ahead(places);
        let bytes = self.bytes();
        let mut windows = Windows::new(simd);
        let has_windows = match as_batch(places) {
            Some(places) => {
                windows.fit(places, self.texel_bytes, bytes.len())
                    && device.takes(FastPath::Windows)
            }
            None => false,
        };
        if has_windows && self.format == Format::Rgba8 && out.lists.len() == 4 {
            return unpack_rgba8(&windows, bytes, out);
        }
        let words = &mut Aligned([1; N]).0;
        let mut loaded = None;
        for (channel, list) in out.each() {
            let Some(field) = &self.fields[channel] else {
                *list = [self.format.missing(channel); N];
                continue;
            };
            if loaded.replace(field.word) != Some(field.word) {
                match words.as_chunks_mut().0 {
                    [words] if has_windows => windows.load_all(bytes, field.word, words),
                    _ => self.load(places, field.word, words),
                }
            }
            field.decode(device, words, list);
        }
    }
}

/// The commonest case, with nothing left to decide for each channel.
#[inline(always)]
fn unpack_rgba8<S: Simd, const N: usize>(
    windows: &Windows<S>,
    bytes: &[u8],
    out: &mut Channels<N>,
) {
    let lists = &mut out.lists[..4];
    for piece in 0..N / S::u32s::LEN {
        let words = windows.load(piece, bytes, 0);
        for (byte, list) in (0_u32..).zip(lists.iter_mut()) {
            let levels: S::f32s = (words >> (8 * byte) & 255).bitcast::<S::i32s>().to_float();
            from_level(levels).store_slice(&mut list[piece * S::u32s::LEN..][..S::u32s::LEN]);
        }
    }
}
