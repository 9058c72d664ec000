//! Parses a `KEY=VALUE` setting.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::overrides::{Change, Key};
use super::syntax::Item;
use crate::{Error, Result};

const QUOTES: [char; 2] = ['"', '\''];

/// More keys than any path of the format has.
const LONGEST_PATH: usize = 16;

/// The change that `text` asks for, with every part of it placed at `span`.
pub(super) fn parse<'a>(text: &'a str, span: &Range<usize>) -> Result<Change<'a>> {
    // A quoted key may hold an equals sign of its own.
    let mut splits = text.match_indices('=').map(|(at, _)| (&text[..at], text[at + 1..].trim()));
    let Some((path, value)) = splits.find_map(|(key, value)| Some((path(key)?, value))) else {
        return Err(Error::new("a setting must be KEY=VALUE").help("for example, camera.fov=45"));
    };
    let path = path.into_iter().map(|key| Spanned::new(span.clone(), key.into())).collect();
    Ok(Change { path, value: Some(place(parse_value(value)?, span)) })
}

/// The parts of a dotted key. Without quotes, a part may hold anything but a dot.
fn path(key: &str) -> Option<Vec<String>> {
    if !key.contains(QUOTES) {
        let parts: Vec<String> = key.split('.').map(|part| part.trim().into()).collect();
        return (parts.len() <= LONGEST_PATH && !parts.contains(&String::new())).then_some(parts);
    }
    let line = format!("{key} = 0");
    let tree = DeTable::parse(&line).ok()?;
    let entries = std::iter::successors(tree.get_ref().iter().next(), |(_, item)| {
        item.get_ref().as_table()?.iter().next()
    });
    Some(entries.map(|(key, _)| key.to_string()).collect())
}

fn parse_value(text: &str) -> Result<DeValue<'_>> {
    match DeValue::parse(text).map(Spanned::into_inner) {
        Err(fault) if text.starts_with(QUOTES) || text.starts_with(['[', '{']) => {
            Err(Error::new(format!("the value is not valid TOML: {}", fault.message()))
                .help("text inside a list or table needs quotes, and the shell must not eat them"))
        }
        Err(_) | Ok(DeValue::Datetime(_)) => Ok(DeValue::String(text.into())),
        Ok(value) => Ok(value),
    }
}

fn place<'a>(value: DeValue<'a>, span: &Range<usize>) -> Item<'a> {
    let moved = |item: Item<'a>| place(item.into_inner(), span);
    let entry =
        |(key, item): (Key<'a>, _)| (Spanned::new(span.clone(), key.into_inner()), moved(item));
    let value = match value {
        DeValue::Array(items) => DeValue::Array(items.into_iter().map(moved).collect()),
        DeValue::Table(table) => DeValue::Table(table.into_iter().map(entry).collect()),
        other => other,
    };
    Spanned::new(span.clone(), value)
}
