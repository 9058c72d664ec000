//! Files in folders, and their names.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use goldraster_base::files::extension;
use goldraster_base::{Error, Result};
use walkdir::WalkDir;

/// The visible files that have one of these extensions, relative to `folder`.
pub fn files_under(folder: &Path, extensions: &[&str]) -> Result<BTreeSet<PathBuf>> {
    let mut files = walk(folder, |folder| !is_hidden(folder))?;
    files.retain(|file| !is_hidden(file) && extensions.contains(&extension(file).as_str()));
    Ok(files)
}

/// Every file, and every folder that is not entered, relative to `folder`. Links are followed.
pub(crate) fn walk(folder: &Path, is_entered: impl Fn(&Path) -> bool) -> Result<BTreeSet<PathBuf>> {
    if folder.is_file() {
        return Err(Error::new("this is a file, but a folder is needed").in_file(folder));
    }
    let mut entries = WalkDir::new(folder).follow_links(true).into_iter();
    let mut files = BTreeSet::new();
    while let Some(entry) = entries.next() {
        let path = match entry {
            Ok(entry) if !entry.file_type().is_dir() => entry.into_path(),
            Ok(entry) if entry.depth() == 0 || is_entered(entry.path()) => continue,
            Ok(entry) => {
                entries.skip_current_dir();
                entry.into_path()
            }
            Err(error) => match (error.path().unwrap_or(folder), error.io_error()) {
                // A link back to a folder that is being read.
                (_, None) => continue,
                // A link to nothing is kept, and fails as a test of its own.
                (link, _) if error.depth() > 0 && !link.exists() => link.to_owned(),
                (path, Some(_)) => {
                    let path = path.to_owned();
                    let cause = error.into_io_error().unwrap_or(ErrorKind::Other.into());
                    return Err(Error::io("read the folder", cause).in_file(path));
                }
            },
        };
        files.extend(path.strip_prefix(folder).map(Path::to_owned));
    }
    Ok(files)
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Unlike `with_extension`, this keeps what follows a dot in the name.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut longer = path.as_os_str().to_owned();
    longer.push(suffix);
    longer.into()
}

/// A path as a test's name: the same on every system, and never leading out of a folder.
pub fn name_of(path: &Path) -> String {
    let parts = path.components().filter(|part| matches!(part, Component::Normal(_)));
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
