//! The keys that a bake reads, and those that it writes.

use std::path::PathBuf;

use glam::UVec3;

use super::Reader;
use crate::scene::material::TextureId;
use crate::scene::model::BakedPart;
use crate::scene::node::Role;
use crate::scene::syntax::{Table, Value};
use crate::{Probes, Result, limits};

/// What `parts` changes in the model that a node places.
pub struct Changes<'a> {
    pub node: usize,
    pub asked_by: Value<'a>,
    pub parts: Vec<Option<BakedPart>>,
}

pub fn role(node: Table) -> Result<Role> {
    if node.switch("moving")? {
        return Ok(Role::Moving);
    }
    Ok(if node.read("baked", Value::flag)?.unwrap_or(true) { Role::Baked } else { Role::Apart })
}

/// How many probes a node has along each axis.
pub fn probe_counts(value: Value) -> Result<Option<UVec3>> {
    let wanted = "true, false, or a grid's three counts";
    if !value.is_list() {
        return Ok(value.flag().map_err(|_| value.mismatch(wanted))?.then_some(UVec3::ONE));
    }
    let [x, y, z] = value.array(wanted)?.map(|count| count.whole(1..=limits::PROBES as u32));
    Ok(Some(UVec3::new(x?, y?, z?)))
}

/// Those that `[lighting]` names. Their file is added to `files`, even if it fails.
pub fn probes(root: Table, files: &mut Vec<PathBuf>) -> Result<Probes> {
    let lighting = root.read("lighting", |value| value.table("`lighting`"))?;
    let Some(name) = lighting.and_then(|table| table.get("probes")) else {
        return Ok(Probes::default());
    };
    files.push(name.path()?);
    Probes::open(name.path()?).map_err(|error| name.blame(error))
}

impl<'a> Reader<'a> {
    pub(super) fn baked_parts(&mut self, root: Table<'a>) -> Result<Vec<Changes<'a>>> {
        let mut changes = Vec::new();
        for (node, value) in root.read("nodes", Value::items)?.into_iter().flatten().enumerate() {
            if let Some(asked_by) = value.table("a node")?.get("parts") {
                changes.push(Changes {
                    node,
                    asked_by,
                    parts: asked_by.list(|part| self.baked_part(part))?,
                });
            }
        }
        Ok(changes)
    }

    fn baked_part(&mut self, value: Value<'a>) -> Result<Option<BakedPart>> {
        let table = value.table("a part")?.only(&["mesh", "lightmap", "lightmap_range"])?;
        if table.values().next().is_none() {
            return Ok(None);
        }
        let lightmap =
            table.need("lightmap", |name| match self.textures.flat(name, &mut self.images)? {
                TextureId::Surface(_) => Err(name.must_be("an image, not a surface")),
                image => Ok(image),
            })?;
        Ok(Some(BakedPart {
            mesh: table.need("mesh", |name| self.meshes.named(name))?.index,
            lightmap,
            range: table.read("lightmap_range", Value::not_negative)?.unwrap_or(1.0),
        }))
    }
}
