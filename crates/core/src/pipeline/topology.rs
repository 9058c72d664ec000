//! How a list of corners makes triangles, lines or points.

/// How a mesh's corners (its indices, or else its vertices in order) are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topology {
    /// Each three corners are a triangle.
    #[default]
    Triangles,
    /// Each corner makes a triangle with the two before it. All are wound like the first.
    TriangleStrip,
    /// Each corner makes a triangle with the one before it and the first.
    TriangleFan,
    /// Each two corners are a line.
    Lines,
    /// Each corner makes a line with the one before it.
    LineStrip,
    /// Each corner is a point.
    Points,
}

names! {
    Topology, "topology":
    Triangles = "triangles",
    TriangleStrip = "triangle_strip",
    TriangleFan = "triangle_fan",
    Lines = "lines",
    LineStrip = "line_strip",
    Points = "points"
}

names!(Winding, "winding": CounterClockwise = "counter_clockwise", Clockwise = "clockwise");

impl Topology {
    /// How many primitives so many corners make.
    #[inline]
    pub fn count(self, corners: usize) -> usize {
        match self {
            Self::Triangles => corners / 3,
            Self::TriangleStrip | Self::TriangleFan => corners.saturating_sub(2),
            Self::Lines => corners / 2,
            Self::LineStrip => corners.saturating_sub(1),
            Self::Points => corners,
        }
    }

    /// The corners of primitive `i`, starting with the one that gives flat varyings. A line
    /// repeats its second corner, and a point its only one.
    #[inline]
    pub fn corners(self, i: usize) -> [usize; 3] {
        match self {
            Self::Triangles => [3 * i, 3 * i + 1, 3 * i + 2],
            Self::TriangleStrip => [i, i + 1 + i % 2, i + 2 - i % 2],
            Self::TriangleFan => [i + 1, i + 2, 0],
            Self::Lines => [2 * i, 2 * i + 1, 2 * i + 1],
            Self::LineStrip => [i, i + 1, i + 1],
            Self::Points => [i; 3],
        }
    }

    /// Whether the primitives are triangles rather than lines or points.
    #[inline]
    pub fn has_faces(self) -> bool {
        matches!(self, Self::Triangles | Self::TriangleStrip | Self::TriangleFan)
    }
}

/// The order of a triangle's corners as it looks in the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Winding {
    /// The front in OpenGL and glTF.
    #[default]
    CounterClockwise,
    /// The front in GameMaker.
    Clockwise,
}
