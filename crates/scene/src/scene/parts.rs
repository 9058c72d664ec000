//! The scene as a bake sees it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat4, UVec3, Vec3, Vec4};

use super::canvas::OUTPUT;
use super::material::{Material, Shader, Sides, TextureId};
use super::node::Role;
use super::{Draw, NodeLabel, Scene, Targets};
use crate::{Camera, Format, Mesh, Probes, Result, Target, Texture};

/// A mesh that takes part in a bake.
pub struct Part<'a> {
    pub label: NodeLabel,
    /// If its node places a model: which of the model's parts it is, and how many there are.
    pub piece: Option<[usize; 2]>,
    pub mesh: &'a Mesh,
    pub material: &'a Material,
    pub world: Mat4,
    pub lightmap_rect: Vec4,
    pub texture: Option<Texture>,
    pub emission: Vec3,
    pub emission_map: Option<Texture>,
    pub sides: Sides,
    pub is_decal: bool,
}

impl Scene {
    /// Replaces the probes that light the nodes with `moving = true`.
    pub fn set_probes(&mut self, probes: Probes) {
        self.lighting.probes = probes;
    }

    /// In the order of the nodes.
    pub fn parts(&self) -> Result<Vec<Part<'_>>> {
        let mut surfaces = BTreeMap::new();
        let mut texture =
            |id: Option<TextureId>| id.map(|id| self.finished(id, &mut surfaces)).transpose();
        let steps = self.passes.iter().filter(|step| step.targets.contains(&OUTPUT));
        let in_passes: BTreeSet<_> = steps.flat_map(|step| self.nodes_of(step)).collect();
        let mut parts = Vec::new();
        for (number, node) in self.nodes.iter().enumerate() {
            let is_solid = node.mesh.is_some_and(|mesh| !mesh.is_screen);
            let is_shown = if self.passes.is_empty() {
                node.canvas == OUTPUT
            } else {
                in_passes.contains(&number)
            };
            let takes_part = is_solid && node.visible && is_shown && node.role == Role::Baked;
            let Some(whole) = self
                .draw(number, node, &self.canvases[OUTPUT], Camera::IDENTITY)
                .filter(|_| takes_part)
            else {
                continue;
            };
            let pieces = self.assets.placed.parts(node, node.world).map(<[_]>::len);
            for (piece, Draw { mesh, material, world, lightmap_rect, .. }) in
                self.parts_of(whole).enumerate()
            {
                let is_built_in = matches!(material.shader, Shader::Unlit(_) | Shader::Lit(_));
                if !is_built_in || !mesh.topology().has_faces() {
                    continue;
                }
                parts.push(Part {
                    label: self.label(number),
                    piece: pieces.map(|pieces| [piece, pieces]),
                    mesh,
                    material,
                    world,
                    lightmap_rect,
                    texture: texture(material.texture)?,
                    emission: material.emission(),
                    emission_map: texture(material.maps.emission)?,
                    sides: material.sides,
                    is_decal: material.is_decal,
                });
            }
        }
        Ok(parts)
    }

    /// A texture, or a surface as the frame leaves it. `drawn` has those that are known.
    fn finished(&self, id: TextureId, drawn: &mut BTreeMap<usize, Target>) -> Result<Texture> {
        let index = match id {
            TextureId::Image(index) => return Ok(self.assets.textures[index].clone()),
            TextureId::Surface(index) | TextureId::Depth(index) => index,
        };
        let (canvas, targets) = (&self.canvases[index], &mut Targets::new());
        let target = match drawn.entry(index) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                slot.insert(self.stage_of(index, targets, |_, _| Ok(()))?.render(targets)?.clone())
            }
        };
        Ok(match id {
            TextureId::Depth(_) => target.to_depth_texture(canvas.depth_sampler()),
            _ => target.to_texture(canvas.sampler),
        })
    }

    /// Whether its colours are linear, and shown as sRGB.
    pub fn is_linear(&self) -> bool {
        self.canvases[OUTPUT].format == Format::Rgba8Srgb
    }

    pub fn has_moving_nodes(&self) -> bool {
        self.nodes.iter().any(|node| node.role == Role::Moving && node.mesh.is_some())
    }

    /// The world matrix of each node that places probes, and how many it has along each axis.
    pub fn probe_grids(&self) -> impl Iterator<Item = (Mat4, UVec3)> {
        self.nodes.iter().filter_map(|node| Some((node.world, node.probes?)))
    }

    pub fn nodes_with_lights(&self) -> impl Iterator<Item = usize> {
        let nodes = self.level.nodes.iter().enumerate();
        nodes.filter(|(_, node)| node.lamp.is_some()).map(|(number, _)| number)
    }

    /// The names of the materials that anything but these nodes draws with.
    pub fn materials_beyond(&self, nodes: &BTreeSet<usize>) -> BTreeSet<&str> {
        let others = self.nodes.iter().enumerate().filter(|(number, _)| !nodes.contains(number));
        let others = others.map(|(_, node)| node).chain(self.preset_looks.values());
        others.filter_map(|node| self.materials[node.material].name.as_deref()).collect()
    }
}
