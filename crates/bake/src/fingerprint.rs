//! A number that changes with anything that changes a texel's samples.

use std::collections::HashMap;

use super::Bake;
use crate::{BakeOptions, Texture};
use goldraster_core::texture::Pixels;

/// Raise it with every change to the bits of a bake, so that no older progress is carried on.
const REVISION: u32 = 2;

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

    fn texture(texture: &Texture) -> u64 {
        let mut print = Self::default();
        match texture.to_image().pixels() {
            Pixels::Bytes(bytes) => print.bytes(bytes),
            Pixels::Floats(floats) => print.floats(floats),
        }
        print.0
    }
}

impl Bake<'_> {
    /// The passes, the shard and all that only shapes the files play no part in it.
    pub(super) fn fingerprint(&self) -> u64 {
        let BakeOptions { atlas, method, scatter, indirect_only, seed, .. } = self.options;
        let (world, mut print) = (&self.scenery.world, Fingerprint::default());
        let controls = (REVISION, atlas, method, scatter, indirect_only, seed);
        print.bytes(format!("{controls:?} {:?} {}", world.lights, world.sky).as_bytes());
        for (triangle, uvs) in world.triangles.iter().zip(&self.atlas.uvs) {
            for ((corner, uv), vertex) in
                triangle.corners.iter().zip(uvs).zip(world.attributes(triangle))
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
        }
        let mut known = HashMap::new();
        for surface in &world.surfaces {
            let textures = [&surface.texture, &surface.emission_map];
            let look = (surface.emission, surface.alpha_test, surface.sides, surface.is_decal);
            print.bytes(format!("{:?} {look:?} {textures:?}", surface.triangles).as_bytes());
            for texture in textures.into_iter().flatten() {
                // Many surfaces share one texture's pixels.
                let pixels = std::ptr::from_ref(texture.to_image().pixels());
                print.word(*known.entry(pixels).or_insert_with(|| Fingerprint::texture(texture)));
            }
        }
        print.0
    }
}
