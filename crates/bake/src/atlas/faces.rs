//! Which sides of which triangles get texels, in what pieces, and how densely.

use glam::Vec3;
use goldraster_core::Cull;
use goldraster_scene::scene::baking::Part;
use rayon::prelude::*;

use super::backdrop::Backdrop;
use super::layout::Face;
use crate::world::{Back, Triangle, World, interpolate};

/// The scale of a back that has even light, and of one that has none.
const SKY_SCALE: f32 = 0.25;
const DARK_SCALE: f32 = 1.0 / 64.0;

/// Beside the things on it, a backdrop keeps at least this share of their scale.
const LEAST_RATION: f32 = 0.25;

/// A float holds the barycentrics of so many cuts exactly.
const MOST_CUTS: u32 = 40;

/// Every triangle's front, and the backs that can be seen. No edge, times its scale, is longer than
/// `longest`. If `is_rationed`, they share a fixed number of texels.
pub(super) fn of_level(
    parts: &[Part],
    world: &World,
    longest: f32,
    is_rationed: bool,
) -> Vec<Face> {
    let part = |at: u32| &parts[world.triangles[at as usize].instance as usize];
    let backdrop = Backdrop::find(world, |at| part(at).lightmap_scale == 1.0);
    let faces = (0..world.triangles.len() as u32).into_par_iter().flat_map_iter(|number| {
        let triangle = &world.triangles[number as usize];
        let backdrop = backdrop.as_ref().filter(|backdrop| backdrop.holds(number));
        let scale_of =
            |corners| backdrop.map_or(part(number).lightmap_scale, |it| it.scale(corners));
        let cuts = |from: Vec3, to: Vec3| {
            backdrop.is_some_and(|it| it.cuts(from, to))
                || (longest.is_finite()
                    && from.distance(to) * scale_of([from.midpoint(to); 3]) > longest)
        };
        let mut pieces = Vec::new();
        bisect(triangle, Vec3::AXES, MOST_CUTS, &cuts, &mut pieces);
        let is_cut = pieces.len() > 1;
        let mut faces = Vec::new();
        for piece in pieces {
            let mut front = Face { piece: is_cut.then_some(piece), ..Face::whole(number) };
            front.scale = scale_of(front.corners(world));
            faces.push(front);
            faces.extend(back_of(front, world));
        }
        faces
    });
    let mut faces: Vec<_> = faces.collect();
    if let Some(backdrop) = backdrop.filter(|_| is_rationed) {
        ration(&mut faces, &backdrop, world);
    }
    faces
}

/// Brings a backdrop's texels down towards as many as all else has.
fn ration(faces: &mut [Face], backdrop: &Backdrop, world: &World) {
    let mut needs = [0.0; 2];
    faces.iter().for_each(|it| needs[usize::from(backdrop.holds(it.triangle))] += it.need(world));
    let share = ((needs[0] / needs[1]).sqrt() as f32).clamp(LEAST_RATION, 1.0);
    faces.iter_mut().filter(|it| backdrop.holds(it.triangle)).for_each(|it| it.scale *= share);
}

/// For meshes that bring an atlas: the fronts as they are, and the backs of parts that are lit from
/// behind.
pub(super) fn of_given(world: &World) -> Vec<Face> {
    let mut faces = Vec::new();
    for instance in &world.instances {
        let triangles = &world.triangles[instance.triangles.clone()];
        let is_lit = triangles.iter().any(|it| !matches!(it.back, Back::Solid | Back::Dark));
        for front in instance.triangles.clone().map(|at| Face::whole(at as u32)) {
            faces.push(front);
            faces.extend(back_of(front, world).filter(|_| is_lit));
        }
    }
    faces
}

fn back_of(front: Face, world: &World) -> Option<Face> {
    let triangle = &world.triangles[front.triangle as usize];
    let scale = match triangle.back {
        Back::Solid => return None,
        Back::Dark => DARK_SCALE,
        Back::Sky => SKY_SCALE,
        Back::Open | Back::Twin => 1.0,
    };
    let is_seen = world.instance(triangle).cull != Cull::Back && front.scale > 0.0;
    is_seen.then_some(Face { is_back: true, scale: front.scale * scale, ..front })
}

/// Halves the longest edge that `cuts` picks, again and again. An edge's fate depends on its ends
/// alone, so the triangles on its two sides stay joined.
fn bisect(
    triangle: &Triangle,
    piece: [Vec3; 3],
    cuts_left: u32,
    cuts: &impl Fn(Vec3, Vec3) -> bool,
    pieces: &mut Vec<[Vec3; 3]>,
) {
    let corners = piece.map(|at| interpolate(triangle.corners, at));
    let length = |&side: &usize| corners[side].distance(corners[(side + 1) % 3]);
    let sides =
        (0..3).filter(|&side| cuts_left > 0 && cuts(corners[side], corners[(side + 1) % 3]));
    let Some(side) = sides.max_by(|a, b| length(a).total_cmp(&length(b))) else {
        return pieces.push(piece);
    };
    let [from, to, apex] = [0, 1, 2].map(|step| piece[(side + step) % 3]);
    for half in [[from, from.midpoint(to), apex], [from.midpoint(to), to, apex]] {
        bisect(triangle, half, cuts_left - 1, cuts, pieces);
    }
}
