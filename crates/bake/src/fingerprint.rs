//! A number that changes with anything that changes a texel's samples.
//!
//! Saved progress holds it, so what goes into it is a file format. That is why the texts below are
//! spelt out, and owe nothing to the names of today's types.

use std::collections::HashMap;

use glam::Vec3;
use goldraster_base::{Image, Pixels};
use goldraster_core::{FilterMode, Sampler, Texture, Wrap};
use goldraster_scene::scene::baking::Sides;
use goldraster_scene::shaders::LightShape;
use goldraster_scene::{Falloff, Light};

use crate::atlas::Atlas;
use crate::options::{BakeMethod, BakeOptions};
use crate::sky::Panorama;
use crate::state::Bake;
use crate::world::Instance;

/// Raise it with every change to the bits of a bake, so that no older progress is carried on.
const REVISION: u32 = 3;

/// Notices accidents, and is no defence against a forger.
#[derive(Clone, Copy, Default)]
pub(super) struct Fingerprint(pub u64);

impl Fingerprint {
    pub fn of(bytes: &[u8]) -> u64 {
        let mut print = Self::default();
        print.bytes(bytes);
        print.0
    }

    fn word(&mut self, word: u64) {
        let mixed = (self.0 ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.0 = mixed ^ mixed >> 29;
    }

    fn bytes(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|word| self.word(u64::from_le_bytes(*word)));
        rest.iter().for_each(|&byte| self.word(byte.into()));
        self.word(bytes.len() as u64);
    }

    fn floats(&mut self, floats: &[f32]) {
        floats.iter().for_each(|float| self.word(float.to_bits().into()));
    }

    fn image(image: &Image) -> u64 {
        let mut print = Self::default();
        match image.pixels() {
            Pixels::Bytes(bytes) => print.bytes(bytes),
            Pixels::Floats(floats) => print.floats(floats),
        }
        print.0
    }
}

/// Which version's samples some progress holds.
#[derive(Clone, Copy)]
pub(super) enum Sampling {
    /// Those of goldraster 0.1.
    First,
    Present,
}

impl Bake<'_> {
    /// The passes, the shard and all that only shapes the files play no part in it. What the first
    /// sampling knew nothing of adds to it only where it is used.
    pub(super) fn fingerprint(&self, atlas: &Atlas, sampling: Sampling) -> u64 {
        let BakeOptions { method, scatter, indirect_only, seed, .. } = self.options;
        let method = match method {
            BakeMethod::Batched => "Batched",
            BakeMethod::Literal => "Literal",
        };
        let revision = match sampling {
            Sampling::First => "2".into(),
            Sampling::Present => format!("{REVISION}, {}", self.is_directional),
        };
        let world = &self.scenery.world;
        let lights = world.lights.iter().map(light_text).collect::<Vec<_>>().join(", ");
        let Vec3 { x, y, z } = world.sky.color;
        let size = atlas.size.to_array();
        let controls =
            format!("{revision}, {size:?}, {method}, {scatter:?}, {indirect_only}, {seed}");
        let mut print = Fingerprint::default();
        print.bytes(format!("({controls}) [{lights}] [{x}, {y}, {z}]").as_bytes());
        if let Some(Panorama { map, .. }) = &world.sky.panorama {
            print.word(Fingerprint::image(&map.image) ^ u64::from(map.image.width()));
            print.floats(&map.turn.to_cols_array());
        }
        for face in &atlas.faces {
            let triangle = &world.triangles[face.triangle as usize];
            for ((corner, uv), vertex) in
                triangle.corners.iter().zip(&face.uvs).zip(world.attributes(triangle))
            {
                let lists: [&[f32]; 5] = [
                    corner.as_ref(),
                    uv.as_ref(),
                    vertex.normal.as_ref(),
                    vertex.uv.as_ref(),
                    vertex.color.as_ref(),
                ];
                lists.into_iter().for_each(|list| print.floats(list));
            }
            if face.page > 0 || face.is_back {
                print.word(u64::from(face.page) << 1 | u64::from(face.is_back));
            }
        }
        let mut known = HashMap::new();
        for instance in &world.instances {
            print.bytes(instance_text(instance).as_bytes());
            for texture in [&instance.texture, &instance.emission_map].into_iter().flatten() {
                // Many surfaces share one image. Holding it keeps its address from being used again.
                let image = texture.to_image();
                let entry = known.entry(std::ptr::from_ref(image.pixels()));
                let (number, _) =
                    entry.or_insert_with(|| (Fingerprint::image(&image), image.clone()));
                print.word(*number);
            }
        }
        print.0
    }
}

fn vector_text(Vec3 { x, y, z }: Vec3) -> String {
    format!("Vec3({x:?}, {y:?}, {z:?})")
}

fn option_text(text: Option<String>) -> String {
    text.map_or("None".into(), |text| format!("Some({text})"))
}

fn light_text(light: &Light) -> String {
    let shape = match light.shape {
        LightShape::Sun { direction } => format!("Sun {{ direction: {} }}", vector_text(direction)),
        LightShape::Lamp { position, radius, cone, falloff } => {
            let falloff = if falloff == Falloff::Linear { "" } else { " inverse square" };
            let position = vector_text(position);
            let cone = option_text(cone.map(|cone| {
                let direction = vector_text(cone.direction);
                let inner = cone.inner;
                let outer = cone.outer;
                format!("Cone {{ direction: {direction}, inner: {inner:?}, outer: {outer:?} }}")
            }));
            format!("Lamp {{ position: {position}, radius: {radius:?}, cone: {cone} }}{falloff}")
        }
    };
    let size = if light.size > 0.0 { format!(" {:?}", light.size) } else { String::new() };
    format!("Light {{ color: {}, baked: true, shape: {shape} }}{size}", vector_text(light.color))
}

fn instance_text(instance: &Instance) -> String {
    let Instance { triangles, alpha_test, is_decal, .. } = instance;
    let emission = vector_text(instance.emission);
    let sides = match instance.sides {
        Sides::One => "One",
        Sides::Two => "Two",
        Sides::Leaf => "Leaf",
    };
    let [color, glow] = [&instance.texture, &instance.emission_map]
        .map(|texture| option_text(texture.as_ref().map(texture_text)));
    let blending = instance.blending.map(|it| [it.opacity(0.5), it.glow(0.5)]);
    let blending = blending.map(|shares| format!(" {shares:?}")).unwrap_or_default();
    format!(
        "{triangles:?} ({emission}, {alpha_test:?}, {sides}, {is_decal}) [{color}, {glow}]{blending}"
    )
}

fn texture_text(texture: &Texture) -> String {
    let sampler = texture.sampler();
    let filter = match sampler.magnify {
        FilterMode::Nearest => "Nearest",
        _ if sampler.mip.is_some() => "Trilinear",
        _ => "Linear",
    };
    let [across, down, _] = sampler.wraps.map(|wrap| match wrap {
        Wrap::Clamp => "Clamp",
        Wrap::Mirror => "Mirror",
        Wrap::Border => "Border",
        Wrap::Repeat => "Repeat",
    });
    let wrap = if across == down { across.into() } else { format!("{across}, {down}") };
    let border = sampler.border_color.to_array().map(f32::to_bits);
    let image = texture.to_image();
    // A bake reads the full size, unless the sampler moves the level of detail.
    let Sampler { minify, mip, lod_bias, min_lod, max_lod, .. } = sampler;
    let lod = (lod_bias > 0.0 || min_lod > 0.0)
        .then(|| format!(" {minify:?} {mip:?} {lod_bias} {min_lod} {max_lod}"));
    format!(
        "Texture({}x{}, Sampler {{ filter: {filter}, wrap: {wrap}, srgb: {}, border: {border:?}, extra_reads: {} }}){}",
        image.width(),
        image.height(),
        sampler.srgb,
        sampler.max_anisotropy - 1,
        lod.unwrap_or_default(),
    )
}
