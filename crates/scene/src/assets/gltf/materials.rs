//! The materials of a glTF file, with their textures, samplers and images.

use std::path::Path;

use glam::{Affine2, Vec2, Vec3, Vec4};
use goldraster_base::{Error, Result};
use goldraster_core::math;

use super::file::{File, follow, item};
use super::schema::materials::{Factor, Image, Material, TextureUse, Transform};
use crate::assets::model::{self, Alpha, Encoded, MOST_SPECULAR, Map};

/// How much of what lies behind it clear glass hides.
const GLASS_ALPHA: f32 = 0.2;

impl TextureUse {
    /// Which set of uvs it takes, and what it does to them.
    fn uvs(&self) -> (usize, Affine2) {
        let Transform { offset, rotation, scale, tex_coord } = self.extensions.transform;
        let sin = math::sin(rotation);
        let cos = math::cos(rotation);
        let [x, y] = scale.unwrap_or([1.0; 2]);
        let transform =
            Affine2::from_cols(Vec2::new(cos, -sin) * x, Vec2::new(sin, cos) * y, offset.into());
        (tex_coord.unwrap_or(self.tex_coord), transform)
    }
}

impl File<'_> {
    /// Each material, with the set of uvs that its textures take.
    pub(super) fn materials(
        &self,
        warnings: &mut Vec<Error>,
    ) -> Result<Vec<(model::Material, usize)>> {
        self.document.materials.iter().map(|material| self.material(material, warnings)).collect()
    }

    fn material(
        &self,
        written: &Material,
        warnings: &mut Vec<Error>,
    ) -> Result<(model::Material, usize)> {
        let Material { pbr_metallic_roughness: pbr, normal_texture, extensions, .. } = written;
        let name = written.name.as_deref().unwrap_or("material");
        let glossy = extensions.glossy.as_ref();
        let uses = [
            glossy.map_or(&pbr.base_color_texture, |it| &it.diffuse_texture),
            &written.emissive_texture,
            normal_texture,
            glossy.map_or(&pbr.metallic_roughness_texture, |it| &it.specular_glossiness_texture),
        ];
        let mut all_uvs = uses.into_iter().flatten().map(TextureUse::uvs);
        let (uv_set, uv_transform) = all_uvs.next().unwrap_or((0, Affine2::IDENTITY));
        if all_uvs.any(|other| other != (uv_set, uv_transform)) || uv_set > 1 {
            let message = format!("some textures of the material `{name}` are not laid as it asks");
            warnings.push(
                Error::new(message)
                    .help("give them all one transform, and the first or second set of uvs"),
            );
        }
        let [color_map, emission_map, normal_map, roughness_map] = uses.map(|used| self.map(used));
        let factor = |extension: &Option<Factor>| extension.as_ref().and_then(|it| it.factor);
        let color = glossy.map_or(pbr.base_color_factor, |it| it.diffuse_factor);
        let mut color = color.map_or(Vec4::ONE, Vec4::from);
        let clearness = factor(&extensions.transmission).unwrap_or(0.0).clamp(0.0, 1.0);
        color.w *= 1.0 - clearness * (1.0 - GLASS_ALPHA);
        let alpha = match written.alpha_mode.as_str() {
            "MASK" if clearness == 0.0 => Alpha::Mask(written.alpha_cutoff.unwrap_or(0.5)),
            mode if mode == "BLEND" || clearness > 0.0 => Alpha::Blend,
            _ => Alpha::Opaque,
        };
        let mut material = model::Material {
            color: if alpha == Alpha::Opaque { color.with_w(1.0) } else { color },
            color_map: color_map?,
            emission: Vec3::from(written.emissive_factor)
                * factor(&extensions.strength).unwrap_or(1.0),
            emission_map: emission_map?,
            normal_map: normal_map?,
            normal_scale: normal_texture.as_ref().and_then(|used| used.scale).unwrap_or(1.0),
            roughness: pbr.roughness_factor.unwrap_or(1.0),
            roughness_map: roughness_map?,
            alpha,
            double_sided: written.double_sided,
            unlit: extensions.unlit.is_some(),
            uv_transform,
            ..model::Material::named(name)
        };
        if let Some(glossy) = glossy {
            let specular = glossy.specular_factor.map_or(Vec3::ONE, Vec3::from);
            material.specular = specular.max_element().clamp(0.0, MOST_SPECULAR);
            material.roughness = 1.0 - glossy.glossiness_factor.unwrap_or(1.0);
            material.has_gloss_in_alpha = true;
        }
        Ok((material, uv_set))
    }

    fn map(&self, used: &Option<TextureUse>) -> Result<Option<Map>> {
        let (Some(used), document) = (used, &self.document) else { return Ok(None) };
        let texture = item(&document.textures, used.index, "texture")?;
        let Some(image) = texture.image(&document.extensions_required) else { return Ok(None) };
        item(&document.images, image, "image")?;
        let sampler = texture.sampler.map(|index| item(&document.samplers, index, "sampler"));
        let sampler = sampler.transpose()?.copied().unwrap_or_default();
        Ok(Some(Map { image, sampler: sampler.into() }))
    }

    pub(super) fn images(&self, path: &Path) -> Result<Vec<(String, Encoded<'_>)>> {
        let image = |image: &Image| {
            let encoded = match (&image.uri, image.buffer_view) {
                (Some(uri), _) => follow(uri, path)?,
                (None, Some(view)) => Encoded::Bytes(self.view(view)?.into()),
                (None, None) => Encoded::Bytes(Vec::new().into()),
            };
            let name = image.name.clone().unwrap_or_else(|| match &encoded {
                Encoded::File(file) => {
                    file.file_stem().unwrap_or_default().to_string_lossy().into()
                }
                Encoded::Bytes(_) => "image".into(),
            });
            Ok((name, encoded))
        };
        self.document.images.iter().map(image).collect()
    }
}
