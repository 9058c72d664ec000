//! Scenes. A file is parsed and overridden (`file`), read into a description (`read`) and loaded
//! (`load`) into a [`Scene`]; that gives a list of draws (`draws`), which `render` records and runs.

mod assets;
mod canvas;
mod custom;
mod describe;
mod draws;
pub mod editing;
mod file;
mod inspect;
mod load;
mod material;
mod model;
mod node;
mod overrides;
mod parts;
mod passes;
mod play;
mod read;
mod render;
mod save;
mod targets;
mod workload;

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};

use glam::UVec2;
use goldraster_base::check_size;
use goldraster_judge::NodeLabel;

use crate::assets::Model;
use crate::description::{self, Description};
use crate::{Camera, Error, Level, Lighting, Result};
use assets::Assets;
use canvas::{OUTPUT, check_memory, surface_named};
use file::{Document, Paths, Tree};
use node::Node;

pub(crate) use canvas::Canvas;
#[cfg(feature = "gl")]
pub(crate) use custom::{Custom, Picture};
pub(crate) use draws::{Draw, DrawList};
pub use inspect::{Diagram, Show};
pub use material::Sides;
#[cfg(feature = "gl")]
pub(crate) use material::TextureId;
pub(crate) use material::{Material, Shader};
pub(crate) use model::{Home, describe_model};
pub use overrides::Overrides;
pub use parts::Part;
pub(crate) use render::Stage;
pub use targets::Targets;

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
    camera: description::Camera,
    /// What a program has put in its place.
    fixed_camera: Option<Camera>,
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
    document: Document,
    /// What has been saved over its file since that was read.
    saved: Option<Vec<u8>>,
    files: Vec<PathBuf>,
    warnings: Vec<Error>,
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
        Self::load(Document::open(path.as_ref())?, overrides, files)
    }

    /// Checks a [description](crate::description), and loads what it names. Its paths start from
    /// `folder`. An error names the key at fault, such as `materials.wall.texture`.
    pub fn new(description: &Description, folder: impl AsRef<Path>) -> Result<Self> {
        Self::new_with(description, folder, &Overrides::new())
    }

    /// Like [`Scene::new`], with changes.
    pub fn new_with(
        description: &Description,
        folder: impl AsRef<Path>,
        overrides: &Overrides,
    ) -> Result<Self> {
        Self::load(
            Document::of_description(description, folder.as_ref())?,
            overrides,
            &mut Vec::new(),
        )
    }

    fn load(
        mut document: Document,
        overrides: &Overrides,
        files: &mut Vec<PathBuf>,
    ) -> Result<Self> {
        document.variant.clone_from(&overrides.variant);
        document.settings.clone_from(&overrides.settings);
        let tree = file::overrides::apply(&document, read::outdated)?;
        let mut scene = load::scene(tree, &overrides.objects, files)?;
        overrides.fired.iter().try_for_each(|node| scene.fire(node))?;
        let [width, height] = overrides.size.unwrap_or(scene.size());
        scene.set_size(width, height)?;
        scene.nodes_within_limits(&scene.steps(OUTPUT)).map_err(|error| document.whole(error))?;
        Ok(scene)
    }

    /// The names of a scene file's variants, in file order. Nothing is loaded.
    pub fn variants(path: impl AsRef<Path>) -> Result<Vec<String>> {
        let document = &Document::open(path.as_ref())?;
        file::variants::names(&Tree { document, root: document.written()? })
    }

    /// The scene's keys, with its overrides and all that has happened in its [level](Self::level).
    /// Its paths start from `folder`.
    pub fn description(&self, folder: impl AsRef<Path>) -> Result<Description> {
        describe::current(&self.document, &self.level, folder.as_ref())
    }

    /// Writes the scene file again with all that has happened in its [level](Self::level), whole or
    /// not at all. Comments, order, layout and unknown variables stay as they were. The changes
    /// that [`Overrides`](crate::Overrides) made to keys are not written, and a change to a key
    /// that the variant sets is written in the variant.
    ///
    /// In another folder, the scene's paths are made to lead to the same files. It refuses to
    /// replace the scene's own file if something else has changed that.
    ///
    /// ```
    /// # let temporary = tempfile::tempdir().unwrap();
    /// # let path = temporary.path().join("level.toml");
    /// std::fs::write(&path, "[[nodes]] # the way out\nname = 'door'\n").unwrap();
    /// let mut scene = goldraster::Scene::open(&path)?;
    /// scene.play(|level| level.set_visible("door", false))?;
    /// scene.save(&path)?;
    /// let saved = std::fs::read_to_string(&path).unwrap();
    /// assert_eq!(saved, "[[nodes]] # the way out\nname = 'door'\nvisible = false\n");
    /// # Ok::<(), goldraster::Error>(())
    /// ```
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        save::save(&self.document, &mut self.saved, &self.level, path.as_ref())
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
        self.fixed_camera = Some(camera);
    }

    /// Every file that the scene was read from: its own first, if it has one.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The scene file or the model that it was opened from.
    pub fn path(&self) -> Option<&Path> {
        self.document.file.as_deref()
    }

    /// Those [files](Self::files), and every other that the scene would read under any of its
    /// variants: what a program must not write over. Some may not be there.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs = self.files.clone();
        let Ok(root) = self.document.written() else { return inputs };
        // A model that gave only its geometry has not had its materials' files listed.
        let mut known: HashSet<_> = self.document.file.iter().cloned().collect();
        for file in Paths::of(&root).files(&self.document.folder) {
            if known.insert(file.clone()) {
                let model = Model::is_file(&file).then(|| Model::open(&file).ok()).flatten();
                inputs.push(file);
                inputs.extend(model.into_iter().flat_map(|model| model.files));
            }
        }
        inputs.sort();
        inputs.dedup();
        inputs
    }

    /// What was amiss in those files, but did not stop the loading.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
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
        NodeLabel::new(node, self.nodes[node].name.clone())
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
