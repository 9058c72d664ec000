//! A result of several files, which appears whole or not at all.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::guard::{Guard, contents};
use super::lock::Lock;
use super::record::Record;
use super::swap::{FileChange, swap};
use crate::files::paths::resolved;
use crate::{Error, ErrorKind, Result};

/// Files to write in a folder. Their names are paths from it, with `/` between the parts.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    /// The name of the file that lists what was written.
    record: Option<&'static str>,
    source: String,
    /// In the order that they appear, so that a scene never comes before its files.
    files: Vec<(String, Vec<u8>)>,
    /// Where files go that would otherwise be refused.
    refuges: BTreeMap<String, String>,
}

/// What [`Folder::write`] did.
#[derive(Debug, Default)]
pub struct Changes {
    /// The files that were new or different.
    pub written: Vec<PathBuf>,
    /// The new places of the files that were moved out of the way.
    pub kept: Vec<PathBuf>,
}

impl Folder {
    /// With no record, it replaces a file only by force.
    pub fn new(path: &Path) -> Self {
        Self {
            path: path.into(),
            record: None,
            source: String::new(),
            files: Vec::new(),
            refuges: BTreeMap::new(),
        }
    }

    /// Lists what it writes in the file `record`. A later result then replaces those files, and one
    /// from the same `source` also deletes those that it has no use for.
    #[must_use]
    pub fn recorded_in(self, record: &'static str, source: &str) -> Self {
        Self { record: Some(record), source: source.into(), ..self }
    }

    /// Adds a file, and gives the path that it will have.
    pub fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> PathBuf {
        let name = name.into();
        let path = self.path.join(&name);
        self.files.push((name, bytes.into()));
        path
    }

    /// If the file `name` is not known to be goldraster's, it moves to `refuge` and stops nothing.
    pub fn keep(&mut self, name: impl Into<String>, refuge: impl Into<String>) {
        self.refuges.insert(name.into(), refuge.into());
    }

    /// Refuses now what [`write`](Self::write) would refuse of files with these names, after long work.
    pub fn check(&self, names: &[String], guard: &Guard) -> Result<()> {
        self.check_places(names, guard)?;
        let record = self.read_record(guard)?;
        let mut names = names.iter().filter(|name| !self.refuges.contains_key(*name));
        names.try_for_each(|name| {
            guard.allow(&self.path.join(name), |old| record.vouches_for(name, old))
        })
    }

    /// Writes all of the files, or none. Another writer of this folder waits for it.
    pub fn write(&self, guard: &Guard) -> Result<Changes> {
        self.check_places(self.files.iter().map(|(name, _)| name), guard)?;
        let _lock = Lock::on_folder(&self.path)?;
        let mut record = self.read_record(guard)?;
        let mut steps = self.clear_leftovers(&mut record, guard);
        for (name, bytes) in &self.files {
            steps.extend(self.replace(name, bytes, &record, guard)?);
        }
        let written = steps.iter().filter(|step| step.bytes.is_some());
        let changes = Changes {
            written: written.map(|step| step.path.clone()).collect(),
            kept: steps.iter().filter_map(|step| step.kept_as.clone()).collect(),
        };

        self.files.iter().for_each(|(name, bytes)| record.insert(name, bytes, &self.source));
        let list = record.to_bytes();
        if let Some(name) = self.record {
            // The last to go and the first to come, so that it vouches for whatever a kill leaves.
            steps.insert(
                0,
                FileChange { path: self.path.join(name), bytes: Some(&list), kept_as: None },
            );
        }
        swap(&steps).map(|()| changes)
    }

    fn check_places<'a>(
        &self,
        names: impl IntoIterator<Item = &'a String>,
        guard: &Guard,
    ) -> Result<()> {
        let real = resolved(&self.path);
        if real.exists() && !real.is_dir() {
            let error = Error::new("cannot write here: this is a file, not a folder");
            return Err(error.with_kind(ErrorKind::Protected).in_file(&self.path));
        }
        names.into_iter().try_for_each(|name| guard.allow_named(&self.path.join(name)))
    }

    fn read_record(&self, guard: &Guard) -> Result<Record> {
        let Some(path) = self.record.map(|name| self.path.join(name)) else {
            return Ok(Record::default());
        };
        guard.allow(&path, |bytes| Record::parse(bytes).is_some())?;
        Ok(contents(&path).and_then(|bytes| Record::parse(&bytes)).unwrap_or_default())
    }

    /// The step that writes a file, unless it is there already.
    fn replace<'a>(
        &self,
        name: &str,
        bytes: &'a [u8],
        record: &Record,
        guard: &Guard,
    ) -> Result<Option<FileChange<'a>>> {
        let path = self.path.join(name);
        let old = contents(&path);
        if old.as_deref() == Some(bytes) {
            return Ok(None);
        }
        let is_stranger = old.is_some_and(|old| !record.vouches_for(name, &old));
        let kept_as = self.refuge(name).filter(|_| is_stranger);
        if kept_as.is_none() {
            guard.allow(&path, |_| !is_stranger)?;
        }
        Ok(Some(FileChange { path, bytes: Some(bytes), kept_as }))
    }

    /// The steps that take away what an earlier result had and this one has not. A file that was
    /// edited is the user's from then on.
    fn clear_leftovers(&self, record: &mut Record, guard: &Guard) -> Vec<FileChange<'static>> {
        let mut names = BTreeSet::from_iter(record.names_from(&self.source));
        names.extend(self.refuges.keys().cloned());
        self.files.iter().for_each(|(name, _)| _ = names.remove(name));
        // Where letter case is ignored, an old name may lead to a file of the new result.
        let staying =
            guard.clone().reading(self.files.iter().map(|(name, _)| self.path.join(name)));
        let mut steps = Vec::new();
        for name in names {
            let path = self.path.join(&name);
            if staying.may_delete(&path, |old| record.vouches_for(&name, old)) {
                steps.push(FileChange { path, bytes: None, kept_as: None });
            } else if self.refuges.contains_key(&name) && staying.may_delete(&path, |_| true) {
                steps.push(FileChange { path, bytes: None, kept_as: self.refuge(&name) });
            }
            record.remove(&name);
        }
        steps
    }

    fn refuge(&self, name: &str) -> Option<PathBuf> {
        self.refuges.get(name).map(|refuge| self.path.join(refuge))
    }
}
