//! All of a scene's keys: its room's, with its own over them, and then its variant's and settings.

use std::path::PathBuf;

use goldraster_base::{Error, Result};

use super::file::{Document, Tree, overrides};
use super::read::outdated;
use super::room;

/// The keys, and what is amiss in the room. The files of its project that were asked for are added
/// to `files`, even if it fails.
pub(super) fn resolve_noting<'a>(
    document: &'a Document,
    files: &mut Vec<PathBuf>,
) -> Result<(Tree<'a>, Vec<Error>)> {
    let (mut tree, settings) = overrides::split(document)?;
    let (first, rest) = settings.into_iter().partition(room::is_its_setting);
    overrides::apply(&mut tree, first, outdated)?;
    let warnings = match tree.root.get("room") {
        Some(_) => room::fill_in(&mut tree, rest, files)?,
        None => overrides::apply(&mut tree, rest, outdated).map(|()| Vec::new())?,
    };
    Ok((tree, warnings))
}

pub(super) fn resolve(document: &Document) -> Result<Tree<'_>> {
    resolve_noting(document, &mut Vec::new()).map(|(tree, _)| tree)
}
