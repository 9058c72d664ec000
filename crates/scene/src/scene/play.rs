//! Keeps what a scene draws in step with its level.

use goldraster_base::{Error, Result, limits};

use super::content::Content;
use super::node::Node;
use crate::Level;
use crate::level::too_many_lights;

/// Changes the level, and then what is drawn, even if `change` failed half-way.
pub fn play<T>(content: &mut Content, change: impl FnOnce(&mut Level) -> Result<T>) -> Result<T> {
    let result = change(&mut content.level);
    if content.level.written != content.written {
        return Err(Error::new("this level belongs to another scene"));
    }
    content.nodes.truncate(content.written);
    for spawned in content.level.nodes.iter().skip(content.written) {
        let look = spawned.preset.as_ref().and_then(|name| content.preset_looks.get(name));
        content.nodes.push(look.cloned().unwrap_or_else(Node::empty));
    }
    for (look, node) in content.nodes.iter_mut().zip(&content.level.nodes) {
        look.name.clone_from(&node.name);
        look.visible = node.is_present();
        look.world.w_axis = node.position.extend(look.world.w_axis.w);
    }
    let lights = content.level.lights();
    if lights.len() > limits::LIGHTS {
        return Err(Error::new(too_many_lights()));
    }
    content.lighting.lights = lights;
    result
}

/// Does what `--fire` asks. As in a setting, a node without a name goes by its number.
pub fn fire(content: &mut Content, node: &str, warnings: &mut Vec<Error>) -> Result<()> {
    let asked = |error: Error| error.asked_by(&format!("--fire {node}"));
    let numbered = |error| content.level.find(node.parse::<usize>().map_err(|_| error)?);
    let number = content.level.find(node).or_else(numbered).map_err(asked)?;
    if play(content, |level| level.fire(number)).map_err(asked)?.is_empty() {
        let why = if content.level.nodes[number].is_destroyed { "is gone" } else { "has no links" };
        let warning = format!("{} {why}, so nothing happens", content.level.title(number));
        warnings.push(asked(Error::new(warning)));
    }
    Ok(())
}
