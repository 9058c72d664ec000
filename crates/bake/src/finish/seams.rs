//! Finds where a surface carries on in another part of the atlas.
//!
//! It looks over the edge of each chart with a ray, and so needs no shared vertices: it finds
//! the joins of modular pieces, and edges that meet in a T.

use glam::{DVec2, Vec3};
use rayon::prelude::*;

use crate::atlas::Atlas;
use crate::light::Scenery;
use crate::options::BakeMethod;
use crate::trace::{Ray, Tracer};
use crate::world::{Instance, Triangle, World};

/// Light is the same on both sides only if the cosine between the normals is at least this.
const SMOOTH: f32 = 0.95;

/// How far over an edge the ray looks, in texels.
const STEP: f32 = 0.05;

/// Two places in the atlas, in texels, that are one point of the world.
pub(super) type Seam = [DVec2; 2];

/// Two for each texel along every seam, from each side.
pub(super) fn find(scenery: &Scenery, atlas: &Atlas) -> Vec<Seam> {
    let world = &scenery.world;
    let solid = world.instances.par_iter().filter(|instance| !instance.is_decal);
    let edges: Vec<_> = solid.flat_map_iter(|instance| outline(instance, atlas)).collect();
    let seams = edges.par_chunks(64).flat_map_iter(|edges| {
        let mut tracer = scenery.tracer(BakeMethod::Batched);
        let mut seams = Vec::new();
        edges.iter().for_each(|&(triangle, side)| {
            follow(world, atlas, &mut tracer, triangle, side, &mut seams)
        });
        seams
    });
    seams.collect()
}

/// The sides of triangles that have no neighbour in the atlas.
fn outline(instance: &Instance, atlas: &Atlas) -> Vec<(u32, usize)> {
    let mut edges = Vec::new();
    for triangle in instance.triangles.clone() {
        let uvs = atlas.uvs[triangle].map(|uv| uv.to_array().map(f32::to_bits));
        let ends =
            |side: usize| (uvs[side].min(uvs[(side + 1) % 3]), uvs[side].max(uvs[(side + 1) % 3]));
        edges.extend((0..3).map(|side| (ends(side), triangle as u32, side as u8)));
    }
    edges.sort_unstable();
    let lone = edges.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() == 1);
    lone.map(|same| (same[0].1, same[0].2.into())).collect()
}

fn follow(
    world: &World,
    atlas: &Atlas,
    tracer: &mut Tracer,
    number: u32,
    side: usize,
    seams: &mut Vec<Seam>,
) {
    let triangle = &world.triangles[number as usize];
    let corners = atlas.corners(number);
    let [from, to, apex] = [0, 1, 2].map(|step| (side + step) % 3);
    let along = triangle.corners[to] - triangle.corners[from];
    let length = corners[from].distance(corners[to]);
    let texel = along.length() / length as f32;
    let inward = (triangle.corners[apex] - triangle.corners[from]).reject_from(along);
    let Some(inward) = inward.try_normalize().filter(|_| texel.is_finite()) else { return };
    let out = -inward * texel;
    let up = triangle.normal * texel;
    let count = (2.0 * length).ceil() as u32;
    for step in 0..count {
        let barycentrics =
            Vec3::AXES[from].lerp(Vec3::AXES[to], (step as f32 + 0.5) / count as f32);
        let point = triangle.ray_origin(barycentrics, triangle.normal);
        let above = point + (out + 2.0 * up) * STEP;
        let down = Ray { origin: above, direction: -triangle.normal, t_max: 4.0 * STEP * texel };
        let Some(hit) = tracer.closest_hit(&down) else { continue };
        let other = &world.triangles[hit.triangle as usize];
        let there = barycentrics_of(point, other);
        let seam = [place(corners, barycentrics), place(atlas.corners(hit.triangle), there)];
        let is_smooth =
            world.normal(triangle, barycentrics).dot(world.normal(other, hit.barycentrics))
                >= SMOOTH;
        // Light must not be stitched through a wall that stands on the seam.
        let across = Ray::between(point + 0.5 * up - out, point + 0.5 * up + out);
        if is_smooth
            && seam[0].distance(seam[1]) > 0.5
            && there.min_element() > -1.0
            && tracer.is_unoccluded(&across)
        {
            seams.push(seam);
        }
    }
}

/// Of the point in the triangle's plane that is nearest.
fn barycentrics_of(point: Vec3, triangle: &Triangle) -> Vec3 {
    let [a, b, c] = triangle.corners.map(|corner| (corner - point).as_dvec3());
    let areas =
        [b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(triangle.normal.as_dvec3()));
    Vec3::from(areas.map(|area| (area / areas.iter().sum::<f64>()) as f32))
}

fn place(corners: [DVec2; 3], barycentrics: Vec3) -> DVec2 {
    corners
        .into_iter()
        .zip(barycentrics.to_array())
        .map(|(corner, weight)| corner * f64::from(weight))
        .sum()
}
