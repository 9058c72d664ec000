//! The vertices of a draw, and how they are joined.

use super::Topology;

/// Vertices of any type, joined into triangles, lines or points.
///
/// A slice, array or `Vec` converts to a list of triangles, and a `Mesh` to what it describes.
/// As on a GPU, corners left over at the end are ignored.
#[derive(Debug)]
pub struct Primitives<'a, T> {
    pub(super) vertices: &'a [T],
    pub(super) indices: Option<&'a [u32]>,
    pub(super) topology: Topology,
}

impl<'a, T> Primitives<'a, T> {
    /// Joins the vertices in order.
    pub fn new(topology: Topology, vertices: &'a [T]) -> Self {
        Self { vertices, indices: None, topology }
    }

    /// Joins the vertices that `indices` name. One that is out of range is an error when the pass
    /// is rendered.
    pub fn indexed(topology: Topology, vertices: &'a [T], indices: &'a [u32]) -> Self {
        Self { vertices, indices: Some(indices), topology }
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
