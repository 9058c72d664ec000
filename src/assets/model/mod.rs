//! A whole model file: its meshes and where they stand, its materials, lights and cameras.

mod material;
mod pictures;
mod reshape;

use std::path::{Path, PathBuf};

use glam::{DMat4, Vec3};

use super::geometry::nothing_to_draw;
use super::text::decode_text;
use super::{Names, gltf, locate, obj, read_bytes};
use crate::{Error, Image, Mesh, Result, limits};
pub(crate) use material::{Alpha, Map, Material};
pub(super) use pictures::Encoded;

/// Things know each other by their places in these lists. Names are unique within a list.
#[derive(Clone, Default)]
pub(crate) struct Model {
    /// Tangents that the file lacks are zero.
    pub meshes: Vec<(String, Mesh)>,
    pub images: Vec<(String, Image)>,
    pub materials: Vec<Material>,
    pub pieces: Vec<Piece>,
    pub lamps: Vec<Lamp>,
    pub views: Vec<View>,
    /// Whether the file gave any piece a material.
    pub has_materials: bool,
    pub from_blender: bool,
    /// The other files that it was read from.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<Error>,
}

/// A mesh in its place, which never mirrors it.
#[derive(Clone)]
pub(crate) struct Piece {
    pub name: String,
    pub mesh: usize,
    pub material: Option<usize>,
    pub world: DMat4,
}

/// A light that shines down its own -z.
#[derive(Clone)]
pub(crate) struct Lamp {
    pub name: String,
    pub world: DMat4,
    pub color: Vec3,
    /// In candela, or in lux for a sun.
    pub intensity: f64,
    pub is_sun: bool,
    pub range: Option<f64>,
    /// A spot's inner and outer half-angles, in radians.
    pub cone: Option<[f64; 2]>,
}

/// A camera that looks down its own -z.
#[derive(Clone)]
pub(crate) struct View {
    pub name: String,
    pub world: DMat4,
    pub span: Span,
    pub aspect: Option<f64>,
    pub near: f64,
    pub far: Option<f64>,
}

/// How much a camera sees from bottom to top.
#[derive(Clone, Copy)]
pub(crate) enum Span {
    Radians(f64),
    Height(f64),
}

impl Model {
    /// Whether a file's name says that it is a model.
    pub fn is_file(path: &Path) -> bool {
        ["obj", "gltf", "glb"].contains(&extension(path).as_str())
    }

    /// Far quicker than [`Model::open`], and never wrongly false for a file that opens.
    pub fn may_have_materials(path: &Path) -> bool {
        let look = |_: &Path, contents: Contents, _: &mut _| match contents {
            Contents::Obj(text) => Ok(text.contains("usemtl")),
            Contents::Gltf(json, _) => Ok(json.contains("\"material\"")),
        };
        read(path, look).is_ok_and(|(found, _)| found)
    }

    pub fn open(path: &Path) -> Result<Self> {
        let mut files = Vec::new();
        let (model, warnings) = read(path, |path, contents, warnings| {
            let (mut model, images) = match contents {
                Contents::Obj(text) => {
                    obj::read(path, text, warnings)?.model(&mut files, warnings)?
                }
                Contents::Gltf(json, data) => {
                    gltf::File::open(path, json, data, &mut files)?.model(path, warnings)?
                }
            };
            if model.pieces.is_empty() {
                return Err(nothing_to_draw());
            }
            model.has_materials = model.pieces.iter().any(|piece| piece.material.is_some());
            model.choose_wraps(warnings);
            model.images = pictures::load(images, &mut model.materials, &mut files, warnings);
            model.unlight_lines();
            model.mirror_where(|world| world.determinant() < 0.0)?;
            Ok(model)
        })?;
        Ok(Self { files, warnings, ..model })
    }

    pub(super) fn place(&mut self, piece: Piece) -> Result<()> {
        if !piece.world.as_mat4().is_finite() {
            return Err(Error::new(format!("`{}` is placed too far out for a float", piece.name)));
        }
        if self.pieces.len() == limits::NODES {
            return Err(Error::new(format!("it would make more than {} nodes", limits::NODES)));
        }
        self.pieces.push(piece);
        Ok(())
    }

    fn tidy_names(&mut self) {
        fn tidy<'a>(names: impl Iterator<Item = &'a mut String>) {
            let mut taken = Names::default();
            names.for_each(|name| *name = taken.unique(name));
        }
        tidy(self.meshes.iter_mut().map(|(name, _)| name));
        tidy(self.images.iter_mut().map(|(name, _)| name));
        tidy(self.materials.iter_mut().map(|material| &mut material.name));
        tidy(self.views.iter_mut().map(|view| &mut view.name));
        let lamps = self.lamps.iter_mut().map(|lamp| &mut lamp.name);
        tidy(self.pieces.iter_mut().map(|piece| &mut piece.name).chain(lamps));
    }
}

/// A model file, as far as it takes to tell its format.
pub(super) enum Contents<'a> {
    Obj(&'a str),
    /// The JSON, and the data of a GLB.
    Gltf(&'a str, Option<&'a [u8]>),
}

/// Hands a file's contents to `parse`, and makes its error or its warnings name the file.
pub(super) fn read<T>(
    path: &Path,
    parse: impl FnOnce(&Path, Contents, &mut Vec<Error>) -> Result<T>,
) -> Result<(T, Vec<Error>)> {
    let (bytes, path, mut warnings) = (read_bytes(path)?, locate(path), Vec::new());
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
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Error::new("this is a Git LFS pointer, not a model").help("run `git lfs pull`"));
    }
    match extension(path).as_str() {
        "obj" => parse(Contents::Obj(&decode_text(bytes)?)),
        "gltf" | "glb" => match decode_text(bytes) {
            Ok(text) if text.trim_start().starts_with('{') => parse(Contents::Gltf(&text, None)),
            _ => Err(Error::new("this is neither a glTF nor a GLB file").help("export it again")),
        },
        _ => Err(Error::new("cannot tell which kind of model this is")
            .help("use a .obj, .gltf or .glb file, or give the `layout` of a vertex buffer")),
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
