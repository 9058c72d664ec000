//! A node's `parts`: the meshes and lightmaps that a bake gave what it draws.

use glam::DMat4;
use goldraster_base::Result;
use goldraster_core::Cull;

use super::library::{Library, Loaded};
use super::nodes::Cast;
use crate::description::BakedPart;
use crate::scene::assets::{Placed, PlacedMesh};
use crate::scene::file::Place;
use crate::scene::material::{Maps, PLAIN};
use crate::scene::node::Node;
use crate::scene::texture_id::TextureId;

pub struct BakedParts<'a> {
    node: usize,
    at: Place<'a>,
    keys: &'a [BakedPart],
    parts: Vec<Option<Relit>>,
}

/// A part as a bake left it: with another mesh, and a lightmap.
struct Relit {
    mesh: usize,
    lightmap: Option<TextureId>,
    directions: Option<TextureId>,
    shadow_mask: Option<TextureId>,
}

pub fn read<'a>(cast: &Cast<'a>, library: &mut Library<'a>) -> Result<Vec<BakedParts<'a>>> {
    let mut all = Vec::new();
    for (node, member) in cast.nodes.iter().enumerate() {
        let Some(keys) = &member.keys.parts else { continue };
        let at = member.at.at("parts");
        let parts = keys.iter().zip(at.items()).map(|(part, at)| relit(part, at, library));
        all.push(BakedParts { node, at, keys, parts: parts.collect::<Result<_>>()? });
    }
    Ok(all)
}

fn relit<'a>(
    part: &'a BakedPart,
    at: Place<'a>,
    library: &mut Library<'a>,
) -> Result<Option<Relit>> {
    if *part == (BakedPart { of: part.of, ..BakedPart::default() }) {
        return Ok(None);
    }
    let need = |key, text| at.name_if(key, text).ok_or_else(|| at.lacks("a part", key));
    need("lightmap", &part.lightmap)?;
    let mut image = |key, text| match library.textures.flat_if(at.name_if(key, text))? {
        id @ (None | Some(TextureId::Image(_))) => Ok(id),
        Some(_) => Err(at.at(key).must_be("an image, not a surface")),
    };
    Ok(Some(Relit {
        lightmap: image("lightmap", &part.lightmap)?,
        directions: image("lightmap_directions", &part.lightmap_directions)?,
        shadow_mask: image("shadow_mask", &part.shadow_mask)?,
        mesh: library.meshes.named(need("mesh", &part.mesh)?)?.index,
    }))
}

impl BakedParts<'_> {
    /// Gives the node a model of its own, in which these parts are baked. A node that draws one
    /// mesh counts as a model of one part.
    pub fn apply(self, loaded: &mut Loaded, nodes: &mut [Node]) -> Result<()> {
        let Loaded { assets, materials, .. } = loaded;
        let node = &mut nodes[self.node];
        let alone = node.mesh.map(|mesh| PlacedMesh {
            mesh: mesh.index,
            material: node.material,
            world: DMat4::IDENTITY,
            lightmap_scale: 1.0,
            source: None,
        });
        let old = assets.placed.parts(node, node.world).unwrap_or(alone.as_slice()).to_vec();
        let of = |(keys, at): (&BakedPart, usize)| keys.of.map_or(at, |of| of as usize);
        let numbers: Vec<_> = self.keys.iter().zip(0..).map(of).collect();
        let given = numbers.iter().max().map_or(0, |last| last + 1);
        let Some(whole) = node.mesh.as_mut().filter(|_| given == old.len()) else {
            let needed = old.len();
            let message = format!("`parts` has {given}, but the node places a model of {needed}");
            return Err(self.at.error(message).help("bake the scene again"));
        };
        let mut parts = Vec::new();
        for ((number, keys), relit) in numbers.into_iter().zip(self.keys).zip(self.parts) {
            let mut part = old[number].clone();
            if let Some(Relit { mesh, lightmap, directions, shadow_mask }) = relit {
                let mut material = materials[part.material].clone();
                material.maps = Maps { lightmap, directions, shadow_mask, ..material.maps };
                material.lightmap_range = keys.lightmap_range.unwrap_or(material.lightmap_range);
                if keys.has_backs == Some(true) {
                    material.state.cull = Cull::Back;
                }
                part = PlacedMesh { mesh, material: materials.len(), source: None, ..part };
                materials.push(material);
            }
            parts.push(part);
        }
        assets.meshes.push(assets.meshes[whole.index].clone());
        whole.index = assets.meshes.len() - 1;
        assets.placed.insert(whole.index, Placed::mirrors(node.world), parts);
        node.material = PLAIN;
        Ok(())
    }
}
