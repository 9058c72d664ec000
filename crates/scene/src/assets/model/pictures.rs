//! Decoding a model's images, and making from them the maps that `lit` takes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::path::PathBuf;

use glam::{IVec2, UVec2, Vec2, Vec4, Vec4Swizzles};
use goldraster_base::files::{Extent, decode_image};
use goldraster_base::{Error, Image, Result};
use goldraster_core::Wrap;
use rayon::prelude::*;

use super::material::{Map, Material, SHARPEST, exponent};

/// An image that is yet to be decoded.
pub(in crate::assets) enum Encoded<'a> {
    Bytes(Cow<'a, [u8]>),
    File(PathBuf),
}

impl Encoded<'_> {
    fn extent(&self) -> Extent {
        match self {
            Self::Bytes(bytes) => Extent::of_header(Cursor::new(bytes)),
            Self::File(path) => Extent::of_file(path),
        }
    }
}

/// The images that the materials use. One that cannot be had is left out, with a warning.
pub(in crate::assets) fn load_pictures(
    encoded: Vec<(String, Encoded)>,
    materials: &mut [Material],
    files: &mut Vec<PathBuf>,
    warnings: &mut Vec<Error>,
) -> Result<Vec<(String, Image)>> {
    let used: BTreeSet<usize> =
        materials.iter_mut().flat_map(Material::maps).flatten().map(|map| map.image).collect();
    let extents: BTreeMap<_, _> = used.iter().map(|&at| (at, encoded[at].1.extent())).collect();
    let copies: BTreeSet<_> = materials.iter().flat_map(Pictures::wanted_by).collect();
    let images = used.iter().chain(copies.iter().map(|(image, ..)| image));
    Extent::check_total(images.map(|image| extents[image].bytes()).sum())?;
    let decode = |&index: &usize| match &encoded[index].1 {
        Encoded::Bytes(bytes) => decode_image(bytes),
        Encoded::File(path) => Image::open(path),
    };
    let decoded: Vec<Result<Image>> = used.par_iter().map(decode).collect();
    let mut pictures = Pictures::default();
    let mut places = BTreeMap::new();
    for (&index, image) in used.iter().zip(decoded) {
        let (name, source) = &encoded[index];
        if let Encoded::File(path) = source {
            files.push(path.clone());
        }
        match image {
            Ok(image) => {
                places.insert(index, pictures.images.len());
                pictures.images.push((name.clone(), image));
            }
            Err(error) => warnings.push(error.asked_by(&format!("the image `{name}` is left out"))),
        }
    }
    for material in materials {
        let had_emission_map = material.emission_map.is_some();
        for slot in material.maps() {
            *slot = slot.and_then(|map| Some(Map { image: *places.get(&map.image)?, ..map }));
        }
        // Else all of it would glow at full strength.
        if had_emission_map && material.emission_map.is_none() {
            material.emission *= 0.0;
        }
        pictures.scale_normals(material, warnings)?;
        pictures.turn_roughness_into_gloss(material)?;
        pictures.merge_alpha(material)?;
    }
    Ok(pictures.images)
}

/// The image that another is made from, the purpose, and a parameter.
type Recipe = (usize, &'static str, u32);

#[derive(Default)]
struct Pictures {
    images: Vec<(String, Image)>,
    made: BTreeMap<Recipe, usize>,
    made_bytes: u64,
}

impl Pictures {
    /// The images that may have to be made for a material.
    fn wanted_by(material: &Material) -> impl Iterator<Item = Recipe> {
        let Material { normal_map, normal_scale, roughness_map, color_map, alpha_map, .. } =
            *material;
        let scaled = normal_map.filter(|_| normal_scale != 1.0);
        let recipes = [
            scaled.map(|map| (map.image, "scaled", normal_scale.to_bits())),
            roughness_map.map(|map| (map.image, "gloss", material.roughness.to_bits())),
            alpha_map.map(|map| (color_map.unwrap_or(map).image, "masked", map.image as u32)),
        ];
        recipes.into_iter().flatten()
    }

    fn scale_normals(&mut self, material: &mut Material, warnings: &mut Vec<Error>) -> Result<()> {
        let (Some(map), scale) = (material.normal_map, material.normal_scale) else {
            return Ok(());
        };
        let (name, image) = &self.images[map.image];
        if texels(image).all(|texel| texel.x == texel.y && texel.y == texel.z) {
            let message = format!("`{name}` is left out: it holds heights, and not normals");
            warnings.push(Error::new(message).help("bake it to a normal map"));
            material.normal_map = None;
        } else if scale != 1.0 {
            material.normal_map = Some(self.change(map, "scaled", scale.to_bits(), |texel| {
                let normal = texel.xyz() * 2.0 - 1.0;
                let normal = (normal.truncate() * scale).extend(normal.z).normalize_or_zero();
                (normal * 0.5 + 0.5).extend(1.0)
            })?);
        }
        Ok(())
    }

    fn turn_roughness_into_gloss(&mut self, material: &mut Material) -> Result<()> {
        let (Some(map), factor) = (material.roughness_map, material.roughness) else {
            return Ok(());
        };
        let is_gloss = material.has_gloss_in_alpha;
        let roughness =
            |level| if is_gloss { 1.0 - (1.0 - factor) * level } else { factor * level };
        let channel = if is_gloss { 3 } else { 1 };
        let (sum, count) = texels(&self.images[map.image].1)
            .fold((0.0, 0.0), |(sum, count), texel| (sum + f64::from(texel[channel]), count + 1.0));
        material.roughness = roughness((sum / count) as f32);
        let purpose = if is_gloss { "shine" } else { "gloss" };
        material.gloss_map = Some(self.change(map, purpose, factor.to_bits(), |texel| {
            Vec4::splat(exponent(roughness(texel[channel])) / SHARPEST).with_w(1.0)
        })?);
        Ok(())
    }

    /// A map of opacity has it in its alpha, or else in its grey. Joined with the colours, it is as
    /// fine as the finer of the two.
    fn merge_alpha(&mut self, material: &mut Material) -> Result<()> {
        let Some(map) = material.alpha_map else { return Ok(()) };
        let mask = self.images[map.image].1.clone();
        let channel = if texels(&mask).any(|texel| texel.w < 1.0) { 3 } else { 0 };
        material.color_map = Some(match material.color_map {
            Some(color) if color.image == map.image => color,
            Some(color) => {
                let colors = self.images[color.image].1.clone();
                let size = size_of(&colors).max(size_of(&mask));
                self.make(color, "masked", map.image as u32, size, |at| {
                    let alpha = enlarged(&mask, map, size, at)[channel];
                    enlarged(&colors, color, size, at).with_w(alpha)
                })?
            }
            None => self.change(map, "mask", 0, |texel| Vec4::ONE.with_w(texel[channel]))?,
        });
        Ok(())
    }

    /// `map` with an image in which each texel is changed.
    fn change(
        &mut self,
        map: Map,
        purpose: &'static str,
        parameter: u32,
        change: impl Fn(Vec4) -> Vec4,
    ) -> Result<Map> {
        let old = self.images[map.image].1.clone();
        let texel = |at: UVec2| change(old.pixel(at.x, at.y).unwrap_or_default());
        self.make(map, purpose, parameter, size_of(&old), texel)
    }

    /// `map` with a new image.
    fn make(
        &mut self,
        map: Map,
        purpose: &'static str,
        parameter: u32,
        size: UVec2,
        texel: impl Fn(UVec2) -> Vec4,
    ) -> Result<Map> {
        let key = (map.image, purpose, parameter);
        if !self.made.contains_key(&key) {
            self.made_bytes += 4 * u64::from(size.x) * u64::from(size.y);
            Extent::check_total(self.made_bytes)?;
            let new = Image::from_fn(size.x, size.y, |x, y| texel(UVec2::new(x, y)))?;
            self.made.insert(key, self.images.len());
            self.images.push((format!("{}_{purpose}", self.images[map.image].0), new));
        }
        Ok(Map { image: self.made[&key], ..map })
    }
}

fn size_of(image: &Image) -> UVec2 {
    UVec2::new(image.width(), image.height())
}

/// One texel of `image` once a bilinear filter has brought it to `size`.
fn enlarged(image: &Image, map: Map, size: UVec2, at: UVec2) -> Vec4 {
    let own = size_of(image);
    if own == size {
        return image.pixel(at.x, at.y).unwrap_or_default();
    }
    let place = (at.as_vec2() + 0.5) * (own.as_vec2() / size.as_vec2()) - 0.5;
    let share: Vec2 = place - place.floor();
    let texel = |x, y| {
        let at = place.floor().as_ivec2() + IVec2::new(x, y);
        let at = match map.sampler.wraps[0] {
            Wrap::Repeat => at.rem_euclid(own.as_ivec2()),
            _ => at.clamp(IVec2::ZERO, own.as_ivec2() - 1),
        };
        image.pixel(at.x as u32, at.y as u32).unwrap_or_default()
    };
    let mix = |a: Vec4, b: Vec4, share: f32| a + (b - a) * share;
    let row = |y| mix(texel(0, y), texel(1, y), share.x);
    mix(row(0), row(1), share.y)
}

/// An even spread of texels, enough to tell what sort of image it is.
fn texels(image: &Image) -> impl Iterator<Item = Vec4> {
    let spread = |side: u32| (0..side).step_by(side.div_ceil(251) as usize);
    spread(image.height())
        .flat_map(move |y| spread(image.width()).filter_map(move |x| image.pixel(x, y)))
}
