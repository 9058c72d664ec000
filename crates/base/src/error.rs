//! The one error type: what went wrong, where, and the cure.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// How many bytes of a line are kept on each side of a fault. One line may be a whole file.
const CONTEXT: usize = 1000;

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

#[derive(Clone, Default)]
struct Details {
    message: String,
    help: Option<String>,
    file: Option<PathBuf>,
    excerpt: Option<Excerpt>,
}

/// One line of a text file, and the bytes of it that are at fault.
#[derive(Clone)]
struct Excerpt {
    number: usize,
    /// The fault's column, if the start of the line is left out.
    far_column: Option<usize>,
    line: String,
    span: Range<usize>,
}

impl Error {
    /// An error of your own, for a closure that goldraster calls to return.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    /// Adds the cure.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds the cure, if one is known.
    pub fn help_if(self, help: Option<impl Into<String>>) -> Self {
        help.into_iter().fold(self, Self::help)
    }

    /// Names the file at fault.
    pub fn in_file(mut self, file: impl Into<PathBuf>) -> Self {
        self.0.file = Some(file.into());
        self
    }

    /// Points at the bytes `span` of a file's `text`.
    pub fn at(mut self, file: impl Into<PathBuf>, text: &str, span: Range<usize>) -> Self {
        let (before, after) = text.split_at(boundary(text, span.start));
        let head = &before[before.rfind('\n').map_or(0, |end| end + 1)..];
        let (skipped, head) = head.split_at(boundary(head, head.len().saturating_sub(CONTEXT)));
        let tail = after[..boundary(after, CONTEXT)].lines().next().unwrap_or("");
        let length = (span.len()..tail.len()).find(|&at| tail.is_char_boundary(at));
        let column = || skipped.chars().count() + head.chars().count() + 1;
        self.0.excerpt = Some(Excerpt {
            number: before.matches('\n').count() + 1,
            far_column: (!skipped.is_empty()).then(column),
            line: format!("{head}{tail}"),
            span: head.len()..head.len() + length.unwrap_or(tail.len()),
        });
        self.in_file(file)
    }

    /// Points at `span` of a file's `text` as the place that asked for whatever failed. The
    /// error's own file and line move into its message.
    pub fn asked_at(self, file: impl Into<PathBuf>, text: &str, span: Range<usize>) -> Self {
        self.without_place().at(file, text, span)
    }

    /// Like [`Error::asked_at`], for a place that is in no file, such as a flag.
    pub fn asked_by(self, place: &str) -> Self {
        let mut error = self.without_place();
        error.0.message = format!("{place}: {}", error.0.message);
        error
    }

    fn without_place(mut self) -> Self {
        if let Some(file) = self.0.file.take() {
            let line = self.0.excerpt.take().map(|at| format!(":{}", at.number));
            let line = line.unwrap_or_default();
            self.0.message = format!("{}{line}: {}", file.display(), self.0.message);
        }
        self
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
        self.0.excerpt.as_ref().map(|excerpt| excerpt.number)
    }
}

impl Excerpt {
    fn render(&self, file: String, message: String) -> String {
        let title = Group::with_title(Level::ERROR.no_name().primary_title(message));
        let snippet = Snippet::source(&self.line)
            .line_start(self.number)
            .annotation(AnnotationKind::Primary.span(self.span.clone()));
        let report = match self.far_column {
            None => title.element(snippet.path(file)),
            Some(column) => title
                .element(Origin::path(file).line(self.number).char_column(column))
                .element(snippet),
        };
        Renderer::plain().render(&[report])
    }
}

/// The last place up to `at` where `text` can be cut.
fn boundary(text: &str, at: usize) -> usize {
    (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, help, file, excerpt } = &*self.0;
        let file = file.as_ref().map(|file| printable(&file.display().to_string()));
        let message = printable(message);
        match (file, excerpt) {
            (Some(file), Some(excerpt)) => f.write_str(&excerpt.render(file, message))?,
            (Some(file), None) => write!(f, "{file}: {message}")?,
            (None, _) => f.write_str(&message)?,
        }
        help.iter().try_for_each(|help| write!(f, "\nhelp: {}", printable(help)))
    }
}

// `main` and `unwrap` show errors through `Debug`, and people read those.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Escapes control characters, so that a user's text cannot steer the terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && c != '\n' { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}
