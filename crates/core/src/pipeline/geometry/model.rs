//! How other GPUs, within the rules, place vertices.

use glam::{DVec2, IVec2, Vec2, Vec4, Vec4Swizzles};

use super::primitive::{Corner, major_axis, snap};
use crate::device::{GpuModel, Snap};
use crate::pipeline::blocks::SUBPIXELS;
use crate::pipeline::draw::Interface;

/// Subpixels in the sixteenth of a pixel that a GPU with four sub-pixel bits snaps to.
const COARSE_STEP: i32 = SUBPIXELS / 16;

/// Changes positions in clip space, which the viewport multiplies by `scale`.
#[inline(never)]
pub(super) fn positions(gpu: &GpuModel, positions: &mut [Vec4], scale: DVec2) {
    if gpu.snap != Snap::CoarseEarly {
        return;
    }
    let cells = scale / f64::from(COARSE_STEP);
    for position in positions {
        let to_cells = cells / f64::from(position.w);
        let snapped = (position.xy().as_dvec2() * to_cells).map(f64::round_ties_even) / to_cells;
        if snapped.is_finite() {
            *position = position.with_xy(snapped.as_vec2());
        }
    }
}

/// `exact` again, from its position in subpixels before snapping. Each error depends only on the value
/// that it changes, so shared edges stay closed and equal depths stay equal.
#[inline(never)]
pub(super) fn corner(gpu: &GpuModel, at: DVec2, exact: Corner) -> Corner {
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
    Corner { at, z: gpu.depth(exact.z), ..exact }
}

/// Moves the ends of a line. Its depth and varyings move with them, unless it is centred.
#[inline(never)]
pub(super) fn line(gpu: &GpuModel, [from, to]: &mut [Corner; 2], barycentrics: [&mut DVec2; 2]) {
    let along = to.at - from.at;
    if along == IVec2::ZERO {
        return;
    }
    let pixel = along.as_vec2() / along[major_axis(along)].abs() as f32;
    let growth = pixel * gpu.line_growth;
    let slide = pixel * gpu.line_slide * SUBPIXELS as f32;
    // What is linear on the screen.
    let [first, last] =
        [(*from, *barycentrics[0]), (*to, *barycentrics[1])].map(|(end, barycentrics)| {
            (barycentrics.extend(1.0) * f64::from(end.inverse_w)).extend(end.z.into())
        });
    let start = from.at;
    let along = along.as_dvec2();
    for ((end, barycentrics), growth) in
        [from, to].into_iter().zip(barycentrics).zip([-growth, growth])
    {
        let at = if gpu.centres_lines { (end.at & -SUBPIXELS) + SUBPIXELS / 2 } else { end.at };
        let at = at + ((gpu.line_shift + growth) * SUBPIXELS as f32).as_ivec2();
        let taken = if gpu.centres_lines { at } else { end.at } + slide.as_ivec2();
        let there =
            first.lerp(last, (taken - start).as_dvec2().dot(along) / along.length_squared());
        if taken != end.at && there.z > 0.0 {
            end.inverse_w = there.z as f32;
            end.z = there.w as f32;
            *barycentrics = there.xy() / there.z;
        }
        end.at = at;
    }
}

/// The way from the middle of a multisampled line to one of its sides, in subpixels.
pub(super) fn line_side(gpu: &GpuModel, exact: IVec2) -> IVec2 {
    if gpu.narrows_lines {
        IVec2::AXES[major_axis(exact)] * exact.signum() * (SUBPIXELS / 2)
    } else {
        exact
    }
}

/// Changes the varyings of a draw's vertices, except the flat ones.
#[inline(never)]
pub(super) fn varyings(gpu: &GpuModel, words: &mut [f32], interface: &Interface) {
    if gpu.varying_error == 0.0 {
        return;
    }
    let scale = |word: usize| match interface.flat >> word & 1 {
        0 => 1.0 + gpu.varying_error * gpu.sign(word as u32),
        _ => 1.0,
    };
    let scales: Vec<f32> = (0..interface.words).map(scale).collect();
    for vertex in words.chunks_exact_mut(interface.words.max(1)) {
        vertex.iter_mut().zip(&scales).for_each(|(word, scale)| *word *= scale);
    }
}
