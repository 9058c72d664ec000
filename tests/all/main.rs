//! The one test binary: a module for each topic.

mod assets;
mod geometry;
