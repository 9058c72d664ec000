//! `[variants.NAME]`: named sets of overrides, kept in the scene.

use goldraster_base::suggest::suggest;
use goldraster_base::{Error, Result, limits};

use super::item::Item;
use super::place::{Place, Tree};
use super::setting::{Key, Setting};

/// The names of a scene's variants, in file order.
pub fn names(tree: &Tree) -> Result<Vec<String>> {
    let Some(variants) = tree.top().get("variants") else { return Ok(Vec::new()) };
    variants.item.as_table().ok_or_else(|| variants.mismatch("a table"))?;
    if let Some(extra) = variants.entries().nth(limits::VARIANTS) {
        return Err(extra.error(format!("a scene can have at most {} variants", limits::VARIANTS)));
    }
    let name = |variant: Place| {
        variant.item.as_table().ok_or_else(|| variant.mismatch("a table"))?;
        let is_odd = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
        if variant.key.is_empty() || variant.key.contains(is_odd) {
            let message = "a variant's name must be fit for a file's name, as its golden bears it";
            return Err(variant.key_error(message));
        }
        Ok(variant.key.to_owned())
    };
    variants.entries().map(name).collect()
}

/// What the document's variant changes.
pub(super) fn settings(tree: &Tree) -> Result<Vec<Setting>> {
    let names = names(tree)?;
    let Some(chosen) = &tree.document.variant else { return Ok(Vec::new()) };
    let Some(variant) = tree.root.find(&["variants", chosen]) else {
        let error = tree.document.whole(Error::new(format!("there is no variant `{chosen}`")));
        return Err(error.help(suggest(chosen, names.iter().map(String::as_str))));
    };
    Ok(flattened(variant))
}

/// What one variant's table changes.
pub(super) fn flattened(variant: &Item) -> Vec<Setting> {
    let mut settings = Vec::new();
    flatten(variant, &[], &mut settings);
    settings
}

/// A variant's tables merge with the scene's, so each value in them is a setting of its own.
fn flatten(item: &Item, path: &[Key], settings: &mut Vec<Setting>) {
    match item.as_table() {
        Some(table) if !table.is_empty() => {
            for (key, item) in table {
                let key = Key { text: key.clone(), origin: item.key_origin };
                flatten(item, &[path, &[key]].concat(), settings);
            }
        }
        Some(_) => settings.push(Setting { path: path.into(), value: None }),
        None => settings.push(Setting { path: path.into(), value: Some(item.clone()) }),
    }
}
