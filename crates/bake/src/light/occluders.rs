//! The walls around a probe, as discs: it lights nothing behind them.

use glam::Vec3;
use goldraster_scene::Occluder;

use super::tracer::PathTracer;
use crate::trace::Ray;
use crate::world::interpolate;

/// A probe keeps those that fill most of its view, the near ones first.
const MOST_OCCLUDERS: usize = 16;

/// Points are of one wall if their normals have this cosine, and they lie off its plane by less
/// than this share of their distance.
const FLAT: f32 = 0.9;
const THICKNESS: f32 = 0.03;

struct Wall {
    /// Towards the probe.
    normal: Vec3,
    /// From the probe.
    points: Vec<Vec3>,
}

impl PathTracer<'_> {
    /// From rays in `directions` that are spread evenly. Their centres are from the probe.
    pub(super) fn occluders(
        &mut self,
        origin: Vec3,
        directions: impl ExactSizeIterator<Item = Vec3>,
    ) -> Vec<Occluder> {
        // The angle between two rays, by which a wall may reach beyond the last that hits it.
        let spacing = 3.5 / (directions.len() as f32).sqrt();
        let mut walls: Vec<Wall> = Vec::new();
        for direction in directions {
            let Some(hit) = self.tracer.closest_hit(&Ray::along(origin, direction)) else {
                continue;
            };
            let triangle = &self.world.triangles[hit.triangle as usize];
            let normal = triangle.normal * -triangle.normal.dot(direction).signum();
            let point = interpolate(triangle.corners, hit.barycentrics) - origin;
            let holds = |wall: &&mut Wall| {
                wall.normal.dot(normal) > FLAT
                    && wall.normal.dot(point - wall.points[0]).abs() < THICKNESS * point.length()
            };
            match walls.iter_mut().find(holds) {
                Some(wall) => wall.points.push(point),
                None => walls.push(Wall { normal, points: vec![point] }),
            }
        }
        let weight = |wall: &Wall| wall.points.iter().map(|it| it.length_recip()).sum::<f32>();
        walls.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        let disc = |Wall { normal, points }: Wall| {
            let centre = points.iter().sum::<Vec3>() / points.len() as f32;
            let reach = |point: &Vec3| point.distance(centre) + spacing * point.length();
            Occluder::new(centre, normal, points.iter().map(reach).fold(0.0, f32::max))
        };
        walls.into_iter().take(MOST_OCCLUDERS).map(disc).collect()
    }
}
