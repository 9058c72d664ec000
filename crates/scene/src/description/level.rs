//! What makes a scene a game level.

use indexmap::IndexMap;
use serde::Serialize;
use toml::Value;

/// `[level]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Level {
    /// Heights are measured along the axis that is nearest to it. By default, the camera's.
    pub up: Option<[f32; 3]>,
    /// The name of the node that walks.
    pub player: Option<String>,
}

/// `[objects.NAME]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Object {
    /// What each of its nodes has.
    pub variables: IndexMap<String, Variable>,
}

/// The declaration of a variable.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Variable {
    /// What it holds.
    #[serde(rename = "type")]
    pub kind: VariableType,
    /// Without one it is 0, false, empty or white.
    pub default: Option<Value>,
}

/// What a variable holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum VariableType {
    /// A finite number.
    #[default]
    Real,
    /// A whole number.
    Integer,
    /// A number from 0 to 1.
    Ratio,
    /// True or false.
    Boolean,
    /// Any text.
    Text,
    /// A colour.
    Color,
    /// The name of a preset.
    Preset,
}

names! {
    VariableType, "type":
    Real = "real",
    Integer = "integer",
    Ratio = "ratio",
    Boolean = "boolean",
    Text = "text",
    Color = "color",
    Preset = "preset"
}

/// What a node does when a link sets it off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    /// Switches its light if it has one, and otherwise its `visible`.
    #[default]
    Toggle,
    /// Turns that on.
    On,
    /// Turns that off.
    Off,
    /// It is destroyed.
    Destroy,
    /// It only passes the firing on.
    None,
}

names! {
    Action, "action":
    Toggle = "toggle",
    On = "on",
    Off = "off",
    Destroy = "destroy",
    None = "none"
}

/// What becomes of a node when a walker meets it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Touch {
    /// Nothing.
    #[default]
    None,
    /// It fires.
    Fire,
    /// The walker collects it.
    Collect,
    /// It is destroyed.
    Destroy,
}

names! {
    Touch, "touch":
    None = "none",
    Fire = "fire",
    Collect = "collect",
    Destroy = "destroy"
}

/// A node's `collider`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Collider {
    /// Whether it has the box around its mesh.
    Mesh(bool),
    /// A box that is measured from its position. What is left out is the mesh's.
    Box {
        /// The lowest and then the highest corner on the ground.
        #[serde(rename = "box")]
        ground: Option<[f32; 4]>,
        /// Its bottom and its top.
        height: Option<[f32; 2]>,
    },
}
