//! Which neighbours in the atlas are neighbours in the world, with no wall or crease between them.
//! Light is shared only along these links.

use glam::{IVec2, Vec3};
use rayon::prelude::*;

use crate::canvas::{Canvas, NONE};
use crate::light::Scenery;
use crate::options::BakeMethod;
use crate::trace::{Ray, Tracer};
use crate::world::SurfacePoint;

/// Texels are linked only if the cosine between their normals is at least this, and they are at
/// most so many texels apart.
const SMOOTH: f32 = 0.9;
const FARTHEST: f32 = 5.0;

/// How far above a flat surface a ray runs, as a share of its length.
const LIFT: f32 = 0.005;

pub(crate) struct Links {
    /// Along x and along y: the number of the texel before each, and of the one after it.
    pub axes: [Vec<[u32; 2]>; 2],
    /// Whether no wall runs through a texel or past it.
    pub is_clear: Vec<bool>,
    /// Whether something stands on a part of it.
    pub is_split: Vec<bool>,
}

/// A point of a texel.
#[derive(Clone, Copy, Default)]
struct Site {
    origin: Vec3,
    flat_normal: Vec3,
    normal: Vec3,
    texel_size: f32,
}

impl Links {
    pub fn new(scenery: &Scenery, canvas: &Canvas) -> Self {
        let world = &scenery.world;
        let tracer = || scenery.tracer(BakeMethod::Batched);
        let site = |point: SurfacePoint, texel_size| {
            let (origin, flat_normal) = world.above(point);
            Site { origin, flat_normal, normal: world.normal(point), texel_size }
        };
        let sites = canvas.map(
            |_| true,
            || (),
            |(), _, face, area| site(area.middle(), canvas.atlas.texel_size(world, face)),
        );
        let numbers = || (0..sites.len()).into_par_iter().with_min_len(1024);

        // For the texel after each along each axis, if it is covered: whether the way there is open.
        let ahead = numbers().map_init(tracer, |tracer, number| {
            IVec2::AXES.map(|step| {
                let next = canvas.beside(number, step)?;
                let [a, b] = [&sites[number], &sites[next]];
                let is_near =
                    a.origin.distance(b.origin) < FARTHEST * a.texel_size.min(b.texel_size);
                Some(is_near && sees(tracer, a, b))
            })
        });
        let ahead: Vec<[Option<bool>; 2]> = ahead.collect();
        let is_broken = |number: usize| {
            let behind = |axis: usize| ahead[canvas.beside(number, -IVec2::AXES[axis])?][axis];
            ahead[number].contains(&Some(false)) || (0..2).any(|axis| behind(axis) == Some(false))
        };
        let is_broken: Vec<bool> = numbers().map(is_broken).collect();
        let is_by_a_wall = |number: usize| canvas.around(number).any(|next| is_broken[next]);
        let is_by_a_wall: Vec<bool> = numbers().map(is_by_a_wall).collect();

        let may_be_split = |number| is_by_a_wall[number] || canvas.around(number).count() < 9;
        let is_split = canvas.map(may_be_split, tracer, |tracer, number, _, area| {
            area.extremes().any(|point| !sees(tracer, &sites[number], &site(point, 0.0)))
        });

        // A split texel may hold the light of two rooms, so it shares only with its like.
        let axes = [0, 1].map(|axis| {
            let step = IVec2::AXES[axis];
            let link = |from: usize, to: usize| {
                ahead[from][axis] == Some(true)
                    && sites[from].normal.dot(sites[to].normal) >= SMOOTH
                    && is_split[from] == is_split[to]
            };
            let pair = |number: usize| {
                let before = canvas.beside(number, -step).filter(|&it| link(it, number));
                let after = canvas.beside(number, step).filter(|&it| link(number, it));
                [before, after].map(|it| it.map_or(NONE, |it| it as u32))
            };
            numbers().map(pair).collect()
        });
        let is_clear = is_by_a_wall.iter().zip(&is_split).map(|(a, b)| !a && !b).collect();
        Self { axes, is_clear, is_split }
    }

    /// The texels that one is linked to.
    pub fn of(&self, number: usize) -> impl Iterator<Item = usize> {
        let all = self.axes.iter().flat_map(move |axis| axis[number]);
        all.filter(|&next| next != NONE).map(|next| next as usize)
    }
}

/// Whether nothing stands between two points. The ray runs high enough to clear the surface's bend.
fn sees(tracer: &mut Tracer, a: &Site, b: &Site) -> bool {
    let lift = a.origin.distance(b.origin) * (LIFT + 0.5 * a.flat_normal.distance(b.flat_normal));
    let [from, to] = [a, b].map(|site| site.origin + site.flat_normal * lift);
    from == to || tracer.is_unoccluded(&Ray::between(from, to))
}
