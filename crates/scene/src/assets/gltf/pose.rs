//! The rest pose of a mesh: its morph targets at their default weights, and its skin on its joints.

use glam::{DMat4, DVec4, Vec3};
use goldraster_base::Result;

use super::file::{File, item};
use super::schema::Primitive;
use super::tree::{MeshInstance, NodeTree, reflection};
use crate::Vertex;
use crate::assets::geometry::place;

impl File<'_> {
    pub(super) fn pose(
        &self,
        vertices: &mut [Vertex],
        primitive: &Primitive,
        placed: &MeshInstance,
        tree: &NodeTree,
    ) -> Result<()> {
        self.morph(vertices, primitive, placed.weights())?;
        match placed.node.and_then(|node| node.skin) {
            Some(skin) => {
                let joints = self.joints(skin, tree, reflection(placed.world))?;
                self.skin(vertices, primitive, &joints)
            }
            None => Ok(()),
        }
    }

    fn morph(&self, vertices: &mut [Vertex], primitive: &Primitive, weights: &[f64]) -> Result<()> {
        type Field = fn(&mut Vertex) -> &mut Vec3;
        let fields: [(_, Field); 2] =
            [("POSITION", |v| &mut v.position), ("NORMAL", |v| &mut v.normal)];
        for (target, &weight) in primitive.targets.iter().zip(weights).filter(|(_, w)| **w != 0.0) {
            for (name, field) in fields {
                let Some(&accessor) = target.get(name) else { continue };
                let shifts = self.values(accessor, 3, vertices.len())?;
                for (vertex, shift) in vertices.iter_mut().zip(shifts) {
                    *field(vertex) += (shift.truncate() * weight).as_vec3();
                }
            }
        }
        Ok(())
    }

    /// From the mesh to the world, by way of each joint, and then through `after`.
    fn joints(&self, skin: usize, tree: &NodeTree, after: DMat4) -> Result<Vec<DMat4>> {
        let skin = item(&self.document.skins, skin, "skin")?;
        let binds = match skin.inverse_bind_matrices {
            Some(accessor) => self.matrices(accessor, skin.joints.len())?,
            None => vec![DMat4::IDENTITY; skin.joints.len()],
        };
        let joint = |(&node, bind)| Ok(after * *item(&tree.worlds, node, "node")? * bind);
        skin.joints.iter().zip::<Vec<DMat4>>(binds).map(joint).collect()
    }

    fn skin(&self, vertices: &mut [Vertex], primitive: &Primitive, joints: &[DMat4]) -> Result<()> {
        let set = |number| {
            let accessor = |name| primitive.attributes.get(&format!("{name}_{number}")).copied();
            accessor("JOINTS").zip(accessor("WEIGHTS"))
        };
        let mut blends = vec![DMat4::ZERO; vertices.len()];
        for (numbers, weights) in (0..).map_while(set) {
            let numbers = self.values(numbers, 4, vertices.len())?;
            let weights = self.values(weights, 4, vertices.len())?;
            for ((blend, numbers), weights) in blends.iter_mut().zip(numbers).zip(weights) {
                for i in (0..4).filter(|&i| weights[i] != 0.0) {
                    *blend += *item(joints, numbers[i] as usize, "joint")? * weights[i];
                }
            }
        }
        for (vertex, blend) in vertices.iter_mut().zip(blends).filter(|(_, b)| b.w_axis.w != 0.0) {
            place(std::slice::from_mut(vertex), blend / blend.w_axis.w);
        }
        Ok(())
    }

    fn values(&self, accessor: usize, components: usize, count: usize) -> Result<Vec<DVec4>> {
        let mut values = vec![DVec4::ZERO; count];
        self.read_into(accessor, components, &mut values, |place, value| *place = value)?;
        Ok(values)
    }
}
