//! The scene as a bake sees it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{DMat3, DVec3, Mat4, UVec3, Vec3, Vec4};
use goldraster_base::Result;
use goldraster_core::{Format, Target, Texture, Winding};
use goldraster_judge::NodeLabel;

use super::api::Scene;
use super::content::Content;
use super::file::Form;
use super::frame::{Draw, Targets, draw, nodes_of, parts_of, stage_of};
use super::material::Shader;
pub use super::material::{Material, Sides};
use super::model::STAND_INS;
use super::node::{Node, Role};
use super::render_target::OUTPUT;
use super::texture_id::TextureId;
use crate::assets::{GltfSource, Model, Piece};
use crate::description::{IndexMap, Table};
use crate::{Camera, Light, Lighting, Mesh};

/// A mesh that takes part in a bake.
pub struct Part<'a> {
    /// Its node.
    pub label: NodeLabel,
    /// If its node places a model: which of the model's parts it is, and how many there are.
    pub piece: Option<[usize; 2]>,
    /// The primitive of a glTF file that it is, if it stands where that file puts it.
    pub source: Option<&'a GltfSource>,
    /// In its own space.
    pub mesh: &'a Mesh,
    /// What it is drawn with.
    pub material: &'a Material,
    /// The material's, or black if only its shader knows.
    pub color: Vec4,
    /// From the mesh to the world.
    pub world: Mat4,
    /// Whether its shader can show a lightmap.
    pub takes_light: bool,
    /// How many texels it gets along a length, where the usual is 1.
    pub lightmap_scale: f32,
    /// Its part of its material's lightmap.
    pub lightmap_rect: Vec4,
    /// Its base texture, or a surface as the frame leaves it.
    pub texture: Option<Texture>,
    /// Its material's.
    pub normal_map: Option<Texture>,
    /// The exponent of its highlight, if it has one.
    pub shininess: Option<f32>,
    /// Whether lights leave it as it is.
    pub is_unlit: bool,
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
    let mut parts = parts_where(scene, |role| role == Role::Baked)?;
    // A shader of one's own that writes no depth draws a sky or an effect, and no solid thing.
    parts.retain(|part| part.takes_light || part.material.state.depth_write);
    Ok(parts)
}

/// The same for what is drawn but left out of the bake.
pub fn props(scene: &Scene) -> Result<Vec<Part<'_>>> {
    parts_where(scene, |role| role != Role::Baked)
}

fn parts_where(scene: &Scene, is_wanted: fn(Role) -> bool) -> Result<Vec<Part<'_>>> {
    let content = &scene.content;
    let mut surfaces = BTreeMap::new();
    let mut texture =
        |id: Option<TextureId>| id.map(|id| finished(content, id, &mut surfaces)).transpose();
    let plans = content.passes.iter().filter(|plan| plan.targets.contains(&OUTPUT));
    let in_passes: BTreeSet<_> = plans.flat_map(|plan| nodes_of(content, plan)).collect();
    let own_pieces = model(scene).into_iter().flat_map(|model| &model.pieces);
    let own_pieces: HashMap<_, _> = own_pieces.map(|piece| (&piece.name, piece)).collect();
    let mut parts = Vec::new();
    for (number, node) in content.nodes.iter().enumerate() {
        let is_solid = node.mesh.is_some_and(|mesh| !mesh.is_screen);
        let is_shown = if content.passes.is_empty() {
            node.render_target == OUTPUT
        } else {
            in_passes.contains(&number)
        };
        let takes_part = is_solid && node.visible && is_shown && is_wanted(node.role);
        let Some(whole) =
            draw(content, number, node, &content.render_targets[OUTPUT], Camera::IDENTITY)
                .filter(|_| takes_part)
        else {
            continue;
        };
        let pieces = content.assets.placed.parts(node, node.world);
        for (piece, draw) in parts_of(content, whole).enumerate() {
            let Draw { mesh, material, world, lightmap_rect, lightmap_scale, .. } = draw;
            if !mesh.topology().has_faces() {
                continue;
            }
            let takes_light = matches!(material.shader, Shader::Unlit(_) | Shader::Lit(_));
            let source = match pieces {
                Some(pieces) => {
                    pieces[piece].source.as_ref().filter(|_| node.world == Mat4::IDENTITY)
                }
                None => node.name.as_ref().and_then(|name| source(own_pieces.get(name)?, node)),
            };
            parts.push(Part {
                label: content.label(number),
                piece: pieces.map(|pieces| [piece, pieces.len()]),
                source,
                mesh,
                material,
                color: if takes_light { material.color } else { Vec4::W * material.color.w },
                world,
                takes_light,
                lightmap_scale: if takes_light { lightmap_scale } else { 0.0 },
                lightmap_rect,
                texture: texture(material.texture)?,
                normal_map: texture(material.maps.normal)?,
                shininess: match &material.shader {
                    Shader::Lit(lit) if lit.reflectivity > 0.0 => Some(lit.shininess),
                    _ => None,
                },
                is_unlit: matches!(material.shader, Shader::Unlit(_)),
                emission: material.emission(),
                emission_map: texture(material.maps.emission)?,
                sides: material.sides,
                is_decal: material.is_decal,
            });
        }
    }
    Ok(parts)
}

/// The model that was opened as this scene.
fn model(scene: &Scene) -> Option<&Model> {
    match &scene.document.form {
        Form::Built(_, model) => model.as_deref(),
        Form::Text(..) => None,
    }
}

/// That of a model's piece, unless a setting has moved its node.
fn source<'a>(piece: &'a Piece, node: &Node) -> Option<&'a GltfSource> {
    let is_close = |axis| {
        let column = piece.world.col(axis);
        column.abs_diff_eq(node.world.col(axis).as_dvec4(), 1e-4 * column.length())
    };
    piece.source.as_ref().filter(|_| (0..4).all(is_close))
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
pub fn is_srgb(scene: &Scene) -> bool {
    scene.content.render_targets[OUTPUT].format == Format::Rgba8Srgb
}

/// Whether its colours are linear. Otherwise they are shown as they are.
pub fn is_linear(scene: &Scene) -> bool {
    scene.content.render_targets[OUTPUT].format != Format::Rgba8
}

/// What its exposure multiplies light by.
pub fn gain(scene: &Scene) -> f32 {
    scene.content.render_targets[OUTPUT].tone.gain
}

/// Whether it has a perspective camera that takes the side of a triangle which
/// `cross(b - a, c - a)` points to as the back.
pub fn is_left_handed(scene: &Scene) -> bool {
    let Ok(camera) = scene.camera() else { return false };
    let to_clip = camera.to_clip(Mat4::IDENTITY).as_dmat4();
    let [x, y, w] = [0, 1, 3].map(|row| to_clip.row(row).truncate());
    let keeps_winding = DMat3::from_cols(x, y, w).determinant() < 0.0;
    w != DVec3::ZERO && keeps_winding != (camera.front == Winding::CounterClockwise)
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

/// The lights that are on, each with its node.
pub fn lights(scene: &Scene) -> impl Iterator<Item = (NodeLabel, Light)> {
    let nodes = scene.content.level.nodes.iter().enumerate();
    nodes.filter_map(|(number, node)| Some((scene.content.label(number), node.shining()?)))
}

/// The name and world matrix of each named node that neither draws nor shines.
pub fn markers(scene: &Scene) -> impl Iterator<Item = (&str, Mat4)> {
    let nodes = scene.content.nodes.iter().zip(&scene.content.level.nodes);
    let bare = nodes.filter(|(look, node)| look.mesh.is_none() && node.lamp.is_none());
    bare.filter_map(|(look, _)| Some((look.name.as_deref()?, look.world)))
}

/// The names of the lights that were made up to show a model that has none, and are still baked.
pub fn made_up_lights(scene: &Scene) -> Vec<String> {
    let has_none = model(scene).is_some_and(|model| model.lamps.is_empty());
    let names =
        lights(scene).filter(|(_, light)| has_none && light.baked).filter_map(|it| it.0.name);
    names.filter(|name| STAND_INS.iter().any(|start| name.starts_with(start))).collect()
}

/// Each variant's changes.
pub fn variants(scene: &Scene) -> IndexMap<String, Table> {
    let description = scene.document.may_have_variants().then(|| scene.description(".").ok());
    description.flatten().unwrap_or_default().variants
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
