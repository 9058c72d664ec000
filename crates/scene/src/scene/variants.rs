//! `[variants.NAME]`: named sets of overrides, kept in the scene.

use toml::de::{DeTable, DeValue};

use super::overrides::{Change, Key};
use super::syntax::{Item, Source, Value};
use crate::suggest::suggest;
use crate::{Error, Result, limits};

/// The names of a scene's variants, in file order.
pub(super) fn names(source: &Source, tree: &DeTable) -> Result<Vec<String>> {
    let Some(item) = tree.get("variants") else { return Ok(Vec::new()) };
    let variants = Value { source, key: "variants", item }.table("`variants`")?;
    if let Some(extra) = variants.values().nth(limits::VARIANTS) {
        return Err(extra.error(format!("a scene can have at most {} variants", limits::VARIANTS)));
    }
    let name = |variant: Value| {
        variant.table("a variant")?;
        let odd = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
        if variant.key.is_empty() || variant.key.contains(odd) {
            let message = "a variant's name must be fit for a file's name, as its golden bears it";
            return Err(variants.error_at(variant.key, message));
        }
        Ok(variant.key.to_owned())
    };
    variants.values().map(name).collect()
}

/// Removes the variants from `tree`, and returns the changes of the `chosen` one.
pub(super) fn take<'a>(
    source: &Source,
    tree: &mut DeTable<'a>,
    chosen: Option<&str>,
) -> Result<Vec<Change<'a>>> {
    let names = names(source, tree)?;
    let variants = tree.remove("variants");
    let Some(chosen) = chosen else { return Ok(Vec::new()) };
    let Some(variant) = variants.as_ref().and_then(|all| all.get_ref().get(chosen)) else {
        let error = Error::new(format!("there is no variant `{chosen}`")).in_file(&source.path);
        return Err(error.help(suggest(chosen, names.iter().map(String::as_str))));
    };
    let mut changes = Vec::new();
    flatten(variant, &[], &mut changes);
    Ok(changes)
}

/// A variant's tables merge with the scene's, so each value in them is a change of its own.
fn flatten<'a>(item: &Item<'a>, path: &[Key<'a>], changes: &mut Vec<Change<'a>>) {
    let change = |value| Change { path: path.to_vec(), value };
    match item.get_ref() {
        DeValue::Table(table) if table.is_empty() => changes.push(change(None)),
        DeValue::Table(table) => {
            for (key, item) in table {
                flatten(item, &[path, std::slice::from_ref(key)].concat(), changes);
            }
        }
        _ => changes.push(change(Some(item.clone()))),
    }
}
