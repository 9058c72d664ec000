//! Every `v`, `vt` and `vn`. They are read first, since a face may come before its vertices.

use glam::{DVec3, Vec2, Vec3, Vec4};
use goldraster_base::Result;
use rayon::prelude::*;

use super::skipped::Skipped;
use super::syntax::{ObjText, chunks, numbers, statements};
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
    pub skipped: Skipped,
}

impl Lists {
    /// Positions are measured from `origin`.
    pub fn read(source: &ObjText, origin: DVec3) -> Result<Self> {
        let mut all = Self::default();
        for chunks in chunks(source.joined).collect::<Vec<_>>().chunks(CHUNKS_AT_ONCE) {
            let read: Vec<_> =
                chunks.par_iter().map(|chunk| Self::of_chunk(source, chunk, origin)).collect();
            for Self { points, uvs, normals, skipped } in read {
                all.skipped.join(skipped);
                all.points.extend(points);
                all.uvs.extend(uvs);
                all.normals.extend(normals);
                check_counts(all.lengths().into_iter().fold(0, usize::max), 0)?;
            }
        }
        Ok(all)
    }

    /// A line that is wrong keeps its place in its list.
    fn of_chunk(source: &ObjText, chunk: &str, origin: DVec3) -> Self {
        let mut lists = Self::default();
        for (keyword, rest) in statements(chunk).filter(|(keyword, _)| LISTS.contains(keyword)) {
            let (all @ [x, y, z, r, g, b, a], count) = numbers(rest);
            let first = Vec3::new(x, y, z);
            let has = |least: usize| count >= least && all[..least].iter().all(|it| it.is_finite());
            let fault = match keyword {
                "v" => {
                    let color = Vec4::new(r, g, b, if count == 7 { a } else { 1.0 });
                    // Some programs give a vertex with no colour a negative one.
                    let has_color = count >= 6 && color.cmpge(Vec4::ZERO).all();
                    let position = precise(rest, origin).unwrap_or(first);
                    lists.points.push((position, if has_color { color } else { Vec4::ONE }));
                    match (first.is_finite(), count) {
                        (false, _) => Some("this is no finite place, so its faces are skipped"),
                        (_, ..3) => Some("this vertex lacks a number, which is taken to be 0"),
                        _ => None,
                    }
                }
                "vt" => {
                    let is_whole = has(1) && y.is_finite();
                    lists.uvs.push(if is_whole { Vec2::new(x, 1.0 - y) } else { Vec2::ZERO });
                    (!is_whole).then_some("these are no finite coordinates, and are skipped")
                }
                _ => {
                    lists.normals.push(if has(3) { first } else { Vec3::ZERO });
                    (!has(3)).then_some("this is no finite normal, and is skipped")
                }
            };
            fault.into_iter().for_each(|fault| lists.skipped.add(source, keyword, || fault.into()));
        }
        lists
    }

    pub fn lengths(&self) -> [usize; 3] {
        [self.points.len(), self.uvs.len(), self.normals.len()]
    }

    /// Whether a corner's `v` is a place.
    pub fn has_position(&self, corner: Corner) -> bool {
        self.points[corner[0] as usize - 1].0.is_finite()
    }

    pub fn vertex(&self, corner: Corner) -> Vertex {
        let [point, uv, normal] = corner.map(|number| (number as usize).checked_sub(1));
        let (position, color) = point.map(|at| self.points[at]).unwrap_or_default();
        let uv = uv.map_or(Vec2::ZERO, |at| self.uvs[at]);
        let normal = normal.map_or(Vec3::ZERO, |at| self.normals[at]);
        Vertex { normal, uv, color, ..Vertex::at(position) }
    }
}

/// A position less a far `origin`, from all of its digits.
fn precise(rest: &str, origin: DVec3) -> Option<Vec3> {
    if origin == DVec3::ZERO {
        return None;
    }
    let number = |word: &str| word.replace(',', ".").replace('−', "-").parse().unwrap_or(f64::NAN);
    let mut numbers = rest.split_ascii_whitespace().map(number);
    let position = DVec3::from([(); 3].map(|()| numbers.next().unwrap_or(0.0)));
    Some((position - origin).as_vec3())
}
