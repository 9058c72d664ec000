//! What the window needs to edit a scene and to play it, and users do not.

use std::path::Path;

use glam::{UVec2, Vec3};
use goldraster_base::Result;

use super::read::read;
use super::render_target::OUTPUT;
use super::resolve::resolve;
pub use super::surroundings::Surroundings;
use super::{Overrides, Scene};
use crate::description::{Camera, Node};
pub use crate::level::Up;
use crate::{Bounds, Event, Level, LevelNode};

/// The variant that is chosen.
pub fn variant(overrides: &Overrides) -> Option<String> {
    overrides.variant.clone()
}

/// The scene's own camera, as its file gives it.
pub fn camera(scene: &Scene) -> Camera {
    scene.content.camera
}

/// Replaces that.
pub fn set_camera(scene: &mut Scene, camera: Camera) {
    scene.content.camera = camera;
}

/// The output's size as the file gives it.
pub fn written_size(scene: &Scene) -> UVec2 {
    scene.content.render_targets[OUTPUT].written_size
}

/// Whether a node has anything to draw.
pub fn has_mesh(scene: &Scene, node: usize) -> bool {
    scene.content.nodes[node].mesh.is_some()
}

/// The nodes that a scene was opened with, before anything happened to them.
pub fn written_nodes(scene: &Scene) -> Vec<Node> {
    let reading = resolve(&scene.document).and_then(|tree| read(&tree));
    reading.map(|reading| reading.description.nodes).unwrap_or_default()
}

/// Saves what `edit` does to the level as its file has it, and nothing that was played.
pub fn save_edit(
    scene: &mut Scene,
    path: &Path,
    edit: impl FnOnce(&mut Level) -> Result<()>,
) -> Result<()> {
    let mut level = scene.content.level.as_written();
    edit(&mut level)?;
    super::save::save(&scene.document, &mut scene.saved, &level, path)
}

/// Which way is up in a level.
pub fn up(level: &Level) -> Up {
    level.up
}

/// Whether a node is in the file. The others were spawned.
pub fn is_written(level: &Level, node: usize) -> bool {
    node < level.written
}

/// A node as messages call it.
pub fn title(level: &Level, node: usize) -> String {
    level.title(node)
}

/// Refuses a static node.
pub fn check_instance(level: &Level, node: usize) -> Result<()> {
    level.instance(node).map(drop)
}

/// Does to a node what its `touch` says.
pub fn touch(level: &mut Level, node: usize, by: Option<usize>) -> Result<Vec<Event>> {
    level.touch(node, by)
}

/// Adds a node that has only a box, measured from its position, and gives its number.
pub fn add_body(level: &mut Level, position: Vec3, body: Bounds) -> Result<usize> {
    level.add(LevelNode { position, is_visible: true, body: Some(body), ..LevelNode::default() })
}
