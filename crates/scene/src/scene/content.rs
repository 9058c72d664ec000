//! All that a scene draws, as plain data. Things know each other by their places in its lists.

use std::collections::BTreeMap;

use glam::UVec2;
use goldraster_base::Result;
use goldraster_judge::NodeLabel;

use super::assets::Assets;
use super::material::Material;
use super::node::Node;
use super::pass::PassPlan;
use super::render_target::{OUTPUT, RenderTarget};
use crate::{Camera, Level, Lighting, description};

#[derive(Clone)]
pub(crate) struct Content {
    /// The size at which the output is drawn.
    pub output_size: UVec2,
    pub output_alpha: bool,
    /// The render target that the picture is of.
    pub selected: usize,
    pub camera: description::Camera,
    /// What a program has put in its place.
    pub fixed_camera: Option<Camera>,
    pub render_targets: Vec<RenderTarget>,
    pub assets: Assets,
    pub materials: Vec<Material>,
    pub lighting: Lighting,
    /// What each of the level's nodes draws, by its number.
    pub nodes: Vec<Node>,
    /// How many of them the file has. The rest were spawned.
    pub written: usize,
    pub passes: Vec<PassPlan>,
    pub level: Level,
    /// What a node spawned from each preset draws.
    pub preset_looks: BTreeMap<String, Node>,
}

impl Content {
    /// The camera of a render target, unless a pass has its `own`.
    pub fn camera_of(
        &self,
        render_target: usize,
        own: Option<description::Camera>,
    ) -> Result<Camera> {
        let render_target = &self.render_targets[render_target];
        match (own.or(render_target.camera), self.fixed_camera) {
            (None, Some(fixed)) => Ok(fixed),
            (own, _) => own
                .unwrap_or(self.camera)
                .fit(render_target.written_size, render_target.size(self.output_size)),
        }
    }

    pub fn keeps_alpha(&self) -> bool {
        self.output_alpha || self.selected != OUTPUT
    }

    /// Whether any material tests or stores stencil.
    #[cfg(feature = "gl")]
    pub fn uses_stencil(&self) -> bool {
        self.materials.iter().any(|material| material.state.uses_stencil())
    }

    pub fn has_passes(&self) -> bool {
        !self.passes.is_empty()
    }

    pub fn label(&self, node: usize) -> NodeLabel {
        NodeLabel::new(node, self.nodes[node].name.clone())
    }

    pub fn surface_name(&self, render_target: usize) -> &str {
        &self.render_targets[render_target].name
    }
}
