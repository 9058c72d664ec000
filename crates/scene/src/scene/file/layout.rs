//! A description as the text of a scene file, laid out for people to read and edit.

use goldraster_base::{Error, Result, printable};
use serde::Serialize;

use super::item::{Data, Item};
use super::patch::Patch;
use crate::TileMap;
use crate::description::{Description, FORMAT};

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

/// Writes whole numbers without a point, and tile maps as maps.
fn tidy(item: &Item, patch: &mut Patch) {
    match item.data {
        Data::Real(number, _) if number.to_bits() == f64::from(number as i32).to_bits() => {
            patch.replace(item, number.to_string());
        }
        _ => item.as_list().into_iter().flatten().for_each(|item| tidy(item, patch)),
    }
    for (key, item) in item.entries().filter(|(key, _)| !UNTYPED.contains(key)) {
        match item.as_list().filter(|_| key == "tiles") {
            Some(rows) => tidy_tiles(item, rows, patch),
            None => tidy(item, patch),
        }
    }
}

/// A line for each row. In hexadecimal, the first digit of a turned tile says how it is turned.
fn tidy_tiles(list: &Item, rows: &[Item], patch: &mut Patch) {
    let mut end = list.span().start + 1;
    let mut comma = "";
    for row in rows {
        patch.rewrite(end..row.span().start, format!("{comma}\n    "));
        end = row.span().end;
        comma = ",";
        for tile in row.children() {
            if let Data::Integer(data) = tile.data
                && data >= i64::from(TileMap::MIRROR)
            {
                patch.replace(tile, format!("{data:#x}"));
            }
        }
    }
    patch.insert(end, format!("{comma}\n"));
}

fn comment(text: Option<&str>) -> String {
    printable(text.unwrap_or_default()).lines().map(|line| format!("# {line}\n")).collect()
}

fn unwritable(fault: impl std::fmt::Display) -> Error {
    Error::new(format!("the scene cannot be written as TOML: {fault}"))
}
