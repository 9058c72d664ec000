//! What a ray sees where it hits nothing: a colour, times a panorama if there is one.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use goldraster_core::{from_srgb, math};
use goldraster_scene::{Lighting, SkyMap};

use crate::warp::{DirectionSample, cdf, sample_cdf};

pub(crate) struct Sky {
    pub color: Vec3,
    pub panorama: Option<Panorama>,
}

/// An equirectangular picture. Rays are aimed at it by how far it is above its mean, since those
/// that leave a surface by chance find the rest.
pub(crate) struct Panorama {
    pub map: SkyMap,
    width: usize,
    texels: Vec<Vec3>,
    /// The height, on the unit sphere, of each row's top, and of the last one's bottom.
    heights: Vec<f32>,
    mean: f32,
    /// From a brightness above the mean to a density by solid angle; 0 for an even sky.
    scale: f32,
    row_cdf: Vec<f32>,
    column_cdfs: Vec<Vec<f32>>,
}

impl Sky {
    pub fn new(lighting: &Lighting) -> Self {
        Self { color: lighting.sky, panorama: lighting.sky_map.as_ref().map(Panorama::new) }
    }

    /// The light from a direction, and how densely [`Self::sample`] falls there.
    #[inline(always)]
    pub fn at(&self, direction: Vec3) -> (Vec3, f32) {
        let Some(panorama) = &self.panorama else { return (self.color, 0.0) };
        let texel = panorama.texel(direction);
        (self.color * texel, excess(texel, panorama.mean) * panorama.scale)
    }

    /// Whether it has parts that are worth aiming at.
    #[inline(always)]
    pub fn is_uneven(&self) -> bool {
        self.panorama.as_ref().is_some_and(|panorama| panorama.scale > 0.0)
    }

    /// A direction towards a bright part, and its light.
    pub fn sample(&self, mut sample: Vec2) -> Option<(DirectionSample, Vec3)> {
        let panorama = self.panorama.as_ref()?;
        let row = sample_cdf(&panorama.row_cdf, &mut sample.y);
        let column = sample_cdf(&panorama.column_cdfs[row], &mut sample.x);
        let [top, bottom] = [row, row + 1].map(|edge| panorama.heights[edge]);
        let y = top + (bottom - top) * sample.y;
        let angle = ((column as f32 + sample.x) / panorama.width as f32 - 0.5) * TAU;
        let radius = (1.0 - y * y).max(0.0).sqrt();
        let local = Vec3::new(radius * math::cos(angle), y, radius * math::sin(angle));
        let texel = panorama.texels[row * panorama.width + column];
        let pdf = excess(texel, panorama.mean) * panorama.scale;
        Some((DirectionSample { direction: panorama.map.turn * local, pdf }, self.color * texel))
    }
}

impl Panorama {
    fn new(map: &SkyMap) -> Self {
        let width = map.image.width() as usize;
        let height = map.image.height();
        let decode = |channel: f32| match map.image.is_float() {
            true if channel.is_finite() => channel.max(0.0),
            true => 0.0,
            false => from_srgb(channel),
        };
        let floats = map.image.to_rgba32f();
        let texels: Vec<_> = floats.chunks(4).map(|it| Vec3::from_slice(it).map(decode)).collect();
        let heights: Vec<_> =
            (0..=height).map(|row| math::cos(PI * row as f32 / height as f32)).collect();
        // What each row adds to the integral over the sphere of the brightness above a level.
        let rows_above = |level: f32| -> Vec<f64> {
            let row = |(texels, edges): (&[Vec3], &[f32])| {
                let sum: f64 = texels.iter().map(|&it| f64::from(excess(it, level))).sum();
                sum * f64::from((edges[0] - edges[1]).max(0.0) * TAU / width as f32)
            };
            texels.chunks(width).zip(heights.windows(2)).map(row).collect()
        };
        // A little more, so that rounding leaves nothing of an even sky.
        let mean = (rows_above(0.0).iter().sum::<f64>() * 1.001) as f32 / (2.0 * TAU);
        let rows = rows_above(mean);
        let total: f64 = rows.iter().sum();
        let columns = |row: &[Vec3]| cdf(row.iter().map(|&it| excess(it, mean).into()));
        Self {
            map: map.clone(),
            scale: if total > 0.0 { total.recip() as f32 } else { 0.0 },
            row_cdf: cdf(rows),
            column_cdfs: texels.chunks(width).map(columns).collect(),
            width,
            texels,
            heights,
            mean,
        }
    }

    fn texel(&self, direction: Vec3) -> Vec3 {
        let local = self.map.turn.transpose() * direction;
        let across = (math::atan2(local.z, local.x) / TAU + 0.5) * self.width as f32;
        let inner = &self.heights[1..self.heights.len() - 1];
        let row = inner.partition_point(|&height| height > local.y);
        self.texels[row * self.width + (across as usize).min(self.width - 1)]
    }
}

fn excess(texel: Vec3, level: f32) -> f32 {
    (texel.element_sum() - level).max(0.0)
}
