//! The atlas that goldraster 0.1 made: every chart in a box of its own, on one page.
//!
//! Progress holds texels but not their places, so that release's progress means something only in
//! this layout, to the bit. That goes for the charts too.

use glam::{DVec2, UVec2};
use goldraster_scene::scene::baking::Part;
use rayon::prelude::*;

use super::flatten::{Chart, Facet};
use super::layout::{Atlas, Face};
use super::pack::Spot;
use super::{charts, given};
use crate::options::BakeOptions;
use crate::world::{Instance, World};

const USUAL_SIZE: [u32; 2] = [512; 2];
const USUAL_PADDING: u32 = 2;
const USUAL_FILL: f64 = 0.5;

/// Each halves the doubt about the scale.
const TRIES: usize = 12;

/// A level stretch of the outline of what is packed so far. It ends where the next starts.
#[derive(Clone, Copy)]
struct Ledge {
    start: u32,
    height: u32,
}

impl Atlas {
    /// `None` if the charts do not fit.
    pub fn first_layout(parts: &[Part], world: &World, options: &BakeOptions) -> Option<Self> {
        let faces = (0..world.triangles.len() as u32).map(Face::whole).collect();
        let mut atlas = Self::blank(options.atlas.unwrap_or(USUAL_SIZE).into(), faces, parts.len());
        atlas.is_first_layout = true;
        let own = |(part, it)| given::own_uvs(part, it, world).filter(|_| !options.unwrap);
        let own: Vec<_> = parts.iter().zip(&world.instances).map(own).collect();
        let needs = |at: usize| !parts[at].is_decal && !world.instances[at].triangles.is_empty();
        if given::form_one_atlas(parts, &own, needs) {
            for (part, uvs) in own.iter().enumerate().filter(|&(part, _)| needs(part)) {
                atlas.keep(world, part, uvs.as_ref()?, parts[part].lightmap_rect);
            }
            return Some(atlas);
        }
        let area: f64 = world.triangles.iter().map(|triangle| triangle.area()).sum();
        let texel = (area / (USUAL_FILL * atlas.size.as_dvec2().element_product())).sqrt();
        let charts = |(instance, own): (&Instance, &Option<Vec<_>>)| {
            let facet = |at: usize| Facet::new(world, &atlas.faces, at as u32);
            let facets: Vec<_> = instance.triangles.clone().map(facet).collect();
            match own.as_ref().filter(|uvs| given::fill_their_box(uvs)) {
                Some(uvs) => vec![Chart::of_own(facets, uvs)],
                None => charts::unwrap(&facets, texel),
            }
        };
        let charts: Vec<Chart> =
            world.instances.par_iter().zip(&own).flat_map_iter(charts).collect();
        let sizes: Vec<DVec2> = charts.iter().map(|chart| chart.size).collect();
        let boxes = pack(&sizes, atlas.size, options.padding.unwrap_or(USUAL_PADDING))?;
        for (chart, corners) in charts.iter().zip(boxes) {
            let corners = corners.map(|at| at.as_dvec2() + 0.5);
            chart.put(&mut atlas, world, &own, Spot { page: 0, corners, is_turned: false });
        }
        Some(atlas)
    }
}

/// The first and the last texel of each box. Each has `padding` texels to itself all round.
fn pack(sizes: &[DVec2], atlas: UVec2, padding: u32) -> Option<Vec<[UVec2; 2]>> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by(|&a, &b| sizes[b].y.total_cmp(&sizes[a].y));
    let fit = |scale: f64| fit(sizes, &order, scale, atlas, padding);
    let mut best = fit(0.0)?;
    let area: f64 = sizes.iter().map(|size| size.element_product()).sum();
    let longest = sizes.iter().fold(DVec2::ZERO, |longest, &size| longest.max(size));
    let by_area = (atlas.as_dvec2().element_product() / area).sqrt();
    let mut low = 0.0;
    let mut high = by_area.min((atlas.as_dvec2() / longest).min_element());
    for _ in 0..TRIES {
        let scale = f64::midpoint(low, high);
        match fit(scale) {
            Some(places) => {
                best = places;
                low = scale;
            }
            None => high = scale,
        }
    }
    Some(best)
}

/// Drops each box in turn on the lowest ledge that has room.
fn fit(
    sizes: &[DVec2],
    order: &[usize],
    scale: f64,
    atlas: UVec2,
    padding: u32,
) -> Option<Vec<[UVec2; 2]>> {
    let mut places = vec![[UVec2::ZERO; 2]; sizes.len()];
    let mut outline =
        vec![Ledge { start: 0, height: 0 }, Ledge { start: atlas.x, height: u32::MAX }];
    for &number in order {
        let span = (sizes[number] * scale).round().as_uvec2().max(UVec2::ONE);
        let room = span + 1 + 2 * padding;
        let (first, height) = lowest(&outline, room.x)?;
        if height + room.y > atlas.y {
            return None;
        }
        let start = outline[first].start;
        let end = outline[first].start + room.x;
        let last = outline.partition_point(|ledge| ledge.start <= end) - 1;
        let rest = Ledge { start: end, height: outline[last].height };
        outline.splice(first..=last, [Ledge { start, height: height + room.y }, rest]);
        outline.dedup_by_key(|ledge| ledge.height);
        let corner = UVec2::new(start, height) + padding;
        places[number] = [corner, corner + span];
    }
    Some(places)
}

/// The ledge at whose start a box of this width lies lowest, and how low.
fn lowest(outline: &[Ledge], width: u32) -> Option<(usize, u32)> {
    let mut best = None;
    let mut least = u32::MAX;
    for (first, ledge) in outline.iter().enumerate() {
        if ledge.height < least {
            let under = outline[first..].iter().take_while(|next| next.start < ledge.start + width);
            let height = under.fold(0, |height, next| next.height.max(height));
            if height < least {
                best = Some((first, height));
                least = height;
            }
        }
    }
    best
}
