//! The scene of one room: a material for each layer, and a node for each thing on it.

mod items;
mod layers;
mod nine_slice;
mod objects;
mod paths;
mod stock;
mod view;

use std::collections::{BTreeSet, HashMap};

use glam::Vec2;

use crate::assets::Names;
use crate::assets::gamemaker::Room;
use crate::description::{Camera, Description, Sampler, Texture};
use crate::{Error, Filter, Result, Wrap, limits};
use stock::Picture;
pub(super) use stock::Stock;
pub use view::RoomView;
use view::Shot;

struct RoomWriter<'s, 'a> {
    stock: &'s mut Stock<'a>,
    size: Vec2,
    /// The corners of the box around the room and the camera's view.
    area: [Vec2; 2],
    scene: Description,
    textures: Declared,
    meshes: Declared,
    materials: Names,
    nodes: Names,
    /// How many more pieces nine-sliced sprites may have.
    slices_left: usize,
    left_out: BTreeSet<String>,
}

/// The names of things that are declared when they are first used.
#[derive(Default)]
struct Declared {
    names: Names,
    by_key: HashMap<String, String>,
}

impl Declared {
    /// The name of the thing that `key` tells from all others, and whether it is new.
    fn name(&mut self, key: String, wish: &str) -> (String, bool) {
        let is_new = !self.by_key.contains_key(&key);
        (self.by_key.entry(key).or_insert_with(|| self.names.unique(wish)).clone(), is_new)
    }
}

/// The scene's text, and what it lacks.
pub(super) fn write_room(
    name: &str,
    room: &Room,
    view: RoomView,
    stock: &mut Stock,
) -> Result<(String, BTreeSet<String>)> {
    let size = Vec2::new(room.room_settings.width, room.room_settings.height);
    let layers = room.drawing_order();
    if layers.iter().map(|(layer, _)| 1 + layer.items.len()).sum::<usize>() > limits::NODES {
        return Err(Error::new(format!("it would make more than {} nodes", limits::NODES)));
    }
    let mut left_out = BTreeSet::new();
    let shot = Shot::of(name, room, view, &mut left_out, &mut stock.warnings)?;
    let mut writer = RoomWriter {
        stock,
        size,
        area: [shot.position.min(Vec2::ZERO), (shot.position + shot.size).max(size)],
        scene: Description::default(),
        textures: Declared::default(),
        meshes: Declared::default(),
        materials: Names::default(),
        nodes: Names::default(),
        slices_left: limits::ROOM_SLICES,
        left_out,
    };
    // The built-in mesh keeps its name.
    writer.meshes.names.unique("screen");
    writer.stock.extras.clone().iter().for_each(|picture| _ = writer.texture(picture, true));
    layers.iter().for_each(|&(layer, is_visible)| writer.layer(layer, is_visible));
    writer.stock.curves.clone().iter().for_each(|path| _ = writer.track(path));
    let code = room.creation_code_file.as_ref().filter(|file| !file.is_empty());
    writer.left_out.extend(code.map(|_| "the room's creation code".into()));
    writer
        .left_out
        .extend(room.sequence_id.as_ref().map(|it| format!("the sequence `{}`", it.name)));
    let (scene, left_out) = writer.finish(name, &shot);
    Ok((scene.to_toml()?, left_out))
}

impl RoomWriter<'_, '_> {
    /// The name of a picture's texture, which is declared if it is new.
    fn texture(&mut self, picture: &Picture, repeats: bool) -> String {
        let (name, is_new) =
            self.textures.name(format!("{} {repeats}", picture.file), &picture.name);
        if is_new {
            let sampler = Sampler {
                filter: Some(if self.stock.interpolates {
                    Filter::Linear
                } else {
                    Filter::Nearest
                }),
                wrap: Some(if repeats { Wrap::Repeat } else { Wrap::Clamp }),
                ..Sampler::default()
            };
            let file = format!("{}{}", self.stock.top, picture.file);
            self.scene.textures.insert(name.clone(), Texture { sampler, ..Texture::file(file) });
        }
        name
    }

    fn finish(mut self, name: &str, shot: &Shot) -> (Description, BTreeSet<String>) {
        let mut title = format!(
            "The GameMaker room {name}. Its layers run from back to front, and each has a material."
        );
        if let Some(shader) = &self.stock.example_shader {
            let file = format!("{}shaders/{shader}", self.stock.top);
            title += &format!(
                "\nTo put a shader on a layer, add to its material:\n  shader = \"glsl\"\n  program = \"{file}.fsh\""
            );
        }
        if !self.left_out.is_empty() {
            title += "\nNot imported:";
            self.left_out.iter().for_each(|thing| title += &format!("\n- {thing}"));
        }
        let size = (shot.size != shot.pixels.as_vec2()).then(|| shot.size.into());
        self.scene.comment = Some(title);
        self.scene.output.size = Some(shot.pixels.into());
        self.scene.camera = Some(Camera::Pixel { position: shot.position.into(), size });
        (self.scene, self.left_out)
    }
}
