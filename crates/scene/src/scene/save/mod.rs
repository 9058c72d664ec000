//! Writes a level's changes into the text of its scene file.

mod changes;
mod edit;
mod scopes;

use std::collections::BTreeMap;
use std::path::Path;

use goldraster_base::files::{encode_like, identity, read_bytes, write_whole};
use goldraster_base::{Error, Result};
use toml_writer::ToTomlValue;

use super::file::{Document, Form, Item, Patch, Paths};
use super::load;
use super::resolve::resolve;
use crate::Level;
pub(super) use changes::changed_keys;
use edit::Edit;
use scopes::{Scope, Scopes};

/// Writes `document` with the changes of `level`. `saved` has what was last saved over its own file.
pub(super) fn save(
    document: &Document,
    saved: &mut Option<Vec<u8>>,
    level: &Level,
    path: &Path,
) -> Result<()> {
    let (Some(file), Form::Text(text, bytes)) = (&document.file, &document.form) else {
        let cure = match document.file {
            Some(_) => "`goldraster import` writes one for a model or a room",
            None => "write the text of `Scene::description`",
        };
        return Err(Error::new("the scene has no scene file to save into").help(cure));
    };
    if document.written()?.get("room").is_some() {
        let error = Error::new(
            "a scene that follows a room cannot be saved, as its nodes are the project's",
        );
        return Err(error
            .in_file(file)
            .help("`goldraster import` writes a copy of the room that can"));
    }
    let is_own = path.exists() && identity(path) == identity(file);
    if is_own && read_bytes(path)? != saved.as_deref().unwrap_or(bytes) {
        let error = Error::new("the file has changed since it was read").in_file(path);
        return Err(error.help("open it again, or save under another name"));
    }
    let in_file = |error: Error| if error.file().is_some() { error } else { error.in_file(path) };
    let (text, root) = with_changes(document, text, level).map_err(in_file)?;
    let mut patch = Patch::new(&text);
    if !is_own {
        for (item, new) in Paths::of(&root).moved(&document.folder, path.parent().unwrap_or(path)) {
            patch.replace(item, new.to_toml_value());
        }
    }
    let bytes = encode_like(bytes, &patch.finish()).map_err(|error| error.in_file(file))?;
    write_whole(path, &bytes)?;
    if is_own {
        *saved = Some(bytes);
    }
    Ok(())
}

/// The new text, and its keys.
fn with_changes(document: &Document, text: &str, level: &Level) -> Result<(String, Item)> {
    let scopes = &Scopes::new(document)?;
    let root = &document.written()?;
    let is_overridden = document.variant.is_some() || !document.settings.is_empty();
    let edited = |usual| {
        let mut patch = Patch::new(text);
        Edit { document, root, scopes, level, usual }.write(&mut patch)?;
        let new = patch.finish();
        let root = Item::parse(&new).map_err(|fault| {
            let why = fault.message();
            Error::new(format!("the changes do not fit the file as it is written: {why}"))
        })?;
        if is_overridden && new != text {
            check_opens(document, &new)?;
        }
        Ok((new, root))
    };
    // A change to what only the variant has, such as its light, has a meaning only there.
    edited(Scope::Base).or_else(|error| match document.variant {
        Some(_) => edited(Scope::Variant).map_err(|_| error),
        None => Err(error),
    })
}

/// Refuses a `new` text that would stop the file from opening as it did.
fn check_opens(old: &Document, new: &str) -> Result<()> {
    for variant in std::iter::once(None).chain(old.variant.clone().map(Some)) {
        let old = Document { variant, settings: Vec::new(), ..old.clone() };
        if let Err(error) =
            open(&Document { form: Form::Text(new.into(), [].into()), ..old.clone() })
            && open(&old).is_ok()
        {
            let message = format!("the saved file would not open: {}", error.message());
            let cure = "a change relies on a variant or a setting; put what it needs in the scene";
            return Err(Error::new(message).help(cure));
        }
    }
    Ok(())
}

fn open(document: &Document) -> Result<()> {
    let mut tree = resolve(document)?;
    tree.root.remove("play");
    load::content(tree, &BTreeMap::new(), &mut Vec::new()).map(drop)
}
