//! What users can do with a scene.

use std::fmt;
use std::path::{Path, PathBuf};

use glam::UVec2;
use goldraster_base::{Error, Image, Result, check_size, limits};
use goldraster_core::{Device, Rect};
use goldraster_judge::{Explanation, NodeLabel, Redraw, Replayable, Suspect, TracedPass};

use super::content::Content;
use super::file::{Document, Source, Tree};
use super::frame::Targets;
use super::inspect::{Diagram, Show};
use super::overrides::Overrides;
use super::render_target::{OUTPUT, check_memory, surface_named};
use super::resolve::resolve_noting;
use super::{describe, file, frame, inputs, inspect, load, play, save};
use crate::description::Description;
use crate::{Camera, Level, Probes};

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
    pub(crate) content: Content,
    pub(super) document: Document,
    /// What has been saved over its file since that was read.
    pub(super) saved: Option<Vec<u8>>,
    files: Vec<PathBuf>,
    warnings: Vec<Error>,
}

impl Scene {
    /// Reads a scene file and loads what it names. A `.glb`, `.gltf` or `.obj` is a scene too, and
    /// so is a GameMaker room's `.yy`.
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
        let (tree, mut warnings) = resolve_noting(&document, files)?;
        let (mut content, more) = load::content(tree, &overrides.objects, files)?;
        warnings.extend(more);
        overrides
            .fired
            .iter()
            .try_for_each(|node| play::fire(&mut content, node, &mut warnings))?;
        let mut scene = Self { content, document, saved: None, files: files.clone(), warnings };
        let [width, height] = overrides.size.unwrap_or(scene.size());
        scene.set_size(width, height)?;
        let passes = frame::passes_for(&scene.content, OUTPUT);
        frame::nodes_within_limits(&scene.content, &passes)
            .map_err(|it| scene.document.whole(it))?;
        Ok(scene)
    }

    /// The names of a scene file's variants, in file order. Nothing is loaded.
    pub fn variants(path: impl AsRef<Path>) -> Result<Vec<String>> {
        let document = &Document::open(path.as_ref())?;
        file::variants::names(&Tree { document, root: document.written()? })
    }

    /// Finds the first mistake in any variant of a scene that was opened with these `overrides`.
    #[doc(hidden)]
    pub fn check_variants(&self, overrides: &Overrides) -> Result<()> {
        let document = &self.document;
        if !document.may_have_variants() {
            return Ok(());
        }
        let tree = Tree { document, root: document.written()? };
        let source = Source::new(&tree.root, limits::LIGHTS - self.content.lighting.lights.len());
        let is_as_written = overrides.settings.is_empty() && overrides.fired.is_empty();
        for name in file::variants::names(&tree)? {
            let excerpt = is_as_written.then(|| source.excerpt(&name)).flatten();
            let overrides = overrides.clone().variant(name);
            let load = |document| Self::load(document, &overrides, &mut Vec::new());
            // Only the whole scene can show a mistake at its place.
            if excerpt.is_none_or(|root| load(document.with_keys(root)).is_err()) {
                load(document.clone())?;
            }
        }
        Ok(())
    }

    /// The scene's keys, with its overrides and all that has happened in its [level](Self::level).
    /// Its paths start from `folder`.
    pub fn description(&self, folder: impl AsRef<Path>) -> Result<Description> {
        describe::current(&self.document, &self.content.level, folder.as_ref())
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
        save::save(&self.document, &mut self.saved, &self.content.level, path.as_ref())
    }

    /// Draws the scene. The picture is opaque unless the output has `alpha = true`, and its pixels
    /// are floats if the output's `format` is.
    pub fn render(&self) -> Result<Image> {
        self.render_on(&mut Targets::new())
    }

    /// Like [`Scene::render`], but faster for frame after frame, which reuse the same memory.
    pub fn render_on(&self, targets: &mut Targets) -> Result<Image> {
        frame::render(&self.content, targets)
    }

    /// Draws a diagnostic view of the picture.
    pub fn show(&self, show: Show) -> Result<Diagram> {
        show.draw(&self.content)
    }

    /// Follows one pixel, counted from the top left, through every draw on the picture since it was
    /// last cleared. A node that lies wholly outside the view has no fragments.
    pub fn explain(&self, x: u32, y: u32) -> Result<Explanation> {
        Explanation::new(self, &Device::current(), x, y)
    }

    /// The scene as a game level, in its present state.
    pub fn level(&self) -> &Level {
        &self.content.level
    }

    /// Changes the level. The scene then draws the new state, even if `change` failed half-way.
    /// Putting another scene's level in its place is an error.
    ///
    /// ```
    /// # std::env::set_current_dir("../..").unwrap();
    /// let mut scene = goldraster::Scene::open("scenes/level.toml")?;
    /// let start = scene.level().clone();
    /// scene.play(|level| level.destroy("chest"))?;
    /// assert_eq!(scene.level().nodes().len(), start.nodes().len() + 7);
    /// scene.play(|level| Ok(*level = start))?;
    /// # Ok::<(), goldraster::Error>(())
    /// ```
    pub fn play<T>(&mut self, change: impl FnOnce(&mut Level) -> Result<T>) -> Result<T> {
        play::play(&mut self.content, change)
    }

    /// Replaces the probes that light the nodes with `moving = true`.
    pub fn set_probes(&mut self, probes: Probes) {
        self.content.lighting.probes = probes;
    }

    /// The width and height of the picture.
    pub fn size(&self) -> [u32; 2] {
        self.content.render_targets[self.content.selected].size(self.content.output_size).into()
    }

    /// Draws the output's view at another resolution. Surfaces without a `size` follow, and their
    /// viewports and scissors are scaled. A pixel camera keeps showing the same part of the room.
    pub fn set_size(&mut self, width: u32, height: u32) -> Result<()> {
        check_size(width, height)?;
        check_memory(&self.content.render_targets, UVec2::new(width, height))?;
        self.content.output_size = UVec2::new(width, height);
        Ok(())
    }

    /// Makes a surface, with its alpha, the picture that is rendered, shown and explained. `None`
    /// goes back to the output.
    pub fn select_surface(&mut self, name: Option<&str>) -> Result<()> {
        self.content.selected =
            name.map_or(Ok(OUTPUT), |name| surface_named(&self.content.render_targets, name))?;
        Ok(())
    }

    /// The camera of the output, at its present size.
    pub fn camera(&self) -> Result<Camera> {
        self.content.camera_of(OUTPUT, None)
    }

    /// Replaces the camera of the output, and of the surfaces that have none of their own.
    pub fn set_camera(&mut self, camera: Camera) {
        self.content.fixed_camera = Some(camera);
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
        inputs::all(&self.document, &self.files)
    }

    /// What was amiss in those files, but did not stop the loading.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }
}

impl Replayable for Scene {
    fn redraw(&self) -> Redraw<'_> {
        inspect::redraw(&self.content, None)
    }

    fn redraw_windows(&self, windows: &[Rect]) -> Redraw<'_> {
        inspect::redraw(&self.content, Some(windows))
    }

    fn draws_windows(&self) -> bool {
        true
    }

    fn has_alpha(&self) -> bool {
        self.content.keeps_alpha()
    }

    fn nodes_seen(&self, device: &Device) -> Result<Vec<Option<usize>>> {
        device.run(|| inspect::nodes_seen(&frame::stage(&self.content, &mut Targets::new())?))
    }

    fn label(&self, node: usize) -> NodeLabel {
        self.content.label(node)
    }

    fn without(&self, node: usize) -> Option<Suspect<'_>> {
        Some(inspect::missing_node(&self.content, node))
    }

    fn suspects(&self, blamed: &[usize]) -> Vec<Suspect<'_>> {
        inspect::suspects(&self.content, blamed)
    }

    fn trace(&self, device: &Device, x: u32, y: u32) -> Result<Vec<TracedPass>> {
        device.run(|| inspect::traced_passes(&self.content, x, y))
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene")
            .field("files", &self.files)
            .field("size", &self.size())
            .field("nodes", &self.content.nodes.len())
            .finish_non_exhaustive()
    }
}
