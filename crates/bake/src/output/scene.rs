//! The scene again, with its lightmap applied.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use goldraster_base::Result;
use goldraster_core::Wrap;
use goldraster_scene::description::{
    BakedPart, Description, IndexMap, Lit, Material, Mesh, Node, Shader, Table, Texture,
};
use goldraster_scene::scene::baking;
use goldraster_scene::shaders::WHOLE;

use super::folder::{PNG, PROBES, model_files};
use super::models::NamedPart;
use crate::atlas::Place;
use crate::state::Bake;

const COMMENT: &str =
    "Written by `goldraster bake`. Paint on lightmap.png, and this scene shows it.";

/// The texture of a bake's light, and what a full texel of it stands for.
struct Lightmap {
    name: String,
    range: f32,
}

impl Bake<'_> {
    pub(super) fn scene_text(
        &self,
        folder: &Path,
        models: &[NamedPart],
        range: f32,
        has_probes: bool,
    ) -> Result<String> {
        let mut scene = self.scene.description(folder)?;
        scene.comment = Some(COMMENT.into());
        scene.variants.retain(|_, changes| is_another_view(changes));
        let name = declare_lightmap(&mut scene, baking::is_linear(self.scene));
        self.apply(&Lightmap { name, range }, models, &mut scene);
        if has_probes {
            scene.lighting.probes = Some(PROBES.into());
        }
        for node in baking::nodes_with_lights(self.scene).filter(|_| self.options.indirect_only) {
            scene.nodes[node].light.get_or_insert_default().baked = Some(false);
        }
        drop_unused_meshes(&mut scene);
        scene.to_toml()
    }

    fn apply(&self, lightmap: &Lightmap, models: &[NamedPart], scene: &mut Description) {
        let baked = models.iter().map(|model| self.parts[model.part].label.index).collect();
        let shared = baking::materials_beyond(self.scene, &baked);
        let mut lit_materials = BTreeMap::new();
        for NamedPart { part: index, name } in models {
            let part = &self.parts[*index];
            let node = &mut scene.nodes[part.label.index];
            let mut declare_model = || {
                let [file, _] = model_files(name);
                Some(declare(
                    &mut scene.meshes,
                    &format!("{name}_baked"),
                    Mesh::Model { file, part: None },
                ))
            };
            if part.lightmap_rect != WHOLE {
                node.lightmap_rect = Some(WHOLE.into());
            }
            if let Some([piece, pieces]) = part.piece {
                let parts = node.parts.get_or_insert_with(|| vec![BakedPart::default(); pieces]);
                parts[piece] = BakedPart {
                    mesh: declare_model(),
                    lightmap: Some(lightmap.name.clone()),
                    lightmap_range: Some(lightmap.range),
                };
                continue;
            }
            match self.atlas.places[*index] {
                Place::Own(rect) => node.lightmap_rect = Some(rect.into()),
                _ => node.mesh = declare_model(),
            }
            let old = part.material.name.as_deref();
            let lit = || lit_material(&mut scene.materials, old, &shared, lightmap);
            node.material = Some(lit_materials.entry(old).or_insert_with(lit).clone());
        }
    }
}

/// Whether a variant shows the same level in another way. Any other would need a bake of its own.
fn is_another_view(changes: &Table) -> bool {
    changes.keys().all(|key| key == "camera" || key == "output")
}

fn declare_lightmap(scene: &mut Description, is_linear: bool) -> String {
    let mut texture = Texture { srgb: is_linear.then_some(true), ..Texture::file(PNG) };
    texture.sampler.wrap = Some([Wrap::Clamp; 2]);
    // Textures and surfaces share their names.
    let name = free_name("lightmap", |name| {
        let is_depth = scene.surfaces.values().any(|it| it.depth.as_deref() == Some(name));
        is_depth || scene.textures.contains_key(name) || scene.surfaces.contains_key(name)
    });
    scene.textures.insert(name.clone(), texture);
    name
}

/// Gives a material the lightmap, or a copy of it if it is `shared` with nodes that have none.
fn lit_material(
    materials: &mut IndexMap<String, Material>,
    name: Option<&str>,
    shared: &BTreeSet<&str>,
    lightmap: &Lightmap,
) -> String {
    let mut material = name.map_or_else(Material::default, |name| materials[name].clone());
    if let Shader::Unlit(unlit) | Shader::Lit(Lit { unlit, .. }) = &mut material.shader {
        unlit.lightmap = Some(lightmap.name.clone());
        unlit.lightmap_range = Some(lightmap.range);
    }
    match name {
        None => declare(materials, "baked", material),
        Some(name) if shared.contains(name) => {
            declare(materials, &format!("{name}_baked"), material)
        }
        Some(name) => {
            materials[name] = material;
            name.into()
        }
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
