//! What a bake holds. The other modules each add their part of its work.

use std::fmt;
use std::sync::OnceLock;

use glam::Vec3;
use goldraster_base::Error;
use goldraster_base::files::Guard;
use goldraster_scene::Scene;
use goldraster_scene::scene::baking::Part;

use crate::atlas::{Atlas, AtlasReport};
use crate::estimate::Estimate;
use crate::light::Scenery;
use crate::options::BakeOptions;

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
    pub(crate) scene: &'a Scene,
    pub(crate) options: BakeOptions,
    pub(crate) parts: Vec<Part<'a>>,
    /// That of the level's glTF file, as the bake began.
    pub(crate) export_time: Option<std::time::SystemTime>,
    pub(crate) scenery: Scenery,
    pub(crate) estimate: Estimate,
    /// Whether it finds the direction of the light too.
    pub(crate) is_directional: bool,
    pub(crate) probe_places: Vec<Vec3>,
    pub(crate) views: u64,
    pub(crate) warnings: Vec<Error>,
    /// Made when it first writes, since finding every input can mean reading models.
    pub(crate) guard: OnceLock<Guard>,
}

impl Bake<'_> {
    /// What will probably spoil the result, each with its cure.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// How many 1×1 views it has drawn for texels. Those of surveys and of loaded progress do not count.
    pub fn views(&self) -> u64 {
        self.views
    }

    /// How many texels triangles cover.
    pub fn texels(&self) -> usize {
        self.estimate.canvas.texels.len()
    }

    /// The size of its atlas, and how well that is used.
    pub fn atlas_report(&self) -> AtlasReport {
        self.atlas().report(&self.scenery.world)
    }

    pub(crate) fn atlas(&self) -> &Atlas {
        &self.estimate.canvas.atlas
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
