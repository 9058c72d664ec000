//! A room's scene in the making.

use std::collections::{BTreeSet, HashMap};

use glam::Vec2;

use super::stock::{ImageFile, Stock};
use super::view::Framing;
use crate::assets::Names;
use crate::assets::gamemaker::Reference;
use crate::description::{Camera, Color, Description, Mesh, Texture};

pub struct RoomWriter<'s, 'a> {
    pub stock: &'s mut Stock<'a>,
    pub size: Vec2,
    /// The corners of the box around the room and the camera's view.
    pub area: [Vec2; 2],
    pub scene: Description,
    pub textures: Declared,
    pub meshes: Declared,
    pub materials: Names,
    pub nodes: Names,
    /// How many more pieces nine-sliced sprites may have.
    pub slices_left: usize,
    pub left_out: BTreeSet<String>,
}

/// The names of things that are declared when they are first used.
#[derive(Default)]
pub struct Declared {
    pub names: Names,
    pub by_key: HashMap<String, String>,
}

impl Declared {
    /// The name of the thing that `key` tells from all others, and whether it is new.
    pub fn name(&mut self, key: String, wish: &str) -> (String, bool) {
        let is_new = !self.by_key.contains_key(&key);
        (self.by_key.entry(key).or_insert_with(|| self.names.unique(wish)).clone(), is_new)
    }
}

impl RoomWriter<'_, '_> {
    /// The name of a picture's texture, which is declared if it is new.
    pub fn texture(&mut self, picture: &ImageFile, repeats: bool) -> String {
        let (name, is_new) =
            self.textures.name(format!("{} {repeats}", picture.name), &picture.name);
        if is_new {
            let sampler = self.stock.sampler(repeats);
            let texture = Texture { images: picture.images.clone(), sampler, srgb: None };
            self.scene.textures.insert(name.clone(), texture);
        }
        name
    }

    /// The name of a path's mesh, which is declared if it is new.
    pub fn track(&mut self, path: &Reference) -> Option<String> {
        let route = self.stock.route(path)?;
        let (name, is_new) = self.meshes.name(format!("path {}", path.name), &path.name);
        if is_new {
            self.scene.meshes.insert(name.clone(), Mesh::Track((*route).clone()));
        }
        Some(name)
    }

    pub fn finish(mut self, name: &str, framing: &Framing) -> (Description, BTreeSet<String>) {
        let mut title = format!(
            "The GameMaker room {name}. Its layers run from back to front, and each has a material."
        );
        if let Some(file) = &self.stock.example_shader {
            title += &format!(
                "\nTo put a shader on a layer, add to its material:\n  shader = \"glsl\"\n  program = \"{file}\""
            );
        }
        if !self.left_out.is_empty() {
            title += "\nNot imported:";
            self.left_out.iter().for_each(|thing| title += &format!("\n- {thing}"));
        }
        let size = (framing.size != framing.pixels.as_vec2()).then(|| framing.size.into());
        self.scene.comment = Some(title);
        self.scene.output.size = Some(framing.pixels.into());
        self.scene.camera = Some(Camera::Pixel { position: framing.position.into(), size });
        (self.scene, self.left_out)
    }
}

/// From GameMaker's 0xAABBGGRR. White needs no key.
pub fn color(number: Option<f64>) -> Option<Color> {
    let abgr = number? as i64 as u32;
    (abgr != u32::MAX).then(|| Color::from_bytes(abgr.to_le_bytes()))
}
