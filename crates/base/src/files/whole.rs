//! Reading and writing whole files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::paths::{locate, names_in};
use crate::suggest::guess;
use crate::{Error, Result, limits};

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
    let metadata = fs::metadata(path).map_err(|error| unreadable(path, &error))?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        return Err(Error::new(format!("this is {kind}, not a file")));
    }
    let size = metadata.len();
    if size > most {
        return Err(Error::new(format!("the file has {size} bytes, and the limit is {most}")));
    }
    let bytes = fs::read(path).map_err(|error| unreadable(path, &error))?;
    if bytes.starts_with(b"version https://git-lfs") {
        let error = Error::new("this is a Git LFS pointer, not the file that it stands for");
        return Err(error.help("run `git lfs pull`"));
    }
    Ok(bytes)
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    if error.kind() != io::ErrorKind::NotFound {
        return Error::new(format!("cannot read the file: {error}"));
    }
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let names = names_in(path.parent().unwrap_or(path));
    Error::new("no such file").help_if(guess(&wanted, names.iter().map(String::as_str)))
}

/// Writes a file whole or not at all, making its folders first. A file that it replaces keeps its
/// permissions, and a link is written through.
pub fn write_whole(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<()> {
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
