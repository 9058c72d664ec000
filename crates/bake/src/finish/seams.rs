//! Finds where a surface carries on in another part of the atlas.
//!
//! It looks over the edge of each chart with a ray, and so needs no shared vertices: it finds
//! the joins of modular pieces, and edges that meet in a T.

use glam::{DVec2, Vec3};
use rayon::prelude::*;

use crate::atlas::{Atlas, Face};
use crate::components::edge_keys;
use crate::light::Scenery;
use crate::options::BakeMethod;
use crate::trace::{Hit, Ray, Tracer};
use crate::world::{Instance, SurfacePoint, World};

/// Light is the same on both sides only if the cosine between the normals is at least this.
const SMOOTH: f32 = 0.95;

/// How far over an edge the ray looks, in texels.
const STEP: f32 = 0.05;

/// Two places in the atlas, in texels, that are one point of the world.
pub(super) type Seam = [DVec2; 2];

/// Two for each texel along every seam, from each side.
pub(super) fn find(scenery: &Scenery, atlas: &Atlas) -> Vec<Seam> {
    let world = &scenery.world;
    let solid = world.instances.par_iter().filter(|it| !it.is_decal && it.blending.is_none());
    let edges: Vec<_> = solid.flat_map_iter(|instance| outline(instance, atlas)).collect();
    let seams = edges.par_chunks(64).flat_map_iter(|edges| {
        let mut tracer = scenery.tracer(BakeMethod::Batched);
        let mut seams = Vec::new();
        edges
            .iter()
            .for_each(|&(face, side)| follow(world, atlas, &mut tracer, face, side, &mut seams));
        seams
    });
    seams.collect()
}

/// The sides of faces that have no neighbour in the atlas.
fn outline(instance: &Instance, atlas: &Atlas) -> Vec<(u32, usize)> {
    let mut edges = Vec::new();
    for face in atlas.faces_of(instance.triangles.clone()).filter(|&it| atlas.texels_of(it) > 0.0) {
        let Face { uvs, page, .. } = atlas.faces[face as usize];
        let keys = edge_keys(uvs.map(|uv| uv.extend(page as f32)));
        edges.extend((0_u8..).zip(keys).map(|(side, key)| (key, face, side)));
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
    let face = &atlas.faces[number as usize];
    let places = face.corners(world);
    let corners = atlas.corners(number);
    let [from, to, apex] = [0, 1, 2].map(|step| (side + step) % 3);
    let along = places[to] - places[from];
    let length = corners[from].distance(corners[to]);
    let texel = along.length() / length as f32;
    let inward = (places[apex] - places[from]).reject_from(along);
    let Some(inward) = inward.try_normalize().filter(|_| texel.is_finite()) else { return };
    let out = -inward * texel;
    let count = (2.0 * length).ceil() as u32;
    for step in 0..count {
        let barycentrics =
            Vec3::AXES[from].lerp(Vec3::AXES[to], (step as f32 + 0.5) / count as f32);
        let here = face.point(barycentrics);
        let (point, normal) = world.above(here);
        let up = normal * texel;
        let above = point + (out + 2.0 * up) * STEP;
        let down = Ray { origin: above, direction: -normal, t_max: 4.0 * STEP * texel };
        let Some(Hit { triangle, barycentrics: at }) = tracer.closest_hit(&down) else { continue };
        let flat_normal = world.triangles[triangle as usize].normal;
        let beyond =
            SurfacePoint { triangle, barycentrics: at, is_back: flat_normal.dot(up) < 0.0 };
        let Some(other) = atlas.face_at(beyond) else { continue };
        let there = barycentrics_of(point, atlas.faces[other as usize].corners(world), flat_normal);
        let seam = [place(corners, barycentrics), place(atlas.corners(other), there)];
        // Light must not be stitched through a wall that stands on the seam.
        let across = Ray::between(point + 0.5 * up - out, point + 0.5 * up + out);
        if world.normal(here).dot(world.normal(beyond)) >= SMOOTH
            && seam[0].distance(seam[1]) > 0.5
            && there.min_element() > -1.0
            && tracer.is_unoccluded(&across)
        {
            seams.push(seam);
        }
    }
}

/// Of the point in the triangle's plane that is nearest.
fn barycentrics_of(point: Vec3, corners: [Vec3; 3], normal: Vec3) -> Vec3 {
    let [a, b, c] = corners.map(|corner| (corner - point).as_dvec3());
    let areas = [b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(normal.as_dvec3()));
    Vec3::from(areas.map(|area| (area / areas.iter().sum::<f64>()) as f32))
}

fn place(corners: [DVec2; 3], barycentrics: Vec3) -> DVec2 {
    corners
        .into_iter()
        .zip(barycentrics.to_array())
        .map(|(corner, weight)| corner * f64::from(weight))
        .sum()
}
