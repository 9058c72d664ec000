//! Decides whether a file may be replaced or deleted.

use std::collections::{HashMap, HashSet};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::files::paths::{identity, resolved};
use crate::{Error, ErrorKind, Result, limits};

/// What a piece of work reads, and whether the user forces it. Clones are cheap.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    inputs: Vec<Arc<Inputs>>,
    input_folders: Vec<PathBuf>,
    force: bool,
}

impl Guard {
    /// For work that reads nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds files that the work reads. Under no name are they written, even by force.
    #[must_use]
    pub fn reading(mut self, files: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.inputs.push(Arc::new(Inputs::new(files)));
        self
    }

    /// Adds a folder in which nothing is written, even by force.
    #[must_use]
    pub fn reading_folder(mut self, folder: &Path) -> Self {
        self.input_folders.push(resolved(folder));
        self
    }

    /// Sets whether files are replaced even if they were edited, or are not goldraster's.
    #[must_use]
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// What [`force`](Self::force) set.
    pub fn is_forced(&self) -> bool {
        self.force
    }

    /// Allows writing a file that the user named as the output, unless it is an input.
    pub fn allow_named(&self, path: &Path) -> Result<()> {
        let real = resolved(path);
        if self.inputs.iter().any(|inputs| inputs.contains(&real)) {
            let message = "this is one of the inputs, and goldraster never replaces its input";
            return Err(refusal(path, message).help("choose another place to write"));
        }
        if let Some(folder) = self.input_folders.iter().find(|folder| real.starts_with(folder)) {
            let message =
                format!("goldraster changes nothing in {}, which it reads", folder.display());
            return Err(refusal(path, message).help("choose a place outside it"));
        }
        Ok(())
    }

    /// Allows writing a file whose name goldraster chose. If one is there, `is_ours` tells from its
    /// bytes whether it is as goldraster left it.
    pub fn allow(&self, path: &Path, is_ours: impl FnOnce(&[u8]) -> bool) -> Result<()> {
        self.allow_named(path)?;
        let real = resolved(path);
        match real.symlink_metadata() {
            Err(_) => Ok(()),
            Ok(facts) if facts.is_dir() => {
                Err(refusal(path, "this is a folder, and a file must be written in its place")
                    .help("move it, or choose another place to write"))
            }
            Ok(_) if self.force || contents(&real).is_some_and(|bytes| is_ours(&bytes)) => Ok(()),
            Ok(_) => Err(refusal(path, "this file was edited, or this command did not write it")
                .help("move it, choose another place to write, or use --force to replace it")),
        }
    }

    /// Whether a file that has been left behind may be deleted. Force plays no part, since such a
    /// file is in nobody's way.
    pub fn may_delete(&self, path: &Path, is_ours: impl FnOnce(&[u8]) -> bool) -> bool {
        contents(path).is_some_and(|bytes| is_ours(&bytes)) && self.allow_named(path).is_ok()
    }
}

fn refusal(path: &Path, message: impl Into<String>) -> Error {
    Error::new(message).with_kind(ErrorKind::Protected).in_file(path)
}

/// The bytes of the regular file of exactly this name, if it can be one that goldraster wrote.
pub fn contents(path: &Path) -> Option<Vec<u8>> {
    let path = resolved(path);
    let facts = fs::metadata(&path).ok()?;
    let is_readable = facts.is_file() && facts.len() <= limits::RECOGNISED_BYTES;
    is_readable.then(|| fs::read(path).ok())?
}

/// Files that can be looked up by any of their names.
#[derive(Debug, Default)]
struct Inputs {
    paths: HashSet<PathBuf>,
    /// Hard links agree in these, so few files need be opened to find one.
    by_likeness: HashMap<Likeness, Vec<PathBuf>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Likeness {
    length: u64,
    modified: Option<SystemTime>,
}

impl Inputs {
    fn new(files: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        let mut inputs = Self::default();
        for path in files.into_iter().map(|file| identity(file.as_ref())) {
            if let Some(likeness) = Likeness::of(&path)
                && inputs.paths.insert(path.clone())
            {
                inputs.by_likeness.entry(likeness).or_default().push(path);
            }
        }
        inputs
    }

    fn contains(&self, real: &Path) -> bool {
        let is_same = |input| same_file::is_same_file(input, real).unwrap_or(false);
        let alike = || self.by_likeness.get(&Likeness::of(real)?);
        self.paths.contains(real) || alike().is_some_and(|alike| alike.iter().any(is_same))
    }
}

impl Likeness {
    /// `None` unless it is a regular file.
    fn of(path: &Path) -> Option<Self> {
        let facts = fs::metadata(path).ok().filter(Metadata::is_file)?;
        Some(Self { length: facts.len(), modified: facts.modified().ok() })
    }
}
