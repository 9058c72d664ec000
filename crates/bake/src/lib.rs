//! Baking: lightmaps and light probes from 1×1 views.
//!
//! The scene's parts become a `world` and get places in an `atlas`. The `work` gathers `light` for
//! each texel from `views`, and keeps its `progress`. Then `finish` makes pictures of that, and
//! `output` files.

#[macro_use]
extern crate goldraster_base;

mod advice;
mod atlas;
mod dice;
mod fingerprint;
mod finish;
mod light;
mod options;
mod output;
mod probes;
mod progress;
mod spread;
mod views;
mod work;
mod world;

use std::fmt;
use std::sync::OnceLock;

use atlas::{Atlas, Cover};
use goldraster_base::limits;
use goldraster_core::*;
use goldraster_scene::scene::Part;
use goldraster_scene::*;
use light::Scenery;
pub use options::{BakeMethod, BakeOptions};
pub use output::BakedFiles;
pub use probes::Prober;
use work::Block;

/// A scene's lightmap in the making.
///
/// No bit of it depends on the machine, on the threads, or on how the work was divided: into
/// [slices of time](Self::run_for), [runs](Self::load_progress) or [shards](BakeOptions::shard).
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// use goldraster::{Bake, BakeOptions, Scene};
///
/// let scene = Scene::open("scenes/bake/cornell.toml")?;
/// let mut bake = Bake::new(&scene, &BakeOptions::new().atlas([64, 64]).passes(8))?;
/// bake.run()?;
/// assert_eq!(bake.lightmap()?.width(), 64);
///
/// # let folder = tempfile::tempdir().unwrap();
/// let files = bake.save(&folder)?;
/// let picture = Scene::open(files.scene)?.render()?;
/// # Ok::<(), goldraster::Error>(())
/// ```
pub struct Bake<'a> {
    scene: &'a Scene,
    options: BakeOptions,
    parts: Vec<Part<'a>>,
    scenery: Scenery,
    atlas: Atlas,
    covers: Vec<Cover>,
    blocks: Vec<Block>,
    probe_places: Vec<glam::Vec3>,
    views: u64,
    warnings: Vec<Error>,
    /// Made when it first writes, since finding every input can mean reading models.
    guard: OnceLock<goldraster_base::files::Guard>,
}

impl<'a> Bake<'a> {
    /// Gives every triangle its texels, and draws none of their views yet.
    pub fn new(scene: &'a Scene, options: &BakeOptions) -> Result<Self> {
        options.check()?;
        let in_scene = |error: Error| scene.path().into_iter().fold(error, Error::in_file);
        let parts = scene.parts()?;
        let scenery = Scenery::new(&parts, &scene.lighting).map_err(in_scene)?;
        if scenery.world.triangles.is_empty() {
            let help = "a bake takes visible `lit` and `unlit` triangles that are not `moving`";
            return Err(in_scene(Error::new("there is nothing to bake").help(help)));
        }
        let atlas = Atlas::new(&parts, &scenery.world, options).map_err(in_scene)?;
        let covers = atlas.covers();
        let mut bake = Self {
            scene,
            options: options.clone(),
            blocks: Block::all(&covers),
            probe_places: probes::places(scene, &scenery.world, options).map_err(in_scene)?,
            parts,
            scenery,
            atlas,
            covers,
            views: 0,
            warnings: Vec::new(),
            guard: OnceLock::new(),
        };
        bake.warnings = bake.advice().into_iter().map(in_scene).collect();
        Ok(bake)
    }

    /// What will probably spoil the result, each with its cure.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// How many 1×1 views it has drawn for texels. Those behind loaded progress do not count.
    pub fn views(&self) -> u64 {
        self.views
    }

    /// How many texels triangles cover.
    pub fn texels(&self) -> usize {
        self.blocks.iter().map(|block| block.means.len()).sum()
    }
}

impl fmt::Debug for Bake<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bake")
            .field("options", &self.options)
            .field("progress", &self.progress())
            .finish_non_exhaustive()
    }
}
