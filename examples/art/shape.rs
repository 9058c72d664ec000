//! Models made of curved sheets, and written as OBJ.

use std::fmt::Write;

use goldraster::glam::{Affine3, Vec2, Vec3, vec2, vec3};

use crate::paint::turn;
use crate::{Result, asset};

#[derive(Clone, Copy)]
struct Corner {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    color: Option<Vec3>,
}

#[derive(Clone, Default)]
pub struct Shape {
    corners: Vec<Corner>,
    quads: Vec<[usize; 4]>,
}

impl Shape {
    /// A grid over the unit square, bent by `place`. Its front is the side from which x runs
    /// right and y down, and its texture repeats `repeat` times.
    pub fn sheet([columns, rows]: [usize; 2], repeat: Vec2, place: impl Fn(Vec2) -> Vec3) -> Self {
        let mut shape = Self::default();
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |x| (row, x))) {
            let at = vec2(column as f32 / columns as f32, row as f32 / rows as f32);
            // Just inside the edge, which may shrink to a point.
            let inside = at.clamp(Vec2::splat(0.002), Vec2::splat(0.998));
            let along = |way: Vec2| place(inside + way * 0.002) - place(inside - way * 0.002);
            let normal = along(Vec2::Y).cross(along(Vec2::X)).normalize();
            let first = shape.corners.len();
            shape.corners.push(Corner {
                position: place(at),
                normal,
                uv: at * repeat,
                color: None,
            });
            if row < rows && column < columns {
                shape.quads.push([0, columns + 1, columns + 2, 1].map(|step| first + step));
            }
        }
        shape
    }

    /// A solid turned about y, from pairs of radius and height that run from its top down. Each
    /// step is a band of its own, so the creases between them are sharp.
    pub fn lathe(sides: usize, profile: &[[f32; 2]]) -> Self {
        let band = |ends: &[[f32; 2]]| {
            let top = Vec2::from(ends[0]);
            let bottom = Vec2::from(ends[1]);
            Self::sheet([sides, 1], vec2(2.0, top.distance(bottom)), |at| {
                around(at.x, top.lerp(bottom, at.y))
            })
        };
        profile.windows(2).map(band).collect()
    }

    /// A box between two corners.
    pub fn block(min: Vec3, max: Vec3) -> Self {
        let [x, y, z] = Vec3::AXES;
        let side = |(right, up): (Vec3, Vec3)| {
            Self::sheet([1, 1], Vec2::ONE, |at| {
                let unit = right.cross(up) / 2.0 + right * (at.x - 0.5) - up * (at.y - 0.5);
                min + (unit + 0.5) * (max - min)
            })
        };
        [(x, y), (-x, y), (z, y), (-z, y), (x, z), (x, -z)].into_iter().map(side).collect()
    }

    /// Turns, moves, or scales evenly.
    pub fn placed(mut self, by: Affine3) -> Self {
        for corner in &mut self.corners {
            corner.position = by.transform_point3(corner.position);
            corner.normal = by.transform_vector3(corner.normal).normalize();
        }
        self
    }

    /// Gives each vertex a colour by its position.
    pub fn colored(mut self, color: impl Fn(Vec3) -> Vec3) -> Self {
        self.corners.iter_mut().for_each(|corner| corner.color = Some(color(corner.position)));
        self
    }

    pub fn save(&self, name: &str) -> Result {
        let words = |numbers: &[f32]| -> String {
            numbers.iter().map(|n| format!(" {}", (n * 1000.0).round() / 1000.0 + 0.0)).collect()
        };
        let mut text = String::new();
        for Corner { position, normal, uv, color } in &self.corners {
            let color = color.map(|color| words(color.as_ref())).unwrap_or_default();
            writeln!(text, "v{}{color}", words(position.as_ref()))?;
            writeln!(text, "vt{}\nvn{}", words(&[uv.x, 1.0 - uv.y]), words(normal.as_ref()))?;
        }
        for quad in &self.quads {
            writeln!(text, "f {}", quad.map(|at| format!("{0}/{0}/{0}", at + 1)).join(" "))?;
        }
        Ok(std::fs::write(asset(name), text)?)
    }
}

impl FromIterator<Shape> for Shape {
    fn from_iter<T: IntoIterator<Item = Shape>>(parts: T) -> Self {
        let mut whole = Self::default();
        for part in parts {
            whole
                .quads
                .extend(part.quads.iter().map(|quad| quad.map(|at| at + whole.corners.len())));
            whole.corners.extend(part.corners);
        }
        whole
    }
}

/// A radius and a height, carried so many turns about y.
pub fn around(turns: f32, profile: Vec2) -> Vec3 {
    let way = turn(turns) * profile.x;
    vec3(way.y, profile.y, way.x)
}
