//! The folder that an import fills, and the files that it must spare.

use std::path::{Path, PathBuf};

use goldraster_base::Result;
use goldraster_base::files::{self, Guard};

/// Lists what earlier imports wrote.
const RECORD: &str = ".imported";

pub(super) struct Folder {
    files: files::Folder,
    inputs: Vec<PathBuf>,
}

impl Folder {
    /// What an earlier import of `source` wrote, and this one does not, will be deleted.
    pub fn new(path: &Path, source: &Path) -> Self {
        let source = source.file_name().unwrap_or_default().to_string_lossy();
        Self { files: files::Folder::new(path).recorded_in(RECORD, &source), inputs: Vec::new() }
    }

    /// Gives the path that the file will have.
    pub fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> PathBuf {
        self.files.add(name, bytes)
    }

    /// Refuses to write this file, or anything in this folder, even by force.
    pub fn spare(&mut self, input: &Path) {
        self.inputs.push(input.into());
    }

    pub fn write(self, force: bool) -> Result<()> {
        let guard = Guard::new().force(force).reading(&self.inputs);
        let folders = self.inputs.iter().filter(|input| Path::new(".").join(input).is_dir());
        let guard = folders.fold(guard, |guard, folder| guard.reading_folder(folder));
        self.files.write(&guard).map(drop)
    }
}
