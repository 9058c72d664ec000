//! What a file's meshes will cost, before any is built. Nodes repeat meshes, and primitives
//! repeat accessors, so a small file can ask for a great deal.

use goldraster_base::{Error, Result, limits};
use goldraster_core::Topology;

use super::file::{File, item};
use super::schema::Primitive;
use super::tree::MeshInstance;
use crate::geometry::check_counts;

impl File<'_> {
    /// Refuses meshes that are too large together, or too much work to pose.
    pub(super) fn check_size<'p>(
        &self,
        all: impl IntoIterator<Item = &'p MeshInstance<'p>>,
    ) -> Result<()> {
        let mut vertices = 0_usize;
        let mut indices = 0_usize;
        let mut steps = 0_usize;
        for placed in all {
            for batch in placed.mesh.batches() {
                let count = self.count(batch[0].attributes["POSITION"])?;
                vertices = vertices.saturating_add(count);
                for primitive in batch {
                    indices = indices.saturating_add(self.indices(primitive, count)?);
                    steps += primitive.attributes.len() + primitive.targets.len();
                }
                check_counts(vertices, indices)?;
                steps += self.posing_steps(placed, &batch[0], count);
                if steps > limits::POSING_STEPS {
                    let most = limits::POSING_STEPS;
                    let message =
                        format!("its skins and morph targets take more than {most} steps");
                    return Err(Error::new(message).help("export it with its pose applied"));
                }
            }
        }
        Ok(())
    }

    fn count(&self, accessor: usize) -> Result<usize> {
        Ok(item(&self.document.accessors, accessor, "accessor")?.count)
    }

    /// Strips and fans become lists.
    fn indices(&self, primitive: &Primitive, vertices: usize) -> Result<usize> {
        let corners = primitive.indices.map_or(Ok(vertices), |accessor| self.count(accessor))?;
        Ok(match primitive.topology()? {
            Topology::TriangleStrip | Topology::TriangleFan => corners.saturating_mul(3),
            Topology::LineStrip => corners.saturating_mul(2),
            _ => corners,
        })
    }

    fn posing_steps(&self, placed: &MeshInstance, primitive: &Primitive, vertices: usize) -> usize {
        let weights = placed.weights().iter().take(primitive.targets.len());
        let targets = weights.filter(|&&weight| weight != 0.0).count();
        let skin = placed.node.and_then(|node| self.document.skins.get(node.skin?));
        let sets = || primitive.attributes.keys().filter(|name| name.starts_with("JOINTS")).count();
        targets * vertices + skin.map_or(0, |skin| skin.joints.len() + sets() * vertices)
    }
}
