//! Materials, with their textures, samplers and images.

use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Material {
    pub name: Option<String>,
    pub pbr_metallic_roughness: Pbr,
    pub normal_texture: Option<TextureUse>,
    pub emissive_texture: Option<TextureUse>,
    pub emissive_factor: [f32; 3],
    pub alpha_mode: String,
    pub alpha_cutoff: Option<f32>,
    pub double_sided: bool,
    pub extensions: MaterialExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Pbr {
    pub base_color_factor: Option<[f32; 4]>,
    pub base_color_texture: Option<TextureUse>,
    pub roughness_factor: Option<f32>,
    pub metallic_roughness_texture: Option<TextureUse>,
}

#[derive(Default, Deserialize)]
pub struct MaterialExtensions {
    #[serde(rename = "KHR_materials_unlit")]
    pub unlit: Option<IgnoredAny>,
    #[serde(rename = "KHR_materials_emissive_strength")]
    pub strength: Option<Factor>,
    #[serde(rename = "KHR_materials_transmission")]
    pub transmission: Option<Factor>,
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub glossy: Option<Glossy>,
}

/// It takes the place of [`Pbr`].
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Glossy {
    pub diffuse_factor: Option<[f32; 4]>,
    pub diffuse_texture: Option<TextureUse>,
    pub specular_factor: Option<[f32; 3]>,
    pub glossiness_factor: Option<f32>,
    pub specular_glossiness_texture: Option<TextureUse>,
}

/// The one number of an extension.
#[derive(Deserialize)]
pub struct Factor {
    #[serde(alias = "emissiveStrength", alias = "transmissionFactor")]
    pub factor: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextureUse {
    pub index: usize,
    #[serde(default)]
    pub tex_coord: usize,
    pub scale: Option<f32>,
    #[serde(default)]
    pub extensions: UseExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct UseExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: Transform,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Transform {
    pub offset: [f32; 2],
    pub rotation: f32,
    pub scale: Option<[f32; 2]>,
    pub tex_coord: Option<usize>,
}

#[derive(Deserialize)]
pub struct Texture {
    pub source: Option<usize>,
    pub sampler: Option<usize>,
    #[serde(default)]
    pub extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
pub struct TextureExtensions {
    #[serde(rename = "EXT_texture_webp")]
    webp: Option<Source>,
    #[serde(rename = "KHR_texture_basisu")]
    ktx2: Option<Source>,
    #[serde(rename = "MSFT_texture_dds")]
    dds: Option<Source>,
}

#[derive(Deserialize)]
struct Source {
    source: Option<usize>,
}

impl Texture {
    /// An image that is in a `required` extension, or else the plain one, which has lost least.
    pub fn image(&self, required: &[String]) -> Option<usize> {
        let TextureExtensions { webp, ktx2, dds } = &self.extensions;
        let all =
            [("EXT_texture_webp", webp), ("KHR_texture_basisu", ktx2), ("MSFT_texture_dds", dds)];
        let others = all.into_iter().filter_map(|(name, it)| Some((name, it.as_ref()?.source?)));
        let needed = others.clone().find(|(name, _)| required.iter().any(|it| it == name));
        needed.map(|it| it.1).or(self.source).or(others.map(|it| it.1).next())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    pub name: Option<String>,
    pub uri: Option<String>,
    pub buffer_view: Option<usize>,
}
