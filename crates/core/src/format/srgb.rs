//! The sRGB curve.

use std::array::from_fn;
use std::hint::select_unpredictable as select;
use std::sync::LazyLock;

use fearless_simd::{dispatch, f32x16, prelude::*, u8x64, u16x32, u32x16};

use crate::device::{Device, FastPath};
use crate::lanes::shuffle::has_wide_shuffles;
use crate::lanes::{LANES, each, math};

/// The linear value of one that is encoded as sRGB.
pub fn from_srgb(encoded: f32) -> f32 {
    let c = f64::from(encoded);
    (if c <= 0.04045 { c / 12.92 } else { libm::pow((c + 0.055) / 1.055, 2.4) }) as f32
}

/// A linear value, encoded as sRGB.
#[inline(always)]
pub fn to_srgb(linear: f32) -> f32 {
    select(linear <= 0.003_130_8, linear * 12.92, math::pow(linear, 1.0 / 2.4) * 1.055 - 0.055)
}

/// The nearest level to each value.
#[inline(always)]
pub(super) fn encode<const N: usize>(device: &Device, linear: &[f32; N]) -> [u32; N] {
    if N == LANES && device.takes(FastPath::SrgbTable) {
        let bits: [u32; N] = each!(i => math::min(math::max(linear[i], DARKEST), 1.0).to_bits());
        let mut entries: [u32; N] = each!(i => (bits[i] - DARKEST.to_bits()) >> BUCKET_BITS);
        look_up_steps(&mut entries);
        let sums: [u32; N] = each!(i => entries[i].wrapping_add(bits[i] % (1 << BUCKET_BITS)));
        let is_near = |sum: &u32| sum.wrapping_add(HAIR) % (1 << LEVEL_SHIFT) < 2 * HAIR;
        if sums.iter().fold(0, |any, sum| any | u32::from(is_near(sum))) == 0 {
            return each!(i => sums[i] >> LEVEL_SHIFT);
        }
    }
    by_curve(linear)
}

/// 2⁻¹³, which rounds to level 0.
const DARKEST: f32 = 1.0 / 8192.0;

/// Floats that differ in only so many bits are a bucket, which holds at most one step between levels.
const BUCKET_BITS: u32 = 16;
const LEVEL_SHIFT: u32 = BUCKET_BITS + 2;

/// Within so many floats of a step, the curve's own rounding may go to either side.
const HAIR: u32 = 32;

/// For each bucket from [`DARKEST`] on, what its floats' low bits are added to. The sum carries into
/// the level at the step.
static STEPS: LazyLock<[u32; 2048]> = LazyLock::new(|| {
    let first_of = |level: u32| {
        let (mut below, mut reached) = (DARKEST.to_bits(), 2.0_f32.to_bits());
        while reached - below > 1 {
            let middle = below.midpoint(reached);
            let is_reached = by_curve(&[f32::from_bits(middle)])[0] >= level;
            *(if is_reached { &mut reached } else { &mut below }) = middle;
        }
        reached
    };
    let steps: [u32; 256] = from_fn(|level| first_of(level as u32 + 1));
    from_fn(|bucket| {
        let start = DARKEST.to_bits() + ((bucket as u32) << BUCKET_BITS);
        let next = steps.partition_point(|step| step + HAIR < start).min(255);
        let way = (i64::from(steps[next]) - i64::from(start)).min(2 << BUCKET_BITS);
        (((next as i64 + 1) << LEVEL_SHIFT) - way) as u32
    })
});

/// Out of line these are plain loads: the gather instructions are slower on most CPUs.
#[inline(never)]
fn look_up_steps<const N: usize>(buckets: &mut [u32; N]) {
    let steps = &*STEPS;
    for bucket in buckets {
        *bucket = steps[*bucket as usize % steps.len()];
    }
}

/// [`to_srgb`], rounded. Each step has a short loop, whose rounds the CPU overlaps.
#[inline(always)]
fn by_curve<const N: usize>(linear: &[f32; N]) -> [u32; N] {
    let held: [f32; N] = each!(i => math::saturate(linear[i]));
    let logs: [f32; N] = each!(i => (1.0 / 2.4) * math::log2_of_normal(held[i]));
    let powers: [f32; N] = each!(i => math::exp2_below_128(logs[i]));
    each!(i => {
        let encoded = select(held[i] <= 0.003_130_8, held[i] * 12.92, powers[i] * 1.055 - 0.055);
        math::to_int((math::saturate(encoded) * 255.0 + 0.5).floor()) as u32
    })
}

/// The linear value of each level.
struct Table {
    values: [f32; 256],
    /// The first byte of each value, the second, and so on.
    bytes: [[u8; 256]; 4],
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let values: [f32; 256] = from_fn(|level| from_srgb(level as f32 / 255.0));
    Table { values, bytes: [0, 1, 2, 3].map(|at| values.map(|value| value.to_le_bytes()[at])) }
});

/// Looks up the byte that starts at bit `shift` of each word.
#[inline(never)]
pub(super) fn decode<const N: usize>(
    device: &Device,
    words: &[u32; N],
    shift: u32,
    linear: &mut [f32; N],
) {
    let table = &*TABLE;
    let is_done = N == LANES
        && dispatch!(device.level(), simd => {
            has_wide_shuffles(simd) && { shuffle(simd, table, words, shift, linear); true }
        });
    // Out here these are plain loads: the gather instructions are slower on most CPUs.
    if !is_done {
        let byte = shift as usize / 8 % 4;
        for (value, bytes) in linear.iter_mut().zip(bytemuck::cast_slice::<_, [u8; 4]>(words)) {
            *value = table.values[usize::from(bytes[byte])];
        }
    }
}

/// [`decode`] for a batch, a byte of all the values at a time.
#[inline(always)]
fn shuffle<S: Simd>(simd: S, table: &Table, words: &[u32], shift: u32, linear: &mut [f32]) {
    let mut parts = [u8x64::splat(simd, 0); 4];
    for (part, words) in parts.iter_mut().zip(words.as_chunks().0) {
        *part = (u32x16::load_array_ref(simd, words) >> shift).bitcast();
    }
    let [a, b, c, d] = parts;
    let levels = a.unzip_low(b).unzip_low(c.unzip_low(d));
    let (is_low, index) = (levels.simd_lt(128), levels & 127);
    let mut bytes = [levels; 4];
    for (byte, table) in bytes.iter_mut().zip(&table.bytes) {
        let [a, b, c, d] = bytemuck::cast_ref::<_, [[u8; 64]; 4]>(table);
        let low = u8x64::load_array_ref(simd, a)
            .concat_swizzle_dyn(u8x64::load_array_ref(simd, b), index);
        let high = u8x64::load_array_ref(simd, c)
            .concat_swizzle_dyn(u8x64::load_array_ref(simd, d), index);
        *byte = is_low.select(low, high);
    }
    let (low, high) = (bytes[0].interleave(bytes[1]), bytes[2].interleave(bytes[3]));
    let (a, b) = low.0.bitcast::<u16x32<S>>().interleave(high.0.bitcast::<u16x32<S>>());
    let (c, d) = low.1.bitcast::<u16x32<S>>().interleave(high.1.bitcast::<u16x32<S>>());
    for (values, part) in linear.as_chunks_mut().0.iter_mut().zip([a, b, c, d]) {
        part.bitcast::<f32x16<S>>().store_array(values);
    }
}
