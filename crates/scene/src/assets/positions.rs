//! Particle positions from a CSV file, as a game dumps them or a spreadsheet saves them.

use std::ops::Range;
use std::path::Path;

use glam::Vec3;
use goldraster_base::files::read_text;
use goldraster_base::files::text::{parse_number, span_in};
use goldraster_base::{Error, Result, limits};

/// Words that may stand beside `x`, `y` or `z` in a column's name, the most telling first.
const NAME_WORDS: [&str; 8] =
    ["", "position", "pos", "phyposition", "p", "particle", "coord", "coordinate"];

/// How far down the file a header is looked for.
const TITLE_ROWS: usize = 20;

/// Reads positions from a CSV file, one a row.
///
/// Commas, semicolons, tabs or spaces separate the columns, and with any but commas a number may
/// have a decimal comma. Under a header, the columns named `x`, `y` and perhaps `z` (or `pos_x`
/// and the like) are found among any others. With no header, a row is `x, y` or `x, y, z`.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// use goldraster::{Mesh, glam::Vec2, read_positions};
///
/// let centres = read_positions("scenes/assets/drops.csv")?;
/// let drops = Mesh::sprites(&centres, Vec2::splat(16.0), None)?;
/// assert_eq!(drops.vertices().len(), 4 * centres.len());
/// # Ok::<(), goldraster::Error>(())
/// ```
pub fn read_positions(path: impl AsRef<Path>) -> Result<Vec<Vec3>> {
    let text = read_text(&path)?;
    let table = Table { path: path.as_ref(), text: &text, separator: separator(&text) };
    let (columns, skipped) = table.columns()?;
    if lines(&text).count() > skipped + limits::PARTICLES {
        let message = format!("there are more than {} particles", limits::PARTICLES);
        return Err(Error::new(message).in_file(table.path));
    }
    table.rows().skip(skipped).map(|row| table.position(&row, &columns)).collect()
}

/// How many [`read_positions`] gives at the most, found far more quickly.
pub(crate) fn most_positions(path: &Path) -> usize {
    read_text(path).map_or(0, |text| lines(&text).count().min(limits::PARTICLES))
}

/// By a vote of the last few lines, since a title above the table may hold anything.
fn separator(text: &str) -> u8 {
    let is_number = |word: &str| parse_number(word).is_some() && word.trim_matches(',') == word;
    let vote = |line: &str| {
        let is_spaced = line.contains(' ') && line.split_ascii_whitespace().all(is_number);
        let comma_or_space = if line.contains(',') && !is_spaced { b',' } else { b' ' };
        b";\t|"
            .iter()
            .copied()
            .find(|mark| line.as_bytes().contains(mark))
            .unwrap_or(comma_or_space)
    };
    let votes: Vec<u8> = lines(text).rev().take(9).map(|line| vote(line.trim())).collect();
    let support = |mark: &u8| votes.iter().filter(|&vote| vote == mark).count();
    // The last wins a tie.
    b" ,|\t;".iter().copied().max_by_key(support).unwrap_or(b',')
}

/// The lines that hold something, comments aside.
fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.lines().filter(|line| line.contains(char::is_alphanumeric) && !is_comment(line))
}

/// A spreadsheet's errors start like comments, but stand for a number.
fn is_comment(line: &str) -> bool {
    let errors = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"];
    let line = line.trim_start();
    line.starts_with(['#', '/']) && !errors.iter().any(|error| line.starts_with(error))
}

struct Table<'a> {
    path: &'a Path,
    text: &'a str,
    separator: u8,
}

/// Which columns hold x, y and perhaps z, and how many a row may have.
struct Columns {
    axes: Vec<usize>,
    count: usize,
}

struct Row {
    cells: Vec<String>,
    span: Range<usize>,
}

impl Row {
    /// Whether this is meant as a position, rather than as a title or a header.
    fn has_numbers(&self) -> bool {
        self.cells.len() > 1 && self.cells.iter().any(|cell| parse_number(cell).is_some())
    }

    /// The columns of x, y and perhaps z, if this is a header that names them.
    fn named_axes(&self) -> Option<Vec<usize>> {
        let plain = |cell: &String| {
            let name = cell.split(['(', '[']).next().unwrap_or_default();
            name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
        };
        let names: Vec<String> = self.cells.iter().map(plain).collect();
        NAME_WORDS.iter().find_map(|word| {
            let column = |axis| {
                names
                    .iter()
                    .position(|n| *n == format!("{word}{axis}") || *n == format!("{axis}{word}"))
            };
            let axes: Vec<usize> = ['x', 'y', 'z'].into_iter().map_while(column).collect();
            (axes.len() >= 2).then_some(axes)
        })
    }
}

impl Table<'_> {
    fn rows(&self) -> impl Iterator<Item = Row> {
        let mut reader = csv::ReaderBuilder::new();
        reader.has_headers(false).flexible(true).delimiter(self.separator);
        // Valid text in memory, with rows of any length, cannot fail to be read.
        let records = reader.from_reader(self.text.as_bytes()).into_records().flatten();
        records.filter_map(|record| {
            let rest = self.text.get(record.position()?.byte() as usize..)?;
            let cells = record.iter().map(|cell| cell.trim().trim_matches('"').to_owned());
            let mut cells: Vec<_> = cells
                .filter(|cell| self.separator != b' ' || !cell.is_empty())
                .take(limits::CSV_COLUMNS)
                .collect();
            while cells.pop_if(|cell| cell.is_empty()).is_some() {}
            if is_comment(cells.first()?) {
                return None;
            }
            let line = rest.lines().find(|line| !line.is_empty()).unwrap_or(rest);
            Some(Row { cells, span: span_in(self.text, line) })
        })
    }

    /// The columns, and how many rows (titles and the header) lie above the first position.
    fn columns(&self) -> Result<(Columns, usize)> {
        for (above, row) in self.rows().enumerate().take(TITLE_ROWS) {
            if let Some(axes) = row.named_axes() {
                return Ok((Columns { axes, count: row.cells.len() }, above + 1));
            }
        }
        match self.rows().enumerate().find(|(_, row)| row.has_numbers()) {
            Some((above, first)) => Ok((self.unnamed_columns(&first, above)?, above)),
            None => Err(Error::new("the file has no positions")
                .help("write one `x,y` a line")
                .in_file(self.path)),
        }
    }

    fn unnamed_columns(&self, first: &Row, above: usize) -> Result<Columns> {
        let count = first.cells.len();
        let axes: Vec<_> = (0..count).filter(|&at| !first.cells[at].is_empty()).collect();
        let leading = self.rows().skip(above).take(4).map(|row| parse_number(&row.cells[0]));
        let leading: Vec<f32> = leading.flatten().collect();
        let is_numbered =
            [[0.0, 1.0, 2.0], [1.0, 2.0, 3.0]].iter().any(|ids| leading.starts_with(ids));
        if axes.len() == 2 || axes.len() == 3 && above == 0 && !is_numbered {
            return Ok(Columns { axes, count });
        }
        Err(self
            .error(first, format!("cannot tell which of these {count} columns are x and y"))
            .help("put a header above them that names them, such as `id,x,y`"))
    }

    fn position(&self, row: &Row, columns: &Columns) -> Result<Vec3> {
        if row.cells.len() > columns.count {
            let message =
                format!("this row has {} columns, not {}", row.cells.len(), columns.count);
            let help = "if the numbers have decimal commas, separate the columns with semicolons";
            return Err(self.error(row, message).help(help));
        }
        let mut position = Vec3::ZERO;
        for (axis, &column) in columns.axes.iter().enumerate() {
            let name = ["x", "y", "z"][axis];
            let cell = row.cells.get(column).map_or("", |cell| cell);
            let wrong =
                || self.error(row, format!("expected a finite number for {name}, found `{cell}`"));
            position[axis] = parse_number(cell).ok_or_else(wrong)?;
            if self.separator == b','
                && cell.rsplit_once(',').is_some_and(|(_, tail)| tail.len() == 3)
            {
                let message = format!("the comma in `{cell}` could mark decimals or thousands");
                return Err(self
                    .error(row, message)
                    .help("write a decimal point, and no separators"));
            }
        }
        Ok(position)
    }

    fn error(&self, row: &Row, message: String) -> Error {
        Error::new(message).at(self.path, self.text, row.span.clone())
    }
}
