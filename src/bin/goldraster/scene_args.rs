//! The arguments of every command that takes a scene.

use std::path::PathBuf;

use clap::Args;
use goldraster::{Overrides, Scene};

use crate::report::{Result, warn};
use crate::{numbers, progress};

/// A scene file, and what to change in it.
#[derive(Args)]
pub struct SceneArgs {
    /// The scene file (TOML), a .glb, .gltf or .obj, a GameMaker room's .yy, or a capture (.grc)
    pub scene: PathBuf,
    #[command(flatten)]
    pub changes: Changes,
}

impl SceneArgs {
    /// Loads the scene and prints its warnings. Drawing it comes next.
    pub fn open(&self) -> Result<Scene> {
        let scene = Scene::open_with(&self.scene, &self.changes.overrides())?;
        scene.warnings().iter().for_each(warn);
        progress::begin(progress::DRAWING);
        Ok(scene)
    }
}

#[derive(Args)]
pub struct Changes {
    /// Draw the same view at another resolution
    #[arg(long, value_name = "WxH", value_parser = numbers::size, help_heading = HEADING)]
    pub size: Option<[u32; 2]>,
    /// Override one key, such as camera.fov=45 or nodes.lamp.light.active=false; repeatable
    #[arg(long, value_name = "KEY=VALUE", help_heading = HEADING)]
    pub set: Vec<String>,
    /// Set off a node's links, after any --set; repeatable, in order
    #[arg(long, value_name = "NODE", help_heading = HEADING)]
    pub fire: Vec<String>,
    /// Apply one of the scene's variants, before any --set
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub variant: Option<String>,
}

const HEADING: &str = "Changes to the scene";

impl Changes {
    pub fn any(&self) -> bool {
        self.size.is_some() || self.variant.is_some() || self.set.len() + self.fire.len() > 0
    }

    pub fn overrides(&self) -> Overrides {
        let overrides = self.set.iter().fold(Overrides::new(), Overrides::set);
        let overrides = self.variant.iter().fold(overrides, Overrides::variant);
        let overrides = self.fire.iter().fold(overrides, Overrides::fire);
        self.size
            .iter()
            .fold(overrides, |overrides, &[width, height]| overrides.size(width, height))
    }
}
