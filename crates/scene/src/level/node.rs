//! One node, as the game sees it.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat4, Vec3};

use super::variable::Variable;
use crate::description::{Action, Touch};
use crate::shaders::LightShape;
use crate::{Bounds, Light};

/// A node's extra data. Snapshots share it.
pub(crate) type NodeData = Arc<dyn Any + Send + Sync>;

/// Values as the file has them, whatever their objects now declare. `None` fits no type.
pub(crate) type Written = BTreeMap<String, Option<Variable>>;

/// Which node of a [`Level`](super::Level) is meant. A `&str` or a `usize` converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodeKey<'a> {
    /// The node of this name.
    Name(&'a str),
    /// The node at this place, counted from 0.
    Number(usize),
}

impl<'a> From<&'a str> for NodeKey<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl From<usize> for NodeKey<'_> {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

/// A node's state. The methods of [`Level`](super::Level) change it.
#[derive(Clone, Debug, Default)]
pub struct LevelNode {
    /// Its `name`.
    pub name: Option<String>,
    /// The preset that it starts from.
    pub preset: Option<String>,
    /// The object that declares its variables.
    pub object: Option<String>,
    /// Whether it has only data and looks. Otherwise it is an instance, which can move, collide
    /// and be set off.
    pub is_static: bool,
    /// Where it is in the world.
    pub position: Vec3,
    /// Whether it is shown, unless it is destroyed.
    pub is_visible: bool,
    /// Whether it has a light that is on, unless it is destroyed.
    pub is_lit: bool,
    /// Whether its box stops a walker.
    pub is_solid: bool,
    /// Whether it has been destroyed or collected.
    pub is_destroyed: bool,
    /// The numbers of the nodes that it sets off.
    pub links: Vec<usize>,
    /// How many it carries of each preset.
    pub inventory: BTreeMap<String, u32>,
    /// Its box, measured from its position.
    pub(crate) body: Option<Bounds>,
    pub(crate) lamp: Option<Box<Lamp>>,
    /// Its `matrix`, if that is how the file places it.
    pub(crate) matrix: Option<Box<Mat4>>,
    pub(crate) action: Action,
    pub(crate) touch: Touch,
    pub(crate) variables: Written,
    pub(crate) data: Option<NodeData>,
}

/// A node's light, with no place of its own yet.
#[derive(Clone, Debug)]
pub(crate) struct Lamp {
    pub light: Light,
    pub offset: Vec3,
}

impl LevelNode {
    /// Its box in the world, if it has one.
    pub fn bounds(&self) -> Option<Bounds> {
        let place = |corner: Vec3| (self.position + corner).max(Vec3::MIN).min(Vec3::MAX);
        self.body.map(|body| Bounds { min: place(body.min), max: place(body.max) })
    }

    /// Whether it is there to be seen and met.
    pub(crate) fn is_present(&self) -> bool {
        self.is_visible && !self.is_destroyed
    }

    /// What a copy costs, counted in values. Long text counts as several.
    pub(super) fn weight(&self) -> u64 {
        let texts = self.inventory.keys().chain(&self.preset).chain(&self.object);
        (self.links.len() + texts.map(|text| 1 + text.len() / 64).sum::<usize>()) as u64
    }

    pub(crate) fn shining(&self) -> Option<Light> {
        let is_on = self.is_lit && !self.is_destroyed;
        let Lamp { mut light, offset } = **self.lamp.as_ref().filter(|_| is_on)?;
        if let LightShape::Lamp { position, .. } = &mut light.shape {
            *position = self.position + offset;
        }
        Some(light)
    }
}
