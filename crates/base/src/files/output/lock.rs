//! Keeps two processes from writing one result at once.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::Result;
use crate::files::paths::resolved;
use crate::files::whole::unwritable;

/// A lock on a hidden file, which is there while the lock is held. The system frees the lock of a
/// process that is killed.
#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    _file: Handle,
}

impl Lock {
    /// Waits for the right to change several files of `folder`, which is made if need be.
    pub fn on_folder(folder: &Path) -> Result<Self> {
        let path = resolved(folder).join(".goldraster.lock");
        let wait = |file: &File| file.lock().map_err(TryLockError::Error);
        Self::take(path, wait).map_err(|error| unwritable(folder, error))
    }

    /// Claims the work that `file` holds. `None` if another process has claimed it.
    pub fn try_on_file(file: &Path) -> Result<Option<Self>> {
        let name = file.file_name().unwrap_or_default().display();
        match Self::take(resolved(&file.with_file_name(format!(".{name}.lock"))), File::try_lock) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            taken => taken.map(Some).map_err(|error| unwritable(file, error)),
        }
    }

    fn take(path: PathBuf, lock: impl Fn(&File) -> Result<(), TryLockError>) -> io::Result<Self> {
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        loop {
            let file = File::options().read(true).append(true).create(true).open(&path)?;
            // Any other error is from a file system that has no locks, where work must go on.
            if let Err(TryLockError::WouldBlock) = lock(&file) {
                return Err(io::ErrorKind::WouldBlock.into());
            }
            // The last holder may have deleted the file while this one waited for it.
            let file = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|named| named == file) {
                return Ok(Self { path, _file: file });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
