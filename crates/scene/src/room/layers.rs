//! Layers, and what those that are one thing draw: backgrounds, tile maps and paths.

use glam::{BVec2, Vec2};
use goldraster_base::limits;

use super::quads::{Quad, quads_mesh};
use super::writer::{RoomWriter, color};
use crate::TileMap;
use crate::assets::gamemaker::Layer;
use crate::description::{self, Material, Mesh, Node, State, Tiles};

/// The bits of tile data that hold the tile's number, and those that turn it.
const INDEX: u32 = 0x7_ffff;
const TURNS: u32 = TileMap::MIRROR | TileMap::FLIP | TileMap::ROTATE;

/// The game's camera sees nothing whose depth is beyond this, either way.
const DEEPEST: f64 = 16_000.0;

impl RoomWriter<'_, '_> {
    pub(super) fn layer(&mut self, layer: &Layer, is_visible: bool) {
        let Layer { name, depth, resource_type: kind, .. } = layer;
        let effect =
            layer.effect_type.as_ref().filter(|effect| !["", "none"].contains(&effect.as_str()));
        if let Some(effect) = effect.filter(|_| layer.effect_enabled != Some(false)) {
            self.left_out.insert(format!("the filter `{effect}` on the layer `{name}`"));
        }
        let write: fn(&mut Self, &Layer, &str, bool) = match kind.as_str() {
            "GMRBackgroundLayer" => Self::background,
            "GMRTileLayer" => Self::tiles,
            "GMRPathLayer" => Self::path,
            "GMRInstanceLayer" | "GMRAssetLayer" => Self::items,
            "GMRLayer" | "GMREffectLayer" => return,
            _ => {
                self.left_out.insert(format!("the layer `{name}`, which is a {kind}"));
                return;
            }
        };
        let is_out_of_sight = is_visible && depth.abs() > DEEPEST;
        if is_out_of_sight {
            self.left_out
                .insert(format!("the layer `{name}`, as the game draws nothing at depth {depth}"));
        }
        let material = self.materials.unique(name);
        let comment = Some(format!("The layer {name}, at depth {depth}."));
        // A path layer's colour is only that of its line in the editor.
        let color = color(layer.colour.filter(|_| kind != "GMRPathLayer"));
        // Layers lie in one plane, and the game draws them in order.
        let state = State { depth_write: Some(false), ..State::default() };
        let keys = Material { comment, color, state, ..Material::default() };
        self.scene.materials.insert(material.clone(), keys);
        write(self, layer, &material, is_visible && !is_out_of_sight);
    }

    /// The one node of a layer.
    fn whole(&mut self, layer: &Layer, mesh: String, material: &str, is_visible: bool) -> Node {
        Node {
            name: Some(self.nodes.unique(&layer.name)),
            mesh: Some(mesh),
            material: Some(material.into()),
            visible: (!is_visible).then_some(false),
            ..Node::default()
        }
    }

    /// Declares the mesh of a layer that has one, and gives its name.
    fn own_mesh(&mut self, layer: &Layer, mesh: Mesh) -> String {
        let name = self.meshes.names.unique(&layer.name);
        self.scene.meshes.insert(name.clone(), mesh);
        name
    }

    /// A background's sprite has no origin.
    fn background(&mut self, layer: &Layer, material: &str, is_visible: bool) {
        let Some(sprite) = &layer.sprite_id else {
            let node = self.whole(layer, "screen".into(), material, is_visible);
            return self.scene.nodes.push(node);
        };
        let Some(picture) = self.stock.frame(sprite, 0.0) else { return };
        let corner = Vec2::new(layer.x, layer.y);
        let is_tiled = BVec2::new(layer.htiled, layer.vtiled);
        let size = if layer.stretch { self.size } else { picture.size };
        let corners =
            [0, 1].map(|end| Vec2::select(is_tiled, self.area[end], corner + size * end as f32));
        let texels = corners.map(|at| (at - corner) / size * picture.size);
        self.scene.materials[material].texture = Some(self.texture(&picture, is_tiled.any()));
        let mesh = self.own_mesh(layer, quads_mesh(&[Quad { corners, texels }], picture.size));
        let node = self.whole(layer, mesh, material, is_visible);
        self.scene.nodes.push(node);
    }

    fn tiles(&mut self, layer: &Layer, material: &str, is_visible: bool) {
        let Some(sheet) = layer.tileset_id.as_ref().and_then(|set| self.stock.sheet(set)) else {
            return;
        };
        let mut rows = layer.tiles.rows();
        let mut strays = 0;
        for data in rows.iter_mut().flatten() {
            let is_stray = *data & INDEX >= sheet.tiles.element_product();
            strays += usize::from(is_stray);
            *data = if is_stray || *data & INDEX == 0 { 0 } else { *data & (INDEX | TURNS) };
        }
        if strays > 0 {
            self.left_out.insert(format!(
                "{strays} of the tiles of the layer `{}`, past the end of its tile set",
                layer.name
            ));
        }
        if rows.iter().flatten().filter(|&&data| data != 0).count() > limits::PARTICLES {
            let most = limits::PARTICLES;
            self.left_out
                .insert(format!("the layer `{}`, which has more than {most} tiles", layer.name));
            return;
        }
        for row in &mut rows {
            row.truncate(row.iter().rposition(|&data| data != 0).map_or(0, |last| last + 1));
        }
        let map = description::TileMap {
            tile_size: sheet.tile_size.as_vec2().into(),
            sheet: sheet.tiles.into(),
            tiles: Tiles::Rows { tiles: rows },
        };
        self.scene.materials[material].texture = Some(self.texture(&sheet.picture, false));
        let mesh = self.own_mesh(layer, Mesh::TileMap(map));
        let position = Some([layer.x, layer.y, 0.0]).filter(|&position| position != [0.0; 3]);
        let node = Node { position, ..self.whole(layer, mesh, material, is_visible) };
        self.scene.nodes.push(node);
    }

    /// A game does not draw its path layers.
    fn path(&mut self, layer: &Layer, material: &str, _: bool) {
        if let Some(mesh) = layer.path_id.as_ref().and_then(|path| self.track(path)) {
            let node = self.whole(layer, mesh, material, false);
            self.scene.nodes.push(node);
        }
    }
}
