//! The things in a scene.

use indexmap::IndexMap;
use serde::Serialize;
use toml::Table;

use super::{Action, Collider, Color, Touch, spelling};
use crate::Falloff;

/// One of `[[nodes]]`, or `[presets.NAME]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Node {
    /// Lines to write above it.
    #[serde(skip)]
    pub comment: Option<String>,
    /// No two nodes may share one.
    pub name: Option<String>,
    /// The preset that it starts from.
    pub preset: Option<String>,
    /// Where it is.
    pub position: Option<[f32; 3]>,
    /// Degrees about x, then y, then z.
    pub rotation: Option<[f32; 3]>,
    /// Along each axis, before it is turned.
    pub scale: Option<[f32; 3]>,
    /// The world matrix, in place of those three.
    pub matrix: Option<[f32; 16]>,
    /// A declared or built-in mesh, or a model's file.
    pub mesh: Option<String>,
    /// By default, a model's own, or else unlit white.
    pub material: Option<String>,
    /// In place of the material's.
    pub texture: Option<String>,
    /// Multiplies the material's.
    pub color: Option<Color>,
    /// The surface to draw on, in place of the output.
    pub surface: Option<String>,
    /// Whether its mesh is drawn.
    pub visible: Option<bool>,
    /// Its part of its material's lightmap.
    pub lightmap_rect: Option<[f32; 4]>,
    /// How many texels a bake gives it along a length, where the usual is 1.
    pub lightmap_scale: Option<f32>,
    /// Whether it takes part in a bake.
    pub baked: Option<bool>,
    /// Whether probes light it, in place of a lightmap.
    pub moving: Option<bool>,
    /// The light probes that it places.
    pub probe: Option<Probe>,
    /// Whether it has only looks, a light and data.
    #[serde(rename = "static")]
    pub is_static: Option<bool>,
    /// Whether it has been destroyed or collected.
    pub destroyed: Option<bool>,
    /// The names of the nodes that it sets off.
    pub links: Option<Vec<String>>,
    /// What it does when it is set off.
    #[serde(serialize_with = "spelling::name")]
    pub action: Option<Action>,
    /// What becomes of it when a walker meets it.
    #[serde(serialize_with = "spelling::name")]
    pub touch: Option<Touch>,
    /// Whether its box stops a walker.
    pub solid: Option<bool>,
    /// The object that declares its variables.
    pub object: Option<String>,
    /// Text for that object to load.
    pub data: Option<String>,
    /// Its light.
    pub light: Option<Light>,
    /// Its box.
    pub collider: Option<Collider>,
    /// How many it carries of each preset.
    pub inventory: Option<IndexMap<String, u32>>,
    /// Its own values for its object's variables.
    pub variables: Option<Table>,
    /// Its own values for a `glsl` material.
    pub uniforms: Option<Table>,
    /// What a bake made of each part of the model that it places.
    pub parts: Option<Vec<BakedPart>>,
}

/// A node's `light`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Light {
    /// By default, white.
    pub color: Option<Color>,
    /// Multiplies the colour.
    pub brightness: Option<f32>,
    /// The distance at which it has faded to nothing. A lamp that fades evenly needs one.
    pub radius: Option<f32>,
    /// How a lamp fades; by default, evenly.
    #[serde(serialize_with = "spelling::name")]
    pub falloff: Option<Falloff>,
    /// Added to the node's position, without being turned.
    pub offset: Option<[f32; 3]>,
    /// Whether it is parallel, and does not fade.
    pub sun: Option<bool>,
    /// Where a flashlight or a sun shines. It turns with the node.
    pub direction: Option<[f32; 3]>,
    /// A flashlight's inner and outer angles, from its direction to the side.
    pub cone: Option<[f32; 2]>,
    /// How wide a sun looks, in degrees, which softens its shadows in a bake.
    pub angle: Option<f32>,
    /// The same for a lamp: the radius of its bulb.
    pub size: Option<f32>,
    /// Whether it is on.
    pub active: Option<bool>,
    /// Whether lightmaps hold its light already.
    pub baked: Option<bool>,
}

/// A node's `probe`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Probe {
    /// Whether it has one, at its position.
    One(bool),
    /// So many along each axis.
    Grid([u32; 3]),
}

/// One of a node's `parts`. It has no keys if the bake left that part alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct BakedPart {
    /// The number of the part that it is a share of, if that is not its own place in the list.
    pub of: Option<u32>,
    /// The part's mesh, with coordinates in the lightmap.
    pub mesh: Option<String>,
    /// Whether that mesh has triangles of their own for its backs, so that backs are culled.
    pub has_backs: Option<bool>,
    /// The texture of its light.
    pub lightmap: Option<String>,
    /// What a full texel of that stands for.
    pub lightmap_range: Option<f32>,
    /// The texture of the light's directions.
    pub lightmap_directions: Option<String>,
    /// The texture of the lights' shadows.
    pub shadow_mask: Option<String>,
}
