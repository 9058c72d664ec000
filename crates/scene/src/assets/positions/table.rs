//! The rows and cells of a CSV file.

use std::ops::Range;
use std::path::Path;

use goldraster_base::files::text::{parse_number, span_in};
use goldraster_base::{Error, limits};

pub(super) struct Table<'a> {
    pub path: &'a Path,
    text: &'a str,
    pub separator: u8,
}

#[derive(Clone)]
pub(super) struct Row {
    /// Without the empty ones at its end.
    pub cells: Vec<String>,
    /// How many it has with those.
    pub width: usize,
    pub span: Range<usize>,
}

impl Row {
    pub fn is_comment(&self) -> bool {
        is_comment(&self.cells[0])
    }

    /// Empty if the row is shorter.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }
}

impl<'a> Table<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Self {
        Self { path, text, separator: separator(text) }
    }

    /// Those that hold something, comments among them.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let mut reader = csv::ReaderBuilder::new();
        reader.has_headers(false).flexible(true).delimiter(self.separator);
        // Valid text in memory, with rows of any length, cannot fail to be read.
        let records = reader.from_reader(self.text.as_bytes()).into_records().flatten();
        records.filter_map(|record| {
            let rest = self.text.get(record.position()?.byte() as usize..)?;
            let line = rest.lines().find(|line| !line.is_empty()).unwrap_or(rest);
            self.row(record.iter(), span_in(self.text, line))
        })
    }

    /// `None` if it holds nothing.
    pub fn row<'c>(&self, cells: impl Iterator<Item = &'c str>, span: Range<usize>) -> Option<Row> {
        let cells = cells.map(|cell| cell.trim().trim_matches('"').to_owned());
        let cells = cells.filter(|cell| self.separator != b' ' || !cell.is_empty());
        let mut cells: Vec<_> = cells.take(limits::CSV_COLUMNS).collect();
        let width = cells.len();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        (!cells.is_empty()).then_some(Row { cells, width, span })
    }

    /// The first line of a row, as it is written.
    pub fn line(&self, row: &Row) -> &'a str {
        &self.text[row.span.clone()]
    }

    pub fn error(&self, row: &Row, message: impl Into<String>) -> Error {
        Error::new(message).at(self.path, self.text, row.span.clone())
    }
}

/// By a vote of the last few lines, since a title above the table may hold anything.
fn separator(text: &str) -> u8 {
    let mut votes: Vec<u8> = lines(text).rev().take(9).map(separator_of).collect();
    if votes.is_empty() {
        votes.extend(text.lines().rfind(|line| !line.trim().is_empty()).map(separator_of));
    }
    let support = |mark: &u8| votes.iter().filter(|&vote| vote == mark).count();
    // The last wins a tie.
    b" ,|\t;".iter().copied().max_by_key(support).unwrap_or(b',')
}

pub(super) fn separator_of(line: &str) -> u8 {
    let line = line.trim();
    let is_number = |word: &str| parse_number(word).is_some() && word.trim_matches(',') == word;
    let is_spaced = line.contains(' ') && line.split_ascii_whitespace().all(is_number);
    let comma_or_space = if line.contains(',') && !is_spaced { b',' } else { b' ' };
    b";\t|".iter().copied().find(|mark| line.as_bytes().contains(mark)).unwrap_or(comma_or_space)
}

/// The lines that hold something, comments aside.
pub(super) fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.lines().filter(|line| line.contains(char::is_alphanumeric) && !is_comment(line))
}

/// A spreadsheet's errors start like comments, but stand for a number.
fn is_comment(line: &str) -> bool {
    let errors = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"];
    let line = line.trim_start();
    let is_marked = line.starts_with('#') || line.starts_with("//");
    is_marked && !errors.iter().any(|error| line.starts_with(error))
}
