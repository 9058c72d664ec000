//! A mesh from one list for each attribute.

use glam::{Vec2, Vec3, Vec4};
use goldraster_base::{Error, Result};
use goldraster_core::Topology;

use super::mesh::check_counts;
use super::{Mesh, Vertex};

/// Gathers a mesh's attributes, one value a vertex each. See [`Mesh::builder`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct MeshBuilder {
    positions: Vec<Vec3>,
    normals: Option<Vec<Vec3>>,
    tangents: Option<Vec<Vec4>>,
    uvs: Option<Vec<Vec2>>,
    lightmap_uvs: Option<Vec<Vec2>>,
    colors: Option<Vec<Vec4>>,
    indices: Option<Vec<u32>>,
    topology: Topology,
}

impl Mesh {
    /// Starts a mesh from its positions. Everything else is optional.
    ///
    /// ```
    /// # use goldraster::{Mesh, glam::Vec3};
    /// let triangle = Mesh::builder([[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]).build()?;
    /// assert_eq!(triangle.vertices()[0].normal, Vec3::Z);
    /// # Ok::<(), goldraster::Error>(())
    /// ```
    pub fn builder(positions: impl IntoIterator<Item: Into<Vec3>>) -> MeshBuilder {
        MeshBuilder { positions: list(positions), ..MeshBuilder::default() }
    }
}

impl MeshBuilder {
    /// Without these, each triangle `a, b, c` is flat and faces along `cross(b - a, c - a)`.
    pub fn normals(self, normals: impl IntoIterator<Item: Into<Vec3>>) -> Self {
        Self { normals: Some(list(normals)), ..self }
    }

    /// Without these, the tangents are MikkTSpace's, with the bitangent pointing up the texture:
    /// right for normal maps whose green is up, as glTF's and OpenGL's are.
    pub fn tangents(self, tangents: impl IntoIterator<Item: Into<Vec4>>) -> Self {
        Self { tangents: Some(list(tangents)), ..self }
    }

    /// Texture coordinates, (0, 0) being an image's top-left corner. Zero without these.
    pub fn uvs(self, uvs: impl IntoIterator<Item: Into<Vec2>>) -> Self {
        Self { uvs: Some(list(uvs)), ..self }
    }

    /// Places in a lightmap. Zero without these.
    pub fn lightmap_uvs(self, uvs: impl IntoIterator<Item: Into<Vec2>>) -> Self {
        Self { lightmap_uvs: Some(list(uvs)), ..self }
    }

    /// White without these.
    pub fn colors(self, colors: impl IntoIterator<Item: Into<Vec4>>) -> Self {
        Self { colors: Some(list(colors)), ..self }
    }

    /// The vertex of each corner. Without these, the corners are the vertices in order.
    pub fn indices(self, indices: impl IntoIterator<Item = u32>) -> Self {
        Self { indices: Some(list(indices)), ..self }
    }

    /// How the corners are joined. Triangles by default.
    pub fn topology(self, topology: Topology) -> Self {
        Self { topology, ..self }
    }

    /// Checks everything and generates what is missing. Where triangles that share a vertex need
    /// different normals or tangents, it is copied, and the mesh becomes a list of triangles.
    pub fn build(self) -> Result<Mesh> {
        check_counts(self.positions.len(), 0)?;
        let needs_normals = self.normals.is_none();
        let needs_tangents = self.tangents.is_none();
        let mut all: Vec<Vertex> = self.positions.into_iter().map(Vertex::at).collect();
        assign(&mut all, "normals", self.normals, |vertex| &mut vertex.normal)?;
        assign(&mut all, "tangents", self.tangents, |vertex| &mut vertex.tangent)?;
        assign(&mut all, "uvs", self.uvs, |vertex| &mut vertex.uv)?;
        assign(&mut all, "lightmap_uvs", self.lightmap_uvs, |vertex| &mut vertex.lightmap_uv)?;
        assign(&mut all, "colors", self.colors, |vertex| &mut vertex.color)?;
        let mesh = Mesh::new(all, self.indices, self.topology)?;
        let mesh = if needs_normals { mesh.fill_normals()? } else { mesh };
        if needs_tangents { mesh.fill_tangents() } else { Ok(mesh) }
    }
}

fn list<T>(items: impl IntoIterator<Item: Into<T>>) -> Vec<T> {
    items.into_iter().map(Into::into).collect()
}

/// Gives each vertex its value of one attribute.
fn assign<T>(
    vertices: &mut [Vertex],
    name: &str,
    values: Option<Vec<T>>,
    attribute: impl Fn(&mut Vertex) -> &mut T,
) -> Result<()> {
    let Some(values) = values else { return Ok(()) };
    if values.len() != vertices.len() {
        let positions = vertices.len();
        let given = values.len();
        return Err(Error::new(format!("the mesh has {positions} positions but {given} {name}"))
            .help("give one for each position"));
    }
    vertices.iter_mut().zip(values).for_each(|(vertex, value)| *attribute(vertex) = value);
    Ok(())
}
