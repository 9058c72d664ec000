//! All that nodes can name: surfaces, textures, meshes and materials.

use std::collections::BTreeSet;
use std::path::PathBuf;

use goldraster_base::{Error, Result, limits};
use rayon::prelude::*;

use super::jobs::Jobs;
use super::materials::Materials;
use super::meshes::{Meshes, Whole};
use super::models::Models;
use super::targets;
use super::textures::Textures;
use crate::Mesh;
use crate::assets::Model;
use crate::description::Description;
use crate::scene::assets::{Assets, Placed};
use crate::scene::file::Place;
use crate::scene::material::Material;
use crate::scene::node::Node;
use crate::scene::render_target::{OUTPUT, RenderTarget};

/// What has been declared or asked for. Loading it is put off.
pub struct Library<'a> {
    pub render_targets: Vec<RenderTarget>,
    pub textures: Textures<'a>,
    pub meshes: Meshes<'a>,
    pub materials: Materials<'a>,
    models: Models,
}

pub struct Loaded<'a> {
    pub render_targets: Vec<RenderTarget>,
    pub assets: Assets,
    pub materials: Vec<Material>,
    /// The models whose parts are yet to be loaded, with their own materials.
    pub wholes: Vec<(Whole<'a>, Model)>,
    pub warnings: Vec<Error>,
}

impl<'a> Library<'a> {
    /// Adds the files that it reads to `files`, even if it fails.
    pub fn declare(
        scene: &'a Description,
        top: Place<'a>,
        files: &mut Vec<PathBuf>,
    ) -> Result<Self> {
        let mut library = Self {
            render_targets: vec![targets::output(&scene.output, top.at("output"))?],
            textures: Textures::default(),
            meshes: Meshes::default(),
            materials: Materials::new(),
            models: Models::new(top.tree.document),
        };
        let declared = library.declare_all(scene, top);
        files.append(&mut library.models.notes.files);
        files.append(&mut library.materials.programs.files);
        declared.map(|()| library)
    }

    /// Each sort comes before those that can use it.
    fn declare_all(&mut self, scene: &'a Description, top: Place<'a>) -> Result<()> {
        let places = |section| top.at(section).entries();
        for (texture, at) in scene.textures.values().zip(places("textures")) {
            self.textures.declare(texture, at, &mut self.models)?;
        }
        for (surface, at) in scene.surfaces.values().zip(places("surfaces")) {
            if self.render_targets.len() > limits::SURFACES {
                let most = limits::SURFACES;
                return Err(at.error(format!("a scene can have at most {most} surfaces")));
            }
            self.textures.declare_surface(surface, at, self.render_targets.len())?;
            self.render_targets.push(targets::surface(surface, at, &self.render_targets[OUTPUT])?);
            targets::fit_in_memory(&self.render_targets, at)?;
        }
        for (mesh, at) in scene.meshes.values().zip(places("meshes")) {
            self.meshes.declare(mesh, at, &mut self.models)?;
        }
        for (material, at) in scene.materials.values().zip(places("materials")) {
            self.materials.declare(material, at, &mut self.textures)?;
        }
        Ok(())
    }

    /// Loads all images and meshes at once, as `nodes` need them.
    pub fn load(mut self, nodes: &[Node], files: &mut Vec<PathBuf>) -> Result<Loaded<'a>> {
        let wholes = self.meshes.take_whole_models(nodes);
        let bare = std::mem::take(&mut self.meshes.bare);
        let mut models = Jobs::default();
        for Whole { asked_by, path, .. } in &wholes {
            let path = path.clone();
            models.add_noting(*asked_by, move |notes| {
                Model::open_noting_files(&path, &mut notes.files)
            });
        }
        let others = || rayon::join(|| self.meshes.load(), || models.run(&[]));
        let (images, (meshes, models)) = rayon::join(|| self.textures.load_images(), others);
        files.extend([images.notes.files, meshes.notes.files, models.notes.files].concat());
        let failures = [images.failure, meshes.failure, models.failure].into_iter().flatten();
        if let Some((at, error)) = failures.min_by_key(|(at, _)| at.item.origin) {
            return Err(at.blame(error));
        }
        let (textures, cube_maps) = self.textures.finish(&images.results)?;

        // Tangents are the slowest part of a mesh, so they are made only for materials that take them.
        let materials = self.materials.all;
        let bumpy = nodes.iter().filter(|node| materials[node.material].takes_tangents());
        let bumpy: BTreeSet<_> = bumpy.filter_map(|node| Some(node.mesh?.index)).collect();
        let fill = |(index, mesh): (usize, Mesh)| match bare.get(&index) {
            Some(file) if bumpy.contains(&index) => {
                mesh.fill_tangents().map_err(|it| file.blame(it))
            }
            _ => Ok(mesh),
        };
        let filled: Vec<_> = meshes.results.into_par_iter().enumerate().map(fill).collect();
        let filled = filled.into_iter().collect::<Result<_>>()?;

        Ok(Loaded {
            render_targets: self.render_targets,
            assets: Assets { textures, cube_maps, meshes: filled, placed: Placed::default() },
            materials,
            wholes: wholes.into_iter().zip(models.results).collect(),
            warnings: [meshes.notes.warnings, self.models.notes.warnings].concat(),
        })
    }
}
