//! The scene as a bake sees it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat4, UVec3, Vec3, Vec4};
use goldraster_base::Result;
use goldraster_core::{Format, Target, Texture};
use goldraster_judge::NodeLabel;

use super::api::Scene;
use super::content::Content;
use super::frame::{Draw, Targets, draw, nodes_of, parts_of, stage_of};
use super::material::Shader;
pub use super::material::{Material, Sides};
use super::node::Role;
use super::render_target::OUTPUT;
use super::texture_id::TextureId;
use crate::{Camera, Lighting, Mesh};

/// A mesh that takes part in a bake.
pub struct Part<'a> {
    /// Its node.
    pub label: NodeLabel,
    /// If its node places a model: which of the model's parts it is, and how many there are.
    pub piece: Option<[usize; 2]>,
    /// In its own space.
    pub mesh: &'a Mesh,
    /// What it is drawn with.
    pub material: &'a Material,
    /// From the mesh to the world.
    pub world: Mat4,
    /// Its part of its material's lightmap.
    pub lightmap_rect: Vec4,
    /// Its base texture, or a surface as the frame leaves it.
    pub texture: Option<Texture>,
    /// The light that it gives off.
    pub emission: Vec3,
    /// Multiplies that.
    pub emission_map: Option<Texture>,
    /// What its back is.
    pub sides: Sides,
    /// Whether it lies on another surface, and lets light through.
    pub is_decal: bool,
}

/// In the order of the nodes.
pub fn parts(scene: &Scene) -> Result<Vec<Part<'_>>> {
    let content = &scene.content;
    let mut surfaces = BTreeMap::new();
    let mut texture =
        |id: Option<TextureId>| id.map(|id| finished(content, id, &mut surfaces)).transpose();
    let plans = content.passes.iter().filter(|plan| plan.targets.contains(&OUTPUT));
    let in_passes: BTreeSet<_> = plans.flat_map(|plan| nodes_of(content, plan)).collect();
    let mut parts = Vec::new();
    for (number, node) in content.nodes.iter().enumerate() {
        let is_solid = node.mesh.is_some_and(|mesh| !mesh.is_screen);
        let is_shown = if content.passes.is_empty() {
            node.render_target == OUTPUT
        } else {
            in_passes.contains(&number)
        };
        let takes_part = is_solid && node.visible && is_shown && node.role == Role::Baked;
        let Some(whole) =
            draw(content, number, node, &content.render_targets[OUTPUT], Camera::IDENTITY)
                .filter(|_| takes_part)
        else {
            continue;
        };
        let pieces = content.assets.placed.parts(node, node.world).map(<[_]>::len);
        for (piece, Draw { mesh, material, world, lightmap_rect, .. }) in
            parts_of(content, whole).enumerate()
        {
            let is_built_in = matches!(material.shader, Shader::Unlit(_) | Shader::Lit(_));
            if !is_built_in || !mesh.topology().has_faces() {
                continue;
            }
            parts.push(Part {
                label: content.label(number),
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
fn finished(
    content: &Content,
    id: TextureId,
    drawn: &mut BTreeMap<usize, Target>,
) -> Result<Texture> {
    let index = match id {
        TextureId::Image(index) => return Ok(content.assets.textures[index].clone()),
        TextureId::Surface(index) | TextureId::Depth(index) => index,
    };
    let render_target = &content.render_targets[index];
    let targets = &mut Targets::new();
    let target = match drawn.entry(index) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(slot) => {
            slot.insert(stage_of(content, index, targets, |_, _| Ok(()))?.render(targets)?.clone())
        }
    };
    Ok(match id {
        TextureId::Depth(_) => target.to_depth_texture(render_target.depth_sampler()),
        _ => target.to_texture(render_target.sampler),
    })
}

/// Whether its colours are linear, and shown as sRGB.
pub fn is_linear(scene: &Scene) -> bool {
    scene.content.render_targets[OUTPUT].format == Format::Rgba8Srgb
}

/// Whether probes would light anything.
pub fn has_moving_nodes(scene: &Scene) -> bool {
    scene.content.nodes.iter().any(|node| node.role == Role::Moving && node.mesh.is_some())
}

/// The world matrix of each node that places probes, and how many it has along each axis.
pub fn probe_grids(scene: &Scene) -> impl Iterator<Item = (Mat4, UVec3)> {
    scene.content.nodes.iter().filter_map(|node| Some((node.world, node.probes?)))
}

/// The numbers of the nodes that have a light, on or off.
pub fn nodes_with_lights(scene: &Scene) -> impl Iterator<Item = usize> {
    let content = &scene.content;
    let nodes = content.level.nodes.iter().enumerate();
    nodes.filter(|(_, node)| node.lamp.is_some()).map(|(number, _)| number)
}

/// The names of the materials that anything but these nodes draws with.
pub fn materials_beyond<'a>(scene: &'a Scene, nodes: &BTreeSet<usize>) -> BTreeSet<&'a str> {
    let content = &scene.content;
    let others = content.nodes.iter().enumerate().filter(|(number, _)| !nodes.contains(number));
    let others = others.map(|(_, node)| node).chain(content.preset_looks.values());
    others.filter_map(|node| content.materials[node.material].name.as_deref()).collect()
}

/// The lights, the sky and the probes.
pub fn lighting(scene: &Scene) -> &Lighting {
    &scene.content.lighting
}
