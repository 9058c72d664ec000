//! Finds where a surface carries on in another part of the atlas.
//!
//! It looks over the edge of each chart with a view, and so needs no shared vertices: it finds
//! the joins of modular pieces, and edges that meet in a T.

use glam::{DVec2, Vec3};
use rayon::prelude::*;

use crate::BakeMethod;
use crate::atlas::Atlas;
use crate::light::Scenery;
use crate::views::{Eye, View};
use crate::world::{Surface, Triangle, World};

/// Light is the same on both sides only if the cosine between the normals is at least this.
const SMOOTH: f32 = 0.95;

/// How far over an edge the view looks, in texels.
const STEP: f32 = 0.05;

/// Two places in the atlas, in texels, that are one point of the world.
pub(super) type Seam = [DVec2; 2];

/// Two for each texel along every seam, from each side.
pub(super) fn find(scenery: &Scenery, atlas: &Atlas) -> Vec<Seam> {
    let world = &scenery.world;
    let solid = world.surfaces.par_iter().filter(|surface| !surface.is_decal);
    let edges: Vec<_> = solid.flat_map_iter(|surface| outline(surface, atlas)).collect();
    let seams = edges.par_chunks(64).flat_map_iter(|edges| {
        let (mut eye, mut seams) = (scenery.eye(BakeMethod::Batched), Vec::new());
        edges.iter().for_each(|&(triangle, side)| {
            follow(world, atlas, &mut eye, triangle, side, &mut seams)
        });
        seams
    });
    seams.collect()
}

/// The sides of triangles that have no neighbour in the atlas.
fn outline(surface: &Surface, atlas: &Atlas) -> Vec<(u32, usize)> {
    let mut edges = Vec::new();
    for triangle in surface.triangles.clone() {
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
    eye: &mut Eye,
    number: u32,
    side: usize,
    seams: &mut Vec<Seam>,
) {
    let (triangle, corners) = (&world.triangles[number as usize], atlas.corners(number));
    let [from, to, apex] = [0, 1, 2].map(|step| (side + step) % 3);
    let along = triangle.corners[to] - triangle.corners[from];
    let length = corners[from].distance(corners[to]);
    let texel = along.length() / length as f32;
    let inward = (triangle.corners[apex] - triangle.corners[from]).reject_from(along);
    let Some(inward) = inward.try_normalize().filter(|_| texel.is_finite()) else { return };
    let (out, up, count) = (-inward * texel, triangle.normal * texel, (2.0 * length).ceil() as u32);
    for step in 0..count {
        let weights = Vec3::AXES[from].lerp(Vec3::AXES[to], (step as f32 + 0.5) / count as f32);
        let point = triangle.stand(weights, triangle.normal);
        let above = point + (out + 2.0 * up) * STEP;
        let down = View { origin: above, direction: -triangle.normal, reach: 4.0 * STEP * texel };
        let Some(sight) = eye.see(&down) else { continue };
        let other = &world.triangles[sight.triangle as usize];
        let there = weights_of(point, other);
        let seam = [place(corners, weights), place(atlas.corners(sight.triangle), there)];
        let is_smooth =
            world.normal(triangle, weights).dot(world.normal(other, sight.weights)) >= SMOOTH;
        // Light must not be stitched through a wall that stands on the seam.
        let across = View::between(point + 0.5 * up - out, point + 0.5 * up + out);
        if is_smooth
            && seam[0].distance(seam[1]) > 0.5
            && there.min_element() > -1.0
            && eye.is_clear(&across)
        {
            seams.push(seam);
        }
    }
}

/// Of the point in the triangle's plane that is nearest.
fn weights_of(point: Vec3, triangle: &Triangle) -> Vec3 {
    let [a, b, c] = triangle.corners.map(|corner| (corner - point).as_dvec3());
    let areas =
        [b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(triangle.normal.as_dvec3()));
    Vec3::from(areas.map(|area| (area / areas.iter().sum::<f64>()) as f32))
}

fn place(corners: [DVec2; 3], weights: Vec3) -> DVec2 {
    corners
        .into_iter()
        .zip(weights.to_array())
        .map(|(corner, weight)| corner * f64::from(weight))
        .sum()
}
