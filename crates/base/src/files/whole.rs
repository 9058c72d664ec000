//! Reading and writing whole files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::paths::{locate, names_in, resolved};
use crate::suggest::guess;
use crate::{Error, ErrorKind, Result, limits};

/// The whole of a regular file, found as [`locate`] finds it.
pub fn read_bytes(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    read_bytes_up_to(path.as_ref(), limits::FILE_BYTES)
}

/// Like [`read_bytes`], for a kind of file that has a lower limit.
pub fn read_bytes_up_to(path: &Path, most: u64) -> Result<Vec<u8>> {
    read_located(&locate(path), most).map_err(|error| error.in_file(path))
}

/// How many bytes a file has, or 0 if it cannot be read.
pub fn file_length(path: &Path) -> u64 {
    fs::metadata(locate(path)).map_or(0, |metadata| metadata.len())
}

fn read_located(path: &Path, most: u64) -> Result<Vec<u8>> {
    // Opening a pipe would wait for ever, so look first.
    let metadata = fs::metadata(path).map_err(|error| unreadable(path, error))?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        return Err(Error::new(format!("this is {kind}, not a file")));
    }
    let size = metadata.len();
    if size > most {
        return Err(Error::new(format!("the file has {size} bytes, and the limit is {most}")));
    }
    let bytes = fs::read(path).map_err(|error| unreadable(path, error))?;
    if bytes.starts_with(b"version https://git-lfs") {
        let error = Error::new("this is a Git LFS pointer, not the file that it stands for");
        return Err(error.with_kind(ErrorKind::NotFound).help("run `git lfs pull`"));
    }
    Ok(bytes)
}

fn unreadable(path: &Path, error: io::Error) -> Error {
    if error.kind() != io::ErrorKind::NotFound {
        return Error::io("read the file", error);
    }
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let names = names_in(path.parent().unwrap_or(path));
    let missing = Error::new("no such file").with_kind(ErrorKind::NotFound).caused_by(error);
    missing.help_if(guess(&wanted, names.iter().map(String::as_str)))
}

/// Writes a file whole or not at all, making its folders first. A file that it replaces keeps its
/// permissions, and a link is written through. It replaces anything: ask a [`Guard`](super::Guard).
pub fn write_whole(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
    let path = path.as_ref();
    replace(path, bytes.as_ref()).map_err(|error| unwritable(path, error))
}

/// Gives a file another name, so that a new one can take its place.
pub fn set_aside(path: &Path, refuge: &Path) -> Result<()> {
    rename(path, refuge).map_err(|error| unwritable(refuge, error))
}

pub(super) fn unwritable(path: &Path, error: io::Error) -> Error {
    Error::io("write the file", error).with_kind(ErrorKind::Io).in_file(path)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        // A device or a pipe cannot be replaced, and a folder gives the right error.
        return fs::write(path, bytes);
    }
    let path = resolved(path);
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    // Created as any other file is, since a temporary file is normally private to its owner.
    let file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    fill(file.as_file(), bytes, &path)?;
    rename(&file.into_temp_path(), &path)
}

/// Fills a new file that is to take the place of `old`, and gives it that one's permissions.
pub(super) fn fill(mut file: &File, bytes: &[u8], old: &Path) -> io::Result<()> {
    let permissions = fs::metadata(old).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    file.write_all(bytes)?;
    permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))
}

/// On Windows, a viewer or a virus scanner that has either file open is in the way for a moment.
pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let mut retries = if cfg!(windows) { 20 } else { 0 };
    loop {
        match fs::rename(from, to) {
            Err(_) if retries > 0 => retries -= 1,
            outcome => return outcome,
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}
