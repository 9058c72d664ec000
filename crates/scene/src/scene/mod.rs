//! Scene files. A file is parsed (`syntax`), overridden, read and loaded (`read`) into a [`Scene`];
//! that gives a list of draws (`draws`), which `render` records and runs.

mod canvas;
mod custom;
mod document;
mod draws;
mod lens;
mod material;
mod mistake;
mod model;
mod node;
mod overrides;
mod parts;
mod passes;
mod paths;
mod play;
mod presets;
mod read;
mod render;
mod save;
mod setting;
mod syntax;
mod targets;
mod variants;
mod workload;
mod writer;

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};

use glam::UVec2;

use crate::assets::Model;
use crate::texture::check_size;
use crate::{Camera, CubeMap, Error, Level, Lighting, Mesh, Result, Texture};
use canvas::{OUTPUT, check_memory, surface_named};
use model::Placed;
use node::Node;
use syntax::Source;

pub(crate) use canvas::Canvas;
#[cfg(feature = "gl")]
pub(crate) use custom::{Custom, Picture};
pub use document::{Document, number};
pub(crate) use draws::{Draw, DrawList};
pub use lens::Lens;
pub use lens::Look;
#[cfg(feature = "gl")]
pub(crate) use material::{Finish, Glow, Ground, TextureId, Water};
pub(crate) use material::{Material, Shader};
pub(crate) use mistake::Mistake;
pub(crate) use model::{Home, scene_of_model};
pub use node::NodeLabel;
pub use overrides::Overrides;
pub use parts::{Part, Sides};
pub(crate) use render::Stage;
pub use targets::Targets;
pub(crate) use writer::Writer;

/// A scene file with all of its images and models loaded, ready to draw any number of times.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// let scene = goldraster::Scene::open("scenes/features/point-lights.toml")?;
/// let picture = scene.render()?;
/// assert_eq!([picture.width(), picture.height()], scene.size());
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone)]
pub struct Scene {
    /// The size at which the output is drawn.
    output_size: UVec2,
    output_alpha: bool,
    /// The canvas that the picture is of.
    pub(crate) selected: usize,
    pub lens: Lens,
    canvases: Vec<Canvas>,
    pub(crate) assets: Assets,
    materials: Vec<Material>,
    pub lighting: Lighting,
    /// What each of the level's nodes draws, by its number.
    nodes: Vec<Node>,
    /// How many of them the file has. The rest were spawned.
    written: usize,
    passes: Vec<passes::Step>,
    level: Level,
    /// What a node spawned from each preset draws.
    preset_looks: BTreeMap<String, Node>,
    origin: Option<save::Origin>,
    files: Vec<PathBuf>,
    warnings: Vec<Error>,
}

/// What took time to load.
#[derive(Clone)]
pub(crate) struct Assets {
    pub textures: Vec<Texture>,
    pub cube_maps: Vec<CubeMap>,
    meshes: Vec<Mesh>,
    placed: Placed,
}

impl Scene {
    /// Reads a scene file and loads what it names. A `.glb`, `.gltf` or `.obj` is a scene too.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, &Overrides::new())
    }

    /// Like [`Scene::open`], with changes.
    pub fn open_with(path: impl AsRef<Path>, overrides: &Overrides) -> Result<Self> {
        Self::open_noting_files(path, overrides, &mut Vec::new())
    }

    /// Like [`Scene::open_with`], and replaces `files` with those that it read or tried to, even
    /// if it fails: the files to watch for a change that mends the scene.
    pub fn open_noting_files(
        path: impl AsRef<Path>,
        overrides: &Overrides,
        files: &mut Vec<PathBuf>,
    ) -> Result<Self> {
        *files = vec![path.as_ref().into()];
        let source = Source::open(path.as_ref(), &overrides.settings)?;
        let mut tree = source.parse()?;
        overrides::apply(&source, &mut tree, overrides.variant.as_deref())?;
        presets::expand(&source, &mut tree)?;
        let mut scene = read::scene(&source, tree, &overrides.objects, files)?;
        scene.origin = Some(save::Origin::new(source, overrides.variant.clone()));
        overrides.fired.iter().try_for_each(|node| scene.fire(node))?;
        let [width, height] = overrides.size.unwrap_or(scene.size());
        scene.set_size(width, height)?;
        scene
            .nodes_within_limits(&scene.steps(OUTPUT))
            .map_err(|error| error.in_file(path.as_ref()))?;
        Ok(scene)
    }

    /// The names of a scene file's variants, in file order. Nothing is loaded.
    pub fn variants(path: impl AsRef<Path>) -> Result<Vec<String>> {
        let source = Source::open(path.as_ref(), &[])?;
        variants::names(&source, &source.parse()?)
    }

    /// The width and height of the picture.
    pub fn size(&self) -> [u32; 2] {
        self.canvases[self.selected].size(self.output_size).into()
    }

    /// Draws the output's view at another resolution. Surfaces without a `size` follow, and their
    /// viewports and scissors are scaled. A pixel camera keeps showing the same part of the room.
    pub fn set_size(&mut self, width: u32, height: u32) -> Result<()> {
        check_size(width, height)?;
        check_memory(&self.canvases, UVec2::new(width, height))?;
        self.output_size = UVec2::new(width, height);
        Ok(())
    }

    /// Makes a surface, with its alpha, the picture that is rendered, shown and explained. `None`
    /// goes back to the output.
    pub fn select_surface(&mut self, name: Option<&str>) -> Result<()> {
        self.selected = name.map_or(Ok(OUTPUT), |name| surface_named(&self.canvases, name))?;
        Ok(())
    }

    /// The camera of the output, at its present size.
    pub fn camera(&self) -> Result<Camera> {
        self.camera_of(OUTPUT, None)
    }

    /// Replaces the camera of the output, and of the surfaces that have none of their own.
    pub fn set_camera(&mut self, camera: Camera) {
        self.lens = Lens::Fixed(camera);
    }

    /// Every file that the scene was read from, its own first.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Those [files](Self::files), and every other that the scene would read under any of its
    /// variants: what a program must not write over. Some may not be there.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs = self.files.clone();
        let Some(save::Origin { source, .. }) = &self.origin else { return inputs };
        let Ok(root) = save::root_of(source) else { return inputs };
        // A model that gave only its geometry has not had its materials' files listed.
        let mut known = HashSet::from([source.path.clone()]);
        for file in paths::Paths::of(&root).mentions.iter().flat_map(|it| it.files(&source.path)) {
            if known.insert(file.clone()) {
                let model = Model::is_file(&file).then(|| Model::open(&file).ok()).flatten();
                inputs.push(file);
                inputs.extend(model.into_iter().flat_map(|model| model.files));
            }
        }
        inputs
    }

    /// What was amiss in those files, but did not stop the loading.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The output's size as the file gives it.
    pub fn written_size(&self) -> UVec2 {
        self.canvases[OUTPUT].written_size
    }

    /// Whether any material tests or stores stencil.
    #[cfg(feature = "gl")]
    pub(crate) fn uses_stencil(&self) -> bool {
        self.materials.iter().any(|material| material.state.uses_stencil())
    }

    pub(crate) fn has_passes(&self) -> bool {
        !self.passes.is_empty()
    }

    pub(crate) fn label(&self, node: usize) -> NodeLabel {
        NodeLabel { index: node, name: self.nodes[node].name.clone() }
    }

    pub(crate) fn surface_name(&self, canvas: usize) -> &str {
        &self.canvases[canvas].name
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene")
            .field("files", &self.files)
            .field("size", &self.size())
            .field("nodes", &self.nodes.len())
            .finish_non_exhaustive()
    }
}
