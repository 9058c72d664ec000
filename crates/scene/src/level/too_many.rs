//! The errors of a level that outgrows a limit.

use goldraster_base::{Error, limits};

pub(crate) fn too_many_nodes() -> Error {
    Error::new(format!("a scene can have at most {} nodes", limits::NODES))
}

pub(crate) fn too_many_lights() -> String {
    format!("a scene can have at most {} active lights", limits::LIGHTS)
}

pub(crate) fn too_many_values() -> Error {
    Error::new(format!("presets can pass on at most {} values in all", limits::INHERITED_VALUES))
}
