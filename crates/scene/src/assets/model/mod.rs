//! A whole model file: its meshes and where they stand, its materials, lights and cameras.

mod material;
mod pictures;
mod reshape;

use std::path::PathBuf;

use glam::{DMat4, DVec3, Vec3};
use goldraster_base::{Error, Image, Result, limits};

use super::Names;
use super::gltf_source::GltfSource;
use crate::Mesh;
pub(super) use material::MOST_SPECULAR;
pub(crate) use material::{Alpha, Map, Material};
pub(super) use pictures::{Encoded, load_pictures};

/// Things know each other by their places in these lists. Names are unique within a list.
#[derive(Clone, Default)]
pub(crate) struct Model {
    /// Tangents that the file lacks are zero.
    pub meshes: Vec<(String, Mesh)>,
    pub images: Vec<(String, Image)>,
    pub materials: Vec<Material>,
    pub pieces: Vec<Piece>,
    pub lamps: Vec<ModelLight>,
    pub views: Vec<ModelCamera>,
    /// Where the file has the point that is here the origin. It is zero unless the model lies far out.
    pub origin: DVec3,
    pub lamp_units: LampUnits,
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
    pub lightmap_scale: Option<f32>,
    pub source: Option<GltfSource>,
}

/// A light that shines down its own -z.
#[derive(Clone)]
pub(crate) struct ModelLight {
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

/// What the intensities of a model's lamps were made from.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum LampUnits {
    /// Candela and lux, for an exposure that is not known.
    #[default]
    Photometric,
    /// Blender's watts, at 683 lumens each.
    BlenderLumens,
    /// Blender's watts as they are.
    BlenderWatts,
}

/// A camera that looks down its own -z.
#[derive(Clone)]
pub(crate) struct ModelCamera {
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
    pub(super) fn place(&mut self, piece: Piece) -> Result<()> {
        if !piece.world.as_mat4().is_finite() {
            return Err(Error::new(format!("`{}` is placed too far out for a float", piece.name)));
        }
        Self::check_pieces(self.pieces.len() + 1)?;
        self.pieces.push(piece);
        Ok(())
    }

    pub(super) fn check_pieces(count: usize) -> Result<()> {
        if count > limits::NODES {
            return Err(Error::new(format!("it would make more than {} nodes", limits::NODES)));
        }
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
