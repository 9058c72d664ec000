//! Changes the texels along seams as little as it can, by least squares, so that a bilinear
//! filter gives the same light on both sides.

use std::collections::HashMap;

use glam::{DVec2, DVec3, UVec2, Vec4};

use super::kind::TexelKind;
use super::seams::Seam;

/// What it costs to change a texel that has samples, and one that has none, where a jump of the
/// same size at one point of a seam costs 1.
const SAMPLED_STIFFNESS: f64 = 0.1;
const FILLED_STIFFNESS: f64 = 0.02;

const ITERATIONS: usize = 64;

/// The jump in light at one point of a seam, as a sum over unknowns.
type Jump = [(u32, f32); 8];

pub(super) fn stitch(lights: &mut [[f32; 4]], kinds: &[TexelKind], size: UVec2, seams: &[Seam]) {
    let mut unknowns = HashMap::new();
    let mut texels = Vec::new();
    let mut jumps = Vec::new();
    for &[here, there] in seams {
        let here = taps(here, size);
        let there = taps(there, size).map(|(texel, weight)| (texel, -weight));
        let all: [_; 8] = std::array::from_fn(|at| if at < 4 { here[at] } else { there[at - 4] });
        if all
            .iter()
            .all(|&(texel, weight)| kinds[texel] != TexelKind::Empty || weight.abs() < 1e-3)
        {
            jumps.push(all.map(|(texel, weight)| {
                let unknown = unknowns.entry(texel).or_insert_with(|| {
                    texels.push(texel);
                    texels.len() as u32 - 1
                });
                (*unknown, weight)
            }));
        }
    }
    let old: Vec<_> =
        texels.iter().map(|&at| Vec4::from(lights[at]).truncate().as_dvec3()).collect();
    let stiffness = |&at: &usize| match kinds[at] {
        TexelKind::Sampled => SAMPLED_STIFFNESS,
        _ => FILLED_STIFFNESS,
    };
    let stiffness: Vec<_> = texels.iter().map(stiffness).collect();
    for ((&at, old), change) in texels.iter().zip(&old).zip(solve(&jumps, &stiffness, &old)) {
        if kinds[at] != TexelKind::Empty {
            lights[at] = (old + change).max(old.min(DVec3::ZERO)).as_vec3().extend(1.0).into();
        }
    }
}

/// The four texels that a bilinear filter reads, with their weights.
fn taps(place: DVec2, size: UVec2) -> [(usize, f32); 4] {
    let corner = (place - 0.5).floor();
    [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|offset| {
        let weight = (1.0 - (place - 0.5 - corner - offset).abs()).element_product();
        let texel = (corner + offset).as_uvec2().min(size - 1);
        ((texel.y * size.x + texel.x) as usize, weight as f32)
    })
}

/// The cheapest changes, by conjugate gradients for the three channels side by side.
fn solve(jumps: &[Jump], stiffness: &[f64], old: &[DVec3]) -> Vec<DVec3> {
    let pull = |values: &[DVec3], forces: &mut [DVec3]| {
        for jump in jumps {
            let height: DVec3 =
                jump.iter().map(|&(at, weight)| values[at as usize] * f64::from(weight)).sum();
            jump.iter().for_each(|&(at, weight)| forces[at as usize] += height * f64::from(weight));
        }
    };
    let dot = |a: &[DVec3], b: &[DVec3]| a.iter().zip(b).map(|(a, b)| a * b).sum::<DVec3>();
    let ratio = |a: DVec3, b: DVec3| DVec3::select(b.cmpgt(DVec3::ZERO), a / b, DVec3::ZERO);
    let mut changes = vec![DVec3::ZERO; old.len()];
    let mut residuals = changes.clone();
    pull(old, &mut residuals);
    let mut direction = residuals.clone();
    let mut residual = dot(&residuals, &residuals);
    for _ in 0..ITERATIONS {
        let mut forces: Vec<_> =
            direction.iter().zip(stiffness).map(|(way, stiffness)| way * stiffness).collect();
        pull(&direction, &mut forces);
        let distance = ratio(residual, dot(&direction, &forces));
        changes.iter_mut().zip(&direction).for_each(|(change, way)| *change -= distance * way);
        residuals
            .iter_mut()
            .zip(&forces)
            .for_each(|(residual, force)| *residual -= distance * force);
        let before = std::mem::replace(&mut residual, dot(&residuals, &residuals));
        direction
            .iter_mut()
            .zip(&residuals)
            .for_each(|(way, left)| *way = left + ratio(residual, before) * *way);
    }
    changes
}
