//! From a shader's text to its tokens: GameMaker's preamble, then the preprocessor's work.

mod condition;
mod directives;
mod lexer;
mod macros;

use std::path::{Path, PathBuf};

use crate::{Error, Result, assets, limits};

pub use directives::preprocess;
pub use lexer::{Kind, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Vertex,
    Fragment,
}

/// The text of one stage, and the file that errors name.
pub struct Source {
    pub stage: Stage,
    pub path: PathBuf,
    pub text: String,
}

/// Some bytes of a [`Source`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// The place of all that comes before the user's text.
    pub const PREAMBLE: Self = Self { start: u32::MAX, end: u32::MAX };

    /// From the start of this to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end.max(self.end) }
    }
}

impl Source {
    pub fn open(stage: Stage, path: &Path) -> Result<Self> {
        Ok(Self {
            stage,
            path: path.into(),
            text: assets::read_text_up_to(path, limits::SHADER_BYTES)?,
        })
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        let error = Error::new(message);
        if span == Span::PREAMBLE {
            return error.in_file(&self.path);
        }
        error.at(&self.path, &self.text, span.start as usize..span.end as usize)
    }

    pub fn too_deep(&self, span: Span) -> Error {
        let most = limits::SHADER_NESTING;
        self.error(span, format!("this is nested more than {most} deep"))
            .help("split it into several statements or functions")
    }

    fn check_size(&self) -> Result<()> {
        let (size, most) = (self.text.len() as u64, limits::SHADER_BYTES);
        if size > most {
            let message = format!("the shader has {size} bytes, and the limit is {most}");
            return Err(Error::new(message).in_file(&self.path));
        }
        Ok(())
    }
}
