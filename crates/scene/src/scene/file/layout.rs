//! A description as the text of a scene file, laid out for people to read and edit.

use goldraster_base::{Error, Result, printable};
use serde::Serialize;

use super::item::{Data, Item};
use super::patch::Patch;
use crate::TileMap;
use crate::description::{Description, FORMAT};

/// A longer list of lists has a line for each of them.
const LONGEST_LINE: usize = 100;

/// Keys whose values are left as they were given.
const UNTYPED: [&str; 2] = ["variables", "uniforms"];

#[derive(Serialize)]
struct Versioned<'a> {
    format: u32,
    #[serde(flatten)]
    description: &'a Description,
}

pub fn to_toml(description: &Description) -> Result<String> {
    let text = toml::to_string(&Versioned { format: FORMAT, description }).map_err(unwritable)?;
    let root = Item::parse(&text).map_err(unwritable)?;
    let mut patch = Patch::new(&text);
    patch.insert(0, comment(description.comment.as_deref()));
    let tables = |section| root.get(section).into_iter().flat_map(Item::children);
    let materials = description.materials.values().map(|it| &it.comment).zip(tables("materials"));
    let presets = description.presets.values().map(|it| &it.comment).zip(tables("presets"));
    let nodes = description.nodes.iter().map(|it| &it.comment).zip(tables("nodes"));
    for (lines, table) in materials.chain(presets).chain(nodes) {
        let line_start = text[..table.span().start].rfind('\n').map_or(0, |end| end + 1);
        patch.insert(line_start, comment(lines.as_deref()));
    }
    tidy(&root, &mut patch);
    Ok(patch.finish())
}

/// Writes whole numbers without a point, and rows on lines of their own.
fn tidy(item: &Item, patch: &mut Patch) {
    match &item.data {
        &Data::Real(number, _) if number.to_bits() == f64::from(number as i32).to_bits() => {
            patch.replace(item, number.to_string());
        }
        // Only tile data is so large, and its highest digit says how the tile is turned.
        &Data::Integer(data) if data >= i64::from(TileMap::MIRROR) => {
            patch.replace(item, format!("{data:#x}"));
        }
        Data::List(items) => {
            if item.span().len() > LONGEST_LINE && items.iter().all(|row| row.as_list().is_some()) {
                let mut end = item.span().start + 1;
                for (index, row) in items.iter().enumerate() {
                    let comma = if index == 0 { "" } else { "," };
                    patch.rewrite(end..row.span().start, format!("{comma}\n    "));
                    end = row.span().end;
                }
                patch.insert(end, ",\n".into());
            }
            items.iter().for_each(|item| tidy(item, patch));
        }
        _ => {
            let typed = item.entries().filter(|(key, _)| !UNTYPED.contains(key));
            typed.for_each(|(_, item)| tidy(item, patch));
        }
    }
}

fn comment(text: Option<&str>) -> String {
    printable(text.unwrap_or_default()).lines().map(|line| format!("# {line}\n")).collect()
}

fn unwritable(fault: impl std::fmt::Display) -> Error {
    Error::new(format!("the scene cannot be written as TOML: {fault}"))
}
