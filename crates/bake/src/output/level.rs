//! `level.glb`: the user's own glTF file if the level is one, and otherwise one made from the scene.

use std::collections::BTreeMap;
use std::time::SystemTime;

use glam::Vec3;
use goldraster_base::Result;
use goldraster_scene::assets::{Sheet, SheetTriangle, relight_gltf};
use goldraster_scene::scene::baking::Part;

use super::models::Model;
use super::pages::Pages;
use crate::state::Bake;

/// When the glTF file that a level may be was last written.
pub(crate) fn export_time(parts: &[Part]) -> Option<SystemTime> {
    parts.first()?.source?.file.metadata().ok()?.modified().ok()
}

impl Bake<'_> {
    pub(super) fn level(&self, models: &[Model], pages: &Pages) -> Result<Vec<u8>> {
        self.own_gltf(models, pages).map_or_else(|| self.made_gltf(models, pages), Ok)
    }

    /// Whether the model has been exported again since it was read.
    pub(super) fn is_outdated(&self) -> bool {
        export_time(&self.parts) != self.export_time
    }

    fn own_gltf(&self, models: &[Model], pages: &Pages) -> Option<Vec<u8>> {
        let first = self.parts.first().filter(|_| !self.is_outdated())?;
        let file = &first.source?.file;
        let is_one_model = self.parts.iter().all(|part| {
            part.source.is_some_and(|source| source.file == *file)
                && (part.piece.is_none() || part.label.index == first.label.index)
        });
        let parts = models.chunk_by(|a, b| a.part == b.part).filter(|_| is_one_model);
        let sheets: Vec<_> = parts.flat_map(|it| self.sheets(&it[0], pages)).flatten().collect();
        (!sheets.is_empty()).then(|| relight_gltf(file, &sheets).ok()).flatten()
    }

    /// Those of all of a model's part.
    fn sheets(&self, model: &Model, pages: &Pages) -> Option<Vec<Sheet<'_>>> {
        let part = &self.parts[model.part];
        let mut by_pages = BTreeMap::<[u32; 2], Vec<_>>::new();
        for sides in self.faces_of(model.part).chunk_by(|_, next| next.is_back) {
            let [front, back] = [sides.first()?, sides.last()?];
            by_pages.entry([front.page, back.page]).or_default().push(SheetTriangle {
                number: self.scenery.world.triangles[front.triangle as usize].primitive,
                corners: front.piece.unwrap_or(Vec3::AXES),
                uvs: [front.uvs, back.uvs],
            });
        }
        let source = part.source?;
        let sheet = |([front, back], triangles): ([u32; 2], _)| Sheet {
            source,
            source_triangles: part.mesh.primitives().len(),
            lightmaps: [Some(pages.in_gltf(front)), model.has_backs.then(|| pages.in_gltf(back))],
            triangles,
        };
        Some(by_pages.into_iter().map(sheet).collect())
    }
}
