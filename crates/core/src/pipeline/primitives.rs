//! The vertices of a draw, and how they are joined.

use super::topology::Topology;

/// Vertices of any type, joined into triangles, lines or points.
///
/// A slice, array or `Vec` converts to a list of triangles, and a `Mesh` to what it describes.
/// As on a GPU, corners left over at the end are ignored.
#[derive(Debug)]
pub struct Primitives<'a, T> {
    pub(super) vertices: &'a [T],
    pub(super) indices: Indices<'a>,
    pub(super) topology: Topology,
    pub(super) restarts: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Indices<'a> {
    None,
    Short(&'a [u16]),
    Long(&'a [u32]),
}

impl Primitives<'static, ()> {
    /// So many vertices with no data, for [`Pass::draw_numbered`](crate::Pass::draw_numbered).
    pub fn numbered(topology: Topology, count: usize) -> Self {
        Self::new(topology, &[(); usize::MAX][..count])
    }
}

impl<'a, T> Primitives<'a, T> {
    /// Joins the vertices in order.
    pub fn new(topology: Topology, vertices: &'a [T]) -> Self {
        Self { vertices, indices: Indices::None, topology, restarts: false }
    }

    /// Joins the vertices that `indices` name. One that is out of range is an error when the pass
    /// is rendered.
    pub fn indexed(topology: Topology, vertices: &'a [T], indices: &'a [u32]) -> Self {
        Self { indices: Indices::Long(indices), ..Self::new(topology, vertices) }
    }

    /// The same, with indices of 16 bits.
    pub fn indexed16(topology: Topology, vertices: &'a [T], indices: &'a [u16]) -> Self {
        Self { indices: Indices::Short(indices), ..Self::new(topology, vertices) }
    }

    /// Makes the greatest index of their type end one strip, fan or list, and start the next.
    #[must_use]
    pub fn with_restart(self) -> Self {
        Self { restarts: true, ..self }
    }

    /// What the indices count.
    pub fn vertices(&self) -> &'a [T] {
        self.vertices
    }

    /// How the vertices are joined.
    pub fn topology(&self) -> Topology {
        self.topology
    }
}

impl<T> Clone for Primitives<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Primitives<'_, T> {}

impl<'a, T> From<&'a [T]> for Primitives<'a, T> {
    fn from(vertices: &'a [T]) -> Self {
        Self::new(Topology::Triangles, vertices)
    }
}

impl<'a, T, const N: usize> From<&'a [T; N]> for Primitives<'a, T> {
    fn from(vertices: &'a [T; N]) -> Self {
        vertices.as_slice().into()
    }
}

impl<'a, T> From<&'a Vec<T>> for Primitives<'a, T> {
    fn from(vertices: &'a Vec<T>) -> Self {
        vertices.as_slice().into()
    }
}
