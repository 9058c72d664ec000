//! Faces, lines and points, and the vertices that their corners stand for.

use std::collections::HashMap;

use goldraster_base::{Result, limits};

use super::lists::{Corner, LISTS, Lists};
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
    /// The vertices of the element that is being read.
    corners: Vec<u32>,
    pub geometry: Geometry,
}

impl<'a> Reader<'a> {
    pub fn new(source: ObjText<'a>, lists: Lists) -> Self {
        let firsts = vec![([0; 3], 0); lists.lengths()[0]];
        let others = HashMap::new();
        Self {
            source,
            lists,
            seen: [0; 3],
            firsts,
            others,
            corners: Vec::new(),
            geometry: Geometry::default(),
        }
    }

    /// A face, a line or a set of points.
    pub fn element(&mut self, keyword: &str, rest: &str) -> Result<()> {
        let most = if keyword == "f" { limits::POLYGON_CORNERS } else { limits::INDICES };
        self.corners.clear();
        for word in rest.split_ascii_whitespace().take(most + 1) {
            let corner = self.plain_corner(word).map_or_else(|| self.corner(word), Ok)?;
            let vertex = self.vertex(corner);
            self.corners.push(vertex);
        }
        let Self { corners, geometry, source, .. } = self;
        match (keyword, corners.len()) {
            ("p", _) => geometry.points.extend(&*corners),
            ("l", _) => geometry.lines.extend(corners.windows(2).flatten()),
            (_, 3) => geometry.triangles.extend(&*corners),
            (_, count) if count < 3 || count > most => {
                return Err(source.error(keyword, format!("a face needs 3 to {most} corners")));
            }
            _ => {
                let position = |&at: &u32| geometry.vertices[at as usize].position.as_dvec3();
                let triangles = triangulate(&corners.iter().map(position).collect::<Vec<_>>());
                geometry.triangles.extend(triangles.iter().flatten().map(|&at| corners[at]));
            }
        }
        geometry.check_size()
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

    fn corner(&self, word: &str) -> Result<Corner> {
        let mut corner = [0; 3];
        for (list, number) in word.splitn(3, '/').enumerate() {
            if list == 0 || !number.is_empty() {
                corner[list] = self.resolve(list, number)?;
            }
        }
        Ok(corner)
    }

    fn resolve(&self, list: usize, word: &str) -> Result<u32> {
        let name = LISTS[list];
        let length = self.lists.lengths()[list];
        let number = match word.parse::<i64>() {
            Ok(0) => {
                let error = self.source.error(word, "index 0 is not allowed");
                return Err(error.help("OBJ indices count from 1"));
            }
            Ok(back @ ..0) => back + self.seen[list] as i64 + 1,
            Ok(number) => number,
            Err(_) => {
                return Err(self.source.error(word, "expected a corner such as 1, 1/2 or 1/2/3"));
            }
        };
        if (1..=length as i64).contains(&number) {
            return Ok(number as u32);
        }
        let message = format!("index {word} is out of range: the file has {length} `{name}` lines");
        Err(self.source.error(word, message))
    }
}
