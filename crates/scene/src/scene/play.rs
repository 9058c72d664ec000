//! Keeps what a scene draws in step with its level.

use goldraster_base::{Error, Result, limits};

use super::content::Content;
use super::node::Node;
use crate::level::too_many_lights;
use crate::{Level, Light, LightShape};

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
    let lights = lights_with_channels(&content.level);
    if lights.len() > limits::LIGHTS {
        return Err(Error::new(too_many_lights()));
    }
    content.lighting.lights = lights;
    result
}

/// The lights that are on. Baked suns take turns at the shadow mask's first two channels, and baked
/// lamps at those that are left. Lights that are off count too, so that switching moves no other.
fn lights_with_channels(level: &Level) -> Vec<Light> {
    let is_sun = |light: &Light| matches!(light.shape, LightShape::Sun { .. });
    let lamps = || level.nodes.iter().filter_map(|node| Some((node, &node.lamp.as_ref()?.light)));
    let for_suns = lamps().filter(|(_, light)| light.baked && is_sun(light)).count().min(2);
    let [mut suns, mut others] = [0; 2];
    let mut lights = Vec::new();
    for (node, light) in lamps() {
        let channel = if is_sun(light) { suns % 2 } else { for_suns + others % (4 - for_suns) };
        *(if is_sun(light) { &mut suns } else { &mut others }) += usize::from(light.baked);
        lights.extend(node.shining().map(|it| Light { shadow_channel: channel as u8, ..it }));
    }
    lights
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
