//! Whether the commas and points in a table's numbers mark decimals, as they are read, or thousands.

use goldraster_base::Result;

use super::table::{Row, Table};

const MARKS: [char; 2] = [',', '.'];

/// For the comma and for the point.
#[derive(Default)]
pub(super) struct Marks {
    /// Whether it stands where only a decimal mark can.
    is_decimal: [bool; 2],
    /// The first cell in which it could mark thousands, such as `1,234`.
    doubtful: [Option<(Row, usize)>; 2],
}

impl Marks {
    pub fn note(&mut self, row: &Row, column: usize) {
        for (at, mark) in MARKS.into_iter().enumerate() {
            let Some((whole, rest)) = row.cell(column).split_once(mark) else { continue };
            let whole = whole.trim_start_matches(['-', '+', '−']);
            let is_group = rest.len() == 3 && rest.bytes().all(|byte| byte.is_ascii_digit());
            if is_group && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
                self.doubtful[at].get_or_insert_with(|| (row.clone(), column));
            } else {
                self.is_decimal[at] = true;
            }
        }
    }

    /// A point marks decimals unless the comma does. So does a comma between semicolons, or where
    /// other numbers show it.
    pub fn check(self, table: &Table) -> Result<()> {
        let [commas, points] = self.is_decimal;
        let [comma, point] = self.doubtful;
        let is_continental = commas || table.separator == b';';
        let comma = comma.filter(|_| points || point.is_some() || !is_continental);
        let Some((row, column)) = comma.or(point.filter(|_| commas)) else { return Ok(()) };
        let message =
            format!("the mark in `{}` could be for decimals or thousands", row.cell(column));
        Err(table.error(&row, message).help("write a decimal point, and no separators"))
    }
}
