//! What the stages do differently under a [`Variation`]. A plain render never comes here.

use glam::{DVec2, IVec2, Vec2, Vec4, Vec4Swizzles};

use super::draw::Draw;
use super::setup::major_axis;
use super::viewport::{Corner, SUBPIXELS, Viewport, snap};
use crate::lanes::{
    Bias, Fault, Floats, LANES, Rarity, Snap, Ties, Variation, is_varied, math, variation,
    vectorize,
};
use crate::texture::{Format, premultiply};

/// Steps in the sixteenth of a pixel that a GPU with four sub-pixel bits snaps to.
const COARSE_STEP: i32 = SUBPIXELS / 16;

/// The greatest x / w and y / w that is not clipped.
#[inline]
pub(super) fn reach(guard_band: DVec2) -> DVec2 {
    if is_varied() && variation().clips_to_viewport { DVec2::ONE } else { guard_band }
}

/// How far from a pixel's centre its varyings are taken, in steps.
#[inline(always)]
pub(super) fn centre_shift() -> IVec2 {
    if is_varied() { variation().centre_shift } else { IVec2::ZERO }
}

/// What alpha times a pixel's `count` of samples must exceed to cover one of them.
pub(super) fn coverage_threshold(sample: usize, count: usize) -> f32 {
    let gpu = variation();
    ((sample + gpu.coverage_turn) % count) as f32 + 0.5 + gpu.coverage_shift
}

/// A pixel's samples, in the order in which they are tried as its centroid.
pub(super) fn centroids(samples: &[[i32; 2]]) -> impl Iterator<Item = [i32; 2]> {
    let turn = if is_varied() { variation().centroid_turn } else { 0 };
    let (later, first) = samples.split_at(turn * samples.len() / 4);
    first.iter().chain(later).copied()
}

/// Whether a sample on an edge belongs to the triangle that lies `inwards` of it.
#[cold]
pub(super) fn owns_tie(inwards: IVec2) -> bool {
    let IVec2 { x, y } = inwards;
    match variation().ties {
        Ties::TopLeft => (x, y) > (0, 0),
        Ties::TopRight => (-x, y) > (0, 0),
        Ties::BottomLeft => (x, -y) > (0, 0),
        Ties::BottomRight => (x, y) < (0, 0),
        Ties::Both => true,
        Ties::Neither => false,
    }
}

/// The format in which a target's samples are averaged.
#[inline]
pub(super) fn resolving(format: Format) -> Format {
    if is_varied() && variation().resolves_encoded { format.without_srgb() } else { format }
}

/// The centre of a point.
#[inline]
pub(super) fn point(centre: Corner) -> Corner {
    if is_varied() { Corner { at: centre.at + variation().point_shift, ..centre } } else { centre }
}

/// Where in its pixel the depth of a sample is taken, in steps.
#[inline(always)]
pub(super) fn depth_place(sample: [i32; 2]) -> IVec2 {
    let sample = IVec2::from(sample);
    if is_varied() { sample - (sample - SUBPIXELS / 2) * variation().depth_fold } else { sample }
}

/// Changes positions in clip space.
#[inline(never)]
pub(super) fn positions(positions: &mut [Vec4], viewport: &Viewport) {
    if variation().snap != Snap::CoarseEarly {
        return;
    }
    let cells = viewport.scale / f64::from(COARSE_STEP);
    for position in positions {
        let to_cells = cells / f64::from(position.w);
        let snapped = (position.xy().as_dvec2() * to_cells).map(f64::round_ties_even) / to_cells;
        if snapped.is_finite() {
            *position = position.with_xy(snapped.as_vec2());
        }
    }
}

/// A pixel's sample positions.
pub(super) fn samples(standard: &'static [[i32; 2]]) -> &'static [[i32; 2]] {
    if standard.len() > 1 {
        Rarity::Multisampling.note();
    }
    match standard.len() {
        _ if !variation().mirrors_samples => standard,
        2 => &[[192, 64], [64, 192]],
        4 => &[[96, 224], [224, 160], [32, 96], [160, 32]],
        8 => &[
            [144, 176],
            [112, 80],
            [208, 112],
            [80, 208],
            [48, 48],
            [16, 144],
            [176, 16],
            [240, 240],
        ],
        _ => standard,
    }
}

/// `exact` again, from its position in steps before snapping. Each error depends only on the value
/// that it changes, so shared edges stay closed and equal depths stay equal.
#[inline(never)]
pub(super) fn corner(at: DVec2, exact: Corner) -> Corner {
    let gpu = variation();
    let at = at + gpu.vertex_shift.as_dvec2() * f64::from(SUBPIXELS);
    let nearest = |at: DVec2| IVec2::new(snap(at.x), snap(at.y));
    let coarse = |at: DVec2| nearest(at / f64::from(COARSE_STEP)) * COARSE_STEP;
    let cell = coarse(at);
    let key = (cell.x as u32).wrapping_mul(0x85eb_ca6b) ^ cell.y as u32;
    let jitter = Vec2::new(gpu.sign(key), gpu.sign(!key)) * (gpu.vertex_jitter * SUBPIXELS as f32);
    let at = match gpu.snap {
        Snap::Strict if at.abs_diff_eq(cell.as_dvec2(), 0.125) => cell,
        Snap::Fine | Snap::Strict | Snap::CoarseEarly => {
            nearest(at + jitter.as_dvec2()) + gpu.vertex_nudge
        }
        Snap::Coarse => coarse(at + jitter.as_dvec2()) + gpu.vertex_nudge,
    };
    let inverse_w = if gpu.fault == Some(Fault::Affine) { 1.0 } else { exact.inverse_w };
    Corner { at, z: depth(exact.z, &gpu), inverse_w }
}

/// Changes the depths that a closure set, and rounds them to 24 bits.
#[inline(never)]
pub(super) fn depths(depths: &mut Floats) {
    let (gpu, steps) = (variation(), (1 << 24) as f32);
    if gpu.depth_error != 0.0 {
        depths.0.iter_mut().for_each(|z| *z = (depth(*z, &gpu) * steps).round_ties_even() / steps);
    }
}

/// No GPU misses 0 or 1.
#[inline(always)]
fn depth(exact: f32, gpu: &Variation) -> f32 {
    let is_within = 0.0 < exact && exact < 1.0;
    math::saturate(
        exact + if is_within { gpu.depth_error * gpu.sign(exact.to_bits()) } else { 0.0 },
    )
}

/// A triangle's `depths` with the draw's bias, unless that is the exact one. `slope` is the change
/// of depth in one step.
#[inline]
pub(super) fn biased(depths: [f64; 3], slope: DVec2, draw: &Draw) -> Option<[f64; 3]> {
    Rarity::Bias.note();
    let gpu = is_varied().then(variation)?;
    let greatest = depths.into_iter().fold(0.0, f64::max);
    let power_of_two = f64::from_bits(greatest.to_bits() & f64::INFINITY.to_bits());
    let (unit, steepest) = match gpu.bias {
        Bias::Exact if gpu.depth_error == 0.0 => return None,
        Bias::Exact => (0.5, slope.abs().max_element()),
        Bias::Float | Bias::AtVertices => (power_of_two, slope.abs().max_element()),
        Bias::Greatest => (1.0, slope.length()),
    };
    let [constant, sloped] = draw.state.depth_bias.map(f64::from);
    // Each triangle's slope is rounded by itself, even where two share their steepest edge.
    let key = (slope.element_sum() as f32).to_bits();
    let error = if sloped * steepest == 0.0 { 0.0 } else { gpu.depth_error * gpu.sign(key) };
    let bias = constant * unit / f64::from(1 << 23) + sloped * steepest * f64::from(SUBPIXELS);
    let moved = depths.map(|z| z + bias + f64::from(error));
    Some(if gpu.bias == Bias::AtVertices { moved.map(|z| z.clamp(0.0, 1.0)) } else { moved })
}

/// Moves the ends of a line. Its depth and varyings move with them, unless it is centred.
#[inline(never)]
pub(super) fn line([from, to]: &mut [Corner; 2], weights: [&mut DVec2; 2]) {
    Rarity::Lines.note();
    let (gpu, along) = (variation(), to.at - from.at);
    if along == IVec2::ZERO || gpu.fault == Some(Fault::NoLines) {
        return *to = *from;
    }
    let pixel = along.as_vec2() / along[major_axis(along)].abs() as f32;
    let (growth, slide) = (pixel * gpu.line_growth, pixel * gpu.line_slide * SUBPIXELS as f32);
    // What is linear on the screen.
    let [first, last] = [(*from, *weights[0]), (*to, *weights[1])].map(|(end, weights)| {
        (weights.extend(1.0) * f64::from(end.inverse_w)).extend(end.z.into())
    });
    let (start, along) = (from.at, along.as_dvec2());
    for ((end, weights), growth) in [from, to].into_iter().zip(weights).zip([-growth, growth]) {
        let at = if gpu.centres_lines { (end.at & -SUBPIXELS) + SUBPIXELS / 2 } else { end.at };
        let at = at + ((gpu.line_shift + growth) * SUBPIXELS as f32).as_ivec2();
        let taken = if gpu.centres_lines { at } else { end.at } + slide.as_ivec2();
        let there =
            first.lerp(last, (taken - start).as_dvec2().dot(along) / along.length_squared());
        if taken != end.at && there.z > 0.0 {
            (end.inverse_w, end.z, *weights) =
                (there.z as f32, there.w as f32, there.xy() / there.z);
        }
        end.at = at;
    }
}

/// The way from the middle of a multisampled line to one of its sides, in steps.
#[inline]
pub(super) fn line_side(exact: IVec2) -> IVec2 {
    if !is_varied() || !variation().narrows_lines {
        return exact;
    }
    IVec2::AXES[major_axis(exact)] * exact.signum() * (SUBPIXELS / 2)
}

/// Changes the varyings of a draw's vertices, except the flat ones.
#[inline(never)]
pub(super) fn varyings(words: &mut [f32], draw: &Draw) {
    let gpu = variation();
    if gpu.varying_error == 0.0 {
        return;
    }
    let scale = |word: usize| match draw.flat >> word & 1 {
        0 => 1.0 + gpu.varying_error * gpu.sign(word as u32),
        _ => 1.0,
    };
    let scales: Vec<f32> = (0..draw.words).map(scale).collect();
    for vertex in words.chunks_exact_mut(draw.words.max(1)) {
        vertex.iter_mut().zip(&scales).for_each(|(word, scale)| *word *= scale);
    }
}

/// Changes a closure's colours on their way to the blender.
#[inline(never)]
pub(super) fn color(lists: &mut [[f32; LANES]; 4], format: Format) {
    let gpu = variation();
    if gpu.fault == Some(Fault::PremultipliedColor) {
        premultiply(lists);
    }
    if gpu.fault == Some(Fault::SwappedColor) {
        lists.swap(0, 2);
    }
    if let Some(Fault::Gain(gain)) = gpu.fault {
        lists[..3].as_flattened_mut().iter_mut().for_each(|value| *value *= gain);
    }
    misround(lists, gpu.color_error.into(), format);
}

/// Changes a blend's results before they are stored.
#[inline(never)]
pub(super) fn blended(lists: &mut [[f32; LANES]; 4], format: Format) {
    misround(lists, variation().blend_error.into(), format);
}

/// Adds so many of `format`'s steps to each channel. No GPU misses 0 or 1.
fn misround(lists: &mut [[f32; LANES]; 4], steps: [f32; 4], format: Format) {
    if steps == [0.0; 4] {
        return;
    }
    vectorize(
        #[inline(always)]
        || {
            for (channel, (list, steps)) in lists.iter_mut().zip(steps).enumerate() {
                if steps == 0.0 {
                    continue;
                }
                let sizes = format.steps(list, channel);
                for (value, size) in list.iter_mut().zip(sizes) {
                    let error = steps * size;
                    *value += if (*value == 0.0) | (*value == 1.0) { 0.0 } else { error };
                }
            }
        },
    );
}
