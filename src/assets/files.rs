//! Finding, reading and writing whole files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use crate::{Error, Result, limits};

/// The whole of a regular file, found as [`locate`] finds it.
pub(crate) fn read_bytes(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    let path = path.as_ref();
    read_located(&locate(path)).map_err(|error| error.in_file(path))
}

fn read_located(path: &Path) -> Result<Vec<u8>> {
    // Opening a pipe would wait for ever, so look first.
    let metadata = fs::metadata(path).map_err(|error| unreadable(path, &error))?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        return Err(Error::new(format!("this is {kind}, not a file")));
    }
    let (size, most) = (metadata.len(), limits::FILE_BYTES);
    if size > most {
        return Err(Error::new(format!("the file has {size} bytes, and the limit is {most}")));
    }
    fs::read(path).map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    if error.kind() != io::ErrorKind::NotFound {
        return Error::new(format!("cannot read the file: {error}"));
    }
    let wanted = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let distance = |name: &String| strsim::damerau_levenshtein(&name.to_lowercase(), &wanted);
    let nearest = names_in(path.parent().unwrap_or(path)).into_iter().min_by_key(distance);
    match nearest.filter(|name| distance(name) <= wanted.len() / 3) {
        Some(name) => Error::new("no such file").help(format!("did you mean `{name}`?")),
        None => Error::new("no such file"),
    }
}

/// The file that Windows would open: if `path` is not there as written, backslashes separate
/// folders and letter case is ignored. A name that matches several files is left as it is.
pub(crate) fn locate(path: &Path) -> PathBuf {
    let Some(text) = path.to_str().filter(|_| !path.exists()) else { return path.into() };
    let mut found = PathBuf::new();
    for part in Path::new(&text.replace('\\', "/")).components() {
        let mut matches = Vec::new();
        if matches!(part, Component::Normal(_)) && !found.join(part).exists() {
            let wanted = part.as_os_str().to_string_lossy().to_lowercase();
            matches.extend(names_in(&found).into_iter().filter(|n| n.to_lowercase() == wanted));
        }
        match matches.as_slice() {
            [only] => found.push(only),
            _ => found.push(part),
        }
    }
    found
}

/// In sorted order, and none if the folder cannot be read.
pub(super) fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|e| e.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// Writes a file whole or not at all, making its folders first. A file that it replaces keeps its
/// permissions, and a link is written through.
pub(crate) fn write_whole(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    let path = path.as_ref();
    replace(path, bytes.as_ref())
        .map_err(|error| Error::new(format!("cannot write the file: {error}")).in_file(path))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    match &existing {
        // A device or a pipe cannot be replaced, and a folder gives the right error.
        Some(existing) if !existing.is_file() => return fs::write(path, bytes),
        Some(existing) if existing.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Created as any other file is, since a temporary file is normally private to its owner.
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    file.as_file_mut().write_all(bytes)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    rename(&file.into_temp_path(), &path)
}

/// On Windows, a viewer or a virus scanner that has either file open is in the way for a moment.
fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let mut retries = if cfg!(windows) { 20 } else { 0 };
    loop {
        match fs::rename(from, to) {
            Err(_) if retries > 0 => retries -= 1,
            outcome => return outcome,
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}
