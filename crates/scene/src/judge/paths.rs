//! Files in folders, and their names.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::{Error, Result};

/// The visible files that have one of these extensions, relative to `folder`. Links are followed.
pub(super) fn files_under(folder: &Path, extensions: &[&str]) -> Result<BTreeSet<PathBuf>> {
    if folder.is_file() {
        return Err(Error::new("this is a file, but a folder is needed").in_file(folder));
    }
    let walk = WalkDir::new(folder).follow_links(true).into_iter();
    let mut files = BTreeSet::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            Err(error) => match (error.path().unwrap_or(folder), error.io_error()) {
                // A link back to a folder that is being read.
                (_, None) => continue,
                // A link to nothing is kept, and fails as a test of its own.
                (link, _) if error.depth() > 0 && !link.exists() => link.to_owned(),
                (path, Some(cause)) => {
                    return Err(
                        Error::new(format!("cannot read the folder: {cause}")).in_file(path)
                    );
                }
            },
        };
        if !is_hidden(&path) && extensions.iter().any(|wanted| has_extension(&path, wanted)) {
            files.extend(path.strip_prefix(folder).map(Path::to_owned));
        }
    }
    Ok(files)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub(super) fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Unlike `with_extension`, this keeps what follows a dot in the name.
pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut longer = path.as_os_str().to_owned();
    longer.push(suffix);
    longer.into()
}

/// A path as a test's name: the same on every system, and never leading out of a folder.
pub(super) fn name_of(path: &Path) -> String {
    let parts = path.components().filter(|part| matches!(part, Component::Normal(_)));
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
