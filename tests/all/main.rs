//! The one test binary: a module for each topic.
