//! Vertices and how they are joined, checked once so that drawing need not.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use goldraster_base::{Error, Result, limits};
use goldraster_core::{Primitives, Topology};

use super::{Bounds, Elements};

/// Everything that a mesh knows at one point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// In the mesh's own space.
    pub position: Vec3,
    /// The direction that the surface faces.
    pub normal: Vec3,
    /// The direction of growing u, and a sign: the bitangent is `cross(normal, xyz) * w`.
    pub tangent: Vec4,
    /// The texture coordinate. (0, 0) is an image's top-left corner.
    pub uv: Vec2,
    /// The place in a lightmap.
    pub lightmap_uv: Vec2,
    /// Red, green, blue and alpha, where 1 is full.
    pub color: Vec4,
    /// The tile (min u, min v, max u, max v) that filtering stays inside; zero if there is none.
    pub uv_bounds: Vec4,
}

impl Vertex {
    /// A white vertex. Its normal and tangent are zero, which marks them as missing.
    pub fn at(position: Vec3) -> Self {
        Self {
            position,
            normal: Vec3::ZERO,
            tangent: Vec4::ZERO,
            uv: Vec2::ZERO,
            lightmap_uv: Vec2::ZERO,
            color: Vec4::ONE,
            uv_bounds: Vec4::ZERO,
        }
    }

    /// The name of the first attribute that holds a NaN or an infinity.
    fn flaw(&self) -> Option<&'static str> {
        let attributes = [
            ("position", self.position.is_finite()),
            ("normal", self.normal.is_finite()),
            ("tangent", self.tangent.is_finite()),
            ("uv", self.uv.is_finite()),
            ("lightmap uv", self.lightmap_uv.is_finite()),
            ("colour", self.color.is_finite()),
        ];
        attributes.into_iter().find(|(_, finite)| !finite).map(|(name, _)| name)
    }
}

/// Triangles, lines or points. Every number is finite and every index is in range.
///
/// Make one with [`Mesh::builder`], or take a ready shape such as [`Mesh::cube`]. Clones share
/// their vertices.
#[derive(Clone)]
pub struct Mesh {
    vertices: Arc<Vec<Vertex>>,
    indices: Option<Arc<Vec<u32>>>,
    topology: Topology,
    bounds: Bounds,
    is_tiled: bool,
    elements: Arc<Elements>,
    /// What makes the vertices and indices, if they are not made yet.
    deferred: Option<Arc<dyn Deferred>>,
}

/// A mesh whose vertices are made when they are first asked for: all of them, or piece by piece.
pub(super) trait Deferred: Send + Sync + RefUnwindSafe {
    fn primitive_count(&self) -> usize;

    fn whole(&self) -> &Mesh;

    /// The pieces whose bounds are seen, in order.
    fn pieces(&self, is_seen: &dyn Fn(Bounds) -> bool) -> Vec<Piece<'_>>;
}

/// Some primitives of a mesh that follow each other.
pub(crate) struct Piece<'a> {
    pub mesh: &'a Mesh,
    pub first_primitive: usize,
}

impl Mesh {
    /// Checks the parts and takes them as they are. Unlike [`Mesh::builder`], it generates nothing.
    pub fn new(
        vertices: Vec<Vertex>,
        indices: Option<Vec<u32>>,
        topology: Topology,
    ) -> Result<Self> {
        check_counts(vertices.len(), indices.as_ref().map_or(0, Vec::len))?;
        check_numbers(&vertices)?;
        check_corners(vertices.len(), indices.as_deref(), topology)?;
        Ok(Self::trusted(vertices, indices, topology))
    }

    /// For parts that are valid by construction.
    pub(super) fn trusted(
        vertices: Vec<Vertex>,
        indices: Option<Vec<u32>>,
        topology: Topology,
    ) -> Self {
        let bounds = Bounds::around(vertices.iter().map(|vertex| vertex.position));
        let is_tiled = vertices.iter().any(|vertex| vertex.uv_bounds != Vec4::ZERO);
        Self {
            vertices: vertices.into(),
            indices: indices.map(Arc::new),
            topology,
            bounds,
            is_tiled,
            elements: Arc::default(),
            deferred: None,
        }
    }

    pub(super) fn of_tiles(tiles: Arc<dyn Deferred>, bounds: Bounds) -> Self {
        let empty = Self::trusted(Vec::new(), None, Topology::Triangles);
        Self { bounds, is_tiled: true, deferred: Some(tiles), ..empty }
    }

    pub(crate) fn has_pieces(&self) -> bool {
        self.deferred.is_some()
    }

    /// Those of its pieces whose bounds are seen, if it [has any](Self::has_pieces).
    pub(crate) fn pieces(&self, is_seen: &dyn Fn(Bounds) -> bool) -> Vec<Piece<'_>> {
        self.deferred.as_ref().map(|deferred| deferred.pieces(is_seen)).unwrap_or_default()
    }

    /// Unlike [`primitives`](Self::primitives), it makes no vertex.
    pub(crate) fn primitive_count(&self) -> usize {
        self.deferred.as_ref().map_or_else(|| self.primitives().len(), |it| it.primitive_count())
    }

    #[inline]
    fn whole(&self) -> &Self {
        self.deferred.as_ref().map_or(self, |deferred| deferred.whole())
    }

    pub(crate) fn with_elements(self, elements: Elements) -> Self {
        Self { elements: elements.into(), ..self }
    }

    pub(crate) fn elements(&self) -> &Elements {
        &self.elements
    }

    /// The vertices.
    pub fn vertices(&self) -> &[Vertex] {
        &self.whole().vertices
    }

    /// The vertex of each corner; `None` if the corners are the vertices in order.
    pub fn indices(&self) -> Option<&[u32]> {
        self.whole().indices.as_deref().map(Vec::as_slice)
    }

    /// How the corners are joined.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The box around the vertices.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Whether the vertices have [`uv_bounds`](Vertex::uv_bounds), as a tile map's do.
    pub fn is_tiled(&self) -> bool {
        self.is_tiled
    }

    /// The vertex numbers of each primitive. A line repeats its second, and a point its only one.
    pub fn primitives(&self) -> impl ExactSizeIterator<Item = [u32; 3]> + '_ {
        let corners = self.indices().map_or(self.vertices().len(), <[u32]>::len);
        let vertex = |corner: usize| self.indices().map_or(corner as u32, |all| all[corner]);
        (0..self.topology.count(corners)).map(move |i| self.topology.corners(i).map(vertex))
    }

    /// Fills in an attribute wherever it is still zero: with `wanted(triangle, corner)`, or with
    /// `fallback` if no triangle wants anything. A vertex is copied only when its triangles
    /// disagree, and only then does the mesh turn into an indexed list of triangles.
    pub(super) fn fill<T: Copy + Default + PartialEq>(
        mut self,
        attribute: impl Fn(&mut Vertex) -> &mut T,
        wanted: impl Fn(usize, usize) -> Option<T>,
        fallback: impl Fn(&Vertex) -> T,
    ) -> Result<Self> {
        let has_faces = self.topology.has_faces();
        let mut corners: Vec<u32> = self.primitives().take_while(|_| has_faces).flatten().collect();
        let vertices = Arc::make_mut(&mut self.vertices);
        let is_missing = |vertex: &mut Vertex| *attribute(vertex) == T::default();
        let missing: Vec<bool> = vertices.iter_mut().map(is_missing).collect();
        let mut latest_copy: Vec<u32> = (0..missing.len() as u32).collect();
        for (corner, index) in corners.iter_mut().enumerate() {
            let original = *index as usize;
            let Some(value) = wanted(corner / 3, corner % 3).filter(|_| missing[original]) else {
                continue;
            };
            let fits =
                |&at: &u32| [T::default(), value].contains(attribute(&mut vertices[at as usize]));
            *index = match [*index, latest_copy[original]].into_iter().find(fits) {
                Some(at) => at,
                None => {
                    check_counts(vertices.len() + 1, 0)?;
                    latest_copy[original] = vertices.len() as u32;
                    vertices.push(vertices[original]);
                    Arc::make_mut(&mut self.elements).repeat(original);
                    latest_copy[original]
                }
            };
            *attribute(&mut vertices[*index as usize]) = value;
        }
        for vertex in vertices.iter_mut() {
            if is_missing(vertex) {
                *attribute(vertex) = fallback(vertex);
            }
        }
        if vertices.len() > missing.len() {
            self.indices = Some(corners.into());
            self.topology = Topology::Triangles;
        }
        Ok(self)
    }
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        self.vertices() == other.vertices()
            && self.indices() == other.indices()
            && self.topology == other.topology
            && self.elements == other.elements
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let vertices = self.vertices().len();
        let primitives = self.primitives().len();
        write!(f, "Mesh({vertices} vertices, {primitives} of {:?})", self.topology)
    }
}

/// Refuses an oversized mesh. Call it before allocating.
pub(crate) fn check_counts(vertices: usize, indices: usize) -> Result<()> {
    check_count(vertices, limits::VERTICES, "vertices")?;
    check_count(indices, limits::INDICES, "indices")
}

fn check_count(count: usize, limit: usize, what: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(Error::new(format!("the mesh needs {count} {what}, and the limit is {limit}"))
        .help("split it into several meshes, or simplify it"))
}

fn check_numbers(vertices: &[Vertex]) -> Result<()> {
    match vertices.iter().enumerate().find_map(|(at, vertex)| Some((at, vertex.flaw()?))) {
        None => Ok(()),
        Some((at, name)) => {
            Err(Error::new(format!("the {name} of vertex {at} is NaN or infinite"))
                .help("every number of a mesh must be finite; vertices count from 0"))
        }
    }
}

fn check_corners(vertices: usize, indices: Option<&[u32]>, topology: Topology) -> Result<()> {
    if let Some(index) = indices.unwrap_or_default().iter().find(|&&i| i as usize >= vertices) {
        let message = format!("index {index} is out of range: the mesh has {vertices} vertices");
        return Err(Error::new(message).help("indices count from 0"));
    }
    let count = indices.map_or(vertices, <[u32]>::len);
    let what = if indices.is_some() { "indices" } else { "vertices" };
    let (step, primitive) = match topology {
        Topology::Triangles => (3, "triangle"),
        Topology::Lines => (2, "line"),
        _ => return Ok(()),
    };
    if count.is_multiple_of(step) {
        return Ok(());
    }
    Err(Error::new(format!("{count} {what} do not make a whole number of {primitive}s"))
        .help(format!("give {step} for each {primitive}, or choose another topology")))
}

impl<'a> From<&'a Mesh> for Primitives<'a, Vertex> {
    fn from(mesh: &'a Mesh) -> Self {
        match mesh.indices() {
            Some(indices) => Self::indexed(mesh.topology(), mesh.vertices(), indices),
            None => Self::new(mesh.topology(), mesh.vertices()),
        }
    }
}
