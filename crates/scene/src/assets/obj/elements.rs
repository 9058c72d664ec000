//! Faces, lines and points, and the vertices that their corners stand for.

use std::collections::HashMap;

use goldraster_base::{Result, limits};

use super::lists::{Corner, LISTS, Lists};
use super::skipped::Skipped;
use super::syntax::ObjText;
use crate::assets::geometry::Geometry;
use crate::assets::polygon::triangulate;

pub(super) struct Reader<'a> {
    source: ObjText<'a>,
    lists: Lists,
    /// How much of each list lies above this line. Negative numbers count back from there.
    pub seen: [usize; 3],
    /// For each `v`, the first corner that used it and its vertex. Most never have another.
    firsts: Vec<(Corner, u32)>,
    /// The other corners' vertices. It is never iterated, so its order reaches nothing.
    others: HashMap<Corner, u32>,
    /// The corners of the element that is being read, and their vertices.
    written: Vec<Corner>,
    corners: Vec<u32>,
    pub geometry: Geometry,
    pub skipped: Skipped,
}

impl<'a> Reader<'a> {
    pub fn new(source: ObjText<'a>, mut lists: Lists) -> Self {
        let firsts = vec![([0; 3], 0); lists.lengths()[0]];
        let others = HashMap::new();
        Self {
            source,
            skipped: std::mem::take(&mut lists.skipped),
            lists,
            seen: [0; 3],
            firsts,
            others,
            written: Vec::new(),
            corners: Vec::new(),
            geometry: Geometry::default(),
        }
    }

    /// A face, a line or a set of points.
    pub fn element(&mut self, keyword: &str, rest: &str) -> Result<()> {
        let most = if keyword == "f" { limits::POLYGON_CORNERS } else { limits::INDICES };
        self.written.clear();
        for word in rest.split_ascii_whitespace().take(most + 1) {
            let corner = self.plain_corner(word).or_else(|| self.corner(word));
            let Some(corner) = corner.filter(|&it| self.lists.has_position(it)) else {
                return Ok(());
            };
            self.written.push(corner);
        }
        if self.written.len() > most {
            return Err(self
                .source
                .error(keyword, format!("this can have at most {most} corners")));
        }
        if keyword == "f" && self.written.len() < 3 {
            let message = || "this face has fewer than 3 corners, and is skipped".into();
            self.skipped.add(&self.source, keyword, message);
            return Ok(());
        }
        self.corners.clear();
        for at in 0..self.written.len() {
            let vertex = self.vertex(self.written[at]);
            self.corners.push(vertex);
        }
        let Self { corners, geometry, .. } = self;
        match (keyword, corners.len()) {
            ("p", _) => geometry.points.extend(&*corners),
            ("l", _) => geometry.lines.extend(corners.windows(2).flatten()),
            (_, 3) => geometry.triangles.extend(&*corners),
            _ => {
                let position = |&at: &u32| geometry.vertices[at as usize].position.as_dvec3();
                let triangles = triangulate(&corners.iter().map(position).collect::<Vec<_>>());
                geometry.triangles.extend(triangles.iter().flatten().map(|&at| corners[at]));
            }
        }
        geometry.check_size()
    }

    /// Makes each `v` a point.
    pub fn add_cloud(&mut self) {
        for corner in (1..=self.lists.lengths()[0] as u32).map(|number| [number, 0, 0]) {
            if self.lists.has_position(corner) {
                let vertex = self.vertex(corner);
                self.geometry.points.push(vertex);
            }
        }
    }

    fn vertex(&mut self, corner: Corner) -> u32 {
        let mut add = || {
            self.geometry.vertices.push(self.lists.vertex(corner));
            self.geometry.vertices.len() as u32 - 1
        };
        let first = &mut self.firsts[corner[0] as usize - 1];
        if first.0[0] == 0 {
            *first = (corner, add());
        }
        if first.0 == corner { first.1 } else { *self.others.entry(corner).or_insert_with(add) }
    }

    /// The usual corner, quickly: only digits and slashes, and nothing out of range.
    fn plain_corner(&self, word: &str) -> Option<Corner> {
        let mut corner = [0; 3];
        let lengths = self.lists.lengths();
        for (list, digits) in word.as_bytes().split(|&byte| byte == b'/').enumerate() {
            let digit = |sum: u32, &byte: &u8| {
                byte.is_ascii_digit().then(|| sum * 10 + u32::from(byte - b'0'))
            };
            let number = digits
                .iter()
                .try_fold(0, |sum, byte| digit(sum, byte).filter(|&sum| sum < 1 << 28))?;
            let is_left_out = list > 0 && digits.is_empty();
            *corner.get_mut(list)? = number;
            (is_left_out || (1..=lengths[list]).contains(&(number as usize))).then_some(())?;
        }
        Some(corner)
    }

    /// `None` if it has no vertex. A wrong uv or normal is only left out.
    fn corner(&mut self, word: &str) -> Option<Corner> {
        let mut corner = [0; 3];
        let lengths = self.lists.lengths();
        for (list, number) in word.split('/').take(3).enumerate() {
            corner[list] = self.resolve(list, number).unwrap_or(0);
            if corner[list] == 0 && (list == 0 || !number.is_empty()) {
                self.skipped.add(&self.source, number, || {
                    let skipped = ["element", "uv", "normal"][list];
                    let range = format!("the file's {} `{}` lines", lengths[list], LISTS[list]);
                    format!("`{number}` is not one of {range}, so this {skipped} is skipped")
                });
            }
            (corner[0] != 0).then_some(())?;
        }
        Some(corner)
    }

    fn resolve(&self, list: usize, word: &str) -> Option<u32> {
        let number = match word.parse::<i64>().ok()? {
            back @ ..0 => back + self.seen[list] as i64 + 1,
            number => number,
        };
        (1..=self.lists.lengths()[list] as i64).contains(&number).then_some(number as u32)
    }
}
