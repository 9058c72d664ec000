//! Keeps docs/limits.md in step with crates/base/src/limits.rs.

use std::fs::read_to_string;

fn number(digits: &str) -> f64 {
    digits.replace(['_', ','], "").parse().unwrap_or_else(|_| panic!("`{digits}` is no number"))
}

/// The first sentence of each constant's comment, and its value.
fn constants() -> Vec<(String, f64)> {
    let (mut all, mut comment) = (Vec::new(), String::new());
    for line in read_to_string("crates/base/src/limits.rs").unwrap().lines() {
        if let Some(words) = line.strip_prefix("/// ") {
            comment += &format!("{words} ");
        } else if let Some((_, value)) = line.trim_end_matches(';').split_once(" = ") {
            let (count, shift) = value.split_once(" << ").unwrap_or((value, "0"));
            let value = number(count) * f64::from(1 << shift.parse::<u32>().unwrap());
            all.push((std::mem::take(&mut comment).split(". ").next().unwrap().into(), value));
        }
    }
    all
}

fn rows() -> Vec<(String, f64)> {
    let row = |line: &str| {
        let (what, most) = line.strip_prefix("| ")?.strip_suffix(" |")?.split_once(" | ")?;
        let value = match most.split_once(' ') {
            Some((count, "MiB")) => number(count) * f64::from(1 << 20),
            Some((count, "GiB")) => number(count) * f64::from(1 << 30),
            Some(_) => return None,
            None => number(most),
        };
        Some((what.to_owned(), value))
    };
    read_to_string("docs/limits.md").unwrap().lines().filter_map(row).collect()
}

#[test]
fn the_table_has_every_limit_in_order_and_no_other() {
    let (constants, rows) = (constants(), rows());
    constants.iter().zip(&rows).for_each(|(constant, row)| assert_eq!(constant, row));
    assert_eq!(constants.len(), rows.len());
    assert!(rows.len() > 50);
}
