//! What is wrong in an OBJ or MTL file is skipped, as Blender skips it, with one warning for it all.

use std::ops::Range;

use goldraster_base::Error;
use goldraster_base::files::text::span_in;

use super::syntax::ObjText;

#[derive(Default)]
pub(super) struct Skipped {
    /// The place and the words of the one that comes first in the file.
    first: Option<(Range<usize>, String)>,
    count: usize,
}

impl Skipped {
    /// `word` is a part of `source`.
    pub fn add(&mut self, source: &ObjText, word: &str, message: impl FnOnce() -> String) {
        let span = span_in(source.joined, word);
        self.count += 1;
        if self.first.as_ref().is_none_or(|(first, _)| span.start < first.start) {
            self.first = Some((span, message()));
        }
    }

    pub fn join(&mut self, other: Self) {
        self.count += other.count;
        self.first = self.first.take().into_iter().chain(other.first).min_by_key(|it| it.0.start);
    }

    pub fn warning(self, source: &ObjText) -> Option<Error> {
        let (span, mut message) = self.first?;
        match self.count - 1 {
            0 => {}
            1 => message += "; 1 more thing is skipped after it",
            more => message += &format!("; {more} more things are skipped after it"),
        }
        Some(Error::new(message).at(source.path, source.text, span))
    }
}
