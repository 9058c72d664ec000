//! Particle positions from a CSV file, as a game dumps them or a spreadsheet saves them. No row is
//! dropped and no column chosen by a guess: what could be read in two ways is an error.

mod columns;
mod header;
mod marks;
mod table;

use std::path::Path;

use glam::Vec3;
use goldraster_base::files::read_text;
use goldraster_base::{Error, Result, limits};

use marks::Marks;
use table::{Table, lines};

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
    let table = Table::new(path.as_ref(), &text);
    let too_many = || {
        let message = format!("there are more than {} particles", limits::PARTICLES);
        Error::new(message).in_file(path.as_ref())
    };
    if lines(&text).count() > limits::PARTICLES + header::TITLE_ROWS {
        return Err(too_many());
    }
    let (columns, above) = header::find(&table)?;
    // Ids such as `#7` are comments only among rows that do not start so.
    let has_plain_rows = table.rows().skip(above).any(|row| !row.is_comment());
    let mut marks = Marks::default();
    let mut positions = Vec::new();
    for (number, row) in table.rows().enumerate() {
        columns.check_quotes(&table, &row)?;
        if number < above || row.is_comment() && !columns.takes(&table, &row, has_plain_rows)? {
            continue;
        }
        positions.push(columns.position(&table, &row)?);
        columns.axes.iter().for_each(|&column| marks.note(&row, column));
    }
    marks.check(&table)?;
    if positions.len() > limits::PARTICLES { Err(too_many()) } else { Ok(positions) }
}

/// About how many [`read_positions`] gives, found far more quickly.
pub(crate) fn most_positions(path: &Path) -> usize {
    read_text(path).map_or(0, |text| lines(&text).count().min(limits::PARTICLES))
}
