//! The parts of a room's file that are read, under GameMaker's names.

use goldraster_base::{Error, Result, limits};
use serde::Deserialize;

use super::Reference;

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Room {
    pub room_settings: Settings,
    /// From front to back.
    #[serde(default)]
    pub layers: Vec<Layer>,
    #[serde(default)]
    pub views: Vec<View>,
    #[serde(default)]
    pub view_settings: ViewSettings,
    pub parent_room: Option<Reference>,
    #[serde(default)]
    pub inherit_layers: bool,
    pub creation_code_file: Option<String>,
    pub sequence_id: Option<Reference>,
}

#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Settings {
    #[serde(rename = "Width")]
    pub width: f32,
    #[serde(rename = "Height")]
    pub height: f32,
    #[serde(default, rename = "inheritRoomSettings")]
    pub inherit: bool,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct ViewSettings {
    pub enable_views: bool,
    pub inherit_view_settings: bool,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct View {
    pub visible: bool,
    pub inherit: bool,
    pub xview: f32,
    pub yview: f32,
    pub wview: f32,
    pub hview: f32,
    pub wport: f32,
    pub hport: f32,
    /// What it follows.
    pub object_id: Option<Reference>,
}

/// A layer of any kind, with the keys of them all.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Layer {
    pub resource_type: String,
    pub name: String,
    pub depth: f64,
    pub visible: Option<bool>,
    pub layers: Vec<Layer>,
    pub effect_type: Option<String>,
    pub effect_enabled: Option<bool>,
    pub inherit_layer_depth: bool,
    pub inherit_layer_settings: bool,
    pub inherit_sub_layers: bool,
    pub inherit_visibility: bool,
    pub x: f32,
    pub y: f32,
    pub colour: Option<f64>,
    pub sprite_id: Option<Reference>,
    pub htiled: bool,
    pub vtiled: bool,
    pub stretch: bool,
    pub tileset_id: Option<Reference>,
    pub tiles: Tiles,
    pub path_id: Option<Reference>,
    #[serde(rename = "instances", alias = "assets")]
    pub items: Vec<Item>,
}

/// An instance or an asset.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Item {
    pub resource_type: String,
    pub name: String,
    pub object_id: Option<Reference>,
    pub sprite_id: Option<Reference>,
    /// What an asset of any other kind shows.
    #[serde(rename = "sequenceId", alias = "particleSystemId")]
    pub other: Option<Reference>,
    pub x: f32,
    pub y: f32,
    pub scale_x: Option<f32>,
    pub scale_y: Option<f32>,
    /// Degrees, counter-clockwise.
    pub rotation: f32,
    pub colour: Option<f64>,
    #[serde(rename = "imageIndex", alias = "headPosition")]
    pub frame: f64,
    pub ignore: bool,
    pub has_creation_code: bool,
    pub inherit_item_settings: bool,
    pub inherited_item_id: Option<Reference>,
}

/// A grid in either of its encodings.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Written {
    serialise_width: f64,
    serialise_height: f64,
    tile_serialise_data: Vec<f64>,
    tile_compressed_data: Option<Vec<f64>>,
}

/// Rows of tile data, kept as runs so that a small file never takes much memory.
#[derive(Clone, Default, Deserialize)]
#[serde(try_from = "Written")]
pub(crate) struct Tiles {
    pub width: usize,
    /// How many cells, and the data of each.
    runs: Vec<(u32, u32)>,
    /// The parent room's, for the cells that are marked as inherited.
    pub inherited: Option<Box<Tiles>>,
}

/// Marks a cell that shows what the parent room has there.
const INHERIT: u32 = 1 << 31;

impl TryFrom<Written> for Tiles {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let width = written.serialise_width as u32;
        let height = written.serialise_height as u32;
        let cells = u64::from(width) * u64::from(height);
        let most = limits::ROOM_CELLS;
        if cells > most {
            return Err(format!("a tile layer has {cells} cells, and the limit is {most}"));
        }
        // The same 32 bits have a sign in one encoding and none in the other.
        let bits = |number: &f64| *number as i64 as u32;
        let mut runs: Vec<_> =
            written.tile_serialise_data.iter().map(|data| (1, bits(data))).collect();
        if let Some(numbers) = &written.tile_compressed_data {
            let mut numbers = numbers.iter();
            runs.clear();
            while let Some(&count) = numbers.next() {
                let (values, each) =
                    if count < 0.0 { (1, -count as u32) } else { (count as usize, 1) };
                runs.extend(numbers.by_ref().take(values).map(|data| (each, bits(data))));
            }
        }
        match runs.iter().map(|&(count, _)| u64::from(count)).sum::<u64>() {
            found if found == cells => Ok(Self { width: width as usize, runs, inherited: None }),
            found => Err(format!("a tile layer of {width}x{height} has data for {found} cells")),
        }
    }
}

impl Tiles {
    /// How many cells it and the grids that it inherits from have.
    fn cells(&self) -> u64 {
        let own: u64 = self.runs.iter().map(|&(count, _)| u64::from(count)).sum();
        own + self.inherited.as_deref().map_or(0, Self::cells)
    }

    /// Without the mark of inheritance.
    pub fn rows(&self) -> Vec<Vec<u32>> {
        let cells =
            self.runs.iter().flat_map(|&(count, data)| std::iter::repeat_n(data, count as usize));
        let cells: Vec<u32> = cells.collect();
        let above = self.inherited.as_ref().map(|tiles| tiles.rows()).unwrap_or_default();
        let row = |(y, row): (usize, &[u32])| {
            let cell = |(x, &data): (usize, &u32)| {
                let inherited =
                    above.get(y).and_then(|row| row.get(x)).filter(|_| data & INHERIT != 0);
                inherited.copied().unwrap_or(data & !INHERIT)
            };
            row.iter().enumerate().map(cell).collect()
        };
        cells.chunks(self.width.max(1)).enumerate().map(row).collect()
    }
}

impl Room {
    /// Every layer from back to front, with whether it and all its folders are visible.
    pub fn drawing_order(&self) -> Vec<(&Layer, bool)> {
        let mut pending: Vec<_> = self.layers.iter().map(|layer| (layer, true)).collect();
        let mut order = Vec::new();
        while let Some((layer, is_open)) = pending.pop() {
            let is_visible = is_open && layer.visible != Some(false);
            pending.extend(layer.layers.iter().map(|inner| (inner, is_visible)));
            order.push((layer, is_visible));
        }
        order.sort_by(|(a, _), (b, _)| (b.depth + 0.0).total_cmp(&(a.depth + 0.0)));
        order
    }

    pub(super) fn check_size(&self) -> Result<()> {
        let cells: u64 = self.drawing_order().iter().map(|(layer, _)| layer.tiles.cells()).sum();
        if cells > limits::ROOM_CELLS {
            let most = limits::ROOM_CELLS;
            return Err(Error::new(format!(
                "its tile layers have {cells} cells, and the limit is {most}"
            )));
        }
        let Settings { width, height, .. } = self.room_settings;
        match [width, height].iter().all(|side| (1.0..1e9).contains(side)) {
            true => Ok(()),
            false => Err(Error::new(format!("a room cannot be {width}x{height} pixels"))),
        }
    }
}
