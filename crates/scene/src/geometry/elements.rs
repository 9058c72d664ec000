//! What a GameMaker vertex format holds beyond a [`Vertex`](super::Vertex), for its shaders.

use glam::Vec4;

/// A mesh that has no vertex format has none.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Elements {
    /// All that is no position, normal or colour, in the format's order.
    pub coordinates: Vec<Element>,
    /// The colours after the first.
    pub colors: Vec<Element>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Element {
    Uv,
    LightmapUv,
    Tangent,
    /// A value for each vertex.
    Own(Vec<Vec4>),
}

impl Elements {
    /// Adds a vertex that is like the one at `index`.
    pub(super) fn repeat(&mut self, index: usize) {
        for element in self.coordinates.iter_mut().chain(&mut self.colors) {
            if let Element::Own(values) = element {
                values.push(values[index]);
            }
        }
    }
}
