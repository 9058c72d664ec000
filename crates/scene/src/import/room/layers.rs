//! Layers, and what those that are one thing draw: backgrounds, tile maps and paths.

use glam::{BVec2, Vec2};

use super::RoomWriter;
use super::nine_slice::Quad;
use crate::assets::gamemaker::Layer;
use crate::scene::Writer;
use crate::{TileMap, limits};

const WHITE: &str = "#ffffff";

/// The bits of tile data that hold the tile's number, and those that turn it.
const INDEX: u32 = 0x7_ffff;
const TURNS: u32 = TileMap::MIRROR | TileMap::FLIP | TileMap::ROTATE;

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
        let material = self.materials.unique(name);
        self.body.heading(&format!("The layer {name}, at depth {depth}."));
        self.body.table(&["materials", &material]).key_unless(
            "color",
            &*color(layer.colour),
            WHITE,
        );
        write(self, layer, &material, is_visible);
    }

    /// The one node of a layer.
    fn whole(
        &mut self,
        layer: &Layer,
        mesh: &str,
        material: &str,
        is_visible: bool,
    ) -> &mut Writer {
        let out = self.body.node(&self.nodes.unique(&layer.name));
        out.key("mesh", mesh).key("material", material).key_unless("visible", is_visible, true)
    }

    /// A background's sprite has no origin.
    fn background(&mut self, layer: &Layer, material: &str, is_visible: bool) {
        let Some(sprite) = &layer.sprite_id else {
            self.whole(layer, "screen", material, is_visible);
            return;
        };
        let Some(picture) = self.stock.frame(sprite, 0.0) else { return };
        let (corner, is_tiled) =
            (Vec2::new(layer.x, layer.y), BVec2::new(layer.htiled, layer.vtiled));
        let size = if layer.stretch { self.size } else { picture.size };
        let corners =
            [0, 1].map(|end| Vec2::select(is_tiled, self.area[end], corner + size * end as f32));
        let texels = corners.map(|at| (at - corner) / size * picture.size);
        let (texture, mesh) =
            (self.texture(&picture, is_tiled.any()), self.meshes.names.unique(&layer.name));
        write_quads(
            self.body.key("texture", texture),
            &mesh,
            &[Quad { corners, texels }],
            picture.size,
        );
        self.whole(layer, &mesh, material, is_visible);
    }

    fn tiles(&mut self, layer: &Layer, material: &str, is_visible: bool) {
        let Some(sheet) = layer.tileset_id.as_ref().and_then(|set| self.stock.sheet(set)) else {
            return;
        };
        let (mut rows, mut strays) = (layer.tiles.rows(), 0);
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
        let (texture, mesh) =
            (self.texture(&sheet.picture, false), self.meshes.names.unique(&layer.name));
        let out = self.body.key("texture", texture).table(&["meshes", &mesh, "tilemap"]);
        out.key("tile_size", sheet.tile_size.to_array()).key("sheet", sheet.tiles.to_array());
        let cell =
            |&data: &u32| if data & TURNS == 0 { data.to_string() } else { format!("{data:#x}") };
        let row = |row: &Vec<u32>| {
            let length = row.iter().rposition(|&data| data != 0).map_or(0, |last| last + 1);
            format!("[{}]", row[..length].iter().map(cell).collect::<Vec<_>>().join(", "))
        };
        out.lines("tiles", rows.iter().map(row));
        let position = Vec2::new(layer.x, layer.y);
        self.whole(layer, &mesh, material, is_visible).key_unless("position", position, Vec2::ZERO);
    }

    /// A game does not draw its path layers.
    fn path(&mut self, layer: &Layer, material: &str, _: bool) {
        if let Some(mesh) = layer.path_id.as_ref().and_then(|path| self.track(path)) {
            self.whole(layer, &mesh, material, false);
        }
    }
}

/// From GameMaker's 0xAABBGGRR.
pub fn color(number: Option<f64>) -> String {
    match number.map_or(u32::MAX, |number| number as i64 as u32).swap_bytes() {
        rgba if rgba & 0xff == 0xff => format!("#{:06x}", rgba >> 8),
        rgba => format!("#{rgba:08x}"),
    }
}

/// Declares a mesh of rectangles that are wound like tiles.
pub fn write_quads(out: &mut Writer, name: &str, quads: &[Quad], texture_size: Vec2) {
    let corners = |[a, b]: [Vec2; 2]| [a, Vec2::new(b.x, a.y), Vec2::new(a.x, b.y), b];
    let positions: Vec<_> = quads.iter().flat_map(|quad| corners(quad.corners)).collect();
    let uvs: Vec<_> =
        quads.iter().flat_map(|quad| corners(quad.texels.map(|at| at / texture_size))).collect();
    let indices: Vec<_> = (0..quads.len() as u32)
        .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|at| 4 * quad + at))
        .collect();
    out.table(&["meshes", name])
        .key("positions", &*positions)
        .key("uvs", &*uvs)
        .key("indices", &*indices);
}
