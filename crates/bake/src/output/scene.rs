//! The scene again, with its lightmap applied.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use goldraster_base::Result;
use goldraster_core::{Cull, Wrap};
use goldraster_scene::description::{
    BakedPart, Description, IndexMap, Lit, Material, Mesh, Node, Shader, Table, Texture,
};
use goldraster_scene::scene::baking;
use goldraster_scene::shaders::WHOLE;

use super::folder::{PROBES, model_files};
use super::models::Model;
use super::pages::{self, BYTES, DIRECTIONS, FLOATS, Pages, SHADOW_MASK};
use crate::atlas::Place;
use crate::state::Bake;

impl Bake<'_> {
    pub(super) fn scene_text(
        &self,
        folder: &Path,
        models: &[Model],
        pages: &Pages,
        has_probes: bool,
    ) -> Result<String> {
        let mut scene = self.scene.description(folder)?;
        let shown = pages::file(0, if pages.shows_floats() { FLOATS } else { BYTES });
        scene.comment = Some(format!(
            "Written by `goldraster bake`. Paint on {shown}, and this scene shows it."
        ));
        scene.variants.retain(|_, changes| is_another_view(changes));
        let lightmaps = (0..self.atlas().pages).map(|page| declare_page(&mut scene, pages, page));
        self.apply(&lightmaps.collect::<Vec<_>>(), models, &mut scene);
        // Those of an earlier bake hold other light.
        scene.lighting.probes = has_probes.then(|| PROBES.into());
        for node in baking::nodes_with_lights(self.scene).filter(|_| self.options.indirect_only) {
            scene.nodes[node].light.get_or_insert_default().baked = Some(false);
        }
        drop_unused_meshes(&mut scene);
        scene.to_toml()
    }

    /// `lightmaps` has the keys that name each page.
    fn apply(&self, lightmaps: &[BakedPart], models: &[Model], scene: &mut Description) {
        let node_of = |model: &Model| self.parts[model.part].label.index;
        let by_node = || models.chunk_by(|a, b| node_of(a) == node_of(b));
        let is_plain = |all: &&[Model]| all.len() == 1 && self.parts[all[0].part].piece.is_none();
        let plain = by_node().filter(is_plain).map(|all| node_of(&all[0])).collect();
        let mut materials = LitMaterials {
            originals: scene.materials.clone(),
            taken: baking::materials_beyond(self.scene, &plain),
            made: BTreeMap::new(),
        };
        for all in by_node() {
            let model = &all[0];
            let part = &self.parts[model.part];
            let node = &mut scene.nodes[part.label.index];
            let mut declare_mesh = |Model { name, .. }: &Model| {
                let [file, _] = model_files(name);
                let mesh = Mesh::Model { file, part: None };
                Some(declare(&mut scene.meshes, &format!("{name}_baked"), mesh))
            };
            if part.lightmap_rect != WHOLE {
                node.lightmap_rect = Some(WHOLE.into());
            }
            if !is_plain(&all) {
                let relit = all.iter().map(|model| {
                    let keys = BakedPart {
                        mesh: declare_mesh(model),
                        has_backs: model.has_backs.then_some(true),
                        ..lightmaps[model.page as usize].clone()
                    };
                    (self.parts[model.part].piece.map_or(0, |[piece, _]| piece), keys)
                });
                let pieces = part.piece.map_or(1, |[_, pieces]| pieces);
                let old = node.parts.take().unwrap_or_else(|| vec![BakedPart::default(); pieces]);
                node.parts = Some(merged(old, relit.collect()));
                continue;
            }
            match self.atlas().places[model.part] {
                Place::Own(rect) if !model.has_backs => node.lightmap_rect = Some(rect.into()),
                _ => node.mesh = declare_mesh(model),
            }
            let old = part.material.name.as_deref();
            let lightmap = &lightmaps[model.page as usize];
            node.material = Some(materials.name(&mut scene.materials, old, model, lightmap));
        }
    }
}

/// A node's `parts`, with new ones in place of those that they were made from.
fn merged(old: Vec<BakedPart>, new: Vec<(usize, BakedPart)>) -> Vec<BakedPart> {
    let mut new = new.into_iter().peekable();
    let mut parts = Vec::new();
    for (at, old) in old.into_iter().enumerate() {
        let of = old.of.or(Some(at as u32));
        let before = parts.len();
        while let Some((_, part)) = new.next_if(|(piece, _)| *piece == at) {
            parts.push(BakedPart { of, has_backs: part.has_backs.or(old.has_backs), ..part });
        }
        if parts.len() == before {
            parts.push(BakedPart { of, ..old });
        }
    }
    (0..).zip(&mut parts).for_each(|(at, part)| _ = part.of.take_if(|of| *of == at));
    parts
}

/// Whether a variant shows the same level in another way. Any other would need a bake of its own.
pub(crate) fn is_another_view(changes: &Table) -> bool {
    changes.keys().all(|key| key == "camera" || key == "output")
}

/// Declares a page's textures, and gives the keys that name them.
fn declare_page(scene: &mut Description, pages: &Pages, page: u32) -> BakedPart {
    let mut declare = |suffix: &str, ending: &str, is_srgb: bool| {
        let file = Texture::file(pages::file(page, ending));
        let mut texture = Texture { srgb: is_srgb.then_some(true), ..file };
        texture.sampler.wrap = Some([Wrap::Clamp; 2]);
        // Textures and surfaces share their names.
        let name = free_name(&(pages::stem(page) + suffix), |name| {
            let is_depth = scene.surfaces.values().any(|it| it.depth.as_deref() == Some(name));
            is_depth || scene.textures.contains_key(name) || scene.surfaces.contains_key(name)
        });
        scene.textures.insert(name.clone(), texture);
        name
    };
    let (lightmap, range) = match pages.shows_floats() {
        true => (declare("", FLOATS, false), 1.0),
        false => (declare("", BYTES, pages.encoding.is_srgb), pages.encoding.range),
    };
    BakedPart {
        lightmap: Some(lightmap),
        lightmap_range: Some(range),
        lightmap_directions: pages
            .has_directions
            .then(|| declare("_directions", DIRECTIONS, false)),
        shadow_mask: pages.has_shadow_masks.then(|| declare("_shadows", SHADOW_MASK, false)),
        ..BakedPart::default()
    }
}

/// The materials that have a lightmap.
struct LitMaterials<'a> {
    originals: IndexMap<String, Material>,
    /// Those that something needs as they are now.
    taken: BTreeSet<&'a str>,
    /// By the original, the page, and whether backs are culled.
    made: BTreeMap<(Option<&'a str>, u32, bool), String>,
}

impl<'a> LitMaterials<'a> {
    /// Gives a material the lightmap, or a copy of it if it is taken.
    fn name(
        &mut self,
        materials: &mut IndexMap<String, Material>,
        name: Option<&'a str>,
        model: &Model,
        keys: &BakedPart,
    ) -> String {
        let make = || {
            let mut material = name.map_or_else(Material::default, |it| self.originals[it].clone());
            if let Shader::Unlit(unlit) | Shader::Lit(Lit { unlit, .. }) = &mut material.shader {
                unlit.lightmap.clone_from(&keys.lightmap);
                unlit.lightmap_range = keys.lightmap_range;
            }
            if let Shader::Lit(lit) = &mut material.shader {
                lit.lightmap_directions.clone_from(&keys.lightmap_directions);
                lit.shadow_mask.clone_from(&keys.shadow_mask);
            }
            material.state.cull = model.has_backs.then_some(Cull::Back).or(material.state.cull);
            match name {
                None => declare(materials, "baked", material),
                Some(name) if self.taken.insert(name) => {
                    materials[name] = material;
                    name.into()
                }
                Some(name) => declare(materials, &format!("{name}_baked"), material),
            }
        };
        self.made.entry((name, model.page, model.has_backs)).or_insert_with(make).clone()
    }
}

/// Adds an entry to a section, and gives its name.
fn declare<T>(section: &mut IndexMap<String, T>, wish: &str, entry: T) -> String {
    let name = free_name(wish, |name| section.contains_key(name));
    section.insert(name.clone(), entry);
    name
}

/// `wish`, with a number if that is taken.
fn free_name(wish: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2_u32..).map(|number| format!("{wish}_{number}"));
    std::iter::once(wish.into()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// A mesh that nothing names would be loaded all the same.
fn drop_unused_meshes(scene: &mut Description) {
    let mut used = HashSet::new();
    for Node { mesh, parts, .. } in scene.nodes.iter().chain(scene.presets.values()) {
        used.extend(mesh.iter().chain(parts.iter().flatten().flat_map(|part| &part.mesh)));
    }
    scene.meshes.retain(|name, _| used.contains(name));
}
