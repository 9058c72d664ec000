//! What each node and preset draws.

use std::collections::{BTreeMap, HashSet};

use glam::{Mat3, Mat4, UVec3, Vec3, Vec4};
use goldraster_base::{Error, Result};

use super::library::Library;
use crate::description::{self, Description, Probe};
use crate::geometry::world_matrix;
use crate::scene::file::Place;
use crate::scene::file::presets::PLACEMENT;
use crate::scene::node::{Node, Role};
use crate::scene::render_target::{OUTPUT, drawing_order, surface_named};
use crate::shaders::WHOLE;

/// A scene's nodes and presets.
pub struct Cast<'a> {
    pub nodes: Vec<Member<'a>>,
    pub presets: Vec<PresetKeys<'a>>,
}

/// A node or a preset, with what it draws.
pub struct Member<'a> {
    pub keys: &'a description::Node,
    pub at: Place<'a>,
    pub look: Node,
}

pub struct PresetKeys<'a> {
    pub keys: &'a description::Node,
    pub at: Place<'a>,
    /// A node that is made from it alone, or why it is too little for one.
    pub alone: Result<Member<'a>>,
}

impl<'a> Cast<'a> {
    /// The nodes, and then the presets that can make one.
    pub fn all(&self) -> impl Iterator<Item = &Member<'a>> {
        self.nodes.iter().chain(self.presets.iter().filter_map(|preset| preset.alone.as_ref().ok()))
    }

    pub fn preset_looks(&self) -> BTreeMap<String, Node> {
        let presets = self.all().skip(self.nodes.len());
        presets.map(|preset| (preset.at.key.into(), preset.look.clone())).collect()
    }

    /// Each item of each node's inventory.
    pub fn carried(&self) -> impl Iterator<Item = Place<'a>> {
        self.nodes.iter().filter_map(|node| node.at.get("inventory")).flat_map(Place::entries)
    }
}

/// `faults` has the mistakes that reading found in presets.
pub fn cast<'a>(
    scene: &'a Description,
    top: Place<'a>,
    mut faults: BTreeMap<String, Error>,
    library: &mut Library<'a>,
) -> Result<Cast<'a>> {
    let mut cast = Cast { nodes: Vec::new(), presets: Vec::new() };
    let mut names = HashSet::new();
    for (keys, at) in scene.nodes.iter().zip(top.at("nodes").items()) {
        if let Some(name) = keys.name.as_ref().filter(|&name| !names.insert(name)) {
            let error = at.at("name").error(format!("another node is already named `{name}`"));
            return Err(error.help("give each node a name of its own"));
        }
        cast.nodes.push(member(keys, at, library)?);
    }
    for (keys, at) in scene.presets.values().zip(top.at("presets").entries()) {
        let alone = faults.remove(at.key).map_or_else(|| member(keys, at, library), Err);
        cast.presets.push(PresetKeys { keys, at, alone });
    }
    Ok(cast)
}

fn member<'a>(
    keys: &'a description::Node,
    at: Place<'a>,
    library: &mut Library<'a>,
) -> Result<Member<'a>> {
    if keys.matrix.is_some() {
        at.forbid(PLACEMENT, "cannot go with `matrix`")?;
    }
    let surface = |name| {
        surface_named(&library.render_targets, name).map_err(|error| at.at("surface").blame(error))
    };
    let look = Node {
        name: keys.name.clone(),
        material: library.materials.of_node(keys, at, &mut library.textures)?,
        render_target: keys.surface.as_deref().map_or(Ok(OUTPUT), surface)?,
        mesh: at.name_if("mesh", &keys.mesh).map(|name| library.meshes.named(name)).transpose()?,
        world: world(keys),
        visible: keys.visible.unwrap_or(true),
        lightmap_rect: keys.lightmap_rect.map_or(WHOLE, Vec4::from),
        lightmap_scale: keys.lightmap_scale.unwrap_or(1.0),
        role: match (keys.moving, keys.baked) {
            (Some(true), _) => Role::Moving,
            (_, Some(false)) => Role::Apart,
            _ => Role::Baked,
        },
        probes: keys.probe.and_then(|probe| match probe {
            Probe::One(is_there) => is_there.then_some(UVec3::ONE),
            Probe::Grid(counts) => Some(counts.into()),
        }),
    };
    Ok(Member { keys, at, look })
}

fn world(keys: &description::Node) -> Mat4 {
    let or = |key: Option<[f32; 3]>, usual| key.map_or(usual, Vec3::from);
    match &keys.matrix {
        Some(matrix) => Mat4::from_cols_array(matrix),
        None => world_matrix(
            or(keys.position, Vec3::ZERO),
            or(keys.rotation, Vec3::ZERO),
            or(keys.scale, Vec3::ONE),
        ),
    }
}

impl Member<'_> {
    /// The part of its world matrix that turns a light.
    pub fn turn(&self) -> Mat3 {
        if self.keys.matrix.is_none() {
            let rotation = self.keys.rotation.map_or(Vec3::ZERO, Vec3::from);
            return Mat3::from_mat4(world_matrix(Vec3::ZERO, rotation, Vec3::ONE));
        }
        let [x, y, z] =
            [0, 1, 2].map(|axis| self.look.world.col(axis).truncate().normalize_or_zero());
        Mat3::from_cols(x, y, z)
    }
}

/// A warning about a node that lacks a mesh. One is enough.
pub fn idle_key(cast: &Cast) -> Option<Error> {
    let keys = ["material", "texture", "color", "surface", "lightmap_rect", "lightmap_scale"];
    let mut bare = cast.nodes.iter().filter(|node| node.keys.mesh.is_none());
    bare.find_map(|node| node.at.forbid(&keys, "has no effect on a node without a `mesh`").err())
}

/// Tells each render target which surfaces it samples, and refuses a cycle.
pub fn link_surfaces(cast: &Cast, library: &mut Library) -> Result<()> {
    // For a render target and a surface that it samples, the first key that makes it so.
    let mut uses = BTreeMap::new();
    for Member { look, at, .. } in cast.all().filter(|member| member.look.mesh.is_some()) {
        for surface in library.materials.all[look.material].surfaces() {
            uses.entry([look.render_target, surface])
                .or_insert(at.get("material").unwrap_or(at.at("texture")));
        }
    }
    let render_targets = &mut library.render_targets;
    for &[render_target, surface] in uses.keys() {
        render_targets[render_target].inputs.push(surface);
    }
    let Err(cycle) = drawing_order(render_targets, 0..render_targets.len()) else { return Ok(()) };
    let round = cycle.iter().chain(&cycle[..1]);
    let names: Vec<_> =
        round.map(|&render_target| format!("`{}`", render_targets[render_target].name)).collect();
    let message = format!("surfaces form a cycle: {}", names.join(" samples "));
    let closing_use = uses[&[cycle[cycle.len() - 1], cycle[0]]];
    Err(closing_use.error(message).help("a surface must be finished before it is sampled"))
}
