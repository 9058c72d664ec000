//! What rooms use, each thing read once and each picture kept once. One that cannot be had is a
//! warning.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use glam::{UVec2, Vec2};
use goldraster_base::files::{encode_png, relative};
use goldraster_base::suggest::suggest;
use goldraster_base::{Error, Image, Result};
use goldraster_core::{Filter, Wrap};

use super::objects::Looks;
use super::paths::route;
use crate::assets::Names;
use crate::assets::gamemaker::{Project, Reference, RoomUi, Sprite};
use crate::description::{Images, Sampler, Track};

/// What has been read, by its path.
type Cache<T> = HashMap<String, Option<Rc<T>>>;

/// Where a scene finds its pictures.
pub enum Store {
    /// In copies, which [`Stock::copies`] has. This is the way to them from the scene.
    Copies(&'static str),
    /// In the project, from a scene in this folder.
    Project(PathBuf),
}

pub struct Stock<'a> {
    pub project: &'a Project,
    store: Store,
    /// The files to write, each with its name.
    pub copies: Vec<(String, Vec<u8>)>,
    interpolates: bool,
    /// The file of a shader, for a comment to name.
    pub example_shader: Option<String>,
    /// Pictures that every scene declares, used or not, and whether each repeats.
    pub extras: Vec<(Rc<ImageFile>, bool)>,
    pub ui_layers: Vec<String>,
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
    pub images: Images,
    pub size: Vec2,
}

/// A tile set's tiles, packed with nothing around them.
pub struct Sheet {
    pub picture: ImageFile,
    pub tile_size: UVec2,
    pub tiles: UVec2,
}

impl<'a> Stock<'a> {
    pub fn new(project: &'a Project, store: Store) -> Self {
        let mut stock = Self {
            project,
            store,
            copies: Vec::new(),
            interpolates: project.interpolates(),
            example_shader: None,
            extras: Vec::new(),
            ui_layers: Vec::new(),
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
        for file in stock.list("roomui") {
            let ui =
                stock.or_warn("UI", &file, project.load::<RoomUi>(&file.path)).unwrap_or_default();
            let layers = ui.children.into_iter().chain(ui.viewspace_children);
            stock.ui_layers.extend(layers.map(|layer| layer.name));
        }
        stock
    }

    /// How the game samples its textures.
    pub fn sampler(&self, repeats: bool) -> Sampler {
        Sampler {
            filter: Some(if self.interpolates { Filter::Linear } else { Filter::Nearest }),
            wrap: Some([if repeats { Wrap::Repeat } else { Wrap::Clamp }; 2]),
            ..Sampler::default()
        }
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
            self.add_extra(sprite, true);
        }
        Ok(())
    }

    pub fn add_extra(&mut self, sprite: &Reference, repeats: bool) {
        let picture = self.frame(sprite, 0.0);
        self.extras.extend(picture.map(|picture| (picture, repeats)));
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
        self.cached(|it| &mut it.sprites, "sprite", of, |it| it.project.sprite(of))
    }

    /// Frames go round, as `image_index` does.
    pub fn frame(&mut self, of: &Reference, index: f64) -> Option<Rc<ImageFile>> {
        let sprite = self.sprite(of)?;
        let index = index.floor().rem_euclid(sprite.frames.len() as f64) as usize;
        let name = if index == 0 { of.name.clone() } else { format!("{}_{index}", of.name) };
        let frame = Reference { name, path: sprite.picture(of, index) };
        let read = |it: &mut Self| match &it.store {
            Store::Project(_) => {
                let size = it.project.frame_size(&frame.path)?;
                match sprite.pre_multiply_alpha {
                    true => it.point_to(&frame.name, &of.path, Some(index.to_string()), size),
                    false => it.point_to(&frame.name, &frame.path, None, size),
                }
            }
            Store::Copies(_) => {
                let image = it.project.frame(&frame.path, &sprite)?;
                it.copy("sprites", &frame.name, &image)
            }
        };
        self.cached(|it| &mut it.frames, "sprite", &frame, read)
    }

    pub fn sheet(&mut self, of: &Reference) -> Option<Rc<Sheet>> {
        let read = |it: &mut Self| {
            let packed = it.project.tiles(of)?;
            let picture = match it.store {
                Store::Project(_) => {
                    it.point_to(&of.name, &of.path, None, packed.tile_size * packed.tiles)
                }
                Store::Copies(_) => it.copy("tilesets", &of.name, &packed.image),
            };
            Ok(Sheet { picture: picture?, tile_size: packed.tile_size, tiles: packed.tiles })
        };
        self.cached(|it| &mut it.sheets, "tile set", of, read)
    }

    /// How a scene names one of the project's files, or else a copy.
    pub fn way_to(&self, path: &str) -> Result<String> {
        match &self.store {
            Store::Project(folder) => Ok(relative(&self.project.file(path)?, folder)),
            Store::Copies(top) => Ok(format!("{top}{path}")),
        }
    }

    fn point_to(
        &mut self,
        name: &str,
        path: &str,
        part: Option<String>,
        size: UVec2,
    ) -> Result<ImageFile> {
        let images = Images::Flat { file: self.way_to(path)?, part };
        Ok(ImageFile { name: self.names.unique(name), images, size: size.as_vec2() })
    }

    fn copy(&mut self, folder: &str, name: &str, image: &Image) -> Result<ImageFile> {
        let name = self.names.unique(name);
        let file = format!("{folder}/{name}.png");
        let images = Images::Flat { file: self.way_to(&file)?, part: None };
        self.copies.push((file, encode_png(image, &[])?));
        Ok(ImageFile { name, images, size: UVec2::new(image.width(), image.height()).as_vec2() })
    }
}
