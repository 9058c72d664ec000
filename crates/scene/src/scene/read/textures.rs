//! `[textures.NAME]`, and the names by which materials ask for textures.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rayon::prelude::*;

use super::jobs::Jobs;
use super::models::Models;
use crate::assets::Extent;
use crate::scene::material::TextureId;
use crate::scene::syntax::{Table, Value};
use crate::suggest::suggest;
use crate::{CubeMap, Filter, Image, Result, Sampler, Texture, Wrap, limits};

/// The keys that say how a texture or surface is sampled.
pub const SAMPLER: &[&str] = &["filter", "wrap", "border", "anisotropy"];

#[derive(Clone, Copy)]
enum Named {
    Flat(TextureId),
    Cube(usize),
}

/// The textures that a scene asks for. Images are known by their place among the jobs.
#[derive(Default)]
pub struct Textures<'a> {
    declared: BTreeMap<&'a str, Named>,
    /// The texture of each image that a material names by its file.
    undeclared: BTreeMap<usize, TextureId>,
    flat: Vec<(usize, Sampler)>,
    cubes: Vec<(Value<'a>, [usize; 6], Sampler)>,
    extents: BTreeMap<usize, Extent>,
    /// The memory that all of them will take.
    bytes: u64,
}

impl<'a> Textures<'a> {
    pub fn declare(
        &mut self,
        value: Value<'a>,
        images: &mut Jobs<'a, Image>,
        models: &mut Models,
    ) -> Result<()> {
        let table = value
            .table("a texture")?
            .only(&[&["file", "part", "faces", "srgb"], SAMPLER].concat())?;
        let srgb = table.switch("srgb")?;
        let sampler = sampler(table, Wrap::Repeat)?.srgb(srgb);
        let source = table.one_of(&["file", "faces"])?;
        let named = if source.key == "file" {
            let image = match models.part(source, table, |model| &model.images)? {
                Some(image) => {
                    let extent = Extent::of_image(&image);
                    let index = images.add(source, || Ok(image));
                    self.extents.insert(index, extent);
                    index
                }
                None => self.image(source, images)?,
            };
            Named::Flat(self.add(source, image, sampler)?)
        } else {
            table.forbid(&["part"], "only applies to a texture that has a `file`")?;
            let mut faces = [0; 6];
            let names = source.array::<6>("six images, in the order +x, -x, +y, -y, +z, -z")?;
            for (face, name) in faces.iter_mut().zip(names) {
                *face = self.image(name, images)?;
                self.reserve(name, self.extents[face].bytes() + self.extra_bytes(*face, sampler))?;
            }
            self.cubes.push((source, faces, sampler));
            Named::Cube(self.cubes.len() - 1)
        };
        self.declared.insert(value.key, named);
        Ok(())
    }

    /// Declares a surface, and the name that it gives its depth.
    pub fn declare_surface(&mut self, value: Value<'a>, canvas: usize) -> Result<()> {
        let mut declare =
            |name: &'a str, id, value: Value| match self.declared.insert(name, Named::Flat(id)) {
                Some(_) => Err(value
                    .error(format!("a texture and a surface are both named `{name}`"))
                    .help("rename one: materials could not tell them apart")),
                None => Ok(()),
            };
        declare(value.key, TextureId::Surface(canvas), value)?;
        let depth = value.table("a surface")?.get("depth");
        depth.map_or(Ok(()), |name| declare(name.text()?, TextureId::Depth(canvas), name))
    }

    pub fn names(&self) -> Vec<&'a str> {
        self.declared.keys().copied().collect()
    }

    /// The declared texture or surface of that name, or else the file.
    pub fn flat(&mut self, name: Value<'a>, images: &mut Jobs<'a, Image>) -> Result<TextureId> {
        match self.declared.get(name.text()?) {
            Some(&Named::Flat(id)) => Ok(id),
            Some(Named::Cube(_)) => Err(name.must_be("a flat texture, not a cube map")),
            None => {
                let image = self.image(name, images)?;
                let known = self.undeclared.get(&image).copied();
                let sampler = Sampler::new().filter(Filter::Linear).wrap(Wrap::Repeat);
                let id = known.map_or_else(|| self.add(name, image, sampler), Ok)?;
                self.undeclared.insert(image, id);
                Ok(id)
            }
        }
    }

    pub fn cube(&self, name: Value) -> Result<usize> {
        let text = name.text()?;
        if let Some(&Named::Cube(index)) = self.declared.get(text) {
            return Ok(index);
        }
        let cubes = self.declared.iter().filter(|(_, named)| matches!(named, Named::Cube(_)));
        let error = name.error(format!("no texture with six `faces` is named `{text}`"));
        Err(error.help(suggest(text, cubes.map(|(&name, _)| name))))
    }

    /// The textures and the cube maps, once their images are loaded.
    pub fn finish(self, images: &[Image]) -> Result<(Vec<Texture>, Vec<CubeMap>)> {
        let flat = |(image, sampler): (usize, _)| Texture::new(images[image].clone(), sampler);
        let cube = |(value, faces, sampler): (Value, [usize; 6], _)| {
            let faces = faces.map(|image| images[image].clone());
            CubeMap::new(faces, sampler).map_err(|error| value.blame(error))
        };
        let cubes = self.cubes.into_iter().map(cube).collect::<Result<_>>()?;
        Ok((self.flat.into_par_iter().map(flat).collect(), cubes))
    }

    fn add(&mut self, name: Value, image: usize, sampler: Sampler) -> Result<TextureId> {
        self.reserve(name, self.extra_bytes(image, sampler))?;
        self.flat.push((image, sampler));
        Ok(TextureId::Image(self.flat.len() - 1))
    }

    fn image(&mut self, name: Value<'a>, images: &mut Jobs<'a, Image>) -> Result<usize> {
        let index = images.add_file(name, String::new(), |path, _| Image::open(path))?;
        if let Entry::Vacant(place) = self.extents.entry(index) {
            let bytes = place.insert(Extent::of_file(&name.path()?)).bytes();
            self.reserve(name, bytes)?;
        }
        Ok(index)
    }

    /// What a texture needs besides its image: mipmaps, and a copy of floats that it decodes.
    fn extra_bytes(&self, image: usize, sampler: Sampler) -> u64 {
        let extent = self.extents[&image];
        let mipmaps = if sampler.filter == Filter::Trilinear { extent.bytes() / 3 } else { 0 };
        mipmaps + if sampler.srgb && extent.is_float { extent.bytes() } else { 0 }
    }

    fn reserve(&mut self, asked_by: Value, bytes: u64) -> Result<()> {
        self.bytes += bytes;
        Extent::check_total(self.bytes).map_err(|error| asked_by.blame(error))
    }
}

/// Reads the keys of [`SAMPLER`]. A `border` implies that wrap, and an `anisotropy` mipmaps.
pub fn sampler(table: Table, wrap: Wrap) -> Result<Sampler> {
    let border = table.read("border", Value::color)?;
    let anisotropy =
        table.read("anisotropy", |most| most.whole(1..=limits::ANISOTROPY))?.unwrap_or(1);
    let mut sampler =
        border.map_or(Sampler::new().wrap(wrap), |color| Sampler::new().border(color));
    if anisotropy > 1 {
        sampler = sampler.anisotropy(anisotropy).filter(Filter::Trilinear);
    }
    table.fill(&mut sampler.filter, "filter", Value::variant)?;
    table.fill(&mut sampler.wrap, "wrap", Value::variant)?;
    if sampler.wrap != Wrap::Border {
        table.forbid(&["border"], "needs `wrap = \"border\"`")?;
    }
    if anisotropy > 1 && sampler.filter != Filter::Trilinear {
        table.forbid(&["anisotropy"], "needs `filter = \"trilinear\"`")?;
    }
    Ok(sampler)
}
