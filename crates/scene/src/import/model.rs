//! A model as a scene, with a file for each of its meshes and images.

use std::collections::BTreeSet;
use std::path::Path;

use goldraster_base::Result;
use goldraster_base::files::{encode_exr, encode_png, locate};
use rayon::prelude::*;

use super::folder::Folder;
use super::imported::{Imported, SCENE};
use crate::assets::{Material, encode_glb};
use crate::scene::{Home, open_model};

pub(super) fn import(path: &Path, folder: &mut Folder, imported: &mut Imported) -> Result<()> {
    let (model, scene) = open_model(path, Home::Apart)?;
    model.files.iter().chain([&locate(path)]).for_each(|file| folder.spare(file));
    let materials = model.pieces.iter().filter_map(|piece| Some(&model.materials[piece.material?]));
    let images: BTreeSet<_> =
        materials.flat_map(Material::shown_maps).flatten().map(|map| map.image).collect();
    let encode = |index: usize| {
        let (name, image) = &model.images[index];
        let bytes = if image.is_float() { encode_exr(image) } else { encode_png(image, &[]) };
        Ok((Home::image_file(name, image.is_float()), bytes?))
    };
    for (name, bytes) in images.into_par_iter().map(encode).collect::<Result<Vec<_>>>()? {
        folder.add(name, bytes);
    }
    for mesh in model.pieces.iter().map(|piece| piece.mesh).collect::<BTreeSet<_>>() {
        let (name, mesh) = &model.meshes[mesh];
        folder.add(Home::mesh_file(name), encode_glb(mesh, name));
    }
    imported.scenes.push(folder.add(SCENE, scene.to_toml()?));
    imported.warnings = model.warnings;
    Ok(())
}
