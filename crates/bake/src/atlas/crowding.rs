//! Tells an atlas that is too small for its charts.

use std::collections::HashMap;

use goldraster_base::Error;
use goldraster_scene::scene::baking::Part;

use super::layout::{Atlas, Place};
use super::plane;
use super::texels::{Cover, by_texel};
use crate::world::World;

impl Atlas {
    /// What is amiss if the atlas is too small for its charts, but not so small that they do not fit.
    pub fn crowding(&self, parts: &[Part], world: &World, covers: &[Cover]) -> Option<Error> {
        let larger =
            format!("use a larger atlas, such as --atlas {}x{}", self.size.x * 2, self.size.y * 2);
        if let Some((count, part)) = shared_texels(self, world, covers) {
            let node = &parts[part].label;
            let message = format!(
                "the atlas is too small for the lightmap coordinates of {node}: \
                 {count} texels lie in two charts, whose light will interpolate"
            );
            return Some(Error::new(message).help(format!("{larger}, or --unwrap")));
        }
        let doubled =
            (0..self.uvs.len() as u32).map(|at| plane::double_area(self.corners(at)).abs());
        let fill = doubled.sum::<f64>() / 2.0 / self.size.as_dvec2().element_product();
        (self.places.contains(&Place::Unwrapped) && fill < 0.1).then(|| {
            let percent = fill * 100.0;
            Error::new(format!(
                "surfaces get only {percent:.0}% of the atlas, and the gaps between charts the rest"
            ))
            .help(format!("{larger}, or less --padding"))
        })
    }
}

/// How many texels lie in two of the given charts, and a part that has one of them.
fn shared_texels(atlas: &Atlas, world: &World, covers: &[Cover]) -> Option<(usize, usize)> {
    let part = |triangle: u32| world.triangles[triangle as usize].instance as usize;
    let is_own = |&triangle: &u32| matches!(atlas.places[part(triangle)], Place::Own(_));
    // Each triangle points to an earlier one of its chart, or to itself.
    let mut links: Vec<u32> = (0..atlas.uvs.len() as u32).collect();
    let mut first_at = HashMap::new();
    for triangle in (0..atlas.uvs.len() as u32).filter(is_own) {
        for uv in atlas.uvs[triangle as usize] {
            let other = *first_at.entry(uv.to_array().map(f32::to_bits)).or_insert(triangle);
            let a = chart(&mut links, triangle);
            let b = chart(&mut links, other);
            links[a.max(b) as usize] = a.min(b);
        }
    }
    let texels = by_texel(covers).filter(|texel| is_own(&texel[0].triangle));
    let mut shared = texels.filter(|texel| {
        let first = chart(&mut links, texel[0].triangle);
        texel.iter().any(|cover| chart(&mut links, cover.triangle) != first)
    });
    let first = shared.next()?[0].triangle;
    Some((1 + shared.count(), part(first)))
}

fn chart(links: &mut [u32], mut triangle: u32) -> u32 {
    while links[triangle as usize] != triangle {
        links[triangle as usize] = links[links[triangle as usize] as usize];
        triangle = links[triangle as usize];
    }
    triangle
}
