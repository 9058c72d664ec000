//! Every `v`, `vt` and `vn`. They are read first, since a face may come before its vertices.

use glam::{Vec2, Vec3, Vec4};
use goldraster_base::Result;
use rayon::prelude::*;

use super::syntax::{ObjText, chunks, statements};
use crate::Vertex;
use crate::geometry::check_counts;

/// The lists that a corner's `v/vt/vn` numbers point into.
pub(super) const LISTS: [&str; 3] = ["v", "vt", "vn"];

/// The numbers in each of [`LISTS`], from 1; 0 where there is none.
pub(super) type Corner = [u32; 3];

/// Few enough that a file past the limits is refused before much of it is stored.
const CHUNKS_AT_ONCE: usize = 32;

#[derive(Default)]
pub(super) struct Lists {
    points: Vec<(Vec3, Vec4)>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
}

impl Lists {
    pub fn read(source: &ObjText) -> Result<Self> {
        let mut all = Self::default();
        for chunks in chunks(source.joined).collect::<Vec<_>>().chunks(CHUNKS_AT_ONCE) {
            let read: Vec<_> =
                chunks.par_iter().map(|chunk| Self::of_chunk(source, chunk)).collect();
            for lists in read {
                let Self { points, uvs, normals } = lists?;
                all.points.extend(points);
                all.uvs.extend(uvs);
                all.normals.extend(normals);
                check_counts(all.lengths().into_iter().fold(0, usize::max), 0)?;
            }
        }
        Ok(all)
    }

    fn of_chunk(source: &ObjText, chunk: &str) -> Result<Self> {
        let mut lists = Self::default();
        for (keyword, rest) in statements(chunk) {
            match keyword {
                "v" => {
                    let ([x, y, z, r, g, b, a], count) = source.numbers(keyword, rest, 3)?;
                    let color = Vec4::new(r, g, b, if count == 7 { a } else { 1.0 });
                    let color = if count >= 6 { color } else { Vec4::ONE };
                    lists.points.push((Vec3::new(x, y, z), color));
                }
                "vt" => {
                    let ([u, v, ..], _) = source.numbers(keyword, rest, 1)?;
                    lists.uvs.push(Vec2::new(u, 1.0 - v));
                }
                "vn" => lists.normals.push(Vec3::from_slice(&source.numbers(keyword, rest, 3)?.0)),
                _ => {}
            }
        }
        Ok(lists)
    }

    pub fn lengths(&self) -> [usize; 3] {
        [self.points.len(), self.uvs.len(), self.normals.len()]
    }

    pub fn vertex(&self, corner: Corner) -> Vertex {
        let [point, uv, normal] = corner.map(|number| (number as usize).checked_sub(1));
        let (position, color) = point.map(|at| self.points[at]).unwrap_or_default();
        let uv = uv.map_or(Vec2::ZERO, |at| self.uvs[at]);
        let normal = normal.map_or(Vec3::ZERO, |at| self.normals[at]);
        Vertex { normal, uv, color, ..Vertex::at(position) }
    }
}
