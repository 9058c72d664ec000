//! Meshes: written out, in files, or made from a few numbers.

use goldraster_core::Topology;
use serde::Serialize;

use super::{Color, spelling};
use crate::assets::VertexElement;

/// `[meshes.NAME]`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mesh {
    /// A textured rectangle for each position.
    Sprites(Sprites),
    /// A grid of tiles.
    TileMap(TileMap),
    /// A ribbon along a path.
    Track(Track),
    /// Written out.
    #[serde(untagged)]
    Vertices(Vertices),
    /// From an `.obj`, `.gltf` or `.glb`.
    #[serde(untagged)]
    Model {
        /// The model.
        file: String,
        /// The name of one of its meshes, in place of all of them.
        part: Option<String>,
    },
    /// From a vertex buffer that GameMaker saved.
    #[serde(untagged)]
    VertexBuffer {
        /// The buffer.
        file: String,
        /// Its vertex format.
        #[serde(serialize_with = "spelling::names")]
        layout: Vec<VertexElement>,
        /// What its vertices make.
        #[serde(serialize_with = "spelling::name")]
        topology: Option<Topology>,
    },
}

/// A mesh that is written out. Each list but `indices` has an item for each position.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Vertices {
    /// Where each vertex is.
    pub positions: Vec<[f32; 3]>,
    /// By default, those of the faces.
    pub normals: Option<Vec<[f32; 3]>>,
    /// Each with the bitangent's sign. By default, MikkTSpace's.
    pub tangents: Option<Vec<[f32; 4]>>,
    /// Texture coordinates.
    pub uvs: Option<Vec<[f32; 2]>>,
    /// Coordinates in a lightmap.
    pub lightmap_uvs: Option<Vec<[f32; 2]>>,
    /// By default, white.
    pub colors: Option<Vec<Color>>,
    /// Without them, the vertices are used in order.
    pub indices: Option<Vec<u32>>,
    /// What the vertices make.
    #[serde(serialize_with = "spelling::name")]
    pub topology: Option<Topology>,
}

/// A mesh's `sprites`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Sprites {
    /// Where they are.
    #[serde(flatten)]
    pub centres: Centres,
    /// The width and height of each.
    pub size: [f32; 2],
    /// One for each sprite.
    pub colors: Option<Vec<Color>>,
}

/// Where sprites are.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Centres {
    /// Written out.
    Positions(Vec<[f32; 3]>),
    /// In a CSV file.
    File(String),
}

/// A mesh's `tilemap`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TileMap {
    /// The width and height of a tile.
    pub tile_size: [f32; 2],
    /// The columns and rows of tiles in the texture.
    pub sheet: [u32; 2],
    /// Which tile is where.
    #[serde(flatten)]
    pub tiles: Tiles,
}

/// Which tile is where.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Tiles {
    /// Each is given.
    Rows {
        /// Rows of GameMaker's tile data.
        tiles: Vec<Vec<u32>>,
    },
    /// Each is chosen by its neighbours.
    Painted {
        /// Rows of text, in which `.`, `-`, `_`, `0` and a space are unpainted.
        mask: Vec<String>,
        /// The tiles to choose from.
        autotile: Autotile,
        /// Whether the painted area has a border where it meets the mask's edge.
        closed_edge: Option<bool>,
    },
}

/// The tiles that a mask is painted with.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Autotile {
    /// GameMaker's set of 16 or 47, with its tiles numbered from 1.
    Set(u32),
    /// The tile data for each slot of such a set.
    Slots(Vec<u32>),
}

/// A mesh's `track`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Track {
    /// The path's control points.
    pub points: Vec<[f64; 2]>,
    /// Whether the path is a curve.
    pub smooth: Option<bool>,
    /// Whether it goes back to its start.
    pub closed: Option<bool>,
    /// How finely a smooth path is divided, from 0 to 8.
    pub precision: Option<u32>,
    /// From edge to edge.
    pub width: Option<f64>,
    /// The length of each straight part.
    pub part_size: Option<f64>,
    /// Whether the texture is stretched to meet itself.
    pub seamless: Option<bool>,
}
