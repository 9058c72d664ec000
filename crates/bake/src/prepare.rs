//! From a scene to a bake that is ready to run.

use std::sync::OnceLock;

use goldraster_base::{Error, Result};
use goldraster_scene::Scene;
use goldraster_scene::scene::baking;

use crate::atlas::Atlas;
use crate::block::TexelBlock;
use crate::light::Scenery;
use crate::options::BakeOptions;
use crate::probes;
use crate::state::Bake;

impl<'a> Bake<'a> {
    /// Gives every triangle its texels, and draws none of their views yet.
    pub fn new(scene: &'a Scene, options: &BakeOptions) -> Result<Self> {
        options.check()?;
        let in_scene = |error: Error| scene.path().into_iter().fold(error, Error::in_file);
        let parts = baking::parts(scene)?;
        let scenery = Scenery::new(&parts, baking::lighting(scene)).map_err(in_scene)?;
        if scenery.world.triangles.is_empty() {
            let help = "a bake takes visible `lit` and `unlit` triangles that are not `moving`";
            return Err(in_scene(Error::new("there is nothing to bake").help(help)));
        }
        let atlas = Atlas::new(&parts, &scenery.world, options).map_err(in_scene)?;
        let covers = atlas.covers();
        let mut bake = Self {
            scene,
            options: options.clone(),
            blocks: TexelBlock::all(&covers),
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
}
