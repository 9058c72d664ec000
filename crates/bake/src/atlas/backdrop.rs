//! A vast ground or dome needs fine texels only near the things that stand on it.

use glam::Vec3;
use goldraster_scene::Bounds;
use goldraster_scene::shaders::LightShape;

use crate::components::{Components, edge_keys, point_key};
use crate::world::World;

/// A backdrop has at least this area, and so many times that of all the things. Each of its smooth
/// surfaces is `WIDER` times as wide as any of theirs.
const VAST: f64 = 2500.0;
const DWARFS: f64 = 8.0;
const WIDER: f32 = 4.0;

/// A surface is smooth where the cosine between its triangles' normals is at least this.
const SMOOTH: f32 = 0.7;

/// Beyond this many, things are lumped together.
const MOST_THINGS: usize = 256;

pub(super) struct Backdrop {
    /// For each triangle, whether it is a part of it.
    holds: Vec<bool>,
    things: Vec<Thing>,
    /// The scale far from everything.
    least: f32,
}

struct Thing {
    bounds: Bounds,
    /// How far from it texels have their full density. Beyond, they grow with the distance.
    reach: f32,
}

impl Thing {
    fn new(bounds: Bounds) -> Self {
        let size = bounds.max - bounds.min;
        Self {
            bounds,
            reach: (2.0 * size.min_element()).min(size.length() / 3.0) + size.length() / 8.0,
        }
    }

    fn distance(&self, point: Vec3) -> f32 {
        point.distance(point.clamp(self.bounds.min, self.bounds.max))
    }
}

impl Backdrop {
    /// Among the triangles that `may_be` one.
    pub fn find(world: &World, may_be: impl Fn(u32) -> bool) -> Option<Self> {
        let triangle = |at: u32| &world.triangles[at as usize];
        let all = || 0..world.triangles.len() as u32;
        let bounds = |all: &[u32]| Bounds::around(all.iter().flat_map(|&at| triangle(at).corners));
        let mut rest: f64 = world.triangles.iter().map(|it| it.area()).sum();
        let total = Some(rest).filter(|&total| total >= VAST)?;
        let edges = all().flat_map(|at| edge_keys(triangle(at).corners).map(|key| (key, at)));
        let is_smooth = |a: u32, b: u32| triangle(a).normal.dot(triangle(b).normal) >= SMOOTH;
        let surfaces = Components::new(world.triangles.len(), edges, is_smooth).groups(all());
        let width = |Bounds { min, max }| min.distance(max);
        let mut surfaces: Vec<_> =
            surfaces.into_iter().map(|it| (width(bounds(&it)), it)).collect();
        surfaces.sort_by(|a, b| b.0.total_cmp(&a.0));
        let count = 1 + surfaces.windows(2).position(|pair| {
            rest -= pair[0].1.iter().map(|&at| triangle(at).area()).sum::<f64>();
            total - rest > DWARFS * rest && pair[0].0 > WIDER * pair[1].0
        })?;

        let mut backdrop =
            Self { holds: vec![false; world.triangles.len()], things: Vec::new(), least: 1.0 };
        let (vast, small) = surfaces.split_at(count);
        for &at in vast.iter().flat_map(|(_, surface)| surface) {
            backdrop.holds[at as usize] = may_be(at);
        }
        let small = || small.iter().flat_map(|(_, surface)| surface).copied();
        let corners = small().flat_map(|at| triangle(at).corners.map(|it| (point_key(it), at)));
        let shells = Components::new(world.triangles.len(), corners, |_, _| true).groups(small());
        let mut things: Vec<_> = shells.iter().map(|shell| Thing::new(bounds(shell))).collect();
        things.sort_by(|a, b| b.reach.total_cmp(&a.reach));
        things.into_iter().for_each(|thing| backdrop.add(thing));
        let usual_reach = backdrop.things[0].reach;
        for light in &world.lights {
            if let LightShape::Lamp { position, radius, .. } = light.shape {
                let bounds = Bounds { min: position, max: position };
                backdrop.add(Thing { bounds, reach: usual_reach.min(radius / 2.0) });
            }
        }
        // The far parts get about half as many texels as the things and what is around them.
        let around = backdrop.things.iter().map(|it| 8.0 * f64::from(it.reach * it.reach));
        let near = rest.max(0.0) + around.sum::<f64>();
        backdrop.least = power_of_two_below((near / (2.0 * total)).sqrt().max(1e-5) as f32);
        (backdrop.least < 0.5).then_some(backdrop)
    }

    fn add(&mut self, thing: Thing) {
        let middle = thing.bounds.min.midpoint(thing.bounds.max);
        let is_full = self.things.len() == MOST_THINGS;
        let others = self.things.iter_mut();
        match others.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle))) {
            Some(other) if is_full || other.distance(middle) + thing.reach < other.reach / 2.0 => {
                let corners = [thing.bounds, other.bounds].map(|it| [it.min, it.max]);
                other.bounds = Bounds::around(corners.into_iter().flatten());
            }
            _ => self.things.push(thing),
        }
    }

    pub fn holds(&self, triangle: u32) -> bool {
        self.holds[triangle as usize]
    }

    /// Whether the density should change along an edge. It is the same from either end.
    pub fn cuts(&self, from: Vec3, to: Vec3) -> bool {
        let length = from.distance(to);
        self.things.iter().any(|thing| {
            let distance = thing.distance(from.midpoint(to));
            length > 1.5 * distance.max(2.0 * thing.reach)
                && thing.reach > self.least * (distance - length)
        })
    }

    /// The scale of a face: a power of two, so that neighbours share charts.
    pub fn scale(&self, corners: [Vec3; 3]) -> f32 {
        let middle = corners.iter().sum::<Vec3>() / 3.0;
        let radius = corners.iter().map(|corner| corner.distance(middle)).fold(0.0, f32::max);
        let near = |it: &Thing| it.reach / (it.distance(middle) - radius / 2.0).max(it.reach);
        let scale = self.things.iter().map(near).fold(self.least, f32::max);
        power_of_two_below(scale * 1.4)
    }
}

fn power_of_two_below(number: f32) -> f32 {
    f32::from_bits(number.to_bits() >> 23 << 23)
}
