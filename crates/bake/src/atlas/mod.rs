//! Where each triangle lies in the lightmap.

mod charts;
mod flatten;
mod given;
mod overlap;
mod pack;
mod plane;
mod texels;

use glam::{DVec2, UVec2, Vec2, Vec4};
use rayon::prelude::*;

use super::BakeOptions;
use super::world::{Surface, World};
use crate::{Error, Result};
use flatten::Chart;
use goldraster_scene::scene::Part;
pub(super) use texels::{Cover, Footprint, by_texel};

/// About how much of an atlas its charts end up covering.
const USUAL_FILL: f64 = 0.5;

pub(super) struct Atlas {
    pub size: UVec2,
    /// The corners of each of the world's triangles, from 0 to 1.
    pub uvs: Vec<[Vec2; 3]>,
    /// One for each part.
    pub places: Vec<Place>,
}

/// How a part came by its texels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    /// Its own lightmap coordinates, within this rectangle.
    Own(Vec4),
    Unwrapped,
    /// It has none.
    Nowhere,
}

impl Atlas {
    pub fn new(parts: &[Part], world: &World, options: &BakeOptions) -> Result<Self> {
        let mut atlas = Self {
            size: options.atlas.into(),
            uvs: vec![[Vec2::ZERO; 3]; world.triangles.len()],
            places: vec![Place::Nowhere; parts.len()],
        };
        let own = |(part, surface)| match options.unwrap {
            true => Ok(None),
            false => given::own_uvs(part, surface, world),
        };
        let own: Vec<_> = parts.par_iter().zip(&world.surfaces).map(own).collect();
        let own = own.into_iter().collect::<Result<Vec<_>>>()?;
        if given::form_one_atlas(parts, world, &own) {
            for (part, uvs) in own.iter().enumerate().filter(|(part, _)| !parts[*part].is_decal) {
                uvs.iter().for_each(|uvs| atlas.keep(world, part, uvs, parts[part].lightmap_rect));
            }
        } else {
            let own: Vec<_> =
                own.into_iter().map(|uvs| uvs.filter(|uvs| given::fill_their_box(uvs))).collect();
            atlas.arrange(world, &own, options.padding)?;
        }
        Ok(atlas)
    }

    /// Packs one chart for each part that has its `own` coordinates, and unwraps the others.
    fn arrange(
        &mut self,
        world: &World,
        own: &[Option<Vec<[Vec2; 3]>>],
        padding: u32,
    ) -> Result<()> {
        let area: f64 = world.triangles.iter().map(|triangle| triangle.area()).sum();
        let texel = (area / (USUAL_FILL * self.size.as_dvec2().element_product())).sqrt();
        let charts = |(surface, own): (&Surface, &Option<Vec<_>>)| match own {
            Some(uvs) => vec![Chart::of_own(world, surface, uvs)],
            None => charts::unwrap(world, surface, texel),
        };
        let charts: Vec<Chart> = world.surfaces.par_iter().zip(own).flat_map_iter(charts).collect();
        let sizes: Vec<DVec2> = charts.iter().map(|chart| chart.size).collect();
        for (chart, [start, end]) in charts.iter().zip(pack::pack(&sizes, self.size, padding)?) {
            // A chart runs from one texel's centre to another's, so filtering stays within it.
            let [start, end] = [start, end].map(|at| (at.as_dvec2() + 0.5) / self.size.as_dvec2());
            let place = |at: DVec2| (start + (end - start) * at).as_vec2();
            let part = world.triangles[chart.triangles[0] as usize].surface as usize;
            if let Some(uvs) = &own[part] {
                let [min, max] = plane::bounds(uvs.iter().flatten().map(|uv| uv.as_dvec2()));
                let [low, high] = [0.0, 1.0].map(|side| place((side - min) / (max - min)));
                self.keep(world, part, uvs, Vec4::new(low.x, low.y, high.x, high.y));
                continue;
            }
            self.places[part] = Place::Unwrapped;
            for (&triangle, corners) in chart.triangles.iter().zip(&chart.corners) {
                self.uvs[triangle as usize] = corners.map(place);
            }
        }
        Ok(())
    }

    fn keep(&mut self, world: &World, part: usize, own: &[[Vec2; 3]], rect: Vec4) {
        self.places[part] = Place::Own(rect);
        for (uvs, own) in self.uvs[world.surfaces[part].triangles.clone()].iter_mut().zip(own) {
            *uvs = own.map(|uv| given::within(rect, uv));
        }
    }

    /// A triangle's corners, in texels.
    pub fn corners(&self, triangle: u32) -> [DVec2; 3] {
        self.uvs[triangle as usize].map(|uv| uv.as_dvec2() * self.size.as_dvec2())
    }

    /// What is amiss if the atlas is too small for its charts, but not so small that they do not fit.
    pub fn crowding(&self, parts: &[Part], world: &World, covers: &[Cover]) -> Option<Error> {
        let larger =
            format!("use a larger atlas, such as --atlas {}x{}", self.size.x * 2, self.size.y * 2);
        if let Some((count, part)) = given::shared_texels(self, world, covers) {
            let node = &parts[part].label;
            let message = format!(
                "the atlas is too small for the lightmap coordinates of {node}: \
                 {count} texels lie in two charts, whose light will mix"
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
