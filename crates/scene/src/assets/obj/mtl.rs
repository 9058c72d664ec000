//! The material libraries of OBJ files, read as Blender writes them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use glam::{Affine2, Vec2, Vec3};
use goldraster_base::files::read_text;
use goldraster_base::files::text::{parse_number, span_in, with_plain_spaces};
use goldraster_base::{Error, Result};
use goldraster_core::{Filter, Sampler, Wrap};

use super::syntax::{ObjText, beside, statements};
use crate::assets::model::{Alpha, Encoded, Map, Material};

/// The options of a map that take one word. Those that take numbers are `-o`, `-s`, `-t` and `-mm`.
const WORD_OPTIONS: [&str; 10] = [
    "-blendu",
    "-blendv",
    "-bm",
    "-boost",
    "-cc",
    "-clamp",
    "-colorspace",
    "-imfchan",
    "-texres",
    "-type",
];

#[derive(Default)]
pub(super) struct MtlLibrary {
    materials: HashMap<String, MtlMaterial>,
    pub images: Vec<(String, Encoded<'static>)>,
    places: HashMap<PathBuf, usize>,
}

/// A material, and the statements that override others wherever they stand.
struct MtlMaterial {
    material: Material,
    opacity: Option<f32>,
    roughness: Option<f32>,
}

/// What follows the keyword of a map.
struct Mapping {
    map: Map,
    transform: Affine2,
    strength: f32,
}

impl MtlLibrary {
    pub fn read(&mut self, path: &Path) -> Result<()> {
        let text = with_plain_spaces(read_text(path)?);
        let source = ObjText { path, text: &text, joined: &text };
        let mut entries: Vec<MtlMaterial> = Vec::new();
        let mut undecoded = HashSet::new();
        for (keyword, rest) in statements(&text) {
            if keyword.eq_ignore_ascii_case("newmtl") {
                let name = rest.trim();
                if name.contains(char::REPLACEMENT_CHARACTER) && !undecoded.insert(name) {
                    let error = Error::new("this name cannot be told from an earlier one");
                    let error = error.help("save the OBJ and its MTL as UTF-8");
                    return Err(error.at(path, &text, span_in(&text, name)));
                }
                let material = Material::clay(name);
                entries.push(MtlMaterial { material, opacity: None, roughness: None });
            } else if let Some(entry) = entries.last_mut() {
                self.statement(entry, &source, keyword, rest.trim())?;
            }
        }
        self.materials
            .extend(entries.into_iter().map(|entry| (entry.material.name.clone(), entry)));
        Ok(())
    }

    /// A map takes the place of its number, since exporters write any number beside one.
    pub fn material(&self, name: &str) -> Option<Material> {
        let entry = self.materials.get(name)?;
        let mut material = entry.material.clone();
        material.roughness = entry.roughness.unwrap_or(material.roughness);
        material.color.w = entry.opacity.unwrap_or(material.color.w).clamp(0.0, 1.0);
        if material.color_map.is_some() {
            material.color = Vec3::ONE.extend(material.color.w);
        }
        if material.roughness_map.is_some() {
            material.roughness = 1.0;
        }
        if material.emission_map.is_some() && material.emission == Vec3::ZERO {
            material.emission = Vec3::ONE;
        }
        if material.color.w < 1.0 {
            material.alpha = Alpha::Blend;
        } else if material.alpha_map.is_some() {
            material.alpha = Alpha::Mask(0.5);
        }
        Some(material)
    }

    fn statement(
        &mut self,
        entry: &mut MtlMaterial,
        source: &ObjText,
        keyword: &str,
        rest: &str,
    ) -> Result<()> {
        let numbers = || source.numbers(keyword, rest.trim_start_matches("-halo"), 1);
        let number = || numbers().map(|(numbers, _)| numbers[0]);
        let color = || {
            numbers()
                .map(|([r, g, b, ..], n)| if n < 3 { Vec3::splat(r) } else { Vec3::new(r, g, b) })
        };
        let material = &mut entry.material;
        let slot = match keyword.to_ascii_lowercase().as_str() {
            "map_kd" => &mut material.color_map,
            "map_ke" => &mut material.emission_map,
            "map_d" => &mut material.alpha_map,
            "map_ns" | "map_pr" => &mut material.roughness_map,
            "map_bump" | "bump" | "norm" | "map_kn" => &mut material.normal_map,
            other => {
                match other {
                    _ if rest.starts_with("spectral") || rest.starts_with("xyz") => {}
                    "kd" => material.color = color()?.extend(material.color.w),
                    "ke" => material.emission = color()?,
                    "ks" => material.specular = 0.08 * color()?.max_element().clamp(0.0, 1.0),
                    "ns" => material.roughness = 1.0 - (number()?.clamp(0.0, 1e3) / 1e3).sqrt(),
                    "pr" => entry.roughness = Some(number()?),
                    "d" => entry.opacity = Some(number()?),
                    // Some exporters mean opacity by it, and nobody means to hide a material.
                    "tr" if number()? < 1.0 => material.color.w = 1.0 - number()?,
                    _ => {}
                }
                return Ok(());
            }
        };
        let Some(Mapping { map, transform, strength }) = self.mapping(source.path, rest) else {
            return Ok(());
        };
        *slot = Some(map);
        if keyword.eq_ignore_ascii_case("map_kd") || material.color_map.is_none() {
            material.uv_transform = transform;
        }
        if material.normal_map == Some(map) {
            material.normal_scale = strength;
        }
        Ok(())
    }

    /// `None` if no file is named.
    fn mapping(&mut self, library: &Path, mut rest: &str) -> Option<Mapping> {
        let mut offset = Vec2::ZERO;
        let mut scale = Vec2::ONE;
        let mut strength = 1.0;
        let mut wrap = Wrap::Repeat;
        let is_word_option = |word: &str| WORD_OPTIONS.contains(&word);
        let is_number_option = |word: &str| ["-o", "-s", "-t", "-mm"].contains(&word);
        while let Some(option) = take(&mut rest, |w| is_word_option(w) || is_number_option(w)) {
            if is_word_option(option) {
                match (option, take(&mut rest, |_| true)?) {
                    ("-bm", word) => strength = parse_number(word).unwrap_or(1.0),
                    ("-clamp", "on") => wrap = Wrap::Clamp,
                    _ => {}
                }
                continue;
            }
            for axis in 0..3 {
                let word = take(&mut rest, |word| parse_number(word).is_some());
                match (option, word.and_then(parse_number)) {
                    ("-o", Some(number)) if axis < 2 => offset[axis] = number,
                    ("-s", Some(number)) if axis < 2 => scale[axis] = number,
                    _ => {}
                }
            }
        }
        let path = beside(library, Some(rest).filter(|name| !name.is_empty())?);
        let image = *self.places.entry(path.clone()).or_insert_with(|| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
            self.images.push((name, Encoded::File(path)));
            self.images.len() - 1
        });
        // The file's v points up.
        let offset = Vec2::new(offset.x, 1.0 - scale.y - offset.y);
        let transform = Affine2::from_cols(Vec2::X * scale, Vec2::Y * scale, offset);
        Some(Mapping {
            map: Map { image, sampler: Sampler::new().filter(Filter::Trilinear).wrap(wrap) },
            transform,
            strength,
        })
    }
}

/// Removes the first word of `text`, if it passes `test` and is not the last.
fn take<'a>(text: &mut &'a str, test: impl Fn(&str) -> bool) -> Option<&'a str> {
    let (word, rest) = text.split_once([' ', '\t']).filter(|(word, _)| test(word))?;
    *text = rest.trim_start();
    Some(word)
}
