//! Wavefront OBJ.

mod mtl;
mod parts;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3, Vec4};

use super::geometry::Geometry;
use super::locate;
use super::polygon::triangulate;
use super::text::{parse_number, span_in};
use crate::geometry::check_counts;
use crate::{Error, Result, Vertex, limits};

/// The lists that a corner's `v/vt/vn` numbers point into.
const LISTS: [&str; 3] = ["v", "vt", "vn"];

/// Statements that say nothing about how a model looks.
const IGNORED: [&str; 5] = ["mg", "vp", "usemap", "maplib", "lod"];

/// The geometry of a file, and what is said about each stretch of it.
pub(super) struct Obj {
    pub geometry: Geometry,
    runs: Vec<Run>,
    libraries: Vec<PathBuf>,
}

/// What holds from one place in each of [`Geometry::lists`] until the next run.
#[derive(Clone, Default)]
struct Run {
    starts: [usize; 3],
    object: String,
    material: String,
    /// The smoothing group, or 0.
    smoothing: u32,
}

pub(super) fn read(path: &Path, text: &str, warnings: &mut Vec<Error>) -> Result<Obj> {
    // The same length, so that a place in one is the same place in the other.
    let joined = text.contains("\\\n").then(|| join_continued_lines(text));
    let source = Source { path, text, joined: joined.as_deref().unwrap_or(text) };
    let lists = Lists::read(&source)?;
    let (known, geometry) = (HashMap::new(), Geometry::default());
    let mut reader = Reader { source, lists, seen: [0; 3], known, geometry };
    let object = path.file_stem().unwrap_or_default().to_string_lossy().into();
    let (mut run, mut runs) = (Run { object, ..Run::default() }, Vec::new());
    let (mut libraries, mut unknown, mut has_objects) = (Vec::new(), None, false);
    for (keyword, rest) in source.statements() {
        match keyword {
            "v" => reader.seen[0] += 1,
            "vt" => reader.seen[1] += 1,
            "vn" => reader.seen[2] += 1,
            "f" | "l" | "p" => reader.element(keyword, rest)?,
            "mtllib" => match source.libraries(rest) {
                Ok(found) => libraries.extend(found),
                Err(warning) => warnings.push(warning),
            },
            "o" | "g" | "s" | "usemtl" => {
                let (starts, word) =
                    (reader.geometry.lists().map(|(list, _)| list.len()), rest.trim());
                if starts != run.starts {
                    runs.push(run.clone());
                    run.starts = starts;
                }
                has_objects |= keyword == "o";
                match keyword {
                    "s" => run.smoothing = word.parse().unwrap_or((word == "on").into()),
                    "usemtl" => run.material = word.into(),
                    "g" if has_objects => {}
                    _ => run.object = word.into(),
                }
            }
            _ if IGNORED.contains(&keyword) => {}
            _ => unknown = unknown.or(Some(keyword)),
        }
    }
    let warning = |word| source.error(word, "this statement is not supported, and is left out");
    warnings.extend(unknown.map(warning));
    runs.push(run);
    Ok(Obj { geometry: reader.geometry, runs, libraries })
}

/// The file that another names. Exporters write paths that only held on their own machine, so one
/// that is not there is also looked for beside the other, and in a `textures` folder there.
fn beside(other: &Path, name: &str) -> PathBuf {
    let name = name.trim_matches('"');
    let bare = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let places =
        [name, bare, &format!("textures/{bare}")].map(|n| locate(&other.with_file_name(n)));
    places.iter().find(|place| place.is_file()).unwrap_or(&places[0]).clone()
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

    /// The names are one file with spaces in it, or several files.
    fn libraries(&self, names: &str) -> Result<Vec<PathBuf>> {
        let names = names.trim();
        let find = |name| Some(beside(self.path, name)).filter(|file| file.is_file());
        let each = || names.split_ascii_whitespace().map(find).collect();
        let found = find(names).map(|file| vec![file]).or_else(each);
        found.ok_or_else(|| self.error(names, "the material library is missing"))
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
    geometry: Geometry,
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
            ("p", _) => self.geometry.points.extend(corners),
            ("l", _) => self.geometry.lines.extend(corners.windows(2).flatten()),
            (_, 3) => self.geometry.triangles.extend(corners),
            (_, count) if count < 3 || count > most => {
                return Err(self
                    .source
                    .error(keyword, format!("a face needs 3 to {most} corners")));
            }
            _ => {
                let position = |&at: &u32| self.geometry.vertices[at as usize].position.as_dvec3();
                let triangles = triangulate(&corners.iter().map(position).collect::<Vec<_>>());
                self.geometry.triangles.extend(triangles.iter().flatten().map(|&at| corners[at]));
            }
        }
        self.geometry.check_size()
    }

    fn vertex(&mut self, word: &str) -> Result<u32> {
        let mut corner = [0; 3];
        for (list, number) in word.splitn(3, '/').enumerate() {
            if list == 0 || !number.is_empty() {
                corner[list] = self.resolve(list, number)?;
            }
        }
        Ok(*self.known.entry(corner).or_insert_with(|| {
            self.geometry.vertices.push(self.lists.vertex(corner));
            self.geometry.vertices.len() as u32 - 1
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
