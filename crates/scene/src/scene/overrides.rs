//! Changes laid over a scene file before it is read: a variant, settings and a size.

use std::collections::BTreeMap;

use crate::Object;

/// Changes to make to a scene as it is opened. The variant comes first, then the settings in
/// order, then the nodes to fire, then the size.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// use goldraster::{Overrides, Scene};
///
/// let overrides = Overrides::new().set("lighting.ambient=[0, 0, 0]").fire("switch").size(320, 180);
/// assert_eq!(Scene::open_with("scenes/level.toml", &overrides)?.size(), [320, 180]);
/// # Ok::<(), goldraster::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub(crate) variant: Option<String>,
    pub(super) settings: Vec<String>,
    pub(super) fired: Vec<String>,
    pub(super) objects: BTreeMap<String, Object>,
    pub(super) size: Option<[u32; 2]>,
}

impl Overrides {
    /// No changes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Applies the scene's `[variants.NAME]` table.
    #[must_use]
    pub fn variant(self, name: impl Into<String>) -> Self {
        Self { variant: Some(name.into()), ..self }
    }

    /// Replaces one key, given as `KEY=VALUE` in TOML. A bare word is a string, and nodes go by
    /// name: `camera.fov=45`, `nodes.lamp.light.active=false`.
    #[must_use]
    pub fn set(mut self, setting: impl Into<String>) -> Self {
        self.settings.push(setting.into());
        self
    }

    /// Sets off a node's links, as [`Level::fire`](crate::Level::fire).
    #[must_use]
    pub fn fire(mut self, node: impl Into<String>) -> Self {
        self.fired.push(node.into());
        self
    }

    /// Defines the object that nodes name with `object = "NAME"`. If the file declares it too, it
    /// has the variables of both, and these win.
    #[must_use]
    pub fn object(mut self, name: impl Into<String>, object: Object) -> Self {
        self.objects.insert(name.into(), object);
        self
    }

    /// Draws the same view at another resolution, as [`Scene::set_size`](crate::Scene::set_size).
    #[must_use]
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: Some([width, height]), ..self }
    }
}
