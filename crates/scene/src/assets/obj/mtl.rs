//! The material libraries of OBJ files, read as Blender writes them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::Vec3;
use goldraster_base::files::read_bytes;
use goldraster_base::{Error, Result};

use super::mapping::Mapping;
use super::skipped::Skipped;
use super::syntax::{ObjText, decode, numbers, plain_name, readings, statements};
use crate::assets::model::{Alpha, Encoded, MOST_SPECULAR, Map, Material};

/// The keywords of the colour, emission, normal, roughness and alpha maps. Of one map's, the first
/// wins, wherever it stands in the file.
const MAPS: [&[&str]; 5] = [
    &["map_kd"],
    &["map_ke"],
    &["norm", "map_kn", "map_bump", "bump"],
    &["map_pr", "map_ns"],
    &["map_d"],
];

/// The keywords that numbers follow.
const NUMBERS: [&str; 7] = ["kd", "ke", "ks", "ns", "pr", "d", "tr"];

#[derive(Default)]
pub(super) struct MtlLibrary {
    entries: Vec<Entry>,
    /// Each entry by its whole name, and by what that may be without a comment.
    names: [HashMap<String, usize>; 2],
    pub images: Vec<(String, Encoded<'static>)>,
    places: HashMap<PathBuf, usize>,
}

/// What a material's statements say, by their keywords in lower case.
#[derive(Clone, Default)]
struct Entry {
    name: String,
    numbers: HashMap<String, Vec3>,
    maps: HashMap<String, Mapping>,
}

impl MtlLibrary {
    /// Gives a warning about what it skips. Of two materials with one name, the first counts.
    pub fn read(&mut self, path: &Path) -> Result<Option<Error>> {
        let text = decode(read_bytes(path)?).map_err(|error| error.in_file(path))?;
        let source = ObjText { path, text: &text, joined: &text };
        let mut skipped = Skipped::default();
        let first = self.entries.len();
        for (word, rest) in statements(&text) {
            let keyword = word.to_ascii_lowercase();
            let rest = rest.trim();
            if keyword == "newmtl" {
                self.declare(rest);
            } else if let Some(entry) = self.entries[first..].last_mut()
                && !entry.take(keyword, rest, path)
            {
                skipped.add(&source, word, || format!("`{word}` lacks a number, and is skipped"));
            }
        }
        Ok(skipped.warning(&source))
    }

    fn declare(&mut self, name: &str) {
        let index = self.entries.len();
        self.entries.push(Entry { name: plain_name(name).into(), ..Entry::default() });
        for (at, reading) in readings(name).enumerate() {
            self.names[at.min(1)].entry(reading.into()).or_insert(index);
        }
    }

    /// A map takes the place of its number, since exporters write any number beside one.
    pub fn material(&mut self, name: &str, warnings: &mut Vec<Error>) -> Option<Material> {
        let find = |name| self.names.iter().find_map(|names| names.get(name));
        let entry = self.entries[*readings(name).find_map(find)?].clone();
        let mut material = entry.plain();
        let mappings = MAPS.map(|keywords| keywords.iter().find_map(|&it| entry.maps.get(it)));
        let [color, emission, normal, roughness, alpha] = mappings;
        let is_there = |mapping: Option<&Mapping>| mapping.is_some_and(|it| it.file.is_file());
        if is_there(color) {
            material.color = Vec3::ONE.extend(material.color.w);
        }
        if is_there(roughness) {
            material.roughness = 1.0;
        }
        if emission.is_some() && material.emission == Vec3::ZERO {
            material.emission = Vec3::ONE;
        }
        if is_there(alpha) && material.color.w == 0.0 {
            material.color.w = 1.0;
        }
        if material.color.w < 1.0 {
            material.alpha = Alpha::Blend;
        } else if alpha.is_some() {
            material.alpha = Alpha::Mask(0.5);
        }
        material.normal_scale = normal.map_or(1.0, |it| it.strength);
        let mut transforms = mappings.into_iter().flatten().map(Mapping::transform);
        material.uv_transform = transforms.next().unwrap_or(material.uv_transform);
        if transforms.any(|other| other != material.uv_transform) {
            let message =
                format!("some maps of the material `{}` are not laid as it asks", entry.name);
            warnings.push(Error::new(message).help("give them all the same -o and -s"));
        }
        for (slot, mapping) in material.maps().into_iter().zip(mappings) {
            *slot = mapping.map(|it| Map { image: self.image(&it.file), sampler: it.sampler() });
        }
        Some(material)
    }

    fn image(&mut self, file: &Path) -> usize {
        *self.places.entry(file.into()).or_insert_with(|| {
            let name = file.file_stem().unwrap_or_default().to_string_lossy().into();
            self.images.push((name, Encoded::File(file.into())));
            self.images.len() - 1
        })
    }
}

impl Entry {
    /// Takes one statement. False if its numbers are wrong.
    fn take(&mut self, keyword: String, rest: &str, library: &Path) -> bool {
        let is_rgb = !rest.starts_with("spectral") && !rest.starts_with("xyz");
        if MAPS.iter().any(|keywords| keywords.contains(&&*keyword)) {
            self.maps.extend(Mapping::parse(library, rest).map(|mapping| (keyword, mapping)));
        } else if NUMBERS.contains(&&*keyword) && is_rgb {
            let ([r, g, b, ..], count) = numbers(rest.trim_start_matches("-halo"));
            let value = match (keyword.starts_with('k'), count) {
                (_, 0) | (true, 2) => return false,
                (true, 3..) => Vec3::new(r, g, b),
                _ => Vec3::splat(r),
            };
            if !value.is_finite() {
                return false;
            }
            self.numbers.insert(keyword, value);
        }
        true
    }

    /// The material without its maps.
    fn plain(&self) -> Material {
        let color = |keyword| self.numbers.get(keyword).copied();
        let number = |keyword| color(keyword).map(|all| all.x);
        let clay = Material::clay(&self.name);
        // Some exporters mean opacity by `Tr`, and nobody means to hide a material.
        let opacity = number("d").or(number("tr").filter(|&it| it < 1.0).map(|it| 1.0 - it));
        let from_exponent = number("ns").map(|it| 1.0 - (it.clamp(0.0, 1e3) / 1e3).sqrt());
        let specular = color("ks").map(|it| MOST_SPECULAR * it.max_element().clamp(0.0, 1.0));
        let rgb = color("kd").unwrap_or(clay.color.truncate());
        Material {
            color: rgb.extend(opacity.unwrap_or(1.0).clamp(0.0, 1.0)),
            emission: color("ke").unwrap_or(clay.emission),
            specular: specular.unwrap_or(clay.specular),
            roughness: number("pr").or(from_exponent).unwrap_or(clay.roughness),
            ..clay
        }
    }
}
