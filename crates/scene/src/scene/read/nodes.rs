//! `[[nodes]]`.

use std::collections::HashSet;
use std::sync::LazyLock;

use glam::{Mat3, Mat4, Vec3};

use super::level::{self, PresetLooks};
use super::{Reader, baking, section};
use crate::level::too_many_nodes;
use crate::scene::canvas::{OUTPUT, surface_named};
use crate::scene::material::PLAIN;
use crate::scene::node::Node;
use crate::scene::syntax::{Table, Value};
use crate::shaders::WHOLE;
use crate::{Result, limits, world_matrix};

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "name", "mesh", "material", "lightmap_rect", "surface", "position", "rotation", "scale",
    "matrix", "visible", "light", "texture", "color", "uniforms", "moving", "baked", "probe",
    "parts",
];

impl<'a> Reader<'a> {
    /// What each node draws.
    pub(super) fn nodes(&mut self, list: Value<'a>) -> Result<Vec<Node>> {
        if !list.is_list() {
            return Err(list.must_be("a list of tables").help("start each node with [[nodes]]"));
        }
        if list.length() > Some(limits::NODES) {
            return Err(list.blame(too_many_nodes()));
        }
        let (mut nodes, mut names) = (Vec::new(), HashSet::new());
        for value in list.items()? {
            let table = with_known_keys(value.table("a node")?)?;
            if let Some(name) = table.get("name")
                && !names.insert(name.text()?)
            {
                let message = format!("another node is already named `{}`", name.text()?);
                return Err(name.error(message).help("give each node a name of its own"));
            }
            nodes.push(self.node(table)?);
        }
        Ok(nodes)
    }

    /// What each preset would draw by itself. One may be too little for that.
    pub(super) fn presets(&mut self, root: Table<'a>) -> Result<PresetLooks<'a>> {
        let first_idle_key = self.first_idle_key.clone();
        let look = |preset: Value<'a>| {
            let table = with_known_keys(preset.table("a preset")?)?;
            Ok((table, self.node(table)))
        };
        let looks = section(root, "presets")?.map(look).collect();
        self.first_idle_key = first_idle_key;
        looks
    }

    fn node(&mut self, table: Table<'a>) -> Result<Node> {
        let (world, _) = placement(table)?;
        if !table.has("mesh") && self.first_idle_key.is_none() {
            let why = "has no effect on a node without a `mesh`";
            self.first_idle_key = table
                .forbid(&["material", "texture", "color", "surface", "lightmap_rect"], why)
                .err();
        }
        let material =
            table.read("material", |name| name.look_up(&self.material_names, "material"))?;
        let material = material.copied().unwrap_or(PLAIN);
        let material = self.own_material(table, material)?;
        let material = self.with_own_uniforms(table, material)?;
        let surface = |name: Value| {
            surface_named(&self.canvases, name.text()?).map_err(|error| name.blame(error))
        };
        let canvas = table.read("surface", surface)?.unwrap_or(OUTPUT);
        if let Some(name) =
            table.get("material").or(table.get("texture")).filter(|_| table.has("mesh"))
        {
            for surface in self.materials[material].surfaces() {
                self.uses.entry([canvas, surface]).or_insert(name);
            }
        }
        Ok(Node {
            name: table.read("name", Value::text)?.map(String::from),
            mesh: table.read("mesh", |name| self.meshes.named(name))?,
            material,
            canvas,
            world,
            visible: table.read("visible", Value::flag)?.unwrap_or(true),
            lightmap_rect: table.read("lightmap_rect", Value::vec4)?.unwrap_or(WHOLE),
            role: baking::role(table)?,
            probes: table.read("probe", baking::probe_counts)?.flatten(),
        })
    }
}

fn with_known_keys(table: Table) -> Result<Table> {
    static ALL: LazyLock<Vec<&str>> =
        LazyLock::new(|| [KEYS, level::KEYS, level::INSTANCE_KEYS].concat());
    table.only(&ALL)
}

/// A node's world matrix, and the part of it that turns a light.
pub(super) fn placement(table: Table) -> Result<(Mat4, Mat3)> {
    if let Some(world) = table.read("matrix", Value::matrix)? {
        table.forbid(&["position", "rotation", "scale"], "cannot go with `matrix`")?;
        let [x, y, z] = [world.x_axis, world.y_axis, world.z_axis]
            .map(|axis| axis.truncate().normalize_or_zero());
        return Ok((world, Mat3::from_cols(x, y, z)));
    }
    let position = table.read("position", Value::point)?.unwrap_or(Vec3::ZERO);
    let rotation = table.read("rotation", Value::vec3)?.unwrap_or(Vec3::ZERO);
    let scale = table.read("scale", scale)?.unwrap_or(Vec3::ONE);
    let turn = Mat3::from_mat4(world_matrix(Vec3::ZERO, rotation, Vec3::ONE));
    Ok((world_matrix(position, rotation, scale), turn))
}

fn scale(value: Value) -> Result<Vec3> {
    let [x, y, z] = value.one_or_each("1 or 3 numbers")?;
    Ok(Vec3::new(x.number()?, y.number()?, z.number()?))
}
