//! Fits charts into pages by their outlines, the large ones first. Small ones fill their holes.

use std::cmp::Reverse;

use glam::{DVec2, UVec2, Vec2Swizzles, Vec4};
use rayon::prelude::*;

use super::flatten::Chart;
use super::footprint::Footprint;
use super::given::OwnUvs;
use super::layout::{Atlas, Place};
use super::page::Page;
use crate::world::World;

/// Each halves the doubt about the scale.
const TRIES: usize = 9;

/// Charts that fill this share of a page are packed as one batch, so that parts stay together.
const BATCH: f64 = 0.8;

/// Where a chart lies.
#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    pub page: u32,
    /// Of its box, in texels.
    pub corners: [DVec2; 2],
    /// Whether x and y have changed places.
    pub is_turned: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Packer<'a> {
    pub charts: &'a [Chart],
    pub size: UVec2,
    pub padding: Option<u32>,
}

impl Packer<'_> {
    /// On one page, at a scale that is as large as it can be.
    pub fn fill(self) -> Option<Vec<Spot>> {
        let boxes: f64 = self.charts.iter().map(|chart| chart.size.element_product()).sum();
        let longest = self.charts.iter().map(|it| it.size.max_element()).fold(0.0, f64::max);
        // Few charts cover less than a quarter of their boxes.
        let by_area = 2.0 * (self.size.as_dvec2().element_product() / boxes).sqrt();
        let mut low = 0.0;
        let mut high = by_area.min(f64::from(self.size.max_element()) / longest);
        let mut best = None;
        for _ in 0..TRIES {
            let scale = f64::midpoint(low, high);
            match self.at_scale(scale, 1) {
                Some(spots) => (best, low) = (Some(spots), scale),
                None => high = scale,
            }
        }
        best.or_else(|| self.at_scale(0.0, 1))
    }

    /// At `scale` texels to a unit.
    pub fn at_scale(self, scale: f64, most_pages: u32) -> Option<Vec<Spot>> {
        let footprints = |chart: &Chart| {
            // A part's own coordinates are placed by a rectangle, which cannot turn them.
            let turns = [false, true].into_iter().take(if chart.own_box.is_some() { 1 } else { 2 });
            turns.map(|it| Footprint::new(chart, it, scale, self.padding)).collect::<Vec<_>>()
        };
        let footprints: Vec<_> = self.charts.par_iter().map(footprints).collect();
        let room = self.size.as_dvec2().element_product();
        let mut needed = 0.0;
        let mut order = Vec::new();
        for (number, ways) in footprints.iter().enumerate() {
            let batch = if most_pages > 1 { (needed / (BATCH * room)) as usize } else { 0 };
            order.push((batch, Reverse(ways[0].size.element_sum()), number));
            needed += ways[0].texels() as f64;
        }
        if needed > room * f64::from(most_pages) {
            return None;
        }
        order.sort_unstable();
        let mut pages = vec![Page::new(self.size)];
        let mut spots = vec![Spot::default(); self.charts.len()];
        for (_, _, number) in order {
            let ways = &footprints[number];
            let mut newest_first = (0..).zip(&mut pages).collect::<Vec<_>>().into_iter().rev();
            spots[number] = match newest_first.find_map(|(at, page)| drop_in(ways, page, at)) {
                Some(spot) => spot,
                None => {
                    // A page is added if it can be. Otherwise the last is searched in full.
                    if pages.len() < most_pages as usize {
                        pages.push(Page::new(self.size));
                    }
                    let last = pages.len() - 1;
                    pages[last].forget();
                    drop_in(ways, &mut pages[last], last as u32)?
                }
            };
        }
        Some(spots)
    }
}

/// Takes the place where one of a chart's footprints ends highest.
fn drop_in(ways: &[Footprint], page: &mut Page, number: u32) -> Option<Spot> {
    let found = ways.iter().filter_map(|way| Some((way, page.find(way)?)));
    let (way, place) = found.min_by_key(|(way, place)| place.y + way.size.y)?;
    page.take(way, place);
    let corners = way.corners.map(|corner| corner + place.as_dvec2());
    Some(Spot { page: number, corners, is_turned: way.is_turned })
}

impl Chart {
    /// Gives its faces their coordinates. `own` has each part's.
    pub(super) fn put(&self, atlas: &mut Atlas, world: &World, own: &[Option<OwnUvs>], spot: Spot) {
        let [start, end] = spot.corners.map(|corner| corner / atlas.size.as_dvec2());
        let place = |at: DVec2| {
            (start + (end - start) * if spot.is_turned { at.yx() } else { at }).as_vec2()
        };
        let part = atlas.faces[self.faces[0] as usize].part(world);
        atlas.pages = atlas.pages.max(spot.page + 1);
        self.faces.iter().for_each(|&face| atlas.faces[face as usize].page = spot.page);
        if let (Some([min, max]), Some(uvs)) = (self.own_box, &own[part]) {
            let [low, high] = [0.0, 1.0].map(|side| place((side - min) / (max - min)));
            return atlas.keep(world, part, uvs, Vec4::new(low.x, low.y, high.x, high.y));
        }
        if atlas.places[part] == Place::Nowhere {
            atlas.places[part] = Place::Unwrapped;
        }
        for (&face, corners) in self.faces.iter().zip(&self.corners) {
            atlas.faces[face as usize].uvs = corners.map(place);
        }
    }
}
