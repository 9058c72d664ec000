//! Opening a model file, as one mesh or whole.

use std::path::{Path, PathBuf};

use goldraster_base::files::text::decode_text;
use goldraster_base::files::{extension, locate, read_bytes};
use goldraster_base::{Error, Result};

use super::geometry::nothing_to_draw;
use super::model::{Model, load_pictures};
use super::{gltf, obj};
use crate::Mesh;

impl Mesh {
    /// Reads all the geometry of an OBJ, glTF or GLB file as one mesh. Missing normals and
    /// tangents are generated, as [`Mesh::builder`] generates them.
    ///
    /// ```
    /// # std::env::set_current_dir("../..").unwrap();
    /// let knot = goldraster::Mesh::open("scenes/assets/knot.obj")?;
    /// assert_eq!(knot.topology(), goldraster::Topology::Triangles);
    /// # Ok::<(), goldraster::Error>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with_warnings(path).map(|(mesh, _)| mesh)
    }

    /// Like [`Mesh::open`], and also says what was amiss but did not stop it, such as a missing
    /// `.mtl` file.
    pub fn open_with_warnings(path: impl AsRef<Path>) -> Result<(Self, Vec<Error>)> {
        let (mesh, warnings) = Self::open_without_tangents(path.as_ref(), &mut Vec::new())?;
        Ok((mesh.fill_tangents().map_err(|error| error.in_file(path.as_ref()))?, warnings))
    }

    /// Tangents that the file lacks stay zero. The other files that it asks for are added to
    /// `files`, even if it fails.
    pub(crate) fn open_without_tangents(
        path: &Path,
        files: &mut Vec<PathBuf>,
    ) -> Result<(Self, Vec<Error>)> {
        read(path, |path, contents, warnings| {
            let geometry = match contents {
                Contents::Obj(text) => obj::read(path, text, warnings)?.geometry,
                Contents::Gltf(json, data) => {
                    gltf::File::open(path, json, data, files)?.unpack()?.merge()?
                }
            };
            geometry.into_one_mesh(warnings)
        })
    }
}

impl Model {
    /// Whether a file's name says that it is a model.
    pub fn is_file(path: &Path) -> bool {
        ["obj", "gltf", "glb"].contains(&extension(path).as_str())
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::open_noting_files(path, &mut Vec::new())
    }

    /// The other files that it asks for are added to `files`, even if it fails.
    pub fn open_noting_files(path: &Path, files: &mut Vec<PathBuf>) -> Result<Self> {
        let known = files.len();
        let (model, warnings) = read(path, |path, contents, warnings| {
            let file;
            let (mut model, images) = match contents {
                Contents::Obj(text) => obj::read(path, text, warnings)?.model(files, warnings)?,
                Contents::Gltf(json, data) => {
                    file = gltf::File::open(path, json, data, files)?.unpack()?;
                    file.model(path, warnings)?
                }
            };
            if model.pieces.is_empty() {
                return Err(nothing_to_draw());
            }
            model.recentre();
            model.images = load_pictures(images, &mut model.materials, files, warnings)?;
            model.unlight_lines();
            model.mirror_where(|world| world.determinant() < 0.0)?;
            Ok(model)
        })?;
        Ok(Self { files: files[known..].into(), warnings, ..model })
    }
}

/// The glTF file at `path` as one GLB, in which the primitives of the `sheets` have lightmaps.
pub fn relight_gltf(path: &Path, sheets: &[gltf::Sheet]) -> Result<Vec<u8>> {
    let relight = |path: &Path, contents: Contents, _: &mut _| match contents {
        Contents::Obj(_) => Err(Error::new("this is no longer a glTF file")),
        Contents::Gltf(text, data) => {
            let document = super::json::parse(path, text, "valid glTF 2.0")?;
            gltf::File::open(path, text, data, &mut Vec::new())?
                .unpack()?
                .relight(document, path, sheets)
        }
    };
    read(path, relight).map(|(bytes, _)| bytes)
}

/// A model file, as far as it takes to tell its format.
enum Contents<'a> {
    Obj(&'a str),
    /// The JSON, and the data of a GLB.
    Gltf(&'a str, Option<&'a [u8]>),
}

/// Hands a file's contents to `parse`, and makes its error or its warnings name the file.
fn read<T>(
    path: &Path,
    parse: impl FnOnce(&Path, Contents, &mut Vec<Error>) -> Result<T>,
) -> Result<(T, Vec<Error>)> {
    let bytes = read_bytes(path)?;
    let path = locate(path);
    let mut warnings = Vec::new();
    let parsed = with_contents(&path, bytes, |contents| parse(&path, contents, &mut warnings));
    let place = |error: Error| if error.file().is_some() { error } else { error.in_file(&path) };
    Ok((parsed.map_err(place)?, warnings.into_iter().map(place).collect()))
}

fn with_contents<T>(
    path: &Path,
    bytes: Vec<u8>,
    parse: impl FnOnce(Contents) -> Result<T>,
) -> Result<T> {
    if bytes.starts_with(b"glTF") {
        let (json, data) = gltf::chunks(&bytes)?;
        return parse(Contents::Gltf(&decode_text(json.to_vec())?, data));
    }
    if bytes.is_empty() {
        return Err(Error::new("the file is empty").help("export it again"));
    }
    match extension(path).as_str() {
        "obj" => parse(Contents::Obj(&obj::decode(bytes)?)),
        "gltf" | "glb" => match decode_text(bytes) {
            Ok(text) if text.trim_start().starts_with('{') => parse(Contents::Gltf(&text, None)),
            _ => Err(Error::new("this is neither a glTF nor a GLB file").help("export it again")),
        },
        _ => Err(Error::new("cannot tell which kind of model this is")
            .help("use a .obj, .gltf or .glb file, or give the `layout` of a vertex buffer")),
    }
}
