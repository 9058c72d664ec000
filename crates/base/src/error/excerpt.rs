//! The line of a text file that an error points at.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// How many bytes of a line are kept on each side of a fault. One line may be a whole file.
const CONTEXT: usize = 1000;

/// One line of a text file, and the bytes of it that are at fault.
#[derive(Clone)]
pub(super) struct Excerpt {
    /// The fault's column, if the start of the line is left out.
    far_column: Option<usize>,
    line: String,
    span: Range<usize>,
}

impl Excerpt {
    /// The line in which the bytes `span` of `text` start, with its number.
    pub fn new(text: &str, span: Range<usize>) -> (usize, Self) {
        let (before, after) = text.split_at(boundary(text, span.start));
        let head = &before[before.rfind('\n').map_or(0, |end| end + 1)..];
        let (skipped, head) = head.split_at(boundary(head, head.len().saturating_sub(CONTEXT)));
        let tail = after[..boundary(after, CONTEXT)].lines().next().unwrap_or("");
        let length = (span.len()..tail.len()).find(|&at| tail.is_char_boundary(at));
        let column = || skipped.chars().count() + head.chars().count() + 1;
        let excerpt = Self {
            far_column: (!skipped.is_empty()).then(column),
            line: format!("{head}{tail}"),
            span: head.len()..head.len() + length.unwrap_or(tail.len()),
        };
        (before.matches('\n').count() + 1, excerpt)
    }

    pub fn render(&self, file: &str, number: usize, message: &str) -> String {
        let title = Group::with_title(Level::ERROR.no_name().primary_title(message));
        let snippet = Snippet::source(&self.line)
            .line_start(number)
            .annotation(AnnotationKind::Primary.span(self.span.clone()));
        let report = match self.far_column {
            None => title.element(snippet.path(file)),
            Some(column) => {
                title.element(Origin::path(file).line(number).char_column(column)).element(snippet)
            }
        };
        Renderer::plain().render(&[report])
    }
}

/// The last place up to `at` where `text` can be cut.
fn boundary(text: &str, at: usize) -> usize {
    (0..=at.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}
