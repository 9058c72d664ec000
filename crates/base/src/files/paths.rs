//! Finding files, and telling whether two paths lead to the same one.

use std::path::{Component, Path, PathBuf};

pub use super::listing::names_in;
use super::listing::spelling;

/// The file that Windows would open: if `path` is not there as written, backslashes separate
/// folders and letter case is ignored. A name that matches several files is left as it is.
pub fn locate(path: &Path) -> PathBuf {
    let Some(text) = path.to_str().filter(|_| !path.exists()) else { return path.into() };
    let mut found = PathBuf::new();
    for part in Path::new(&text.replace('\\', "/")).components() {
        let is_missing = matches!(part, Component::Normal(_)) && !found.join(part).exists();
        match is_missing.then(|| spelling(&found, &part.as_os_str().to_string_lossy())).flatten() {
            Some(name) => found.push(name),
            None => found.push(part),
        }
    }
    found
}

/// Whether anything has this name, even a link to nothing.
pub fn is_taken(path: &Path) -> bool {
    resolved(path).symlink_metadata().is_ok()
}

/// The first of the paths, numbered from 1, that is not taken.
pub fn first_free(numbered: impl Fn(u64) -> PathBuf) -> PathBuf {
    (1..).map(numbered).find(|path| !is_taken(path)).unwrap_or_default()
}

/// In lower case, and empty if there is none.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The same for every way of naming a file that is there.
pub fn identity(path: &Path) -> PathBuf {
    let path = locate(path);
    path.canonicalize().unwrap_or(path)
}

/// Where a path leads once its links are followed, even if its end is not there yet.
pub fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
    let mut real = PathBuf::new();
    for part in absolute.components() {
        match part {
            Component::ParentDir => _ = real.pop(),
            _ => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    real
}

/// The way from `folder` to `file`, or all of `file` if they are on different drives.
pub fn relative(file: &Path, folder: &Path) -> String {
    let Some(way) = pathdiff::diff_paths(file, folder).filter(|_| shares_root(file, folder)) else {
        return file.to_string_lossy().into();
    };
    way.iter().map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn shares_root(a: &Path, b: &Path) -> bool {
    a.components().next() == b.components().next()
}
