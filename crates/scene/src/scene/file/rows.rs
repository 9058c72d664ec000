//! The rows of a tile map. TOML's parser takes some hundred bytes for each number, so a list that
//! holds nothing but plain whole numbers is hidden from it, and kept as its text.

use std::ops::Range;

/// A text without its rows.
pub struct Blanked {
    /// With spaces between each row's brackets, so that all else keeps its place.
    pub text: String,
    /// Each row's bytes, brackets included, in order. One may turn out to lie in a string.
    pub rows: Vec<Range<usize>>,
}

/// `None` if there are no rows.
pub fn blank(text: &str) -> Option<Blanked> {
    let rows: Vec<_> =
        text.match_indices("tiles").flat_map(|(at, _)| rows_after(text, at)).collect();
    let mut blanked = (!rows.is_empty()).then(|| text.to_owned())?;
    for row in &rows {
        blanked.replace_range(row.start + 1..row.end - 1, &" ".repeat(row.len() - 2));
    }
    Some(Blanked { text: blanked, rows })
}

/// The rows of the key `tiles` that starts here, up to the first that has anything unusual.
fn rows_after(text: &str, key: usize) -> Vec<Range<usize>> {
    let past = |at: usize, mark: char| {
        let rest = text[at..].trim_ascii_start().strip_prefix(mark)?;
        Some(text.len() - rest.len())
    };
    let row_at = |at: usize| {
        let start = past(at, '[')? - 1;
        let end = start + text[start + 1..].find(['[', ']', '='])? + 2;
        let is_plain =
            text[..end].ends_with(']') && numbers(&text[start..end]).all(|it| it.is_some());
        is_plain.then_some(start..end)
    };
    let first = past(key + "tiles".len(), '=').and_then(|at| row_at(past(at, '[')?));
    std::iter::successors(first, |last| row_at(past(last.end, ',')?)).collect()
}

/// Each number of a row, with its bytes in it; `None` for anything else.
pub fn numbers(row: &str) -> impl Iterator<Item = Option<(i64, Range<usize>)>> {
    const BLANK: [char; 3] = [' ', '\t', '\n'];
    let inside = row[1..row.len() - 1].trim_end_matches(BLANK);
    let mut next = 1;
    inside.split_terminator(',').map(move |field| {
        let end = next + field.trim_end_matches(BLANK).len();
        let word = field.trim_matches(BLANK);
        next += field.len() + 1;
        Some((number(word)?, end - word.len()..end))
    })
}

/// Decimal or hexadecimal, and only as TOML allows.
fn number(word: &str) -> Option<i64> {
    if let Some(digits) = word.strip_prefix("0x") {
        let is_unsigned = !digits.starts_with(['+', '-']);
        return i64::from_str_radix(digits, 16).ok().filter(|_| is_unsigned);
    }
    let digits = word.trim_start_matches(['+', '-']);
    word.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0'))
}

#[cfg(test)]
mod tests {
    use crate::scene::file::Item;

    #[test]
    fn rows_are_read_as_the_parser_reads_them() {
        let rows = [
            "[1, 2,3 ]",
            "[ ]",
            "[,]",
            "[1,]",
            "[1,,]",
            "[1 2]",
            "[01]",
            "[-0, +7]",
            "[--1]",
            "[0x1f]",
            "[0x-1]",
            "[0X1]",
            "[1_0]",
            "[1.5]",
            "[\n1,\n]",
            "[1, # 2]\n3]",
            "[[1]]",
            "[1",
            "[1\r]",
            "[9999999999]",
            "[é]",
        ];
        for row in rows {
            let list = format!("tiles = [[4], {row}, [5]]");
            for text in [list.clone(), format!("a = '''{list}'''"), format!("a.b{list}")] {
                let found = Item::parse(&text).map(|it| it.to_value());
                assert_eq!(found.ok(), toml::from_str(&text).ok(), "{text}");
            }
        }
    }

    #[test]
    fn a_row_keeps_its_text_and_its_numbers_keep_their_places() {
        let text = "tiles = [\n    [1, 0x20 ,-3],\n]";
        let root = Item::parse(text).unwrap();
        let row = root.find(&["tiles", "0"]).unwrap();
        assert!(row.integers().unwrap().eq([1, 32, -3]));
        let written = row.as_list().unwrap().iter().map(|number| &text[number.span()]);
        assert!(written.eq(["1", "0x20", "-3"]));
    }
}
