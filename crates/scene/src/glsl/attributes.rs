//! GameMaker's rule for matching a vertex shader's attributes with a mesh.

use glam::Vec4;
use goldraster_shader::{Attribute, Type};

use crate::Mesh;
use crate::geometry::Element;

/// What each of a program's attributes stands for, by its location.
pub struct Roles {
    roles: Vec<Role>,
    /// One more than the highest number in a colour's name.
    colors_wanted: usize,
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
    /// Any other name: its place among those, and what it reads where that place is empty.
    Coordinate {
        place: usize,
        guess: Option<Column<'static>>,
    },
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

impl Roles {
    pub fn new(attributes: &[Attribute]) -> Self {
        let mut numbers: Vec<_> = attributes
            .chunk_by(|a, b| a.name == b.name)
            .filter_map(|columns| color_number(&columns[0].name))
            .collect();
        numbers.sort_unstable();
        let mut coordinates = 0;
        let role = |attribute: &Attribute| match (&*attribute.name, color_number(&attribute.name)) {
            ("in_Position", _) => Role::Position,
            ("in_Normal", _) => Role::Normal,
            (_, Some(number)) => {
                Role::Color { number, rank: numbers.partition_point(|&it| it < number) }
            }
            _ => {
                let place = coordinates;
                coordinates += 1;
                Role::Coordinate { place, guess: guess(attribute, place) }
            }
        };
        Self {
            roles: attributes.iter().map(role).collect(),
            colors_wanted: numbers.last().map_or(0, |highest| highest + 1),
        }
    }

    /// What each attribute reads, or `None` if the mesh has nothing for it.
    pub fn columns<'a>(&self, mesh: &'a Mesh) -> impl Iterator<Item = Option<Column<'a>>> {
        let elements = mesh.elements();
        let goes_by_number = self.colors_wanted <= 1 + elements.colors.len();
        let color = |place: usize| match place.checked_sub(1) {
            None => Column::Color,
            Some(later) => {
                elements.colors.get(later).map_or(Column::Everywhere(Vec4::ONE), Column::Element)
            }
        };
        self.roles.iter().map(move |role| match *role {
            Role::Position => Some(Column::Position),
            Role::Normal => Some(Column::Normal),
            Role::Color { number, rank } => Some(color(if goes_by_number { number } else { rank })),
            Role::Coordinate { place, guess } => {
                elements.coordinates.get(place).map(Column::Element).or(guess)
            }
        })
    }
}

/// Most meshes have no vertex format, and so no order to go by.
fn guess(attribute: &Attribute, place: usize) -> Option<Column<'static>> {
    let name = attribute.name.to_lowercase();
    let is_direction = matches!(attribute.ty, Type::Vector(_, 3 | 4));
    Some(match place {
        _ if is_direction && (name.contains("bitan") || name.contains("binorm")) => {
            Column::Bitangent
        }
        _ if is_direction && name.contains("tangent") => Column::Element(&Element::Tangent),
        0 => Column::Element(&Element::Uv),
        1 if is_direction => Column::Element(&Element::Tangent),
        1 | 2 if attribute.width() == 2 => Column::Element(&Element::LightmapUv),
        _ => return None,
    })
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
