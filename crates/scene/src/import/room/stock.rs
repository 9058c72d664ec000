//! What rooms use, each thing read once and each picture written once. One that cannot be had is a
//! warning.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{UVec2, Vec2};
use goldraster_base::files::{decode_image, encode_png};
use goldraster_base::suggest::suggest;
use goldraster_base::{Error, Image, Result};

use super::objects::Looks;
use super::paths::route;
use crate::assets::Names;
use crate::assets::gamemaker::{Project, Reference, Sprite, TileSet};
use crate::description::Track;
use crate::import::folder::Folder;

/// What has been read, by its path.
type Cache<T> = HashMap<String, Option<Rc<T>>>;

pub struct Stock<'a> {
    pub project: &'a Project,
    pub folder: &'a mut Folder,
    /// The way from a scene to the top of the folder.
    pub top: &'static str,
    pub interpolates: bool,
    pub example_shader: Option<String>,
    /// Pictures that every scene declares, used or not.
    pub extras: Vec<Rc<ImageFile>>,
    pub curves: Vec<Reference>,
    pub warnings: Vec<Error>,
    names: Names,
    sprites: Cache<Sprite>,
    frames: Cache<ImageFile>,
    sheets: Cache<Sheet>,
    objects: Cache<Looks>,
    routes: Cache<Track>,
}

pub struct ImageFile {
    pub name: String,
    /// From the top of the folder.
    pub file: String,
    pub size: Vec2,
}

/// A tile set's tiles, packed with nothing around them.
pub struct Sheet {
    pub picture: ImageFile,
    pub tile_size: UVec2,
    pub tiles: UVec2,
}

impl<'a> Stock<'a> {
    pub(in crate::import) fn new(
        project: &'a Project,
        folder: &'a mut Folder,
        top: &'static str,
    ) -> Self {
        let mut stock = Self {
            project,
            folder,
            top,
            interpolates: project.interpolates(),
            example_shader: None,
            extras: Vec::new(),
            curves: Vec::new(),
            warnings: Vec::new(),
            names: Names::default(),
            sprites: Cache::new(),
            frames: Cache::new(),
            sheets: Cache::new(),
            objects: Cache::new(),
            routes: Cache::new(),
        };
        stock.curves = stock.list("paths");
        stock
    }

    pub fn list(&mut self, kind: &str) -> Vec<Reference> {
        let warn = |error: Error| {
            self.warnings.push(error.asked_by(&format!("the project's {kind} are left out")))
        };
        self.project.list(kind).map_err(warn).unwrap_or_default()
    }

    pub fn add_extras(&mut self, names: &[String]) -> Result<()> {
        for name in names {
            let all = self.project.list("sprites")?;
            let sprite = all.iter().find(|sprite| sprite.name == *name).ok_or_else(|| {
                let error = Error::new(format!("the project has no sprite `{name}`"));
                error.help(suggest(name, all.iter().map(|sprite| sprite.name.as_str())))
            })?;
            let picture = self.frame(sprite, 0.0);
            self.extras.extend(picture);
        }
        Ok(())
    }

    pub fn or_warn<T>(&mut self, kind: &str, of: &Reference, result: Result<T>) -> Option<T> {
        let warn = |error: Error| {
            self.warnings.push(error.asked_by(&format!("the {kind} `{}` is left out", of.name)))
        };
        result.map_err(warn).ok()
    }

    fn cached<T>(
        &mut self,
        cache: fn(&mut Self) -> &mut Cache<T>,
        kind: &str,
        of: &Reference,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Option<Rc<T>> {
        let key = of.path.to_lowercase().replace('\\', "/");
        if !cache(self).contains_key(&key) {
            let result = read(self);
            let thing = self.or_warn(kind, of, result).map(Rc::new);
            cache(self).insert(key.clone(), thing);
        }
        cache(self)[&key].clone()
    }

    pub fn object(&mut self, of: &Reference) -> Option<Rc<Looks>> {
        self.cached(|it| &mut it.objects, "object", of, |it| Looks::of(it.project, of))
    }

    pub fn route(&mut self, of: &Reference) -> Option<Rc<Track>> {
        self.cached(|it| &mut it.routes, "path", of, |it| route(it.project.load(&of.path)?))
    }

    pub fn sprite(&mut self, of: &Reference) -> Option<Rc<Sprite>> {
        self.cached(|it| &mut it.sprites, "sprite", of, |it| it.load_sprite(of))
    }

    fn load_sprite(&self, of: &Reference) -> Result<Sprite> {
        let sprite: Sprite = self.project.load(&of.path)?;
        if sprite.frames.is_empty() { Err(Error::new("it has no frames")) } else { Ok(sprite) }
    }

    /// Frames go round, as `image_index` does.
    pub fn frame(&mut self, of: &Reference, index: f64) -> Option<Rc<ImageFile>> {
        let sprite = self.sprite(of)?;
        let index = index.floor().rem_euclid(sprite.frames.len() as f64) as usize;
        let name = if index == 0 { of.name.clone() } else { format!("{}_{index}", of.name) };
        let frame =
            Reference { name, path: of.beside(&format!("{}.png", sprite.frames[index].name)) };
        self.cached(
            |it| &mut it.frames,
            "sprite",
            &frame,
            |it| {
                let image = it.image(&frame.path, &sprite)?;
                it.write("sprites", &frame.name, &image)
            },
        )
    }

    pub fn sheet(&mut self, of: &Reference) -> Option<Rc<Sheet>> {
        self.cached(
            |it| &mut it.sheets,
            "tile set",
            of,
            |it| {
                let set: TileSet = it.project.load(&of.path)?;
                let source =
                    set.sprite_id.as_ref().ok_or_else(|| Error::new("it has no sprite"))?;
                let sprite = it.load_sprite(source)?;
                let image =
                    it.image(&source.beside(&format!("{}.png", sprite.frames[0].name)), &sprite)?;
                let (image, tile_size, tiles) = pack(&image, &set)?;
                Ok(Sheet { picture: it.write("tilesets", &of.name, &image)?, tile_size, tiles })
            },
        )
    }

    fn image(&self, path: &str, sprite: &Sprite) -> Result<Image> {
        let image =
            decode_image(&self.project.bytes(path)?).map_err(|error| error.in_file(path))?;
        if !sprite.pre_multiply_alpha {
            return Ok(image);
        }
        Image::from_fn(image.width(), image.height(), |x, y| {
            image.pixel(x, y).map(|color| (color * color.w).with_w(color.w)).unwrap_or_default()
        })
    }

    fn write(&mut self, folder: &str, name: &str, image: &Image) -> Result<ImageFile> {
        let name = self.names.unique(name);
        let file = format!("{folder}/{name}.png");
        self.folder.add(&file, encode_png(image, &[])?);
        Ok(ImageFile { name, file, size: UVec2::new(image.width(), image.height()).as_vec2() })
    }
}

/// The whole tiles of a picture, without its offset and gaps; their size; and how many there are.
fn pack(image: &Image, set: &TileSet) -> Result<(Image, UVec2, UVec2)> {
    let whole = |x: f32, y: f32| Vec2::new(x, y).min(Vec2::splat(1e6)).as_uvec2();
    let size = whole(set.tile_width, set.tile_height);
    let offset = whole(set.tilexoff, set.tileyoff);
    let gap = whole(set.tilehsep, set.tilevsep);
    let room = (UVec2::new(image.width(), image.height()) + gap).saturating_sub(offset);
    if size.min_element() == 0 || room.cmplt(size + gap).any() {
        return Err(Error::new(format!("its sprite holds no tile of {}x{}", size.x, size.y)));
    }
    let tiles = room / (size + gap);
    let texel = |x, y| {
        let from = offset + UVec2::new(x, y) + UVec2::new(x, y) / size * gap;
        image.pixel(from.x, from.y).unwrap_or_default()
    };
    Ok((Image::from_fn(tiles.x * size.x, tiles.y * size.y, texel)?, size, tiles))
}
