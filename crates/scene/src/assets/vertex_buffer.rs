//! GameMaker's saved vertex buffers: bare little-endian vertices, with no header.

use std::path::Path;

use glam::{Vec2, Vec3, Vec4};
use goldraster_base::files::{file_length, read_bytes};
use goldraster_base::{Error, Result, limits};
use goldraster_core::Topology;

use crate::geometry::{Element, Elements, check_counts};
use crate::{Mesh, Vertex};
use VertexElement::*;

/// One element of a GameMaker vertex format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// Four bytes: red, green, blue, alpha. Only a GLSL shader reads those after the first.
    Color,
    /// Three floats. The bitangent's sign is +1.
    Tangent,
    /// A custom element of one float, which only a GLSL shader reads.
    Float1,
    /// A custom element of two floats, which only a GLSL shader reads.
    Float2,
    /// A custom element of three floats, which only a GLSL shader reads.
    Float3,
    /// A custom element of four floats, which only a GLSL shader reads.
    Float4,
    /// A custom element of four bytes, each from 0 to 255, which only a GLSL shader reads.
    Ubyte4,
}

names! {
    VertexElement, "vertex element":
    Position = "position",
    Position2d = "position2d",
    Normal = "normal",
    Uv = "uv",
    Color = "color" | "colour",
    Tangent = "tangent",
    Float1 = "float1",
    Float2 = "float2",
    Float3 = "float3",
    Float4 = "float4",
    Ubyte4 = "ubyte4"
}

impl VertexElement {
    fn size(self) -> usize {
        match self {
            Color | Float1 | Ubyte4 => 4,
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
    ///
    /// ```
    /// # std::env::set_current_dir("../..").unwrap();
    /// use goldraster::VertexElement::{Color, Normal, Position};
    /// use goldraster::{Mesh, Topology};
    ///
    /// let layout = [Position, Normal, Color];
    /// let gem = Mesh::open_vertex_buffer("scenes/assets/gem.vbuff", &layout, Topology::Triangles)?;
    /// assert_eq!(gem.vertices().len() % 3, 0);
    /// # Ok::<(), goldraster::Error>(())
    /// ```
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
        check_counts(vertices_in_buffer(path, layout), 0).map_err(|error| error.in_file(path))?;
        let bytes = read_bytes(path)?;
        let mesh = decode(&bytes, layout, topology)
            .map_err(|error| error.help(advice(&bytes, topology)))
            .and_then(|mesh| if layout.contains(&Normal) { Ok(mesh) } else { mesh.fill_normals() });
        mesh.map_err(|error| error.in_file(path))
    }
}

/// How many vertices a file has room for.
pub(crate) fn vertices_in_buffer(path: &Path, layout: &[VertexElement]) -> usize {
    (file_length(path) as usize).checked_div(stride(layout)).unwrap_or(0)
}

fn check_layout(layout: &[VertexElement]) -> Result<()> {
    let count = |element| layout.iter().filter(|&&other| other == element).count();
    if count(Position) + count(Position2d) != 1 {
        return Err(Error::new("a layout needs exactly one `position` or `position2d`"));
    }
    if layout.len() > limits::VERTEX_ELEMENTS {
        return Err(Error::new(format!(
            "a layout has at most {} elements",
            limits::VERTEX_ELEMENTS
        )));
    }
    if count(Normal) > 1 || count(Tangent) > 1 || count(Uv) > 2 {
        return Err(Error::new("a layout has at most one `normal` and `tangent`, and two `uv`")
            .help("give the others as `float1` (4 bytes) to `float4` (16 bytes)"));
    }
    Ok(())
}

fn stride(layout: &[VertexElement]) -> usize {
    layout.iter().map(|element| element.size()).sum()
}

fn decode(bytes: &[u8], layout: &[VertexElement], topology: Topology) -> Result<Mesh> {
    let size = bytes.len();
    let stride = stride(layout);
    if size == 0 || !size.is_multiple_of(stride) {
        return Err(Error::new(format!(
            "{size} bytes do not hold vertices of {stride} bytes each"
        )));
    }
    let vertices = bytes.chunks(stride).map(|bytes| vertex(bytes, layout)).collect();
    Ok(Mesh::new(vertices, None, topology)?.with_elements(elements(bytes, layout)))
}

fn elements(bytes: &[u8], layout: &[VertexElement]) -> Elements {
    let mut elements = Elements::default();
    for (number, &element) in layout.iter().enumerate() {
        let start = stride(&layout[..number]);
        let is_first = !layout[..number].contains(&element);
        let value =
            |vertex: &[u8]| custom(element, vertex[start..][..element.size()].as_chunks().0);
        let own = || Element::Own(bytes.chunks(stride(layout)).map(value).collect());
        match element {
            Position | Position2d | Normal => {}
            Color => elements.colors.extend((!is_first).then(own)),
            Uv => {
                elements.coordinates.push(if is_first { Element::Uv } else { Element::LightmapUv })
            }
            Tangent => elements.coordinates.push(Element::Tangent),
            Float1 | Float2 | Float3 | Float4 | Ubyte4 => elements.coordinates.push(own()),
        }
    }
    elements
}

/// An element as a shader's `vec4` has it.
fn custom(element: VertexElement, words: &[[u8; 4]]) -> Vec4 {
    let bytes = Vec4::from_array(words[0].map(f32::from));
    let float =
        |axis: usize| words.get(axis).map_or(Vec4::W[axis], |&word| f32::from_le_bytes(word));
    match element {
        Color => bytes / 255.0,
        Ubyte4 => bytes,
        _ => Vec4::from_array(std::array::from_fn(float)),
    }
}

fn vertex(bytes: &[u8], layout: &[VertexElement]) -> Vertex {
    let mut vertex = Vertex::at(Vec3::ZERO);
    let mut words = bytes.as_chunks::<4>().0;
    for (number, element) in layout.iter().enumerate() {
        let float = |i: usize| f32::from_le_bytes(words[i]);
        let two = || Vec2::new(float(0), float(1));
        let three = || Vec3::new(float(0), float(1), float(2));
        match element {
            Position => vertex.position = three(),
            Position2d => vertex.position = two().extend(0.0),
            Normal => vertex.normal = three(),
            Uv if layout[..number].contains(&Uv) => vertex.lightmap_uv = two(),
            Uv => vertex.uv = two(),
            Color if !layout[..number].contains(&Color) => vertex.color = custom(Color, words),
            Tangent => vertex.tangent = three().extend(1.0),
            Color | Float1 | Float2 | Float3 | Float4 | Ubyte4 => {}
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
