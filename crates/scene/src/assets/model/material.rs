//! A model's material, in the terms that glTF and MTL have in common.

use glam::{Affine2, Vec3, Vec4};
use goldraster_core::Sampler;

/// The highest exponent of a highlight. A byte of a gloss map is then the exponent itself.
pub(super) const SHARPEST: f32 = 255.0;

/// The most that anything but a metal mirrors head on.
pub(in crate::assets) const MOST_SPECULAR: f32 = 0.08;

/// Colours are linear.
#[derive(Clone)]
pub(crate) struct Material {
    pub name: String,
    pub color: Vec4,
    pub color_map: Option<Map>,
    pub emission: Vec3,
    pub emission_map: Option<Map>,
    pub normal_map: Option<Map>,
    /// Its red is the share of [`Material::shininess`] that each texel has.
    pub gloss_map: Option<Map>,
    /// With a gloss map, the mean.
    pub roughness: f32,
    /// The share of light that is mirrored head on.
    pub specular: f32,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
    /// What is worked into the meshes' uvs as they are loaded.
    pub(in crate::assets) uv_transform: Affine2,
    /// What is worked into the maps as their images are loaded.
    pub(in crate::assets) normal_scale: f32,
    pub(in crate::assets) roughness_map: Option<Map>,
    /// Whether that map has glossiness in its alpha, in place of roughness in its green.
    pub(in crate::assets) has_gloss_in_alpha: bool,
    pub(in crate::assets) alpha_map: Option<Map>,
}

/// One of the model's images, and how it is sampled.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Map {
    pub image: usize,
    pub sampler: Sampler,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Alpha {
    Opaque,
    /// Whatever has less than this is a hole.
    Mask(f32),
    Blend,
}

impl Material {
    /// Matt white on both sides.
    pub fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            color: Vec4::ONE,
            color_map: None,
            emission: Vec3::ZERO,
            emission_map: None,
            normal_map: None,
            gloss_map: None,
            roughness: 1.0,
            specular: 0.04,
            alpha: Alpha::Opaque,
            double_sided: true,
            unlit: false,
            uv_transform: Affine2::IDENTITY,
            normal_scale: 1.0,
            roughness_map: None,
            has_gloss_in_alpha: false,
            alpha_map: None,
        }
    }

    /// What a mesh with no material wears: Blender's default.
    pub fn clay(name: impl Into<String>) -> Self {
        Self { color: Vec4::new(0.8, 0.8, 0.8, 1.0), roughness: 0.5, ..Self::named(name) }
    }

    /// The maps that a file can give it.
    pub(in crate::assets) fn maps(&mut self) -> [&mut Option<Map>; 5] {
        let Self { color_map, emission_map, normal_map, roughness_map, alpha_map, .. } = self;
        [color_map, emission_map, normal_map, roughness_map, alpha_map]
    }

    /// The colour, normal, gloss and emission maps, as far as they are drawn.
    pub fn shown_maps(&self) -> [Option<Map>; 4] {
        match self.unlit {
            true => [self.color_map, None, None, None],
            false => [self.color_map, self.normal_map, self.gloss_map, self.emission_map],
        }
    }

    pub fn shininess(&self) -> f32 {
        if self.gloss_map.is_some() { SHARPEST } else { exponent(self.roughness) }
    }

    /// The height of the highlight that GGX gives at that roughness.
    pub fn reflectivity(&self) -> f32 {
        self.specular * (2.0 * exponent(self.roughness) + 1.0).min(1.0 / fourth(self.roughness))
            / 4.0
    }
}

/// The Phong exponent whose highlight is as wide as GGX's at `roughness`.
pub(super) fn exponent(roughness: f32) -> f32 {
    (0.5 / fourth(roughness) - 0.5).clamp(1.0, SHARPEST)
}

fn fourth(roughness: f32) -> f32 {
    let squared = roughness.clamp(0.0, 1.0) * roughness.clamp(0.0, 1.0);
    squared * squared
}
