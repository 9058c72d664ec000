//! The level for GameMaker: one vertex buffer in world space for each material, a list of them,
//! their textures, and a shader.

use std::collections::HashMap;
use std::path::Path;

use glam::Vec3;
use goldraster_base::files::encode_png;
use goldraster_base::files::paths::names_in;
use goldraster_base::{Image, Pixels, Result};
use goldraster_core::{Cull, FilterMode, Texture, Wrap};
use goldraster_scene::assets::Names;
use goldraster_scene::scene::baking::{self, Part};
use serde_json::{Value, json};

use super::export::{as_shown, is_blended, placed};
use super::models::{Model, vertex_buffer};
use super::pages::{BYTES, Pages, file};
use crate::state::Bake;
use crate::world::KnownAlphas;

const FOLDER: &str = "gamemaker";
const LIST: &str = "level.json";

const SHADER: [(&str, &str); 2] = [
    ("shd_lightmap.vsh", include_str!("shd_lightmap.vsh")),
    ("shd_lightmap.fsh", include_str!("shd_lightmap.fsh")),
];

/// The files in a bake's folder whose names are of the kinds that it writes.
pub(super) fn files_in(folder: &Path) -> impl Iterator<Item = String> {
    let names = names_in(&folder.join(FOLDER)).into_iter();
    names.filter(|name| may_write(name)).map(|name| format!("{FOLDER}/{name}"))
}

fn may_write(name: &str) -> bool {
    let is_picture = name.starts_with("texture-") && name.ends_with(".png");
    is_picture || name.ends_with(".vbuff") || name == LIST || SHADER.iter().any(|it| it.0 == name)
}

/// What is drawn with one call.
struct Batch {
    entry: Value,
    buffer: Vec<u8>,
}

#[derive(Default)]
struct Export {
    is_linear: bool,
    batches: Vec<Batch>,
    /// The place of each batch, by its entry.
    known: HashMap<String, usize>,
    /// The file of each picture. Holding the image keeps its address from being used again.
    images: HashMap<(*const Pixels, bool), (String, Image)>,
    /// The same by their bytes, since each model of a kit brings its own copy.
    pictures: HashMap<Vec<u8>, String>,
    alphas: KnownAlphas,
    files: Vec<(String, Vec<u8>)>,
}

impl Bake<'_> {
    /// Each file, with its name from the bake's folder.
    pub(super) fn for_gamemaker(
        &self,
        models: &[Model],
        pages: &Pages,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let mut export = Export { is_linear: pages.is_linear, ..Export::default() };
        let mut models = models.iter().peekable();
        for (number, part) in self.parts.iter().enumerate().filter(|(_, part)| part.takes_light) {
            let mut meshes = Vec::new();
            while let Some(model) = models.next_if(|model| model.part == number) {
                meshes.push((self.mesh(model)?, Some(model)));
            }
            if meshes.is_empty() && part.mesh.primitives().len() > 0 {
                meshes.push((part.mesh.clone(), None));
            }
            for (mesh, model) in meshes {
                let entry = export.entry(part, model)?;
                export.add(
                    entry,
                    vertex_buffer(&placed(&mesh, part.is_decal, part.world, |color| color)?),
                );
            }
        }
        let Export { mut batches, mut files, .. } = export;
        batches.sort_by_key(|batch| batch.entry["blend"] == true);
        let mut names = Names::default();
        let mut entries = Vec::new();
        for Batch { mut entry, buffer } in batches {
            let name =
                format!("{}.vbuff", names.unique(entry["material"].as_str().unwrap_or_default()));
            entry["buffer"] = name.as_str().into();
            entries.push(entry);
            files.push((name, buffer));
        }
        files.extend(SHADER.map(|(name, text)| (name.into(), text.into())));
        let list = json!({
            "format": 1,
            "range": pages.encoding.range,
            "gain": baking::gain(self.scene),
            "linear": pages.is_linear,
            "srgb": pages.encoding.is_srgb,
            "batches": entries,
        });
        files.push((LIST.into(), format!("{list:#}\n").into()));
        Ok(files.into_iter().map(|(name, bytes)| (format!("{FOLDER}/{name}"), bytes)).collect())
    }
}

impl Export {
    fn entry(&mut self, part: &Part, model: Option<&Model>) -> Result<Value> {
        let state = &part.material.state;
        let sampler = part.texture.as_ref().map(Texture::sampler);
        let emission_map = part.emission_map.as_ref().filter(|_| part.emission != Vec3::ZERO);
        Ok(json!({
            "material": part.material.name.as_deref().unwrap_or("plain"),
            "color": part.material.color.to_array(),
            "texture": self.picture(part.texture.as_ref())?,
            "filter": sampler.is_none_or(|it| it.magnify == FilterMode::Linear),
            "repeat": sampler.is_none_or(|it| it.wraps[0] != Wrap::Clamp),
            "emission": part.emission.to_array(),
            "emission_map": self.picture(emission_map)?,
            "lightmap": model.map(|model| format!("../{}", file(model.page, BYTES))),
            "alpha_test": state.alpha_test.unwrap_or(-1.0),
            "blend": is_blended(part, &mut self.alphas),
            "cull": state.cull == Cull::Back || model.is_some_and(|model| model.has_backs),
        }))
    }

    fn add(&mut self, entry: Value, buffer: Vec<u8>) {
        let at = *self.known.entry(entry.to_string()).or_insert(self.batches.len());
        match self.batches.get_mut(at) {
            Some(batch) => batch.buffer.extend(buffer),
            None => self.batches.push(Batch { entry, buffer }),
        }
    }

    fn picture(&mut self, texture: Option<&Texture>) -> Result<Option<String>> {
        let Some(texture) = texture else { return Ok(None) };
        let image = texture.to_image();
        let key = (std::ptr::from_ref(image.pixels()), texture.sampler().srgb);
        if !self.images.contains_key(&key) {
            let png = encode_png(&as_shown(texture, self.is_linear)?, &[])?;
            let next = format!("texture-{}.png", self.pictures.len() + 1);
            let name = self.pictures.entry(png.clone()).or_insert_with(|| {
                self.files.push((next.clone(), png));
                next
            });
            self.images.insert(key, (name.clone(), image));
        }
        Ok(Some(self.images[&key].0.clone()))
    }
}
