//! Which columns hold the positions, and reading a row by them.

use glam::Vec3;
use goldraster_base::files::parse_color;
use goldraster_base::files::text::parse_number;
use goldraster_base::{Result, limits};

use super::table::{Row, Table, separator_of};

const AXES: [&str; 3] = ["x", "y", "z"];

/// Words that may stand beside `x`, `y` or `z` in a column's name, the most telling first.
const NAME_WORDS: [&str; 8] =
    ["", "position", "pos", "phyposition", "p", "particle", "coord", "coordinate"];

#[derive(PartialEq)]
pub(super) struct Columns {
    /// Those of x, y and perhaps z.
    pub axes: Vec<usize>,
    /// How many a row has.
    pub count: usize,
    /// Whether a header says what they are.
    pub are_named: bool,
}

/// The columns of a header whose names are those of `axis`, by the most telling word that any has.
pub(super) fn named(header: &[String], axis: usize) -> Vec<usize> {
    let mut by_word = NAME_WORDS.iter().map(|word| with_word(header, axis, word));
    by_word.find(|columns| !columns.is_empty()).unwrap_or_default()
}

fn with_word(header: &[String], axis: usize, word: &str) -> Vec<usize> {
    let spellings = [format!("{word}{}", AXES[axis]), format!("{}{word}", AXES[axis])];
    let is_its = |&column: &usize| {
        let name = header[column].split(['(', '[']).next().unwrap_or_default();
        spellings.contains(&name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), ""))
    };
    (0..header.len()).filter(is_its).collect()
}

impl Columns {
    /// Those that a row names, if it is a header. It may be a comment, as numpy writes it.
    pub fn named_by(table: &Table, row: &Row) -> Result<Option<Self>> {
        let header = if row.is_comment() { &names_in_comment(table.line(row)) } else { &row.cells };
        let pairs = NAME_WORDS.iter().map(|word| [0, 1].map(|axis| with_word(header, axis, word)));
        let Some(pair) = pairs.into_iter().find(|pair| pair.iter().all(|it| !it.is_empty())) else {
            return Ok(None);
        };
        // Beside `x` and `y`, a `pz` that has its own `px` is something else, such as a momentum.
        let is_own =
            |word: &&&str| with_word(header, 0, word).iter().all(|it| pair[0].contains(it));
        let mut depths = NAME_WORDS.iter().filter(is_own).map(|word| with_word(header, 2, word));
        let z = depths.find(|columns| !columns.is_empty()).unwrap_or_default();
        let all: Vec<_> = pair.into_iter().chain([z]).collect();
        match all.iter().position(|columns| columns.len() > 1) {
            Some(_) if row.is_comment() => Ok(None),
            Some(axis) => Err(table
                .error(row, format!("more than one column is named {}", AXES[axis]))
                .help("rename all but one")),
            None => Ok(Some(Self { axes: all.concat(), count: header.len(), are_named: true })),
        }
    }

    pub fn position(&self, table: &Table, row: &Row) -> Result<Vec3> {
        let count = self.count;
        let miscounted =
            |found| table.error(row, format!("this row has {found} columns, not {count}"));
        if row.cells.len() > count {
            let help = "if the numbers have decimal commas, separate the columns with semicolons";
            return Err(miscounted(row.cells.len()).help(help));
        }
        let mut position = Vec3::ZERO;
        for (axis, &column) in self.axes.iter().enumerate() {
            let cell = row.cell(column);
            let message = || format!("expected a finite number for {}, found `{cell}`", AXES[axis]);
            position[axis] = parse_number(cell).ok_or_else(|| table.error(row, message()))?;
        }
        let are_first = self.axes.iter().all(|&column| column < self.axes.len());
        if row.width < count && (table.separator == b' ' || !are_first) {
            return Err(
                miscounted(row.width).help("it cannot be told which is missing; fill it in")
            );
        }
        let is_other =
            |column: &usize| !self.axes.contains(column) && !row.cell(*column).is_empty();
        if !self.are_named && (0..count).any(|column| is_other(&column)) {
            let error = table.error(row, "this row fills a column that the first leaves empty");
            return Err(error.help("put a header above them that names them, such as `id,x,y`"));
        }
        Ok(position)
    }

    /// Whether a row that starts like a comment is a particle, whose first cell is a colour or an id.
    pub fn takes(&self, table: &Table, row: &Row, has_plain_rows: bool) -> Result<bool> {
        let is_other = |it: &Self| it.count == self.count && it.axes != self.axes;
        if Self::named_by(table, row)?.as_ref().is_some_and(is_other) {
            return Err(table
                .error(row, "this header has its columns in another order")
                .help("split the file here"));
        }
        let first = &row.cells[0];
        if row.cells.len() > 1 && parse_color(first).is_some() {
            return Ok(true);
        }
        let is_word =
            first.strip_prefix('#').is_some_and(|it| it.starts_with(char::is_alphanumeric));
        if !is_word || self.position(table, row).is_err() {
            return Ok(false);
        }
        if !has_plain_rows {
            return Ok(true);
        }
        let help = "put a space after a comment's #, and take the # off a particle's first cell";
        Err(table.error(row, "this could be a particle or a comment").help(help))
    }

    /// Refuses a row whose quote was left open, and so holds the rows below.
    pub fn check_quotes(&self, table: &Table, row: &Row) -> Result<()> {
        let is_particle = |line: &str| {
            let inner = table.row(line.split(char::from(table.separator)), row.span.clone());
            let is_number = |row: &Row, column| parse_number(row.cell(column)).is_some();
            inner.is_some_and(|row| self.axes.iter().all(|&column| is_number(&row, column)))
        };
        if row.cells.iter().flat_map(|cell| cell.lines().skip(1)).any(is_particle) {
            let error = table.error(row, "a quote that opens here takes in the rows below");
            return Err(error.help("close it, or remove it"));
        }
        Ok(())
    }
}

/// A comment's words need not be separated as the numbers are, may follow a label, and may have units.
fn names_in_comment(line: &str) -> Vec<String> {
    let line = line.trim_start();
    // `#` may be the name of a column of numbers.
    let line = line.trim_start_matches(['#', '/']).rsplit(": ").next().unwrap_or(line).trim_end();
    let separator = char::from(if line.starts_with('\t') { b'\t' } else { separator_of(line) });
    let names =
        line.trim_end_matches(separator).split(separator).map(|name| name.trim().to_owned());
    let is_column =
        |name: &String| separator != ' ' || !name.is_empty() && !name.starts_with(['(', '[']);
    names.filter(is_column).take(limits::CSV_COLUMNS).collect()
}
