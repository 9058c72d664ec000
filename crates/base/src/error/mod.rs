//! The one error type: what went wrong, where, and the cure.

#[cfg(feature = "excerpts")]
mod excerpt;

#[cfg(feature = "excerpts")]
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

const UNDECODED: &str =
    "\u{fffd} stands for bytes that are not UTF-8; save the text that has them as UTF-8";

/// The result of anything that can be given bad input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad input or a wrong call. Printing it shows the file, the line, the text and the cure, where
/// they are known.
///
/// ```
/// let error = goldraster::GlslProgram::from_text(None, "void main() {\n  float x = 1;\n}").unwrap_err();
/// assert_eq!(error.line(), Some(2));
/// assert_eq!(error.message(), "the value of `x` must be `float`, not `int`");
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

/// What sort of [`Error`] it is, for a program that treats them differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file's contents or a call's arguments are wrong, or past a limit.
    #[default]
    Invalid,
    /// A file is not there. A Git LFS pointer counts as that.
    NotFound,
    /// The system refused to read or write. [`source`](std::error::Error::source) has its error.
    Io,
    /// A file is in the way, and replacing it could lose someone's work.
    Protected,
    /// A picture does not match its golden.
    Mismatch,
}

#[derive(Clone, Default)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    file: Option<PathBuf>,
    line: Option<usize>,
    #[cfg(feature = "excerpts")]
    excerpt: Option<excerpt::Excerpt>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

// The source is only ever read, so a panic cannot leave it half changed.
impl std::panic::UnwindSafe for Error {}
impl std::panic::RefUnwindSafe for Error {}

impl Error {
    /// An error of your own, for a closure that goldraster calls to return.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    /// The system's refusal of `what` was tried, such as "read the file".
    #[doc(hidden)]
    pub fn io(what: &str, cause: io::Error) -> Self {
        let is_missing = cause.kind() == io::ErrorKind::NotFound;
        let kind = if is_missing { ErrorKind::NotFound } else { ErrorKind::Io };
        Self::new(format!("cannot {what}: {cause}")).with_kind(kind).caused_by(cause)
    }

    /// Sets the [`kind`](Self::kind).
    pub fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Sets the [`source`](std::error::Error::source). Printing does not show it.
    pub fn caused_by(mut self, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        self.0.source = Some(cause.into().into());
        self
    }

    /// Adds the cure.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds the cure, if one is known.
    #[doc(hidden)]
    pub fn help_if(self, help: Option<impl Into<String>>) -> Self {
        help.into_iter().fold(self, Self::help)
    }

    /// Names the file at fault.
    pub fn in_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.0.file = Some(file.into());
        self
    }

    /// Points at the bytes `span` of a file's `text`.
    #[cfg(feature = "excerpts")]
    #[doc(hidden)]
    pub fn at(mut self, file: impl Into<PathBuf>, text: &str, span: Range<usize>) -> Self {
        let (line, excerpt) = excerpt::Excerpt::new(text, span);
        self.0.line = Some(line);
        self.0.excerpt = Some(excerpt);
        self.in_file(file)
    }

    /// Points at `span` of a file's `text` as the place that asked for whatever failed. The
    /// error's own file and line move into its message.
    #[cfg(feature = "excerpts")]
    #[doc(hidden)]
    pub fn asked_at(self, file: impl Into<PathBuf>, text: &str, span: Range<usize>) -> Self {
        self.without_place().at(file, text, span)
    }

    /// Names a place that is in no file, such as a flag, as the one that asked for whatever failed.
    #[doc(hidden)]
    pub fn asked_by(self, place: &str) -> Self {
        let mut error = self.without_place();
        error.0.message = format!("{place}: {}", error.0.message);
        error
    }

    fn without_place(mut self) -> Self {
        if let Some(file) = self.0.file.take() {
            let line = self.0.line.take().map(|line| format!(":{line}")).unwrap_or_default();
            self.0.message = format!("{}{line}: {}", file.display(), self.0.message);
        }
        self
    }

    /// What sort of error it is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, without the place or the cure.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file at fault, if there is one.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1, if there is one.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The message, with its place.
    fn headline(&self) -> String {
        let message = printable(&self.0.message);
        let Some(file) = &self.0.file else { return message };
        let file = printable(&file.display().to_string());
        #[cfg(feature = "excerpts")]
        if let Some((excerpt, line)) = self.0.excerpt.as_ref().zip(self.0.line) {
            return excerpt.render(&file, line, &message);
        }
        format!("{file}: {message}")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let headline = self.headline();
        f.write_str(&headline)?;
        if headline.contains(char::REPLACEMENT_CHARACTER) && !headline.contains(UNDECODED) {
            write!(f, "\nnote: {UNDECODED}")?;
        }
        self.0.help.iter().try_for_each(|help| write!(f, "\nhelp: {}", printable(help)))
    }
}

// `main` and `unwrap` show errors through `Debug`, and people read those.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.source.as_deref()?)
    }
}

/// Escapes control characters, so that a user's text cannot steer the terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && c != '\n' { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}
