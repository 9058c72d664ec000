//! A scene file as TOML: a tree that remembers where each value came from, and what is done to
//! that tree before it is read.

pub(super) mod advice;
mod document;
mod excerpt;
mod item;
mod keys;
pub(super) mod layout;
pub(super) mod overrides;
mod patch;
mod paths;
mod place;
pub(super) mod presets;
mod rows;
mod setting;
pub(super) mod variants;

pub(super) use document::{Document, Form};
pub(super) use excerpt::Source;
pub(super) use item::{Data, Item, Origin};
pub(super) use keys::{Keys, Kinds};
pub(super) use patch::{Assignment, Patch};
pub(super) use paths::{Paths, rebase};
pub(super) use place::{Name, Place, Tree};
