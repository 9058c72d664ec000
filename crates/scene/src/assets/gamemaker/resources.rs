//! The parts of the resources that a room uses, under GameMaker's names. Any number may be written
//! with a decimal point, so all are read as floats.

use serde::Deserialize;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Reference {
    pub name: String,
    /// From the project's root.
    pub path: String,
}

impl Reference {
    /// The path of another file in its folder.
    pub fn beside(&self, name: &str) -> String {
        format!("{}{name}", self.path.trim_end_matches(|c| c != '/' && c != '\\'))
    }
}

/// A `.yyp`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Index {
    resources: Vec<Listing>,
    #[serde(rename = "RoomOrderNodes")]
    rooms: Vec<Listing>,
}

#[derive(Deserialize)]
struct Listing {
    #[serde(alias = "roomId")]
    id: Option<Reference>,
}

impl Index {
    /// Each once, with the rooms first and in their order.
    pub fn into_references(self) -> Vec<Reference> {
        let mut seen = std::collections::HashSet::new();
        let all = self.rooms.into_iter().chain(self.resources).filter_map(|entry| entry.id);
        all.filter(|it| seen.insert(it.path.to_lowercase().replace('\\', "/"))).collect()
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Sprite {
    pub width: f32,
    pub height: f32,
    /// Each is named as its picture is.
    pub frames: Vec<Reference>,
    pub sequence: Option<SpriteOrigin>,
    pub pre_multiply_alpha: bool,
    pub nine_slice: Option<NineSlice>,
    /// 0 for a bitmap.
    #[serde(rename = "type")]
    pub kind: f32,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(crate) struct SpriteOrigin {
    pub xorigin: f32,
    pub yorigin: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct NineSlice {
    pub enabled: bool,
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
    /// For the left, top, right, bottom and centre.
    pub tile_mode: Vec<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct TileSet {
    pub sprite_id: Option<Reference>,
    pub tile_width: f32,
    pub tile_height: f32,
    pub tilexoff: f32,
    pub tileyoff: f32,
    pub tilehsep: f32,
    pub tilevsep: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Object {
    pub sprite_id: Option<Reference>,
    pub parent_object_id: Option<Reference>,
    pub visible: Option<bool>,
    pub event_list: Vec<Event>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Event {
    pub event_type: f32,
    pub event_num: f32,
}

/// What GameMaker calls a path.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Curve {
    /// 0 is straight, and 1 smooth.
    pub kind: f32,
    pub closed: bool,
    pub precision: Option<f32>,
    pub points: Vec<Point>,
}

#[derive(Deserialize)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Shader {
    /// 1 is GLSL ES, 2 GLSL and 3 HLSL.
    #[serde(rename = "type")]
    language: f32,
}

impl Shader {
    pub fn is_glsl(&self) -> bool {
        self.language <= 2.0
    }
}

/// The UI layers, which all rooms share.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct RoomUi {
    pub children: Vec<Reference>,
    pub viewspace_children: Vec<Reference>,
}
