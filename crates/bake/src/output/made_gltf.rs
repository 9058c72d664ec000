//! A scene as a glTF file: its meshes, materials, lights and named places, in linear light.

use std::collections::HashMap;
use std::f32::consts::PI;

use glam::{DMat3, Mat4, Vec3, Vec4};
use goldraster_base::files::encode_png;
use goldraster_base::{Image, Pixels, Result};
use goldraster_core::{Cull, Texture, from_srgb, math};
use goldraster_scene::assets::Glb;
use goldraster_scene::scene::baking::{self, Material, Part};
use goldraster_scene::{Falloff, Light, LightShape, Mesh};
use serde_json::{Value, json};

use super::export::{as_shown, is_blended, placed};
use super::models::Model;
use super::pages::Pages;
use crate::state::Bake;
use crate::world::KnownAlphas;

struct LevelFile {
    file: Glb,
    is_linear: bool,
    /// By the pixels, which many textures may share, and whether they are colours that are decoded.
    /// Holding the image keeps its address from being used again.
    images: HashMap<(*const Pixels, Option<bool>), (usize, Image)>,
    /// By the material, whether its backs are culled, and whether it has a lightmap.
    materials: HashMap<(*const Material, [bool; 2]), usize>,
    alphas: KnownAlphas,
}

impl Bake<'_> {
    pub(super) fn made_gltf(&self, models: &[Model], pages: &Pages) -> Result<Vec<u8>> {
        let mut level = LevelFile {
            file: Glb::new(),
            is_linear: pages.is_linear,
            images: HashMap::new(),
            materials: HashMap::new(),
            alphas: KnownAlphas::new(),
        };
        let mut is_left = vec![true; self.parts.len()];
        for of_part in models.chunk_by(|a, b| a.part == b.part) {
            let part = &self.parts[of_part[0].part];
            is_left[of_part[0].part] = false;
            let primitive = |model: &Model| {
                let mut primitive =
                    level.primitive(part, &self.mesh(model)?, [model.has_backs, true])?;
                primitive["extras"]["lightmap"] = pages.in_gltf(model.page);
                primitive["extras"]["lightmap"]["texCoord"] = 1.into();
                Ok(primitive)
            };
            let primitives = of_part.iter().map(primitive).collect::<Result<_>>()?;
            level.node(part, primitives);
        }
        let props = baking::props(self.scene)?;
        let left = self.parts.iter().zip(is_left).filter_map(|(part, is)| is.then_some(part));
        for part in left.chain(&props).filter(|part| part.mesh.primitives().len() > 0) {
            let primitive = level.primitive(part, part.mesh, [false; 2])?;
            level.node(part, vec![primitive]);
        }
        for (name, world) in baking::markers(self.scene) {
            let place = if is_rigid(world) {
                world
            } else {
                Mat4::from_translation(world.w_axis.truncate())
            };
            level.file.add("nodes", node(Some(name), place));
        }
        let made_up = baking::made_up_lights(self.scene);
        for (label, light) in baking::lights(self.scene) {
            if label.name.as_ref().is_some_and(|name| made_up.contains(name)) {
                continue;
            }
            let (light, place) = punctual(&light);
            let mut node = node(label.name.as_deref(), place);
            node["extensions"] = level.file.light(light);
            level.file.add("nodes", node);
        }
        Ok(level.file.finish())
    }
}

impl LevelFile {
    fn linear(&self, color: Vec3) -> Vec3 {
        if self.is_linear { color } else { color.max(Vec3::ZERO).map(from_srgb) }
    }

    fn node(&mut self, part: &Part, primitives: Vec<Value>) {
        let mesh = self.file.add("meshes", json!({ "primitives": primitives }));
        let place = if is_rigid(part.world) { part.world } else { Mat4::IDENTITY };
        let mut node = node(part.label.name.as_deref(), place);
        node["mesh"] = mesh.into();
        self.file.add("nodes", node);
    }

    /// `kind` says whether backs are culled, and whether it has a lightmap.
    fn primitive(&mut self, part: &Part, mesh: &Mesh, kind: [bool; 2]) -> Result<Value> {
        // What a node cannot say goes into the vertices.
        let matrix = if is_rigid(part.world) { Mat4::IDENTITY } else { part.world };
        let mesh = placed(mesh, part.is_decal, matrix, |color| self.linear(color))?;
        let maps = [&part.texture, &part.emission_map, &part.normal_map];
        let mut primitive = self.file.primitive(&mesh, maps.iter().any(|map| map.is_some()));
        let key = (std::ptr::from_ref(part.material), kind);
        let material =
            self.materials.get(&key).copied().map_or_else(|| self.material(part, kind), Ok)?;
        self.materials.insert(key, material);
        primitive["material"] = material.into();
        Ok(primitive)
    }

    fn material(&mut self, part: &Part, [has_backs, has_lightmap]: [bool; 2]) -> Result<usize> {
        let state = &part.material.state;
        let emission = self.linear(part.emission).max(Vec3::ZERO);
        let strength = emission.max_element().max(1.0);
        let color = self.linear(part.material.color.truncate()).extend(part.material.color.w);
        // The way back from a roughness to a highlight's exponent.
        let roughness = part.shininess.map_or(1.0, |it| (2.0 * it + 1.0).sqrt().sqrt().recip());
        let mut material = json!({
            "name": part.material.name.as_deref().unwrap_or("plain"),
            "pbrMetallicRoughness": {
                "baseColorFactor": color.clamp(Vec4::ZERO, Vec4::ONE).to_array(),
                "metallicFactor": 0,
                "roughnessFactor": roughness,
            },
            "emissiveFactor": (emission / strength).to_array(),
            "doubleSided": state.cull != Cull::Back && !has_backs,
        });
        if strength > 1.0 {
            material["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"] =
                strength.into();
        }
        if part.is_unlit && !has_lightmap && emission == Vec3::ZERO {
            material["extensions"]["KHR_materials_unlit"] = json!({});
        }
        if let Some(texture) = &part.texture {
            material["pbrMetallicRoughness"]["baseColorTexture"] = self.texture(texture, true)?;
        }
        if let Some(texture) = &part.emission_map {
            material["emissiveTexture"] = self.texture(texture, true)?;
        }
        if let Some(texture) = &part.normal_map {
            material["normalTexture"] = self.texture(texture, false)?;
        }
        if let Some(cutoff) = state.alpha_test {
            material["alphaMode"] = "MASK".into();
            material["alphaCutoff"] = cutoff.max(0.0).into();
        } else if is_blended(part, &mut self.alphas) {
            material["alphaMode"] = "BLEND".into();
        }
        Ok(self.file.add("materials", material))
    }

    fn texture(&mut self, texture: &Texture, is_color: bool) -> Result<Value> {
        let image = texture.to_image();
        let key = (std::ptr::from_ref(image.pixels()), is_color.then_some(texture.sampler().srgb));
        let source = match self.images.get(&key) {
            Some(&(known, _)) => known,
            None if is_color => {
                self.file.image(&encode_png(&as_shown(texture, self.is_linear)?, &[])?)
            }
            None => self.file.image(&encode_png(&image, &[])?),
        };
        self.images.insert(key, (source, image));
        let sampler = self.file.sampler(texture.sampler());
        let index = self.file.add("textures", json!({ "source": source, "sampler": sampler }));
        Ok(json!({ "index": index }))
    }
}

fn node(name: Option<&str>, place: Mat4) -> Value {
    let mut node = name.map_or(json!({}), |name| json!({ "name": name }));
    if place != Mat4::IDENTITY {
        node["matrix"] = json!(place.to_cols_array());
    }
    node
}

/// Whether a position, a rotation and a scale can say it, as glTF demands. Its validator allows
/// for little rounding, however large the scale.
fn is_rigid(world: Mat4) -> bool {
    let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_mat4(world.as_dmat4());
    let lengths = [x_axis, y_axis, z_axis].map(|axis| axis.length());
    let [x, y, z] = [x_axis, y_axis, z_axis].map(|axis| axis.normalize_or_zero());
    world.row(3) == Vec4::W
        && lengths.iter().all(|length| (1e-4..=64.0).contains(length))
        && [x.dot(y), y.dot(z), z.dot(x)].iter().all(|cosine| cosine.abs() < 3e-7)
}

/// A light, and the matrix of its node. A linear falloff is met at half of its radius.
fn punctual(light: &Light) -> (Value, Mat4) {
    let brightest = light.color.max_element().max(f32::MIN_POSITIVE);
    let mut entry = json!({ "color": (light.color.max(Vec3::ZERO) / brightest).to_array() });
    let (kind, strength, position, direction) = match light.shape {
        LightShape::Sun { direction } => ("directional", 1.0, Vec3::ZERO, Some(direction)),
        LightShape::Lamp { position, radius, falloff, cone } => {
            if radius.is_finite() {
                entry["range"] = radius.into();
            }
            if let Some(cone) = cone {
                let outer = math::acos(cone.outer).clamp(1e-3, (PI / 2.0).next_down());
                let inner = math::acos(cone.inner).min(0.999 * outer);
                entry["spot"] = json!({ "innerConeAngle": inner, "outerConeAngle": outer });
            }
            let strength = if falloff == Falloff::Linear { radius * radius / 7.5 } else { 1.0 };
            (
                if cone.is_some() { "spot" } else { "point" },
                strength,
                position,
                cone.map(|it| it.direction),
            )
        }
    };
    entry["type"] = kind.into();
    entry["intensity"] = (brightest * strength * PI).min(f32::MAX).into();
    let back = -direction.and_then(Vec3::try_normalize).unwrap_or(Vec3::NEG_Z);
    let (right, up) = back.any_orthonormal_pair();
    let [x, y, z] = [right, up, back].map(|axis| axis.extend(0.0));
    (entry, Mat4::from_cols(x, y, z, position.extend(1.0)))
}
