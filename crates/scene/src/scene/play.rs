//! Keeps what a scene draws in step with its level.

use super::Scene;
use super::node::Node;
use crate::level::too_many_lights;
use crate::{Error, Level, Result, limits};

impl Scene {
    /// The scene as a game level, in its present state.
    pub fn level(&self) -> &Level {
        &self.level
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
        let result = change(&mut self.level);
        if self.level.written != self.written {
            return Err(Error::new("this level belongs to another scene"));
        }
        self.nodes.truncate(self.written);
        for spawned in self.level.nodes.iter().skip(self.written) {
            let look = spawned.preset.as_ref().and_then(|name| self.preset_looks.get(name));
            self.nodes.push(look.cloned().unwrap_or_else(Node::empty));
        }
        for (look, node) in self.nodes.iter_mut().zip(&self.level.nodes) {
            look.name.clone_from(&node.name);
            look.visible = node.is_present();
            look.world.w_axis = node.position.extend(look.world.w_axis.w);
        }
        let lights = self.level.lights();
        if lights.len() > limits::LIGHTS {
            return Err(Error::new(too_many_lights()));
        }
        self.lighting.lights = lights;
        result
    }

    /// Does what `--fire` asks. As in a setting, a node without a name goes by its number.
    pub(super) fn fire(&mut self, node: &str) -> Result<()> {
        let asked = |error: Error| error.asked_by(&format!("--fire {node}"));
        let numbered = |error| self.level.find(node.parse::<usize>().map_err(|_| error)?);
        let number = self.level.find(node).or_else(numbered).map_err(asked)?;
        if self.play(|level| level.fire(number)).map_err(asked)?.is_empty() {
            let why =
                if self.level.nodes[number].is_destroyed { "is gone" } else { "has no links" };
            let warning = format!("{} {why}, so nothing happens", self.level.title(number));
            self.warnings.push(asked(Error::new(warning)));
        }
        Ok(())
    }
}
