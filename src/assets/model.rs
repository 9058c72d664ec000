//! Model files, each read as one mesh.

use std::path::{Path, PathBuf};

use super::text::decode_text;
use super::{gltf, locate, obj, read_bytes};
use crate::geometry::check_counts;
use crate::{Error, Mesh, Result, Topology, Vertex};

impl Mesh {
    /// Reads all the geometry of an OBJ, glTF or GLB file as one mesh. Missing normals and
    /// tangents are generated, as [`Mesh::builder`] generates them.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with_warnings(path).map(|(mesh, _)| mesh)
    }

    /// Like [`Mesh::open`], and also says what was amiss but did not stop it, such as a missing
    /// `.mtl` file.
    pub fn open_with_warnings(path: impl AsRef<Path>) -> Result<(Self, Vec<Error>)> {
        Self::open_noting_files(path.as_ref(), &mut Vec::new())
    }

    /// Also adds the other files that the model asks for to `files`, even if it fails.
    pub(crate) fn open_noting_files(
        path: &Path,
        files: &mut Vec<PathBuf>,
    ) -> Result<(Self, Vec<Error>)> {
        let bytes = read_bytes(path)?;
        let path = locate(path);
        let place = |e: Error| if e.file().is_some() { e } else { e.in_file(&path) };
        let (mesh, warnings) = read(&path, bytes, files).and_then(Model::finish).map_err(place)?;
        Ok((mesh, warnings.into_iter().map(place).collect()))
    }
}

fn read(path: &Path, bytes: Vec<u8>, files: &mut Vec<PathBuf>) -> Result<Model> {
    if bytes.starts_with(b"glTF") {
        return gltf::read_binary(path, &bytes, files);
    }
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("obj") => obj::read(path, &decode_text(bytes)?),
        Some("gltf" | "glb") => match decode_text(bytes) {
            Ok(text) if text.trim_start().starts_with('{') => gltf::read(path, &text, None, files),
            _ => Err(Error::new("this is neither a glTF nor a GLB file").help("export it again")),
        },
        _ => Err(Error::new("cannot tell which kind of model this is")
            .help("use a .obj, .gltf or .glb file, or give the `layout` of a vertex buffer")),
    }
}

/// What a reader has found so far. A zero normal or tangent is one that the file lacks.
#[derive(Default)]
pub(super) struct Model {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<u32>,
    pub lines: Vec<u32>,
    pub points: Vec<u32>,
    pub warnings: Vec<Error>,
}

impl Model {
    /// Refuses a model that has grown past the limits.
    pub fn check_size(&self) -> Result<()> {
        check_counts(
            self.vertices.len(),
            self.triangles.len() + self.lines.len() + self.points.len(),
        )
    }

    /// A mesh has one topology: triangles if there are any, else lines, else points.
    fn finish(mut self) -> Result<(Mesh, Vec<Error>)> {
        let kinds = [
            (self.triangles, Topology::Triangles, "faces"),
            (self.lines, Topology::Lines, "lines"),
            (self.points, Topology::Points, "points"),
        ];
        let mut present = kinds.into_iter().filter(|(indices, ..)| !indices.is_empty());
        let (indices, topology, kept) = present.next().ok_or_else(|| {
            Error::new("the model has no faces, lines or points")
                .help("the file may be cut short, or nothing was selected when it was exported")
        })?;
        self.warnings.extend(present.map(|(.., name)| {
            Error::new(format!("its {name} are left out, and only its {kept} are drawn"))
                .help(format!("export the {name} to a file of their own"))
        }));
        let mesh = Mesh::new(self.vertices, Some(indices), topology)?;
        Ok((mesh.fill_normals()?.fill_tangents()?, self.warnings))
    }
}
