//! Wavefront OBJ.

mod elements;
mod lists;
mod mtl;
mod parts;
mod syntax;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use goldraster_base::{Error, Result, limits};

use super::geometry::Geometry;
use elements::Reader;
use lists::Lists;
use syntax::{ObjText, chunks, join_continued_lines, statements};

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
    object: Rc<str>,
    material: Rc<str>,
    /// The smoothing group, or 0.
    smoothing: u32,
}

pub(super) fn read(path: &Path, text: &str, warnings: &mut Vec<Error>) -> Result<Obj> {
    // The same length, so that a place in one is the same place in the other.
    let joined = text.contains("\\\n").then(|| join_continued_lines(text));
    let source = ObjText { path, text, joined: joined.as_deref().unwrap_or(text) };
    let mut reader = Reader::new(source, Lists::read(&source)?);
    let object = path.file_stem().unwrap_or_default().to_string_lossy().into();
    let mut run = Run { object, ..Run::default() };
    let mut runs = Vec::new();
    let mut libraries = Vec::new();
    let mut unknown = None;
    let mut has_objects = false;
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
                let starts = reader.geometry.lists().map(|(list, _)| list.len());
                let word = rest.trim();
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
