//! Wavefront OBJ.

mod elements;
mod lists;
mod mapping;
mod mtl;
mod parts;
mod skipped;
mod syntax;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::DVec3;
use goldraster_base::files::locate;
use goldraster_base::{Error, Result, limits};

use super::geometry::{Geometry, far_origin, nothing_to_draw};
use elements::Reader;
use lists::Lists;
pub(super) use syntax::decode;
use syntax::{ObjText, chunks, join_continued_lines, plain_name, statements};

/// Statements that say nothing about how a model looks.
const IGNORED: [&str; 11] = [
    "bevel",
    "c_interp",
    "d_interp",
    "end",
    "lod",
    "maplib",
    "mg",
    "shadow_obj",
    "trace_obj",
    "usemap",
    "vp",
];

/// The geometry of a file, and what is said about each stretch of it.
pub(super) struct Obj {
    pub geometry: Geometry,
    runs: Vec<Run>,
    /// The first that has a material gives it.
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
    let joined = text.contains('\\').then(|| join_continued_lines(text));
    let source = ObjText { path, text, joined: joined.as_deref().unwrap_or(text) };
    let (mut obj, mut faults) = read_from(source, DVec3::ZERO)?;
    if let Some(origin) = far_origin(obj.geometry.bounds()) {
        drop(obj);
        (obj, faults) = read_from(source, origin)?;
    }
    if obj.geometry.vertices.is_empty() {
        let cause =
            faults.skipped.map(|error| error.help("nothing is left to draw; export it again"));
        return Err(cause.unwrap_or_else(nothing_to_draw));
    }
    if faults.is_cloud {
        let warning = Error::new("it has no faces, so its vertices are drawn as points");
        warnings.push(warning.help("if it should have some, it may be cut short; export it again"));
    }
    warnings.extend(faults.missing.into_iter().chain(faults.skipped));
    Ok(obj)
}

/// The warnings about a file.
struct Faults {
    missing: Option<Error>,
    skipped: Option<Error>,
    is_cloud: bool,
}

/// Positions are measured from `origin`.
fn read_from(source: ObjText, origin: DVec3) -> Result<(Obj, Faults)> {
    let path = source.path;
    let mut reader = Reader::new(source, Lists::read(&source, origin)?);
    let object = path.file_stem().unwrap_or_default().to_string_lossy().into();
    let mut run = Run { object, ..Run::default() };
    let mut runs = Vec::new();
    let mut libraries = Vec::new();
    let mut missing = None;
    let mut has_objects = false;
    let mut has_elements = false;
    let mut library_lines = HashSet::new();
    for (keyword, rest) in chunks(source.joined).flat_map(statements) {
        match keyword {
            "v" => reader.seen[0] += 1,
            "vt" => reader.seen[1] += 1,
            "vn" => reader.seen[2] += 1,
            "f" | "l" | "p" => {
                has_elements = true;
                reader.element(keyword, rest)?;
            }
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
            "mtllib" => {
                let (found, is_all) = source.libraries(rest);
                libraries.extend(found);
                missing = missing.or((!is_all).then_some(rest.trim()));
            }
            "o" | "g" | "s" | "usemtl" => {
                let starts = reader.geometry.lists().map(|(list, _)| list.len());
                let word = plain_name(rest);
                if starts != run.starts {
                    runs.push(run.clone());
                    run.starts = starts;
                }
                has_objects |= keyword == "o";
                match keyword {
                    "s" => run.smoothing = word.parse().unwrap_or((word == "on").into()),
                    "usemtl" => run.material = rest.trim().into(),
                    "g" if has_objects => {}
                    _ => run.object = word.into(),
                }
            }
            _ if IGNORED.contains(&keyword) => {}
            _ => reader.skipped.add(&source, keyword, || "this statement is not read".into()),
        }
    }
    if !has_elements {
        reader.add_cloud();
    }
    runs.push(run);
    // As in Blender, the library of the file's own name comes last, named or not.
    let has_materials = runs.iter().any(|run| !run.material.is_empty());
    libraries.extend(
        Some(locate(&path.with_extension("mtl"))).filter(|it| has_materials && it.is_file()),
    );
    let missing = missing.map(|names| source.error(names, "the material library is missing"));
    let faults =
        Faults { missing, skipped: reader.skipped.warning(&source), is_cloud: !has_elements };
    Ok((Obj { geometry: Geometry { origin, ..reader.geometry }, runs, libraries }, faults))
}
