//! All that was baked as one glTF file, with what a game needs beside the lightmap: colours,
//! emission and cut-outs.

use std::collections::HashMap;

use glam::{Vec3, Vec4};
use goldraster_base::files::encode_png;
use goldraster_base::{Pixels, Result};
use goldraster_core::{Blend, Cull, Texture};
use goldraster_scene::assets::Glb;
use goldraster_scene::scene::baking::Part;
use serde_json::{Value, json};

use super::models::NamedPart;
use crate::state::Bake;

const STRENGTH: &str = "KHR_materials_emissive_strength";

struct LevelFile {
    file: Glb,
    /// By the pixels, which many textures may share.
    images: HashMap<*const Pixels, usize>,
}

impl Bake<'_> {
    pub(super) fn level(&self, models: &[NamedPart]) -> Result<Vec<u8>> {
        let mut level = LevelFile { file: Glb::new(), images: HashMap::new() };
        let mut materials = HashMap::new();
        for NamedPart { part: at, name } in models {
            let part = &self.parts[*at];
            let key = std::ptr::from_ref(self.parts[*at].material);
            let material = materials.get(&key).copied().map_or_else(|| level.material(part), Ok)?;
            materials.insert(key, material);
            level.file.node(name, &self.model(*at)?, part.world, Some(material));
        }
        level.file.add("extensionsUsed", STRENGTH.into());
        Ok(level.file.finish())
    }
}

impl LevelFile {
    fn material(&mut self, part: &Part) -> Result<usize> {
        let state = &part.material.state;
        let strength = part.emission.max_element().max(1.0);
        let color = part.material.color.clamp(Vec4::ZERO, Vec4::ONE);
        let mut material = json!({
            "name": part.material.name.as_deref().unwrap_or("plain"),
            "pbrMetallicRoughness": { "baseColorFactor": color.to_array(), "metallicFactor": 0 },
            "emissiveFactor": (part.emission.max(Vec3::ZERO) / strength).to_array(),
            "doubleSided": state.cull == Cull::None,
        });
        if strength > 1.0 {
            material["extensions"][STRENGTH]["emissiveStrength"] = strength.into();
        }
        if let Some(texture) = &part.texture {
            material["pbrMetallicRoughness"]["baseColorTexture"] = self.texture(texture)?;
        }
        if let Some(texture) = &part.emission_map {
            material["emissiveTexture"] = self.texture(texture)?;
        }
        if let Some(cutoff) = state.alpha_test {
            material["alphaMode"] = "MASK".into();
            material["alphaCutoff"] = cutoff.max(0.0).into();
        } else if state.blend != Blend::NONE && !state.depth_write {
            material["alphaMode"] = "BLEND".into();
        }
        Ok(self.file.add("materials", material))
    }

    fn texture(&mut self, texture: &Texture) -> Result<Value> {
        let image = texture.to_image();
        let key = std::ptr::from_ref(image.pixels());
        let source = match self.images.get(&key) {
            Some(&known) => known,
            None => self.file.image(&encode_png(&image, &[])?),
        };
        self.images.insert(key, source);
        let sampler = self.file.sampler(texture.sampler());
        let index = self.file.add("textures", json!({ "source": source, "sampler": sampler }));
        Ok(json!({ "index": index }))
    }
}
