//! A scene file that is loaded again whenever it, or a file that it uses, changes.

use std::path::{Path, PathBuf};
use std::time::Duration;

use glam::UVec2;
use goldraster_scene::scene::editing;

use super::game::Game;
use super::rig::Rig;
use super::subject::{Shot, Subject, plain};
use super::watch::Watch;
use crate::{
    Case, Diagram, Error, Image, Outcome, Overrides, Result, Scene, Show, TracedFragment, Workers,
};

pub(super) struct LiveScene<'a> {
    path: PathBuf,
    overrides: Overrides,
    golden: PathBuf,
    workers: &'a Workers,
    watch: Watch,
    game: Game,
    /// The scene's size and camera as they were loaded.
    size: UVec2,
    rig: Rig,
    /// The warnings that have not been passed on yet.
    warnings: Vec<Error>,
}

impl<'a> LiveScene<'a> {
    pub fn open(
        path: &Path,
        overrides: &Overrides,
        golden: Option<&Path>,
        workers: &'a Workers,
    ) -> Result<Self> {
        let golden = find_golden(path, editing::variant(overrides), golden);
        let mut watch = Watch::default();
        watch.follow([path.into()]);
        let scene = load(path, overrides, &golden, workers, &mut watch)?;
        let (size, rig, warnings) = as_loaded(&scene);
        let path = path.into();
        let overrides = overrides.clone();
        Ok(Self {
            path,
            overrides,
            golden,
            workers,
            watch,
            game: Game::new(scene),
            size,
            rig,
            warnings,
        })
    }

    fn pose(&mut self, shot: &Shot) -> Result<&Scene> {
        editing::set_camera(&mut self.game.scene, shot.lens.unwrap_or(self.rig.lens));
        self.game.scene.set_size(shot.size.x, shot.size.y)?;
        Ok(&self.game.scene)
    }
}

impl Subject for LiveScene<'_> {
    fn size(&self) -> UVec2 {
        self.size
    }

    fn rig(&self) -> Option<Rig> {
        Some(self.rig)
    }

    fn draw(&mut self, shot: &Shot) -> Result<Diagram> {
        let workers = self.workers;
        let scene = self.pose(shot)?;
        workers.run(|| shot.show.map_or_else(|| scene.render().map(plain), |show| scene.show(show)))
    }

    fn modes(&self) -> &'static [Show] {
        Show::ALL
    }

    fn explain(&mut self, shot: &Shot, at: UVec2) -> Option<Result<String>> {
        let workers = self.workers;
        let story = self.pose(shot).and_then(|scene| workers.run(|| scene.explain(at.x, at.y)));
        Some(story.map(|story| story.to_string()))
    }

    fn node_at(&mut self, shot: &Shot, at: UVec2) -> Result<Option<usize>> {
        let workers = self.workers;
        let scene = self.pose(shot)?;
        let fragments = workers.run(|| scene.explain(at.x, at.y))?.fragments;
        let seen = fragments.iter().rfind(|it| it.trace.drawn_samples != 0 && !is_clear(&it.trace));
        Ok(seen.map(|fragment| fragment.node.index))
    }

    fn game(&self) -> Option<&Game> {
        Some(&self.game)
    }

    fn game_mut(&mut self) -> Option<&mut Game> {
        Some(&mut self.game)
    }

    fn second(&self) -> Result<Image> {
        if !self.golden.exists() {
            let error = Error::new("there is no golden").in_file(&self.golden);
            return Err(error.help("`goldraster test --update` writes it; --golden names another"));
        }
        Image::open(&self.golden)
    }

    fn reload(&mut self, now: Duration) -> Option<Result<()>> {
        self.watch.has_changed(now).then(|| {
            let scene =
                load(&self.path, &self.overrides, &self.golden, self.workers, &mut self.watch)?;
            (self.size, self.rig, self.warnings) = as_loaded(&scene);
            self.game.reload(scene);
            Ok(())
        })
    }

    fn take_warnings(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.warnings)
    }
}

/// A sprite's empty corner is not what the user points at.
fn is_clear(fragment: &TracedFragment) -> bool {
    fragment.outcome == Outcome::Blended && fragment.output.w <= 0.0
}

/// Loads the scene, and watches the files that it asked for even if that failed.
fn load(
    path: &Path,
    overrides: &Overrides,
    golden: &Path,
    workers: &Workers,
    watch: &mut Watch,
) -> Result<Scene> {
    let mut files = Vec::new();
    let scene = workers.run(|| Scene::open_noting_files(path, overrides, &mut files));
    watch.follow(files.into_iter().chain([golden.into()]));
    scene
}

fn as_loaded(scene: &Scene) -> (UVec2, Rig, Vec<Error>) {
    (
        scene.size().into(),
        Rig::new(editing::camera(scene), editing::written_size(scene)),
        scene.warnings().to_vec(),
    )
}

/// The golden that `goldraster test` would use, taking the nearest folder named `scenes` for its
/// DIR, or else the scene's own. `given` is the golden itself or the folder of goldens.
fn find_golden(scene: &Path, variant: Option<String>, given: Option<&Path>) -> PathBuf {
    if let Some(file) = given.filter(|given| !given.is_dir()) {
        return file.into();
    }
    let scene = std::path::absolute(scene).unwrap_or(scene.into());
    let named = scene.ancestors().find(|folder| folder.ends_with("scenes"));
    let beside = named.map_or("golden".into(), |scenes| scenes.with_file_name("golden"));
    let scenes = named.or(scene.parent()).unwrap_or(&scene);
    let file = scene.strip_prefix(scenes).unwrap_or(&scene);
    Case::of_scene(scenes, file, variant, given.unwrap_or(&beside)).golden
}
