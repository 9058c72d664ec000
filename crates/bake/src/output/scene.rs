//! The scene again, with its lightmap applied.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use super::{BakedFiles, PNG, PROBES, model_files};
use crate::Bake;
use crate::Result;
use crate::atlas::Place;
use goldraster_scene::scene::{Document, number};
use goldraster_scene::shaders::WHOLE;

impl Bake<'_> {
    /// `models` has the name of each part that has texels.
    pub(super) fn scene_text(
        &self,
        folder: &Path,
        models: &[(usize, String)],
        files: &BakedFiles,
    ) -> Result<String> {
        let mut document = self.scene.document(folder)?;
        let mut texture = json!({ "file": PNG, "wrap": "clamp" });
        if self.scene.is_linear() {
            texture["srgb"] = true.into();
        }
        let texture = document.declare("textures", "lightmap", texture);
        let apply = |mut table: Value| {
            (table["lightmap"], table["lightmap_range"]) =
                (texture.as_str().into(), number(files.range));
            table
        };

        let baked = models.iter().map(|(part, _)| self.parts[*part].label.index).collect();
        let (shared, mut materials) = (self.scene.materials_beyond(&baked), BTreeMap::new());
        for (at, name) in models {
            let (part, place) = (&self.parts[*at], self.atlas.places[*at]);
            let model = json!({ "file": model_files(name)[0] });
            let mut keys = json!({});
            match (part.piece, place) {
                (Some([piece, pieces]), _) => {
                    let mesh = document.declare("meshes", &format!("{name}_baked"), model);
                    let old = document.node(part.label.index)["parts"].take();
                    keys["parts"] =
                        if old.is_null() { vec![json!({}); pieces].into() } else { old };
                    keys["parts"][piece] = apply(json!({ "mesh": mesh }));
                }
                (None, Place::Own(rect)) => {
                    keys["lightmap_rect"] = rect.to_array().map(number).into()
                }
                (None, _) => {
                    keys["mesh"] =
                        document.declare("meshes", &format!("{name}_baked"), model).into()
                }
            }
            if part.piece.is_none() {
                let old = part.material.name.as_deref();
                let new = materials
                    .entry(old)
                    .or_insert_with(|| material(&mut document, old, &shared, apply));
                keys["material"] = new.as_str().into();
            }
            if part.lightmap_rect != WHOLE && keys.get("lightmap_rect").is_none() {
                keys["lightmap_rect"] = json!([0, 0, 1, 1]);
            }
            for (key, value) in keys.as_object().into_iter().flatten() {
                document.node(part.label.index)[key] = value.clone();
            }
        }
        if files.probes.is_some() {
            document.0["lighting"]["probes"] = PROBES.into();
        }
        for node in self.scene.nodes_with_lights().filter(|_| self.options.indirect_only) {
            document.node(node)["light"]["baked"] = false.into();
        }
        document.drop_unused_meshes();
        Ok(document
            .text("Written by `goldraster bake`. Paint on lightmap.png, and this scene shows it."))
    }
}

/// Gives a material the lightmap, or a copy of it if it is `shared` with nodes that have none.
fn material(
    document: &mut Document,
    name: Option<&str>,
    shared: &BTreeSet<&str>,
    apply: impl Fn(Value) -> Value,
) -> String {
    let Some(name) = name else { return document.declare("materials", "baked", apply(json!({}))) };
    let lit = apply(document.0["materials"][name].clone());
    if shared.contains(name) {
        return document.declare("materials", &format!("{name}_baked"), lit);
    }
    document.0["materials"][name] = lit;
    name.into()
}
