//! GameMaker's rule for matching a vertex shader's attributes with a mesh.

use glam::Vec4;

use super::GlslProgram;
use super::lower::Global;
use super::text::Span;
use super::types::Type;
use crate::geometry::Element;
use crate::{Error, Mesh};

/// What stands in for what a mesh lacks, as on a GPU.
const MISSING: Vec4 = Vec4::W;

/// An attribute, or one column of one that is a matrix.
pub struct Attribute {
    pub name: String,
    pub ty: Type,
    /// Its words among the stage's inputs.
    pub words: std::ops::Range<usize>,
    span: Span,
    is_used: bool,
    role: Role,
}

#[derive(Clone, Copy)]
enum Role {
    Position,
    Normal,
    /// The number in its name, and its place among the shader's colours.
    Color {
        number: usize,
        rank: usize,
    },
    /// Any other name: its place among those.
    Coordinate(usize),
}

/// What an attribute reads in one mesh.
#[derive(Clone, Copy)]
pub enum Column<'a> {
    Position,
    Normal,
    Color,
    Bitangent,
    Element(&'a Element),
    Everywhere(Vec4),
}

impl Attribute {
    pub fn all(inputs: &[Global]) -> Vec<Self> {
        let mut numbers: Vec<_> =
            inputs.iter().filter_map(|input| color_number(&input.name)).collect();
        numbers.sort_unstable();
        let (mut all, mut coordinates) = (Vec::new(), 0..);
        for Global { name, ty, span, is_used, word } in inputs {
            let size = if let Type::Matrix(side) = ty { *side } else { ty.words() };
            for first in (*word..word + ty.words()).step_by(size) {
                let role = match (name.as_str(), color_number(name)) {
                    ("in_Position", _) => Role::Position,
                    ("in_Normal", _) => Role::Normal,
                    (_, Some(number)) => {
                        Role::Color { number, rank: numbers.partition_point(|&it| it < number) }
                    }
                    _ => Role::Coordinate(coordinates.next().unwrap_or_default()),
                };
                let (name, ty, words) = (name.clone(), ty.clone(), first..first + size);
                all.push(Self { name, ty, words, span: *span, is_used: *is_used, role });
            }
        }
        all
    }

    /// `None` if the mesh has nothing for it.
    fn column<'a>(&self, mesh: &'a Mesh, colors_wanted: usize) -> Option<Column<'a>> {
        let elements = mesh.elements();
        Some(match self.role {
            Role::Position => Column::Position,
            Role::Normal => Column::Normal,
            Role::Color { number, rank } => {
                match if colors_wanted <= 1 + elements.colors.len() { number } else { rank } {
                    0 => Column::Color,
                    later => elements
                        .colors
                        .get(later - 1)
                        .map_or(Column::Everywhere(Vec4::ONE), Column::Element),
                }
            }
            Role::Coordinate(place) => {
                return elements
                    .coordinates
                    .get(place)
                    .map(Column::Element)
                    .or_else(|| self.guess(place));
            }
        })
    }

    /// Most meshes have no vertex format, and so no order to go by.
    fn guess(&self, place: usize) -> Option<Column<'static>> {
        let name = self.name.to_lowercase();
        let is_direction = matches!(self.words.len(), 3 | 4) && !matches!(self.ty, Type::Matrix(_));
        Some(match place {
            _ if is_direction && (name.contains("bitan") || name.contains("binorm")) => {
                Column::Bitangent
            }
            _ if is_direction && name.contains("tangent") => Column::Element(&Element::Tangent),
            0 => Column::Element(&Element::Uv),
            1 if is_direction => Column::Element(&Element::Tangent),
            1 | 2 if self.words.len() == 2 => Column::Element(&Element::LightmapUv),
            _ => return None,
        })
    }
}

/// That of `in_Colour` is 0.
fn color_number(name: &str) -> Option<usize> {
    let digits = name.strip_prefix("in_Colour")?;
    if digits.is_empty() { Some(0) } else { digits.parse::<u16>().ok().map(usize::from) }
}

impl Column<'_> {
    #[inline]
    pub fn read(self, mesh: &Mesh, index: usize) -> Vec4 {
        let vertex = &mesh.vertices()[index];
        match self {
            Self::Position => vertex.position.extend(1.0),
            Self::Normal => vertex.normal.extend(1.0),
            Self::Color => vertex.color,
            Self::Bitangent => {
                (vertex.normal.cross(vertex.tangent.truncate()) * vertex.tangent.w).extend(1.0)
            }
            Self::Element(Element::Uv) => (vertex.uv, 0.0, 1.0).into(),
            Self::Element(Element::LightmapUv) => (vertex.lightmap_uv, 0.0, 1.0).into(),
            Self::Element(Element::Tangent) => vertex.tangent,
            Self::Element(Element::Own(values)) => values[index],
            Self::Everywhere(value) => value,
        }
    }
}

impl GlslProgram {
    /// What each attribute reads in `mesh`.
    pub(crate) fn columns<'a>(&self, mesh: &'a Mesh) -> Vec<Column<'a>> {
        self.matches(mesh)
            .map(|(_, column)| column.unwrap_or(Column::Everywhere(MISSING)))
            .collect()
    }

    /// A warning, if the shader reads an attribute that `mesh` lacks.
    pub(crate) fn unmatched(&self, mesh: &Mesh) -> Option<Error> {
        let (lacking, _) =
            self.matches(mesh).find(|(attribute, column)| attribute.is_used && column.is_none())?;
        let message =
            format!("a mesh has nothing for `{}`, which so reads (0, 0, 0, 1)", lacking.name);
        let help = "attributes with names of their own take a vertex buffer's `uv`, `tangent` and `float` elements in order";
        Some(self.sources[0].error(lacking.span, message).help(help))
    }

    fn matches<'a>(
        &self,
        mesh: &'a Mesh,
    ) -> impl Iterator<Item = (&Attribute, Option<Column<'a>>)> {
        let wanted =
            |it: &Attribute| if let Role::Color { number, .. } = it.role { number + 1 } else { 0 };
        let colors_wanted = self.attributes.iter().map(wanted).max().unwrap_or(0);
        self.attributes
            .iter()
            .map(move |attribute| (attribute, attribute.column(mesh, colors_wanted)))
    }
}
