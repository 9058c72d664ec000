//! Textures, and the names by which materials ask for them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use goldraster_base::files::{Extent, extension};
use goldraster_base::suggest::suggest;
use goldraster_base::{Image, Result};
use goldraster_core::{CubeMap, Sampler, Texture, Wrap};
use rayon::prelude::*;

use super::jobs::{Done, Jobs};
use super::models::Models;
use super::sampler::sampler;
use crate::description::{self, Images, Surface};
use crate::scene::file::{Name, Place};
use crate::scene::texture_id::TextureId;

#[derive(Clone, Copy)]
enum Declared {
    Flat(TextureId),
    Cube(usize),
}

/// The textures that a scene asks for. Images are known by their place among the jobs.
#[derive(Default)]
pub struct Textures<'a> {
    images: Jobs<'a, Image>,
    declared: BTreeMap<&'a str, Declared>,
    /// The texture of each image that a material names by its file.
    undeclared: BTreeMap<usize, TextureId>,
    flat: Vec<(usize, Sampler)>,
    cubes: Vec<Cube<'a>>,
    extents: BTreeMap<usize, Extent>,
    /// The memory that all of them will take.
    bytes: u64,
}

struct Cube<'a> {
    faces: [usize; 6],
    sampler: Sampler,
    at: Place<'a>,
}

impl<'a> Textures<'a> {
    pub fn declare(
        &mut self,
        texture: &'a description::Texture,
        at: Place<'a>,
        models: &mut Models,
    ) -> Result<()> {
        let sampler = sampler(&texture.sampler, at, Wrap::Repeat)?.srgb(texture.srgb == Some(true));
        let declared = match &texture.images {
            Images::Flat { file, part } => {
                let file = at.name("file", file);
                let image = match at.name_if("part", part) {
                    part if extension(&file.path()?) == "yy" => {
                        let image = models.picture(file, part)?;
                        self.reserve(file.at, Extent::of_image(&image).bytes())?;
                        self.ready(file.at, image)
                    }
                    Some(part) => self.ready(file.at, models.part(file, part, |it| &it.images)?),
                    None => self.image(file)?,
                };
                Declared::Flat(self.add(file.at, image, sampler)?)
            }
            Images::Cube { faces: files } => {
                let mut faces = [0; 6];
                for (face, file) in faces.iter_mut().zip(at.names("faces", files)) {
                    *face = self.image(file)?;
                    let bytes = self.extents[face].bytes() + self.extra_bytes(*face, sampler);
                    self.reserve(file.at, bytes)?;
                }
                self.cubes.push(Cube { faces, sampler, at: at.at("faces") });
                Declared::Cube(self.cubes.len() - 1)
            }
        };
        self.declared.insert(at.key, declared);
        Ok(())
    }

    /// Declares a surface, and the name that it gives its depth.
    pub fn declare_surface(
        &mut self,
        surface: &'a Surface,
        at: Place<'a>,
        render_target: usize,
    ) -> Result<()> {
        let color = (Name { text: at.key, at }, TextureId::Surface(render_target));
        let depth =
            at.name_if("depth", &surface.depth).map(|name| (name, TextureId::Depth(render_target)));
        for (Name { text, at }, id) in std::iter::once(color).chain(depth) {
            if self.declared.insert(text, Declared::Flat(id)).is_some() {
                let error = at.error(format!("a texture and a surface are both named `{text}`"));
                return Err(error.help("rename one: materials could not tell them apart"));
            }
        }
        Ok(())
    }

    /// The declared texture or surface of that name, or else the file.
    pub fn flat(&mut self, name: Name<'a>) -> Result<TextureId> {
        match self.declared.get(name.text) {
            Some(&Declared::Flat(id)) => Ok(id),
            Some(Declared::Cube(_)) => Err(name.at.must_be("a flat texture, not a cube map")),
            None => {
                let image = self.image(name)?;
                let known = self.undeclared.get(&image).copied();
                let id = known.map_or_else(|| self.add(name.at, image, Sampler::new()), Ok)?;
                self.undeclared.insert(image, id);
                Ok(id)
            }
        }
    }

    /// Like [`flat`](Self::flat), for a key that may be left out.
    pub fn flat_if(&mut self, name: Option<Name<'a>>) -> Result<Option<TextureId>> {
        name.map(|name| self.flat(name)).transpose()
    }

    pub fn cube(&self, Name { text, at }: Name) -> Result<usize> {
        if let Some(&Declared::Cube(index)) = self.declared.get(text) {
            return Ok(index);
        }
        let cubes = self.declared.iter().filter(|(_, it)| matches!(it, Declared::Cube(_)));
        let error = at.error(format!("no texture with six `faces` is named `{text}`"));
        Err(error.help(suggest(text, cubes.map(|(&name, _)| name))))
    }

    pub fn load_images(&mut self) -> Done<'a, Image> {
        std::mem::take(&mut self.images).run(&self.declared.keys().copied().collect::<Vec<_>>())
    }

    /// The textures and the cube maps, once their images are loaded.
    pub fn finish(self, images: &[Image]) -> Result<(Vec<Texture>, Vec<CubeMap>)> {
        let flat = |(image, sampler): (usize, _)| Texture::new(images[image].clone(), sampler);
        let cube = |Cube { faces, sampler, at }| {
            CubeMap::new(faces.map(|image| images[image].clone()), sampler)
                .map_err(|it| at.blame(it))
        };
        let cubes = self.cubes.into_iter().map(cube).collect::<Result<_>>()?;
        Ok((self.flat.into_par_iter().map(flat).collect(), cubes))
    }

    fn add(&mut self, asked_by: Place, image: usize, sampler: Sampler) -> Result<TextureId> {
        self.reserve(asked_by, self.extra_bytes(image, sampler))?;
        self.flat.push((image, sampler));
        Ok(TextureId::Image(self.flat.len() - 1))
    }

    fn image(&mut self, file: Name<'a>) -> Result<usize> {
        let index = self.images.add_file(file, String::new(), |path, _| Image::open(path))?;
        if let Entry::Vacant(slot) = self.extents.entry(index) {
            let bytes = slot.insert(Extent::of_file(&file.path()?)).bytes();
            self.reserve(file.at, bytes)?;
        }
        Ok(index)
    }

    /// An image that came with a model.
    fn ready(&mut self, asked_by: Place<'a>, image: Image) -> usize {
        let extent = Extent::of_image(&image);
        let index = self.images.add(asked_by, || Ok(image));
        self.extents.insert(index, extent);
        index
    }

    /// What a texture needs besides its image: mipmaps, and a copy of floats that it decodes.
    fn extra_bytes(&self, image: usize, sampler: Sampler) -> u64 {
        let extent = self.extents[&image];
        let mipmaps = if sampler.mip.is_some() { extent.bytes() / 3 } else { 0 };
        mipmaps + if sampler.srgb && extent.is_float { extent.bytes() } else { 0 }
    }

    fn reserve(&mut self, asked_by: Place, bytes: u64) -> Result<()> {
        self.bytes += bytes;
        Extent::check_total(self.bytes).map_err(|error| asked_by.blame(error))
    }
}
