//! Reading texels by number, with no sampler.

use std::array::from_ref;
use std::hint::select_unpredictable as select;

use fearless_simd::{dispatch, i32x16, prelude::*, u32x16};

use super::descriptor::{Dimension, Swizzle};
use super::sample::swizzled;
use super::texels::Channels;
use super::view::TextureView;
use crate::device::Device;
use crate::lanes::{Aligned, Ints, LANES, each, ones};

/// A read of one texel for each fragment of a batch or, where `N` is 1, for one place. A texel that
/// does not exist is 0 in each channel that its format has.
/// [`Texture::fetch_from`](crate::Texture::fetch_from) does it.
#[derive(Clone, Copy, Debug)]
pub struct Fetch<'a, const N: usize = LANES> {
    x: &'a [i32; N],
    y: &'a [i32; N],
    layer: &'a [i32; N],
    level: &'a [i32; N],
    sample: &'a [i32; N],
}

macro_rules! builder {
    ($lanes:expr, $new:ident, $type:ty, |$it:ident| $list:expr) => {
        impl<'a> Fetch<'a, { $lanes }> {
            /// The texel in column `x` and row `y` of the first layer, level and sample.
            #[inline(always)]
            pub fn $new(x: &'a $type, y: &'a $type) -> Self {
                let [x, y] = [x, y].map(|$it| $list);
                Self { x, y, layer: &[0; _], level: &[0; _], sample: &[0; _] }
            }

            /// Reads this layer, or this slice of a 3D texture.
            #[must_use]
            #[inline(always)]
            pub fn layer(self, $it: &'a $type) -> Self {
                Self { layer: $list, ..self }
            }

            /// Reads this mip level.
            #[must_use]
            #[inline(always)]
            pub fn level(self, $it: &'a $type) -> Self {
                Self { level: $list, ..self }
            }

            /// Reads this sample.
            #[must_use]
            #[inline(always)]
            pub fn sample(self, $it: &'a $type) -> Self {
                Self { sample: $list, ..self }
            }
        }
    };
}
builder!(LANES, new, Ints, |number| &number.0);
builder!(1, one, i32, |number| from_ref(number));

/// For a batch whose lanes all name a texel of one plain level. Says whether they do.
#[inline(always)]
pub(super) fn read_usual(
    device: &Device,
    view: &TextureView,
    fetch: &Fetch,
    out: &mut Channels<LANES>,
) -> bool {
    let is_plain = view.swizzle == Swizzle::IDENTITY
        && view.samples() == 1
        && view.dimension != Dimension::Cube;
    let level = fetch.level[0];
    let Some(texels) =
        view.levels.get(level as usize).filter(|_| is_plain && device.has_fast_paths())
    else {
        return false;
    };
    dispatch!(device.level(), simd => {
        let [width, height] = texels.size.to_array();
        let mut beyond = u32x16::splat(simd, 0);
        let places = &mut Aligned([0; LANES]).0;
        for (part, places) in places.as_chunks_mut().0.iter_mut().enumerate() {
            let x = part_of(simd, fetch.x, part);
            let y = part_of(simd, fetch.y, part);
            let layer = part_of(simd, fetch.layer, part);
            beyond |= (x.min(width - 1) ^ x) | (y.min(height - 1) ^ y) | (layer.min(texels.slices - 1) ^ layer);
            beyond |= (part_of(simd, fetch.level, part) ^ level as u32) | part_of(simd, fetch.sample, part);
            (layer * (width * height) + y * width + x).store_array(places);
        }
        let is_inside = beyond.simd_eq(0).all_true();
        if is_inside {
            texels.at_places(simd, device, places, out);
        }
        is_inside
    })
}

#[inline(always)]
fn part_of<S: Simd>(simd: S, list: &[i32; LANES], part: usize) -> u32x16<S> {
    i32x16::load_array_ref(simd, &list.as_chunks().0[part]).bitcast()
}

#[inline(never)]
pub(super) fn read<const N: usize>(
    device: &Device,
    view: &TextureView,
    fetch: &Fetch<N>,
    out: &mut [[f32; N]; 4],
) {
    let Fetch { x, y, layer, level, sample } = *fetch;
    let border = u32::from(view.dimension == Dimension::Cube);
    let samples = view.samples();
    device.vectorize(
        #[inline(always)]
        || {
            let mut needed = 0_u32;
            for &level in level {
                needed |= select((level as u32) < view.levels(), 1_u32.wrapping_shl(level as u32), 0);
            }
            let mut found = None;
            for number in ones(needed.into()) {
                let texels = &view.levels[number];
                let size = texels.size - 2 * border;
                let layers = texels.slices / samples;
                // All ones where the texel exists.
                let exists: [u32; N] = each!(i => {
                    let is_inside = ((x[i] as u32) < size.x) & ((y[i] as u32) < size.y);
                    let is_slice = ((layer[i] as u32) < layers) & ((sample[i] as u32) < samples);
                    select(is_inside & is_slice & (level[i] == number as i32), !0, 0)
                });
                let columns = each!(i => (x[i] as u32).wrapping_add(border) & exists[i]);
                let rows = each!(i => {
                    let slice = (layer[i] as u32).wrapping_mul(samples).wrapping_add(sample[i] as u32);
                    slice.wrapping_mul(texels.size.y).wrapping_add(y[i] as u32).wrapping_add(border) & exists[i]
                });
                texels.nearest(device, &columns, &rows, &mut Channels::all(out));
                if view.swizzle != Swizzle::IDENTITY {
                    *out = view.swizzle.map(|source| swizzled(view, source, out));
                }
                if exists.iter().fold(!0, |all, exists| all & exists) != 0 {
                    return;
                }
                for (found, color) in found.get_or_insert_with(|| absent(view)).iter_mut().zip(&*out) {
                    *found = each!(i => select(exists[i] != 0, color[i], found[i]));
                }
            }
            *out = found.unwrap_or_else(|| absent(view));
        },
    );
}

fn absent<const N: usize>(view: &TextureView) -> [[f32; N]; 4] {
    let texel = view.format().absent_texel().map(|channel| [channel; N]);
    view.swizzle.map(|source| swizzled(view, source, &texel))
}
