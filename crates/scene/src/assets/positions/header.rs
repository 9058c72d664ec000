//! Where a table's particles start, and what its columns are.

use goldraster_base::files::text::parse_number;
use goldraster_base::{Error, Result};

use super::columns::{Columns, named};
use super::table::{Row, Table, separator_of};

/// How far down the file a header is looked for, comments aside.
pub(super) const TITLE_ROWS: usize = 20;

/// What programs write in place of a number.
const GAPS: [&str; 12] =
    ["nan", "inf", "infinity", "na", "n/a", "#n/a", "null", "nil", "none", "undefined", "?", ""];

/// GameMaker numbers its instances from here.
const FIRST_INSTANCE: f32 = 100_000.0;

const NAME_THEM: &str = "put a header above them that names them, such as `id,x,y`";

/// The columns, and how many rows (titles, comments and the header) lie above the first particle.
pub(super) fn find(table: &Table) -> Result<(Columns, usize)> {
    let plain = || table.rows().enumerate().filter(|(_, row)| !row.is_comment());
    for (at, row) in plain().take(TITLE_ROWS) {
        if let Some(columns) = Columns::named_by(table, &row)? {
            let is_particle =
                |row: &Row| row.cells.len() == columns.count && is_numeric(table, row);
            if let Some((_, lost)) =
                plain().take_while(|it| it.0 < at).find(|it| is_particle(&it.1))
            {
                let error = table.error(&lost, "this row is above the header");
                return Err(error.help("move the header to the top, or start a title with #"));
            }
            return Ok((columns, at + 1));
        }
    }
    let Some((at, first)) = plain().find(|(_, row)| has_numbers(row)) else {
        let error = Error::new("the file has no positions").help("write one `x,y` a line");
        return Err(error.in_file(table.path));
    };
    let mut title = None;
    let mut header = None;
    for row in table.rows().take(at) {
        if !row.is_comment() {
            let count = || plain().filter(|it| it.0 >= at).count().to_string();
            if is_numeric(table, &row) && (row.cells.len() > 1 || row.cells[0] != count()) {
                let error =
                    table.error(&row, "this could be a title or a particle that is mistyped");
                return Err(error.help("write it like the rows below, or start a title with #"));
            }
            title = Some(row);
        } else if let Some(columns) = Columns::named_by(table, &row)? {
            let fits = (first.cells.len()..=first.width).contains(&columns.count);
            header = fits.then_some(columns).or(header);
        }
    }
    header.map_or_else(|| unnamed(table, &first, at, title), Ok).map(|columns| (columns, at))
}

/// Whether this is meant as a position, rather than as a title or a header.
fn has_numbers(row: &Row) -> bool {
    row.cells.len() > 1 && row.cells.iter().any(|cell| parse_number(cell).is_some())
}

/// Whether a line holds nothing but numbers, with brackets or units, and what stands for them.
fn is_numeric(table: &Table, row: &Row) -> bool {
    let line = table.line(row).to_lowercase();
    let is_number = |word: &str| {
        let word = word.trim_matches(|c: char| c.is_whitespace() || "\"()[]{}+-".contains(c));
        let digits = word.trim_end_matches(char::is_alphabetic);
        GAPS.contains(&word)
            || parse_number(digits).is_some() && digits.contains(|c: char| c.is_ascii_digit())
    };
    line.contains(char::is_alphanumeric)
        && line.split(char::from(separator_of(&line))).all(is_number)
}

/// The columns of a table whose `first` particle is row `at`, and whose `title` names no two axes.
fn unnamed(table: &Table, first: &Row, at: usize, title: Option<Row>) -> Result<Columns> {
    let count = first.cells.len();
    let axes: Vec<_> = (0..count).filter(|&column| !first.cells[column].is_empty()).collect();
    let is_contradicted = title.as_ref().is_some_and(|title| {
        (0..3).any(|axis| named(&title.cells, axis).iter().any(|it| axes.get(axis) != Some(it)))
    });
    let is_solid = || title.is_none() && !starts_with_ids(table, at, axes[0]);
    if !is_contradicted && (axes.len() == 2 || axes.len() == 3 && is_solid()) {
        return Ok(Columns { axes, count, are_named: false });
    }
    let message = format!("cannot tell which of these {count} columns are x and y");
    Err(table.error(first, message).help(NAME_THEM))
}

/// Whether a column counts the rows from row `at` on, or holds the ids of instances.
fn starts_with_ids(table: &Table, at: usize, column: usize) -> bool {
    let rows = table.rows().skip(at).filter(|row| !row.is_comment()).take(TITLE_ROWS);
    let ids: Vec<f32> = rows.filter_map(|row| parse_number(row.cell(column))).collect();
    let is_counting = ids.len() > 1 && ids.windows(2).take(2).all(|pair| pair[1] == pair[0] + 1.0);
    let are_instances = ids.iter().all(|id| (FIRST_INSTANCE..2.0 * FIRST_INSTANCE).contains(id));
    ids.iter().take(3).all(|id| id.fract() == 0.0) && is_counting
        || ids.iter().all(|id| id.fract() == 0.0) && are_instances
}
