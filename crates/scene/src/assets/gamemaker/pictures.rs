//! The pictures of sprites and tile sets, as the game has them.

use std::path::{Path, PathBuf};

use glam::{UVec2, Vec2};
use goldraster_base::files::decode_image;
use goldraster_base::{Error, Image, Result};

use super::Project;
use super::resources::{Reference, Sprite, TileSet};

/// A tile set's tiles, packed with nothing around them.
pub(crate) struct Packed {
    pub image: Image,
    pub tile_size: UVec2,
    pub tiles: UVec2,
}

/// The tiles of a tile set's `.yy`, or a frame of a sprite's. The files that it reads are added to
/// `files`, even if it fails.
pub(crate) fn open_picture(file: &Path, frame: usize, files: &mut Vec<PathBuf>) -> Result<Image> {
    let (project, path) = Project::holding(file);
    let resource = Reference { name: String::new(), path };
    let open = || {
        if project.load::<TileSet>(&resource.path)?.sprite_id.is_some() {
            return Ok(project.tiles(&resource)?.image);
        }
        let sprite = project.sprite(&resource)?;
        let count = sprite.frames.len();
        let missing = || Error::new(format!("it has no frame {frame}, but {count} counted from 0"));
        sprite.frames.get(frame).ok_or_else(missing)?;
        project.frame(&sprite.picture(&resource, frame), &sprite)
    };
    let image = open().map_err(|it: Error| if it.file().is_some() { it } else { it.in_file(file) });
    files.extend(project.take_files());
    image
}

impl Sprite {
    /// The path of one of its frames. `own` is its reference.
    pub fn picture(&self, own: &Reference, frame: usize) -> String {
        own.beside(&format!("{}.png", self.frames[frame].name))
    }
}

impl Project {
    pub fn sprite(&self, of: &Reference) -> Result<Sprite> {
        let sprite: Sprite = self.load(&of.path)?;
        if sprite.frames.is_empty() { Err(Error::new("it has no frames")) } else { Ok(sprite) }
    }

    /// The frame of `sprite` that is at `path`.
    pub fn frame(&self, path: &str, sprite: &Sprite) -> Result<Image> {
        let image = decode_image(&self.bytes(path)?).map_err(|error| error.in_file(path))?;
        if !sprite.pre_multiply_alpha {
            return Ok(image);
        }
        Image::from_fn(image.width(), image.height(), |x, y| {
            image.pixel(x, y).map(|color| (color * color.w).with_w(color.w)).unwrap_or_default()
        })
    }

    /// Its size. A PNG gives that in its first bytes.
    pub fn frame_size(&self, path: &str) -> Result<UVec2> {
        let bytes = self.bytes(path)?;
        match bytes.as_chunks().0 {
            [_, _, _, [b'I', b'H', b'D', b'R'], width, height, ..] => {
                Ok([*width, *height].map(u32::from_be_bytes).into())
            }
            _ => decode_image(&bytes).map(|it| size_of(&it)).map_err(|error| error.in_file(path)),
        }
    }

    /// The whole tiles of a tile set's sprite, without its offset and gaps.
    pub fn tiles(&self, of: &Reference) -> Result<Packed> {
        let set: TileSet = self.load(&of.path)?;
        let source = set.sprite_id.as_ref().ok_or_else(|| Error::new("it has no sprite"))?;
        let sprite = self.sprite(source)?;
        let image = self.frame(&sprite.picture(source, 0), &sprite)?;
        let whole = |x: f32, y: f32| Vec2::new(x, y).min(Vec2::splat(1e6)).as_uvec2();
        let size = whole(set.tile_width, set.tile_height);
        let offset = whole(set.tilexoff, set.tileyoff);
        let gap = whole(set.tilehsep, set.tilevsep);
        let room = (size_of(&image) + gap).saturating_sub(offset);
        if size.min_element() == 0 || room.cmplt(size + gap).any() {
            return Err(Error::new(format!("its sprite holds no tile of {}x{}", size.x, size.y)));
        }
        let tiles = room / (size + gap);
        let texel = |x, y| {
            let from = offset + UVec2::new(x, y) + UVec2::new(x, y) / size * gap;
            image.pixel(from.x, from.y).unwrap_or_default()
        };
        let image = Image::from_fn(tiles.x * size.x, tiles.y * size.y, texel)?;
        Ok(Packed { image, tile_size: size, tiles })
    }
}

fn size_of(image: &Image) -> UVec2 {
    UVec2::new(image.width(), image.height())
}
