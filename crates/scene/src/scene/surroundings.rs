//! How near a scene's surfaces are, for a camera that moves among them.

use glam::{DAffine3, DMat4, DVec3, Vec3};
use rayon::prelude::*;

use super::api::Scene;
use super::frame::{draw, parts_of};
use super::render_target::OUTPUT;
use crate::{Bounds, Camera, Mesh};

/// So many vertices tell how large a scene is.
const SAMPLES: usize = 1024;

const TRIANGLES_PER_JOB: usize = 4096;

/// The meshes that a scene shows, each in its place.
pub struct Surroundings<'a> {
    parts: Vec<Part<'a>>,
}

struct Part<'a> {
    mesh: &'a Mesh,
    world: DAffine3,
    /// In the world.
    bounds: Bounds,
}

impl<'a> Surroundings<'a> {
    /// `None` if the scene shows no faces, or has a tile map that is only built where it is seen.
    pub fn of(scene: &'a Scene) -> Option<Self> {
        let content = &scene.content;
        let output = &content.render_targets[OUTPUT];
        let nodes = content.nodes.iter().enumerate();
        let solid =
            nodes.filter(|(_, it)| it.visible && it.mesh.is_some_and(|mesh| !mesh.is_screen));
        let wholes =
            solid.filter_map(|(at, node)| draw(content, at, node, output, Camera::IDENTITY));
        let draws = wholes.flat_map(|whole| parts_of(content, whole));
        let faces = draws.filter(|draw| draw.mesh.topology().has_faces());
        let part = |mesh: &'a Mesh, world| (!mesh.has_pieces()).then(|| Part::new(mesh, world));
        let parts: Vec<_> =
            faces.map(|it| part(it.mesh, it.world.as_dmat4())).collect::<Option<_>>()?;
        parts.iter().any(|part| !part.mesh.vertices().is_empty()).then_some(Self { parts })
    }

    /// The distance from their middle within which half of the vertices lie. A backdrop has few, and
    /// so counts for little.
    pub fn size(&self) -> f64 {
        let step =
            self.parts.iter().map(|part| part.mesh.vertices().len()).sum::<usize>() / SAMPLES + 1;
        let mut points = Vec::new();
        let mut next = 0;
        for part in &self.parts {
            let vertices = part.mesh.vertices();
            while let Some(vertex) = vertices.get(next) {
                points.push(part.place(vertex.position));
                next += step;
            }
            next -= vertices.len();
        }
        let middle = DVec3::from([0, 1, 2].map(|axis| median(points.iter().map(|it| it[axis]))));
        median(points.iter().map(|point| point.distance(middle)))
    }

    /// How far the farthest thing may be from `point`.
    pub fn farthest(&self, point: DVec3) -> f64 {
        let reach = |part: &Part| {
            let [min, max] = part.corners();
            (point - min).abs().max((max - point).abs()).length()
        };
        self.parts.iter().map(reach).fold(0.0, f64::max)
    }

    /// How far the nearest surface is from `point`.
    pub fn nearest(&self, point: DVec3) -> f64 {
        let to_box = |[min, max]: [DVec3; 2]| point.distance(point.max(min).min(max));
        self.least(to_box, |corners| to_triangle(corners.map(|corner| corner - point)))
    }

    /// How many times `direction` goes from `start` to the first surface; infinite if it meets none.
    pub fn ahead(&self, start: DVec3, direction: DVec3) -> f64 {
        let to_box = |corners: [DVec3; 2]| {
            let [a, b] = corners.map(|corner| (corner - start) / direction);
            let entry = a.min(b).max_element().max(0.0);
            if entry > a.max(b).min_element() { f64::INFINITY } else { entry }
        };
        self.least(to_box, |corners| along_ray(corners.map(|corner| corner - start), direction))
    }

    /// The least that any triangle measures. A box never measures more than what is in it.
    fn least(
        &self,
        of_box: impl Fn([DVec3; 2]) -> f64 + Sync,
        of_triangle: impl Fn([DVec3; 3]) -> f64 + Sync,
    ) -> f64 {
        let mut parts: Vec<_> =
            self.parts.iter().map(|part| (of_box(part.corners()), part)).collect();
        parts.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut least = f64::INFINITY;
        for (bound, part) in parts {
            if bound >= least {
                break;
            }
            let lower = |least: f64, index| {
                let [a, b, c] = part.triangle(index);
                let may_be_less = of_box([a.min(b).min(c), a.max(b).max(c)]) < least;
                if may_be_less { least.min(of_triangle([a, b, c])) } else { least }
            };
            let triangles = (0..part.mesh.primitive_count()).into_par_iter();
            let jobs = triangles.with_min_len(TRIANGLES_PER_JOB).fold(|| least, lower);
            least = jobs.reduce(|| least, f64::min);
        }
        least
    }
}

impl<'a> Part<'a> {
    fn new(mesh: &'a Mesh, world: DMat4) -> Self {
        let world = DAffine3::from_mat4(world);
        let place = |corner: Vec3| world.transform_point3(corner.as_dvec3()).as_vec3();
        Self { mesh, world, bounds: Bounds::around(mesh.bounds().corners().map(place)) }
    }

    fn corners(&self) -> [DVec3; 2] {
        [self.bounds.min.as_dvec3(), self.bounds.max.as_dvec3()]
    }

    fn place(&self, position: Vec3) -> DVec3 {
        self.world.transform_point3(position.as_dvec3())
    }

    fn triangle(&self, index: usize) -> [DVec3; 3] {
        let vertex = |corner: usize| self.mesh.indices().map_or(corner, |all| all[corner] as usize);
        let corners = self.mesh.topology().corners(index);
        corners.map(|corner| self.place(self.mesh.vertices()[vertex(corner)].position))
    }
}

fn median(numbers: impl Iterator<Item = f64>) -> f64 {
    let mut numbers: Vec<_> = numbers.collect();
    let middle = numbers.len() / 2;
    *numbers.select_nth_unstable_by(middle, f64::total_cmp).1
}

/// The distance from the origin.
fn to_triangle(corners @ [a, b, c]: [DVec3; 3]) -> f64 {
    let normal = (b - a).cross(c - a).normalize_or_zero();
    if is_pierced(corners, normal) {
        return a.dot(normal).abs();
    }
    let to_edge = |from: DVec3, to: DVec3| {
        let edge = to - from;
        let share = -from.dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE);
        (from + edge * share.clamp(0.0, 1.0)).length()
    };
    to_edge(a, b).min(to_edge(b, c)).min(to_edge(c, a))
}

/// The same along a ray from the origin.
fn along_ray(corners @ [a, b, c]: [DVec3; 3], direction: DVec3) -> f64 {
    let normal = (b - a).cross(c - a);
    let steps = a.dot(normal) / direction.dot(normal);
    if steps > 0.0 && is_pierced(corners, direction) { steps } else { f64::INFINITY }
}

/// Whether the line through the origin along `direction` meets the triangle.
fn is_pierced([a, b, c]: [DVec3; 3], direction: DVec3) -> bool {
    let sides = DVec3::from([a.cross(b), b.cross(c), c.cross(a)].map(|it| it.dot(direction)));
    sides != DVec3::ZERO && (sides.min_element() >= 0.0 || sides.max_element() <= 0.0)
}
