//! Gives each part its place: by its own coordinates, or by unwrapping and packing.

use glam::{DVec2, Vec2, Vec4};
use goldraster_base::Result;
use goldraster_scene::scene::baking::Part;
use rayon::prelude::*;

use super::flatten::Chart;
use super::layout::{Atlas, Place};
use super::{charts, given, pack, plane};
use crate::options::BakeOptions;
use crate::world::{Instance, World};

/// About how much of an atlas its charts end up covering.
const USUAL_FILL: f64 = 0.5;

impl Atlas {
    pub fn new(parts: &[Part], world: &World, options: &BakeOptions) -> Result<Self> {
        let mut atlas = Self {
            size: options.atlas.into(),
            uvs: vec![[Vec2::ZERO; 3]; world.triangles.len()],
            places: vec![Place::Nowhere; parts.len()],
        };
        let own = |(part, instance)| match options.unwrap {
            true => Ok(None),
            false => given::own_uvs(part, instance, world),
        };
        let own: Vec<_> = parts.par_iter().zip(&world.instances).map(own).collect();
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
        let charts = |(instance, own): (&Instance, &Option<Vec<_>>)| match own {
            Some(uvs) => vec![Chart::of_own(world, instance, uvs)],
            None => charts::unwrap(world, instance, texel),
        };
        let charts: Vec<Chart> =
            world.instances.par_iter().zip(own).flat_map_iter(charts).collect();
        let sizes: Vec<DVec2> = charts.iter().map(|chart| chart.size).collect();
        for (chart, [start, end]) in charts.iter().zip(pack::pack(&sizes, self.size, padding)?) {
            // A chart runs from one texel's centre to another's, so filtering stays within it.
            let [start, end] = [start, end].map(|at| (at.as_dvec2() + 0.5) / self.size.as_dvec2());
            let place = |at: DVec2| (start + (end - start) * at).as_vec2();
            let part = world.triangles[chart.triangles[0] as usize].instance as usize;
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
        for (uvs, own) in self.uvs[world.instances[part].triangles.clone()].iter_mut().zip(own) {
            *uvs = own.map(|uv| given::within(rect, uv));
        }
    }
}
