//! GameMaker's saved vertex buffers: bare little-endian vertices, with no header.

use std::path::Path;

use glam::{Vec2, Vec3, Vec4};

use super::read_bytes;
use crate::geometry::check_counts;
use crate::{Error, Mesh, Result, Topology, Vertex};
use VertexElement::*;

/// One element of a GameMaker vertex format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum VertexElement {
    /// Three floats: `vertex_format_add_position_3d`.
    Position,
    /// Two floats, and z is 0: `vertex_format_add_position`.
    Position2d,
    /// Three floats.
    Normal,
    /// Two floats. A second one in a layout is the lightmap's.
    Uv,
    /// Four bytes: red, green, blue, alpha.
    #[serde(alias = "colour")]
    Color,
    /// Three floats. The bitangent's sign is +1.
    Tangent,
    /// A custom element of one float or four bytes, which is skipped.
    Float1,
    /// A custom element of two floats, which is skipped.
    Float2,
    /// A custom element of three floats, which is skipped.
    Float3,
    /// A custom element of four floats, which is skipped.
    Float4,
}

impl VertexElement {
    fn size(self) -> usize {
        match self {
            Color | Float1 => 4,
            Position2d | Uv | Float2 => 8,
            Position | Normal | Tangent | Float3 => 12,
            Float4 => 16,
        }
    }
}

/// What exporters and tutorials write, to suggest when a layout does not fit.
const USUAL_LAYOUTS: [&[VertexElement]; 12] = [
    &[Position, Normal, Uv, Color],
    &[Position, Normal, Color, Uv],
    &[Position, Normal, Uv, Color, Tangent],
    &[Position, Normal, Uv, Color, Tangent, Float3],
    &[Position, Normal, Uv],
    &[Position, Normal, Color],
    &[Position, Color, Uv],
    &[Position, Uv, Color],
    &[Position, Uv],
    &[Position, Color],
    &[Position2d, Color, Uv],
    &[Position2d, Color],
];

impl Mesh {
    /// Reads a vertex buffer that GameMaker saved. The file records neither its format nor its
    /// kind of primitive, so `layout` and `topology` must say.
    pub fn open_vertex_buffer(
        path: impl AsRef<Path>,
        layout: &[VertexElement],
        topology: Topology,
    ) -> Result<Self> {
        let mesh = Self::open_bare_vertex_buffer(path.as_ref(), layout, topology)?;
        mesh.fill_tangents().map_err(|error| error.in_file(path.as_ref()))
    }

    /// Tangents that the file lacks stay zero.
    pub(crate) fn open_bare_vertex_buffer(
        path: &Path,
        layout: &[VertexElement],
        topology: Topology,
    ) -> Result<Self> {
        check_layout(layout)?;
        let bytes = read_bytes(path)?;
        let mesh = decode(&bytes, layout, topology)
            .map_err(|error| error.help(advice(&bytes, topology)))
            .and_then(|mesh| if layout.contains(&Normal) { Ok(mesh) } else { mesh.fill_normals() });
        mesh.map_err(|error| error.in_file(path))
    }
}

fn check_layout(layout: &[VertexElement]) -> Result<()> {
    let count = |element| layout.iter().filter(|&&other| other == element).count();
    if count(Position) + count(Position2d) != 1 {
        return Err(Error::new("a layout needs exactly one `position` or `position2d`"));
    }
    if count(Normal) > 1 || count(Color) > 1 || count(Tangent) > 1 || count(Uv) > 2 {
        return Err(Error::new(
            "a layout has at most one `normal`, `color` and `tangent`, and two `uv`",
        )
        .help("skip the others with `float1` (4 bytes) to `float4` (16 bytes)"));
    }
    Ok(())
}

fn stride(layout: &[VertexElement]) -> usize {
    layout.iter().map(|element| element.size()).sum()
}

fn decode(bytes: &[u8], layout: &[VertexElement], topology: Topology) -> Result<Mesh> {
    let (size, stride) = (bytes.len(), stride(layout));
    if size == 0 || size % stride != 0 {
        return Err(Error::new(format!(
            "{size} bytes do not hold vertices of {stride} bytes each"
        )));
    }
    check_counts(size / stride, 0)?;
    Mesh::new(bytes.chunks(stride).map(|bytes| vertex(bytes, layout)).collect(), None, topology)
}

fn vertex(bytes: &[u8], layout: &[VertexElement]) -> Vertex {
    let (mut vertex, mut words) = (Vertex::at(Vec3::ZERO), bytes.as_chunks::<4>().0);
    for (number, element) in layout.iter().enumerate() {
        let float = |i: usize| f32::from_le_bytes(words[i]);
        let (two, three) =
            (|| Vec2::new(float(0), float(1)), || Vec3::new(float(0), float(1), float(2)));
        match element {
            Position => vertex.position = three(),
            Position2d => vertex.position = two().extend(0.0),
            Normal => vertex.normal = three(),
            Uv if layout[..number].contains(&Uv) => vertex.lightmap_uv = two(),
            Uv => vertex.uv = two(),
            Color => vertex.color = Vec4::from_array(words[0].map(f32::from)) / 255.0,
            Tangent => vertex.tangent = three().extend(1.0),
            Float1 | Float2 | Float3 | Float4 => {}
        }
        words = &words[element.size() / 4..];
    }
    vertex
}

/// Names the usual layouts that fit the file's size and give sensible numbers.
fn advice(bytes: &[u8], topology: Topology) -> String {
    let corners = if topology == Topology::Triangles { 3 } else { 1 };
    let fits = |layout: &&[VertexElement]| {
        let mut vertices = bytes.chunks(stride(layout)).take(1000).map(|v| vertex(v, layout));
        bytes.len().is_multiple_of(corners * stride(layout)) && vertices.all(is_sensible)
    };
    let spelt = |layout: &[VertexElement]| {
        let names: Vec<_> = layout.iter().map(|e| format!("{e:?}").to_lowercase()).collect();
        format!("\n  {names:?}")
    };
    let layouts: String = USUAL_LAYOUTS.into_iter().filter(fits).map(spelt).collect();
    if layouts.is_empty() || bytes.is_empty() {
        return "list the vertex format's elements in order; no usual layout fits, so the file may be cut short".into();
    }
    format!("these layouts fit the file:{layouts}")
}

fn is_sensible(vertex: Vertex) -> bool {
    let is_direction = |v: Vec3| v == Vec3::ZERO || (v.length() - 1.0).abs() < 0.1;
    vertex.position.length() < 1e9 && vertex.uv.length() < 1e6 && is_direction(vertex.normal)
}
