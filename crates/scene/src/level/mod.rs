//! A scene as a game level: what its nodes are, and what happens to them. Nothing here draws, or
//! knows a file format.

mod boxes;
mod edits;
mod firing;
mod node;
mod object;
mod preset;
mod records;
mod spill;
mod state;
mod too_many;
mod up;
mod variable;
mod walk;
mod wave;

pub(crate) use node::{Lamp, NodeData, Written};
pub use node::{LevelNode, NodeKey};
pub(crate) use preset::Preset;
pub use state::{Level, Object};
pub(crate) use too_many::{too_many_lights, too_many_nodes, too_many_values};
pub use up::Up;
pub use variable::Variable;
pub use wave::Event;
