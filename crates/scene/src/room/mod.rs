//! The scene of one GameMaker room: a material for each layer, and a node for each thing on it.

mod items;
mod layers;
mod nine_slice;
mod objects;
mod paths;
mod quads;
mod stock;
mod view;
mod writer;

use std::collections::BTreeSet;

use glam::Vec2;
use goldraster_base::{Error, Result, limits};

use crate::assets::Names;
use crate::assets::gamemaker::Room;
use crate::description::Description;
pub(crate) use stock::{Stock, Store};
use view::Framing;
pub use view::RoomView;
use writer::{Declared, RoomWriter};

/// The scene, and what it lacks.
pub(crate) fn describe_room(
    name: &str,
    room: &Room,
    view: RoomView,
    stock: &mut Stock,
) -> Result<(Description, BTreeSet<String>)> {
    let size = Vec2::new(room.room_settings.width, room.room_settings.height);
    let layers = room.drawing_order();
    if layers.iter().map(|(layer, _)| 1 + layer.items.len()).sum::<usize>() > limits::NODES {
        return Err(Error::new(format!("it would make more than {} nodes", limits::NODES)));
    }
    let mut left_out = BTreeSet::new();
    let framing = Framing::of(name, room, view, &mut left_out, &mut stock.warnings)?;
    let mut writer = RoomWriter {
        stock,
        size,
        area: [framing.position.min(Vec2::ZERO), (framing.position + framing.size).max(size)],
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
    for (picture, repeats) in writer.stock.extras.clone() {
        writer.texture(&picture, repeats);
    }
    layers.iter().for_each(|&(layer, is_visible)| writer.layer(layer, is_visible));
    writer.stock.curves.clone().iter().for_each(|path| _ = writer.track(path));
    let code = room.creation_code_file.as_ref().filter(|file| !file.is_empty());
    writer.left_out.extend(code.map(|_| "the room's creation code".into()));
    writer
        .left_out
        .extend(room.sequence_id.as_ref().map(|it| format!("the sequence `{}`", it.name)));
    writer.left_out.extend(writer.stock.ui_layers.iter().map(|it| format!("the UI layer `{it}`")));
    Ok(writer.finish(name, &framing))
}
