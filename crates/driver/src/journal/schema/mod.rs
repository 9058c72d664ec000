//! What is stored of each type: format 1. The order of fields and the numbers of variants are that
//! format, so a change here needs a new version, and a reader for the old one.

#[macro_use]
mod macros;

mod commands;
mod pipelines;
mod plain;
mod resources;

pub(super) use resources::{image_number, memory_number};
