//! Wavefront OBJ.

mod elements;
mod lists;
mod mtl;
mod parts;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::geometry::Geometry;
use super::locate;
use super::text::{parse_number, span_in};
use crate::{Error, Result, limits};
use elements::Reader;
use lists::Lists;

/// Statements that say nothing about how a model looks.
const IGNORED: [&str; 5] = ["mg", "vp", "usemap", "maplib", "lod"];

/// How the statements start that name a material or a file.
const NAMING: [&str; 4] = ["usemtl", "newmtl", "mtllib", "map_"];

const CHUNK_BYTES: usize = 1 << 20;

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
    object: Rc<str>,
    material: Rc<str>,
    /// The smoothing group, or 0.
    smoothing: u32,
}

pub(super) fn read(path: &Path, text: &str, warnings: &mut Vec<Error>) -> Result<Obj> {
    // The same length, so that a place in one is the same place in the other.
    let joined = text.contains("\\\n").then(|| join_continued_lines(text));
    let source = Source { path, text, joined: joined.as_deref().unwrap_or(text) };
    let mut reader = Reader::new(source, Lists::read(&source)?);
    let object = path.file_stem().unwrap_or_default().to_string_lossy().into();
    let (mut run, mut runs) = (Run { object, ..Run::default() }, Vec::new());
    let (mut libraries, mut unknown, mut has_objects) = (Vec::new(), None, false);
    let mut library_lines = HashSet::new();
    for (keyword, rest) in chunks(source.joined).flat_map(statements) {
        match keyword {
            "v" => reader.seen[0] += 1,
            "vt" => reader.seen[1] += 1,
            "vn" => reader.seen[2] += 1,
            "f" | "l" | "p" => reader.element(keyword, rest)?,
            "mtllib" if !library_lines.insert(rest) => {}
            "mtllib" if library_lines.len() > limits::MATERIAL_LIBRARIES => {
                let most = limits::MATERIAL_LIBRARIES;
                return Err(
                    source.error(keyword, format!("a model can name at most {most} libraries"))
                );
            }
            "mtllib" | "o" | "g" | "usemtl" if rest.trim().len() > limits::NAME_BYTES => {
                let most = limits::NAME_BYTES;
                return Err(source.error(keyword, format!("a name can have at most {most} bytes")));
            }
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

/// The keyword of each line, and the rest of it up to any comment.
fn statements(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let has_comments = text.contains('#');
    text.split('\n').filter_map(move |line| {
        let end = has_comments.then(|| comment(line)).flatten();
        let code = line[..end.unwrap_or(line.len())].trim();
        let keyword = code.bytes().position(|byte| byte == b' ' || byte == b'\t');
        (!code.is_empty()).then(|| code.split_at(keyword.unwrap_or(code.len())))
    })
}

/// Where a line's comment starts. A name may be such as `Material #25` or `wall#2.png`.
fn comment(line: &str) -> Option<usize> {
    let has_name = || NAMING.iter().any(|keyword| line.trim_start().starts_with(keyword));
    let is_numbering = |at: usize| line[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    line.match_indices('#').map(|(at, _)| at).find(|&at| !(is_numbering(at) && has_name()))
}

/// A text in pieces of whole lines, each enough for a thread.
fn chunks(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = text.as_bytes().iter().skip(CHUNK_BYTES).position(|&byte| byte == b'\n');
        let chunk;
        (chunk, text) = text.split_at(rest.map_or(text.len(), |rest| CHUNK_BYTES + rest));
        (!chunk.is_empty()).then_some(chunk)
    })
}

#[derive(Clone, Copy)]
struct Source<'a> {
    path: &'a Path,
    text: &'a str,
    joined: &'a str,
}

impl Source<'_> {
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
