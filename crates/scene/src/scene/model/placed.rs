//! Models that nodes place whole, with their own materials.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use glam::Mat4;

use super::{Home, write_pieces};
use crate::assets::Model;
use crate::scene::material::{PLAIN, Shader, TextureId};
use crate::scene::node::Node;
use crate::scene::syntax::Source;
use crate::scene::{Scene, Writer, read};
use crate::{Error, Result};

/// The parts of each model, by the number of the mesh that stands for it, and by whether they are
/// for nodes that mirror it.
#[derive(Clone, Default)]
pub(in crate::scene) struct Placed(BTreeMap<(usize, bool), Vec<Part>>);

#[derive(Clone)]
pub(in crate::scene) struct Part {
    pub mesh: usize,
    pub material: usize,
    /// Its place within the model.
    pub world: Mat4,
}

/// A part as a bake left it: with another mesh, and a lightmap.
pub(in crate::scene) struct BakedPart {
    pub mesh: usize,
    pub lightmap: TextureId,
    pub range: f32,
}

impl Placed {
    /// `None` for a node that draws one mesh with one material.
    pub fn parts(&self, node: &Node, world: Mat4) -> Option<&[Part]> {
        let mesh = node.mesh.filter(|_| node.material == PLAIN && !self.0.is_empty())?.index;
        let is_mirrored = Self::mirrors(world);
        let parts = self.0.get(&(mesh, is_mirrored)).or_else(|| self.0.get(&(mesh, !is_mirrored)));
        parts.map(Vec::as_slice)
    }

    pub fn mirrors(world: Mat4) -> bool {
        world.as_dmat4().determinant() < 0.0
    }

    /// A scene of only the model's pieces.
    pub fn load(
        mut model: Model,
        path: &Path,
        is_mirrored: bool,
        is_linear: bool,
    ) -> Result<Scene> {
        if is_mirrored {
            model.mirror_where(|_| true)?;
        }
        if !is_linear {
            model.encode_as_srgb()?;
        }
        let mut out = Writer::new("");
        write_pieces(&mut out, &model, Home::Within(path), is_linear, None);
        let (text, model) = (out.finish(), Some(Arc::new(model)));
        let source = Source { path: path.into(), text, settings: Vec::new(), model };
        read::scene(&source, source.parse()?, &BTreeMap::new(), &mut Vec::new())
    }
}

impl Scene {
    /// Gives a node a copy of its model, in which these parts are baked.
    pub(in crate::scene) fn light_parts(
        &mut self,
        node: usize,
        baked: &[Option<BakedPart>],
    ) -> Result<()> {
        let (node, assets) = (&mut self.nodes[node], &mut self.assets);
        let mut parts = assets.placed.parts(node, node.world).unwrap_or_default().to_vec();
        let Some(whole) = node.mesh.as_mut().filter(|_| parts.len() == baked.len()) else {
            let message = format!(
                "`parts` has {}, but the node places a model of {}",
                baked.len(),
                parts.len()
            );
            return Err(Error::new(message).help("bake the scene again"));
        };
        for (part, baked) in parts.iter_mut().zip(baked) {
            let Some(baked) = baked else { continue };
            let mut material = self.materials[part.material].clone();
            if let Shader::Unlit(glow) | Shader::Lit(glow, _) = &mut material.shader {
                (glow.lightmap, glow.lightmap_range) = (Some(baked.lightmap), baked.range);
            }
            (part.mesh, part.material) = (baked.mesh, self.materials.len());
            self.materials.push(material);
        }
        assets.meshes.push(assets.meshes[whole.index].clone());
        whole.index = assets.meshes.len() - 1;
        assets.placed.0.insert((whole.index, Placed::mirrors(node.world)), parts);
        Ok(())
    }

    /// Takes in what [`Placed::load`] gave, as the parts of `mesh`.
    pub(in crate::scene) fn graft(&mut self, model: Scene, mesh: usize, is_mirrored: bool) {
        let (assets, first_material) = (&mut self.assets, self.materials.len());
        let part = |node: &Node| {
            let mesh = assets.meshes.len() + node.mesh?.index;
            Some(Part { mesh, material: first_material + node.material, world: node.world })
        };
        let parts = model.nodes.iter().filter_map(part).collect();
        assets.placed.0.insert((mesh, is_mirrored), parts);
        let renumber = |id: &mut Option<TextureId>| {
            if let Some(TextureId::Image(index)) = id {
                *index += assets.textures.len();
            }
        };
        for mut material in model.materials {
            renumber(&mut material.texture);
            if let Shader::Lit(_, finish) = &mut material.shader {
                [&mut finish.normal_map, &mut finish.gloss_map, &mut finish.emission_map]
                    .into_iter()
                    .for_each(renumber);
            }
            self.materials.push(material);
        }
        assets.meshes.extend(model.assets.meshes);
        assets.textures.extend(model.assets.textures);
    }
}
