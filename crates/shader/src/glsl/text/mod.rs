//! From a shader's text to its tokens: the preambles, then the preprocessor's work.

mod condition;
mod directives;
mod lexer;
mod macros;

pub use directives::preprocess;
pub use lexer::{Token, TokenKind};
