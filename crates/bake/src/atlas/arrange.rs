//! Gives each part its place: by its own coordinates, or by unwrapping and packing. Where the
//! options leave it open, the level settles the size.

use glam::UVec2;
use goldraster_base::{Error, Result, limits};
use goldraster_scene::scene::baking::Part;
use rayon::prelude::*;

use super::flatten::{Chart, Facet};
use super::given::OwnUvs;
use super::layout::{Atlas, Face};
use super::pack::{Packer, Spot};
use super::{charts, faces, given};
use crate::options::BakeOptions;
use crate::world::World;

/// About how much of an atlas its charts end up covering.
const USUAL_FILL: f64 = 0.6;

/// A page that the bake chooses has a side within these. It aims at texels of `USUAL_TEXEL`, a
/// decimetre in glTF, but only charts can make it larger than `USUAL_SIDE`.
const LEAST_SIDE: u32 = 512;
const USUAL_SIDE: u32 = 1024;
const MOST_SIDE: u32 = 4096;
const USUAL_TEXEL: f64 = 0.1;

/// With fewer texels than this for each chart, their padding would take most of them.
const TEXELS_PER_CHART: f64 = 48.0;

/// The texels that all pages together may have.
const MOST_TEXELS: u32 = limits::ATLAS_SIDE * limits::ATLAS_SIDE;

struct Arranger<'a> {
    parts: &'a [Part<'a>],
    world: &'a World,
    options: &'a BakeOptions,
    own: Vec<Option<OwnUvs>>,
}

impl Atlas {
    /// Adds what is wrong with the parts' own coordinates to `warnings`.
    pub fn new(
        parts: &[Part],
        world: &World,
        options: &BakeOptions,
        warnings: &mut Vec<Error>,
    ) -> Result<Self> {
        let read = |(part, instance): (&Part, _)| {
            let is_wanted = !options.unwrap && part.lightmap_scale > 0.0;
            let uvs = is_wanted.then(|| given::own_uvs(part, instance, world)).flatten();
            let triangles = &world.triangles[instance.triangles.clone()];
            let flaw = uvs.as_ref().and_then(|uvs| given::flaw(part, triangles, uvs));
            (uvs.filter(|_| flaw.is_none()), flaw)
        };
        let (own, flaws): (Vec<_>, Vec<_>) =
            parts.par_iter().zip(&world.instances).map(read).unzip();
        // One shows the cure for all.
        warnings.extend(flaws.into_iter().flatten().next());
        let arranger = Arranger { parts, world, options, own };
        if given::form_one_atlas(parts, &arranger.own, |part| arranger.needs_its_own(part)) {
            if options.atlas.is_some() && options.texel_size.is_some() {
                let error =
                    Error::new("the meshes bring their own atlas, so --texel-size plays no part");
                warnings.push(error.help("leave out --atlas, or say --unwrap"));
            }
            return arranger.as_given();
        }
        match (options.texel_size, options.atlas) {
            (Some(texel), _) => arranger.by_texel(texel.into()),
            (None, Some(size)) => arranger.by_size(size.into()),
            (None, None) => arranger.by_level(),
        }
    }
}

impl Arranger<'_> {
    fn needs_its_own(&self, part: usize) -> bool {
        let Part { is_decal, lightmap_scale, .. } = self.parts[part];
        !is_decal && lightmap_scale > 0.0 && !self.world.instances[part].triangles.is_empty()
    }

    /// The fronts where the meshes put them, and any backs on a second page.
    fn as_given(&self) -> Result<Atlas> {
        let mut faces = faces::of_given(self.world);
        faces.retain(|face| !face.is_back || self.needs_its_own(face.part(self.world)));
        let mut atlas = Atlas::blank(UVec2::ONE, faces, self.parts.len());
        for (part, uvs) in self.own.iter().enumerate().filter(|&(at, _)| self.needs_its_own(at)) {
            let rect = self.parts[part].lightmap_rect;
            uvs.iter().for_each(|uvs| atlas.keep(self.world, part, uvs, rect));
        }
        // A page of one texel is as wide as its texel.
        let width = atlas.usual_texel_size(self.world);
        atlas.size = match (self.options.atlas, self.options.texel_size) {
            (Some(size), _) => size.into(),
            (None, Some(texel)) => {
                let side = Some((width / f64::from(texel)).ceil().max(1.0));
                let side = side.filter(|&side| side <= limits::ATLAS_SIDE.into());
                UVec2::splat(side.ok_or_else(|| too_fine(texel.into()))? as u32)
            }
            (None, None) => {
                let least = side_for(width);
                let is_enough = |side: &u32| {
                    atlas.size = UVec2::splat(*side);
                    atlas.shared_texels(self.world, &atlas.covers()).is_none()
                };
                UVec2::splat(
                    [least, 2 * least, 4 * least].into_iter().find(is_enough).unwrap_or(least),
                )
            }
        };
        let is_back = |face: &Face| face.is_back;
        if atlas.faces.iter().any(is_back) {
            let charts = self.charts(&atlas, width / f64::from(atlas.size.max_element()), is_back);
            let spots = self.fill(&charts, atlas.size)?;
            self.put(&mut atlas, &charts, spots.into_iter().map(|spot| Spot { page: 1, ..spot }));
        }
        Ok(atlas)
    }

    fn by_size(&self, size: UVec2) -> Result<Atlas> {
        let mut atlas = self.blank(size, f32::INFINITY);
        let charts = self.charts(&atlas, self.likely_texel(&atlas), |_| true);
        self.put(&mut atlas, &charts, self.fill(&charts, size)?);
        Ok(atlas)
    }

    fn by_level(&self) -> Result<Atlas> {
        let mut atlas = self.blank(UVec2::ONE, f32::INFINITY);
        atlas.size = UVec2::splat(side_for(self.likely_texel(&atlas)));
        loop {
            let texel = self.likely_texel(&atlas);
            let charts = self.charts(&atlas, texel, |_| true);
            let crowding =
                charts.len() as f64 * TEXELS_PER_CHART / f64::from(atlas.size.element_product());
            if crowding <= 1.0
                && let Some(spots) = self.packer(&charts, atlas.size).fill()
            {
                self.put(&mut atlas, &charts, spots);
                return Ok(atlas);
            }
            if atlas.size.x == MOST_SIDE {
                return self.by_texel(texel);
            }
            atlas.size *= 2;
        }
    }

    /// On the smallest page that holds it, or on as many of the largest as it needs.
    fn by_texel(&self, texel: f64) -> Result<Atlas> {
        let largest = self.options.atlas.map_or(UVec2::splat(MOST_SIDE), UVec2::from);
        let most_pages = MOST_TEXELS / largest.element_product();
        let gap = 2 * self.options.padding.unwrap_or(2) + 1;
        let longest = f64::from(largest.min_element().saturating_sub(gap).max(1)) * texel;
        let need: f64 =
            self.blank(largest, f32::INFINITY).faces.iter().map(|it| it.need(self.world)).sum();
        if need / (texel * texel) > f64::from(MOST_TEXELS) {
            return Err(too_fine(texel));
        }
        // Faces are left whole if they can be.
        let mut atlas = self.blank(largest, f32::INFINITY);
        let mut charts = self.charts(&atlas, texel, |_| true);
        if charts.iter().any(|chart| chart.size.max_element() > longest) {
            atlas = self.blank(largest, (longest / 3.0) as f32);
            charts.clear();
            let whole = self.charts(&atlas, texel, |_| true);
            whole.into_iter().for_each(|chart| chart.cut_to(longest, &mut charts));
        }
        let smaller = (4..MOST_SIDE.ilog2()).filter(|_| self.options.atlas.is_none());
        let mut sizes =
            smaller.map(|power| (UVec2::splat(1 << power), 1)).chain([(largest, most_pages)]);
        let pack = |(size, pages)| {
            Some((size, self.packer(&charts, size).at_scale(texel.recip(), pages)?))
        };
        let (size, spots) = sizes.find_map(pack).ok_or_else(|| too_fine(texel))?;
        atlas.size = size;
        self.put(&mut atlas, &charts, spots);
        Ok(atlas)
    }

    fn blank(&self, size: UVec2, longest: f32) -> Atlas {
        let is_rationed = self.options.texel_size.is_none();
        let faces = faces::of_level(self.parts, self.world, longest, is_rationed);
        Atlas::blank(size, faces, self.parts.len())
    }

    /// About how wide a texel will be if the faces fill one page.
    fn likely_texel(&self, atlas: &Atlas) -> f64 {
        let need: f64 = atlas.faces.iter().map(|face| face.need(self.world)).sum();
        (need / (USUAL_FILL * atlas.size.as_dvec2().element_product())).sqrt()
    }

    /// Of the faces that are wanted and get texels. Their sizes are multiplied by their scales.
    fn charts(
        &self,
        atlas: &Atlas,
        texel: f64,
        is_wanted: impl Fn(&Face) -> bool + Sync,
    ) -> Vec<Chart> {
        let face = |at: u32| &atlas.faces[at as usize];
        let kind = |&at: &u32| (face(at).is_back, face(at).scale.to_bits());
        let of_part = |part: usize| {
            let triangles = self.world.instances[part].triangles.clone();
            let all = atlas.faces_of(triangles.clone());
            let mut all: Vec<_> =
                all.filter(|&at| face(at).scale > 0.0 && is_wanted(face(at))).collect();
            all.sort_by_key(kind);
            let mut charts = Vec::new();
            for alike in all.chunk_by(|a, b| kind(a) == kind(b)) {
                let facets: Vec<_> =
                    alike.iter().map(|&at| Facet::new(self.world, &atlas.faces, at)).collect();
                let is_all = alike.len() == triangles.len()
                    && alike.iter().all(|&at| !face(at).is_back && face(at).piece.is_none());
                let scale = f64::from(face(alike[0]).scale);
                let own =
                    self.own[part].as_ref().filter(|uvs| is_all && given::fill_their_box(uvs));
                let made = match own {
                    Some(uvs) => vec![Chart::of_own(facets, uvs)],
                    None => charts::unwrap(&facets, texel / scale),
                };
                charts.extend(made.into_iter().map(|it| Chart { size: it.size * scale, ..it }));
            }
            charts
        };
        (0..self.parts.len()).into_par_iter().flat_map_iter(of_part).collect()
    }

    fn packer<'c>(&self, charts: &'c [Chart], size: UVec2) -> Packer<'c> {
        Packer { charts, size, padding: self.options.padding }
    }

    fn fill(&self, charts: &[Chart], size: UVec2) -> Result<Vec<Spot>> {
        self.packer(charts, size).fill().ok_or_else(|| {
            let UVec2 { x, y } = size;
            let count = charts.len();
            Error::new(format!("an atlas of {x}x{y} is too small for {count} charts")).help(
                "leave out --atlas, and the bake picks a size; or add --texel-size, for more pages",
            )
        })
    }

    fn put(&self, atlas: &mut Atlas, charts: &[Chart], spots: impl IntoIterator<Item = Spot>) {
        for (chart, spot) in charts.iter().zip(spots) {
            chart.put(atlas, self.world, &self.own, spot);
        }
    }
}

/// The side of a page that spans this `width` of the world.
fn side_for(width: f64) -> u32 {
    ((width / USUAL_TEXEL) as u32).clamp(LEAST_SIDE, USUAL_SIDE).next_power_of_two()
}

fn too_fine(texel: f64) -> Error {
    let texel = texel as f32;
    Error::new(format!("texels of {texel} need more than the limit of {MOST_TEXELS} in all pages"))
        .help("use a larger --texel-size or less --padding, or lower some nodes' `lightmap_scale`")
}
