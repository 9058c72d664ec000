//! Wavefront OBJ.

use std::collections::HashMap;
use std::path::Path;

use glam::{Vec2, Vec3, Vec4};

use super::locate;
use super::model::Model;
use super::polygon::triangulate;
use super::text::{parse_number, span_in};
use crate::geometry::check_counts;
use crate::{Error, Result, Vertex, limits};

/// The lists that a corner's `v/vt/vn` numbers point into.
const LISTS: [&str; 3] = ["v", "vt", "vn"];

/// Statements that say nothing about the geometry.
const IGNORED: [&str; 9] = ["o", "g", "s", "mg", "vp", "usemtl", "usemap", "maplib", "lod"];

pub(super) fn read(path: &Path, text: &str) -> Result<Model> {
    // The same length, so that a place in one is the same place in the other.
    let joined = text.contains("\\\n").then(|| join_continued_lines(text));
    let source = Source { path, text, joined: joined.as_deref().unwrap_or(text) };
    let lists = Lists::read(&source)?;
    let mut reader =
        Reader { source, lists, seen: [0; 3], known: HashMap::new(), model: Model::default() };
    let mut unknown = None;
    for (keyword, rest) in source.statements() {
        match keyword {
            "v" => reader.seen[0] += 1,
            "vt" => reader.seen[1] += 1,
            "vn" => reader.seen[2] += 1,
            "f" | "l" | "p" => reader.element(keyword, rest)?,
            "mtllib" => reader.model.warnings.extend(source.missing_library(rest)),
            _ if IGNORED.contains(&keyword) => {}
            _ => unknown = unknown.or(Some(keyword)),
        }
    }
    let warning = |word| source.error(word, "this statement is not supported, and is left out");
    reader.model.warnings.extend(unknown.map(warning));
    Ok(reader.model)
}

/// A backslash at the end of a line continues it, unless it is a comment.
fn join_continued_lines(text: &str) -> String {
    let join =
        |line: &str| if line.contains('#') { line.into() } else { line.replace("\\\n", "  ") };
    text.split_inclusive('\n').map(join).collect()
}

#[derive(Clone, Copy)]
struct Source<'a> {
    path: &'a Path,
    text: &'a str,
    joined: &'a str,
}

impl<'a> Source<'a> {
    /// The keyword of each line, and the rest of it up to any comment.
    fn statements(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let code = |line: &'a str| line.split_once('#').map_or(line, |(code, _)| code).trim();
        let split = |code: &'a str| code.split_at(code.find([' ', '\t']).unwrap_or(code.len()));
        self.joined.lines().map(code).filter(|code| !code.is_empty()).map(split)
    }

    fn error(&self, word: &str, message: impl Into<String>) -> Error {
        Error::new(message).at(self.path, self.text, span_in(self.joined, word))
    }

    /// Up to seven numbers, and how many there were.
    fn numbers(&self, keyword: &str, rest: &str, least: usize) -> Result<([f32; 7], usize)> {
        let (mut numbers, mut count) = ([0.0; 7], 0);
        for (number, word) in numbers.iter_mut().zip(rest.split_ascii_whitespace()) {
            *number =
                parse_number(word).ok_or_else(|| self.error(word, "expected a finite number"))?;
            count += 1;
        }
        if count < least {
            return Err(
                self.error(keyword, format!("`{keyword}` has {count} of its {least} numbers"))
            );
        }
        Ok((numbers, count))
    }

    /// A warning, unless the names are one file with spaces in it or several files.
    fn missing_library(&self, names: &str) -> Option<Error> {
        let names = names.trim();
        let exists =
            |name: &str| locate(&self.path.with_file_name(name.trim_matches('"'))).is_file();
        let found = exists(names) || names.split_ascii_whitespace().all(exists);
        (!found).then(|| self.error(names, "the material library is missing"))
    }
}

/// Every `v`, `vt` and `vn`. They are read first, since a face may come before its vertices.
#[derive(Default)]
struct Lists {
    points: Vec<(Vec3, Vec4)>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
}

impl Lists {
    fn read(source: &Source) -> Result<Self> {
        let mut lists = Self::default();
        for (keyword, rest) in source.statements() {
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
            check_counts(lists.lengths().into_iter().fold(0, usize::max), 0)?;
        }
        Ok(lists)
    }

    fn lengths(&self) -> [usize; 3] {
        [self.points.len(), self.uvs.len(), self.normals.len()]
    }

    fn vertex(&self, corner: Corner) -> Vertex {
        let [point, uv, normal] = corner.map(|number| (number as usize).checked_sub(1));
        let (position, color) = point.map(|at| self.points[at]).unwrap_or_default();
        let uv = uv.map_or(Vec2::ZERO, |at| self.uvs[at]);
        let normal = normal.map_or(Vec3::ZERO, |at| self.normals[at]);
        Vertex { normal, uv, color, ..Vertex::at(position) }
    }
}

/// The numbers in each of [`LISTS`], from 1; 0 where there is none.
type Corner = [u32; 3];

struct Reader<'a> {
    source: Source<'a>,
    lists: Lists,
    /// How much of each list lies above this line. Negative numbers count back from there.
    seen: [usize; 3],
    /// The vertex made for each corner. It is never iterated, so its order reaches nothing.
    known: HashMap<Corner, u32>,
    model: Model,
}

impl Reader<'_> {
    /// A face, a line or a set of points.
    fn element(&mut self, keyword: &str, rest: &str) -> Result<()> {
        let most = limits::POLYGON_CORNERS;
        let words = rest.split_ascii_whitespace().take(if keyword == "f" {
            most + 1
        } else {
            limits::INDICES + 1
        });
        let corners = words.map(|word| self.vertex(word)).collect::<Result<Vec<u32>>>()?;
        match (keyword, corners.len()) {
            ("p", _) => self.model.points.extend(corners),
            ("l", _) => self.model.lines.extend(corners.windows(2).flatten()),
            (_, 3) => self.model.triangles.extend(corners),
            (_, count) if count < 3 || count > most => {
                return Err(self
                    .source
                    .error(keyword, format!("a face needs 3 to {most} corners")));
            }
            _ => {
                let position = |&at: &u32| self.model.vertices[at as usize].position.as_dvec3();
                let triangles = triangulate(&corners.iter().map(position).collect::<Vec<_>>());
                self.model.triangles.extend(triangles.iter().flatten().map(|&at| corners[at]));
            }
        }
        self.model.check_size()
    }

    fn vertex(&mut self, word: &str) -> Result<u32> {
        let mut corner = [0; 3];
        for (list, number) in word.splitn(3, '/').enumerate() {
            if list == 0 || !number.is_empty() {
                corner[list] = self.resolve(list, number)?;
            }
        }
        Ok(*self.known.entry(corner).or_insert_with(|| {
            self.model.vertices.push(self.lists.vertex(corner));
            self.model.vertices.len() as u32 - 1
        }))
    }

    fn resolve(&self, list: usize, word: &str) -> Result<u32> {
        let (name, length) = (LISTS[list], self.lists.lengths()[list]);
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
