//! Where a shader came from, for errors to point at.

use std::path::{Path, PathBuf};

use goldraster_base::limits;
use goldraster_core::Error;

/// A programmable stage of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Runs for each vertex.
    Vertex,
    /// Runs for each fragment.
    Fragment,
}

/// One of something for each stage.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PerStage<T> {
    pub vertex: T,
    pub fragment: T,
}

impl<T> PerStage<T> {
    pub fn of(&self, stage: Stage) -> &T {
        match stage {
            Stage::Vertex => &self.vertex,
            Stage::Fragment => &self.fragment,
        }
    }

    pub fn of_mut(&mut self, stage: Stage) -> &mut T {
        match stage {
            Stage::Vertex => &mut self.vertex,
            Stage::Fragment => &mut self.fragment,
        }
    }
}

/// One stage's shader, as its author wrote it.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) stage: Stage,
    pub(crate) path: PathBuf,
    pub(crate) text: String,
}

/// Some bytes of a [`Source`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Span {
    /// The place of all that is not in the author's text.
    pub(crate) const PREAMBLE: Self = Self { start: u32::MAX, end: u32::MAX };

    /// From the start of this to the end of `last`.
    pub(crate) fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end.max(self.end) }
    }
}

impl Source {
    /// `path` is only what errors call it: nothing is read.
    pub fn new(stage: Stage, path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self { stage, path: path.into(), text: text.into() }
    }

    /// What errors call it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// An error that shows the text at `span`.
    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        let error = Error::new(message);
        if span == Span::PREAMBLE {
            return error.in_file(&self.path);
        }
        error.at(&self.path, &self.text, span.start as usize..span.end as usize)
    }

    pub(crate) fn too_deep(&self, span: Span) -> Error {
        let most = limits::SHADER_NESTING;
        self.error(span, format!("this is nested more than {most} deep"))
            .help("split it into several statements or functions")
    }
}
