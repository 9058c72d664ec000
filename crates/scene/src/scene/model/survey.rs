//! Points spread evenly over a model, to learn where it needs light and how far light goes.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DVec2, DVec3};

use crate::assets::{Model, ModelLight};

const POINTS: usize = 16_384;

/// A model with more triangles than this has only some of them looked at.
const TRIANGLES: usize = 2_000_000;

/// Steps that spread points evenly over a square: the inverse powers of the plastic number.
const STEPS: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);

/// Surfaces nearer than this many metres, such as a lamp's own shade, count for less.
const NEAR: f64 = 0.5;

/// Of the 98 ways from the centre of a 5×5×5 grid to its outer cells. The rest may be windows.
const WALLED_WAYS: usize = 88;

pub struct Survey {
    /// Places and their unit normals.
    points: Vec<(DVec3, DVec3)>,
    /// The area that each point stands for.
    area: f64,
    radius: f64,
}

impl Survey {
    /// `radius` is that of a ball around the model.
    pub fn new(model: &Model, radius: f64) -> Self {
        let meshes = || model.pieces.iter().map(|piece| (&model.meshes[piece.mesh].1, piece.world));
        let step = meshes().map(|(mesh, _)| mesh.primitives().len()).sum::<usize>() / TRIANGLES + 1;
        let triangles = || {
            meshes().filter(|(mesh, _)| mesh.topology().has_faces()).flat_map(|(mesh, world)| {
                let at = move |&index: &u32| {
                    DAffine3::from_mat4(world)
                        .transform_point3(mesh.vertices()[index as usize].position.as_dvec3())
                };
                let faces = mesh.indices().unwrap_or_default().as_chunks::<3>().0;
                faces.iter().step_by(step).map(move |face| face.each_ref().map(at))
            })
        };
        let across = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a) / 2.0;
        let share =
            triangles().map(|corners| across(corners).length()).sum::<f64>() / POINTS as f64;
        let mut points = Vec::new();
        let mut covered = 0.0;
        for corners @ [a, b, c] in triangles() {
            covered += across(corners).length();
            while points.len() < POINTS && (points.len() as f64 + 0.5) * share < covered {
                let at = (STEPS * points.len() as f64 + 0.5).fract();
                let at = if at.element_sum() > 1.0 { 1.0 - at } else { at };
                points.push((
                    a + (b - a) * at.x + (c - a) * at.y,
                    across(corners).normalize_or_zero(),
                ));
            }
        }
        Self { points, area: share * step as f64, radius }
    }

    /// Whether the model is a room around this place: nearly every way that one looks from it,
    /// the nearest surface is turned to it.
    pub fn surrounds(&self, place: DVec3) -> bool {
        let mut nearest = BTreeMap::new();
        for &(point, normal) in &self.points {
            let offset = point - place;
            let way = (2.0 * offset / offset.abs().max_element()).round().as_ivec3().to_array();
            let seen = (offset.length(), normal.dot(offset) < 0.0);
            let known = nearest.entry(way).or_insert(seen);
            *known = if seen.0 < known.0 { seen } else { *known };
        }
        nearest.values().filter(|(_, is_front)| *is_front).count() >= WALLED_WAYS
    }

    /// The distance within which half of the light that meets the model has met it. Surfaces hide
    /// one another only in that the nearest use the light up.
    pub fn typical_distance(&self, lamp: &ModelLight) -> f64 {
        let place = lamp.world.w_axis.truncate();
        let axis = -lamp.world.z_axis.truncate().normalize();
        let edge = libm::cos(lamp.cone.map_or(PI, |[_, outer]| outer));
        let near = NEAR.min(self.radius / 10.0);
        let seen = |&(point, normal): &(DVec3, DVec3)| {
            let distance = point.distance(place);
            let towards = (point - place).try_normalize()?;
            let angle = self.area * normal.dot(towards).abs() / (distance * distance + near * near);
            (towards.dot(axis) >= edge).then_some((distance, angle))
        };
        let mut seen: Vec<_> = self.points.iter().filter_map(seen).collect();
        seen.sort_by(|a, b| a.0.total_cmp(&b.0));
        let total = seen.iter().map(|(_, angle)| angle).sum::<f64>().min(TAU * (1.0 - edge));
        let mut left = total / 2.0;
        let middle = seen.into_iter().find(|(_, angle)| {
            left -= angle;
            left <= 0.0
        });
        middle.map_or(self.radius, |(distance, _)| distance.max(near))
    }
}
