//! A textured ribbon along a path: a road, a river, a rail.

use glam::{DVec2, Vec2, Vec3};
use goldraster_base::{Error, Result, limits};
use goldraster_core::Topology;

use super::{Mesh, Path, Vertex};

/// A ribbon along a [`Path`]. Its texture runs along it in squares as long as it is wide.
///
/// ```
/// # use goldraster::{Path, Track};
/// let path = Path::smooth([[0.0, 0.0], [400.0, 0.0], [200.0, 300.0]], true, 4)?;
/// let road = Track::along(&path).width(48.0).seamless(true).build()?;
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Track<'a> {
    path: &'a Path,
    width: f64,
    part_size: f64,
    seamless: bool,
}

impl<'a> Track<'a> {
    /// A track 64 wide, in parts 8 long.
    pub fn along(path: &'a Path) -> Self {
        Self { path, width: 64.0, part_size: 8.0, seamless: false }
    }

    /// From edge to edge.
    pub fn width(self, width: impl Into<f64>) -> Self {
        Self { width: width.into(), ..self }
    }

    /// About how long each straight part is. A path shorter than this still gets one part, or two
    /// if it is closed.
    pub fn part_size(self, part_size: impl Into<f64>) -> Self {
        Self { part_size: part_size.into(), ..self }
    }

    /// Stretches the texture a little, so that it repeats a whole number of times and meets itself
    /// on a closed path.
    pub fn seamless(self, seamless: bool) -> Self {
        Self { seamless, ..self }
    }

    /// The mesh: two vertices for each cross-section, at z = 0 and wound like a tile.
    pub fn build(self) -> Result<Mesh> {
        let parts = self.parts()?;
        let centres: Vec<_> =
            (0..=parts).map(|i| self.path.position(i as f64 / parts as f64)).collect();
        let repeats = self.path.length() / self.width;
        let repeats = if self.seamless { repeats.round().max(1.0) } else { repeats };
        let mut vertices = Vec::with_capacity(2 * centres.len());
        for (i, (&centre, along)) in centres.iter().zip(self.directions(&centres)?).enumerate() {
            vertices.extend([0.0, 1.0].map(|v: f64| Vertex {
                normal: Vec3::Z,
                tangent: along.extend(0.0).extend(-1.0).as_vec4(),
                uv: Vec2::new((i as f64 / parts as f64 * repeats) as f32, v as f32),
                ..Vertex::at((centre - along.perp() * (0.5 - v) * self.width).extend(0.0).as_vec3())
            }));
        }
        let indices = (0..parts as u32).flat_map(|i| [0, 2, 1, 2, 3, 1].map(|at| 2 * i + at));
        Mesh::new(vertices, Some(indices.collect()), Topology::Triangles)
    }

    fn parts(&self) -> Result<usize> {
        for (name, value) in [("width", self.width), ("part_size", self.part_size)] {
            if !(value > 0.0 && value.is_finite()) {
                return Err(Error::new(format!("a track's `{name}` must be above 0, not {value}")));
            }
        }
        let parts = (self.path.length() / self.part_size) as usize;
        let most = limits::TRACK_PARTS;
        if parts > most {
            return Err(Error::new(format!(
                "the track needs {parts} parts, and the limit is {most}"
            ))
            .help("give a larger `part_size`"));
        }
        Ok(parts.max(if self.path.is_closed() { 2 } else { 1 }))
    }

    /// The way ahead from each centre. Where the path turns back on itself between two, the
    /// direction before carries on.
    fn directions(&self, centres: &[DVec2]) -> Result<Vec<DVec2>> {
        let ahead = centres.windows(2).map(|pair| (pair[1] - pair[0]).try_normalize());
        let first = ahead.clone().flatten().next().ok_or_else(|| {
            Error::new("the track's path goes nowhere")
                .help("give it at least two different points, further apart than `part_size`")
        })?;
        let last = self.path.is_closed().then_some(first);
        let carry_on = |before: &mut DVec2, ahead: Option<DVec2>| {
            *before = ahead.unwrap_or(*before);
            Some(*before)
        };
        Ok(ahead.chain([last]).scan(first, carry_on).collect())
    }
}
