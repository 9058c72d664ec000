//! Light probes: where they stand, and lighting them.

use std::fmt;

use glam::{Affine3, Mat4, UVec3, Vec3};
use goldraster_base::{Error, Result, limits};
use goldraster_scene::scene::baking;
use goldraster_scene::{Bounds, Probes, Scene};
use rayon::prelude::*;

use crate::light::Scenery;
use crate::options::BakeOptions;
use crate::state::Bake;
use crate::world::World;

/// A probe's few numbers gain nothing from more passes than this.
const MOST_PASSES: u32 = 64;

/// Lights probes anywhere in a scene, quickly enough for every frame of a game.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// use goldraster::glam::{Vec3, vec3};
/// use goldraster::{BakeOptions, Prober, Scene};
///
/// let mut scene = Scene::open("scenes/bake/cornell.toml")?;
/// let prober = Prober::new(&scene, &BakeOptions::new().passes(1))?;
/// let probes = prober.probes(&[vec3(0.0, 1.6, 0.5)])?;
/// let light = probes.at(Vec3::ZERO).expect("the probe is in the open");
/// assert!(light.light(Vec3::Y).x > light.light(-Vec3::Y).x);
/// scene.set_probes(probes);
/// # Ok::<(), goldraster::Error>(())
/// ```
pub struct Prober {
    scenery: Scenery,
    options: BakeOptions,
}

impl Prober {
    /// Takes in the scene as it is now. It needs no atlas and no lightmap.
    pub fn new(scene: &Scene, options: &BakeOptions) -> Result<Self> {
        options.check()?;
        Ok(Self {
            scenery: Scenery::new(&baking::parts(scene)?, baking::lighting(scene))?,
            options: options.clone(),
        })
    }

    /// A probe at each of these places in the world.
    pub fn probes(&self, places: &[Vec3]) -> Result<Probes> {
        light(&self.scenery, &self.options, places)
    }
}

impl fmt::Debug for Prober {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prober").field("options", &self.options).finish_non_exhaustive()
    }
}

impl Bake<'_> {
    /// Lights the probes of the scene's nodes, and then those of the options' grid.
    pub fn probes(&self) -> Result<Probes> {
        light(&self.scenery, &self.options, &self.probe_places)
    }
}

fn light(scenery: &Scenery, options: &BakeOptions, places: &[Vec3]) -> Result<Probes> {
    check_count(places.len() as f64)?;
    let probe = |(number, &position): (usize, &Vec3)| {
        let origin = (position.as_dvec3() - scenery.world.centre).as_vec3();
        if !origin.abs().cmple(Vec3::splat(limits::BAKE_REACH)).all() {
            return Err(Error::new(format!("a probe cannot stand as far out as {position}")));
        }
        let mut path_tracer = scenery.path_tracer(options);
        let passes = options.passes.min(MOST_PASSES);
        let probe = path_tracer.probe(number as u32, [position, origin], passes);
        path_tracer.finish().map(|_| probe)
    };
    let probes: Vec<_> = places.par_iter().enumerate().map(probe).collect();
    probes.into_iter().collect()
}

/// Those of the scene's nodes, and then those of the options' grid.
pub(super) fn places(scene: &Scene, world: &World, options: &BakeOptions) -> Result<Vec<Vec3>> {
    let whole_level = options.probe_grid.map(|counts| {
        let Bounds { min, max } =
            Bounds::around(world.triangles.iter().flat_map(|one| one.corners));
        let middle = (min.midpoint(max).as_dvec3() + world.centre).as_vec3();
        let scale = Mat4::from_diagonal(((max - min) / 2.0).extend(1.0));
        (Mat4::from_translation(middle) * scale, counts.into())
    });
    let grids: Vec<(Mat4, UVec3)> = baking::probe_grids(scene).chain(whole_level).collect();
    check_count(grids.iter().map(|(_, counts)| counts.as_dvec3().element_product()).sum())?;
    Ok(grids.into_iter().flat_map(|(cube, counts)| grid(cube, counts)).collect())
}

/// The middles of the cells of the cube from -1 to 1, which keeps them off a room's walls.
fn grid(cube: Mat4, counts: UVec3) -> impl Iterator<Item = Vec3> {
    let cube = Affine3::from_mat4(cube);
    (0..counts.element_product()).map(move |at| {
        let cell = UVec3::new(at, at / counts.x, at / (counts.x * counts.y)) % counts;
        cube.transform_point3((2 * cell + 1).as_vec3() / counts.as_vec3() - 1.0)
    })
}

fn check_count(count: f64) -> Result<()> {
    let most = limits::PROBES;
    if count <= most as f64 {
        return Ok(());
    }
    Err(Error::new(format!("there are {count} probes, and the limit is {most}"))
        .help("use a coarser grid"))
}
