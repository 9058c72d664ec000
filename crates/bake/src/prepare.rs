//! From a scene to a bake that is ready to run.

use std::sync::OnceLock;

use goldraster_base::{Error, Result};
use goldraster_scene::Scene;
use goldraster_scene::scene::baking::{self, Part};

use crate::atlas::Atlas;
use crate::estimate::Estimate;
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
        let mut taking = parts.iter().zip(&scenery.world.instances);
        if !taking.any(|(part, it)| part.lightmap_scale > 0.0 && !it.triangles.is_empty()) {
            let help = "a bake takes visible `lit` and `unlit` triangles that are not `moving`, and whose `lightmap_scale` is not 0";
            return Err(in_scene(Error::new("there is nothing to bake").help(help)));
        }
        let mut warnings = Vec::new();
        let atlas = Atlas::new(&parts, &scenery.world, options, &mut warnings).map_err(in_scene)?;
        let is_bumpy = |part: &Part| part.lightmap_scale > 0.0 && part.normal_map.is_some();
        let is_directional = options.directional || parts.iter().any(is_bumpy);
        let mut bake = Self {
            scene,
            options: options.clone(),
            estimate: Estimate::new(atlas, is_directional),
            is_directional,
            probe_places: probes::places(scene, &scenery.world, options).map_err(in_scene)?,
            export_time: crate::output::export_time(&parts),
            parts,
            scenery,
            views: 0,
            warnings: Vec::new(),
            guard: OnceLock::new(),
        };
        bake.warnings = warnings.into_iter().chain(bake.advice()).map(in_scene).collect();
        Ok(bake)
    }
}
