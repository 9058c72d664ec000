//! How well an atlas came out.

use goldraster_base::Error;
use goldraster_scene::scene::baking::Part;

use super::layout::{Atlas, Place};
use super::texels::{Cover, by_texel};
use crate::components::Components;
use crate::world::World;

/// The figures of a bake's atlas.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AtlasReport {
    /// The width and height of each page, in texels.
    pub size: [u32; 2],
    /// How many lightmaps there are.
    pub pages: u32,
    /// How wide a texel is in the world, where the `lightmap_scale` is 1.
    pub texel_size: f64,
    /// How many separate pieces the surfaces lie in.
    pub charts: usize,
    /// The share of the pages' area that triangles cover.
    pub coverage: f64,
}

impl Atlas {
    pub fn report(&self, world: &World) -> AtlasReport {
        let charts = self.charts();
        AtlasReport {
            size: self.size.into(),
            pages: self.pages,
            texel_size: self.usual_texel_size(world),
            charts: self.placed().filter(|&face| charts.first(face) == face).count(),
            coverage: self.coverage(),
        }
    }

    pub(super) fn usual_texel_size(&self, world: &World) -> f64 {
        let need: f64 = self.placed().map(|face| self.faces[face as usize].need(world)).sum();
        (need / self.placed().map(|face| self.texels_of(face)).sum::<f64>()).sqrt()
    }

    /// What is amiss if the atlas is too small for its charts, but not so small that they do not fit.
    pub fn crowding<'a>(
        &self,
        parts: &[Part],
        world: &World,
        covers: impl IntoIterator<Item = &'a Vec<Cover>>,
    ) -> Option<Error> {
        let larger =
            format!("use a larger atlas, such as --atlas {}x{}", self.size.x * 2, self.size.y * 2);
        if let Some((count, part)) = self.shared_texels(world, covers) {
            let node = &parts[part].label;
            let message = format!(
                "the atlas is too small for the lightmap coordinates of {node}: \
                 {count} texels lie in two charts, whose light will mix"
            );
            return Some(Error::new(message).help(format!("{larger}, or --unwrap")));
        }
        let percent = self.coverage() * 100.0;
        let charts = self.charts();
        let count = self.placed().filter(|&face| charts.first(face) == face).count();
        let is_crowded = count * 16 > (self.extent().element_product() as usize);
        (self.places.contains(&Place::Unwrapped) && is_crowded).then(|| {
            Error::new(format!(
                "surfaces get only {percent:.0}% of the atlas, and the gaps between charts the rest"
            ))
            .help(format!("{larger}, or less --padding"))
        })
    }

    /// How many texels lie in two of the given charts, and a part that has one of them.
    pub(super) fn shared_texels<'a>(
        &self,
        world: &World,
        covers: impl IntoIterator<Item = &'a Vec<Cover>>,
    ) -> Option<(usize, usize)> {
        let part = |texel: &[Cover]| self.faces[texel[0].face as usize].part(world);
        let charts = self.charts();
        let mut shared = covers.into_iter().flat_map(|it| by_texel(it)).filter(|texel| {
            matches!(self.places[part(texel)], Place::Own(_))
                && texel.iter().any(|it| charts.first(it.face) != charts.first(texel[0].face))
        });
        let first = shared.next()?;
        Some((1 + shared.count(), part(first)))
    }

    fn coverage(&self) -> f64 {
        let texels: f64 = self.placed().map(|face| self.texels_of(face)).sum();
        texels / self.size.as_dvec2().element_product() / f64::from(self.pages)
    }

    fn charts(&self) -> Components {
        let corners = self.placed().flat_map(|at| {
            let face = &self.faces[at as usize];
            face.uvs.map(|uv| ([face.page, uv.x.to_bits(), uv.y.to_bits()], at))
        });
        Components::new(self.faces.len(), corners, |_, _| true)
    }

    /// The faces that have texels.
    fn placed(&self) -> impl Iterator<Item = u32> {
        (0..self.faces.len() as u32).filter(|&face| self.texels_of(face) > 0.0)
    }
}
