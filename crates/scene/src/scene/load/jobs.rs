//! Slow work that loading puts off, so that all of it can run in parallel.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use goldraster_base::files::identity;
use goldraster_base::suggest::suggest;
use goldraster_base::{Error, Result};
use rayon::prelude::*;

use crate::scene::file::{Name, Place};

/// Loading one image, or making one mesh. It may leave warnings and name further files.
type Work<'a, T> = Box<dyn FnOnce(&mut Notes) -> Result<T> + Send + 'a>;

struct Job<'a, T> {
    asked_by: Place<'a>,
    file: Option<PathBuf>,
    work: Work<'a, T>,
    /// Whether it has its result, and reads its file no more.
    is_settled: bool,
}

/// What loading has to tell besides its result.
#[derive(Default)]
pub struct Notes {
    pub files: Vec<PathBuf>,
    pub warnings: Vec<Error>,
}

/// Jobs in the order that they were asked for. Each is known by its place in that order.
pub struct Jobs<'a, T> {
    jobs: Vec<Job<'a, T>>,
    /// The job for each file and way of reading it.
    by_file: HashMap<(PathBuf, String), usize>,
}

/// The results of some jobs, with the value that asked for each.
pub struct Done<'a, T> {
    pub results: Vec<T>,
    pub failure: Option<(Place<'a>, Error)>,
    pub notes: Notes,
}

impl<T> Default for Jobs<'_, T> {
    fn default() -> Self {
        Self { jobs: Vec::new(), by_file: HashMap::new() }
    }
}

impl<'a, T: Send> Jobs<'a, T> {
    pub fn add(
        &mut self,
        asked_by: Place<'a>,
        work: impl FnOnce() -> Result<T> + Send + 'a,
    ) -> usize {
        self.add_noting(asked_by, |_| work())
    }

    /// Like [`add`](Self::add), for work that has more to tell.
    pub fn add_noting(
        &mut self,
        asked_by: Place<'a>,
        work: impl FnOnce(&mut Notes) -> Result<T> + Send + 'a,
    ) -> usize {
        self.jobs.push(Job { asked_by, file: None, work: Box::new(work), is_settled: false });
        self.jobs.len() - 1
    }

    /// Adds the reading of the file that `name` names, unless it is already read in that `way`.
    pub fn add_file(
        &mut self,
        name: Name<'a>,
        way: String,
        read: impl FnOnce(&Path, &mut Notes) -> Result<T> + Send + 'a,
    ) -> Result<usize> {
        let path = name.path()?;
        let same_file = (identity(&path), way);
        let index = *self.by_file.entry(same_file).or_insert(self.jobs.len());
        match self.jobs.get_mut(index) {
            Some(job) if name.at.item.origin < job.asked_by.item.origin => job.asked_by = name.at,
            Some(_) => {}
            None => {
                let file = Some(path.clone());
                let work = Box::new(move |notes: &mut Notes| read(&path, notes));
                self.jobs.push(Job { asked_by: name.at, file, work, is_settled: false });
            }
        }
        Ok(index)
    }

    /// The file that a job reads, and the first value that names it.
    pub fn file(&self, index: usize) -> Option<(Place<'a>, &Path)> {
        Some((self.jobs[index].asked_by, self.jobs[index].file.as_deref()?))
    }

    /// Spares a job its work.
    pub fn settle(&mut self, index: usize, result: T)
    where
        T: 'a,
    {
        self.jobs[index].work = Box::new(|_| Ok(result));
        self.jobs[index].is_settled = true;
    }

    /// Runs every job, and keeps the failure that comes first in the scene. A file that is
    /// missing may be a slip for one of the `declared` names.
    pub fn run(self, declared: &[&str]) -> Done<'a, T> {
        // Guessing at the name of one that is missing reads its whole folder, so that is done once.
        let is_missing =
            |job: &Job<T>| !job.is_settled && job.file.as_ref().is_some_and(|file| !file.exists());
        let (mut missing, mut jobs): (Vec<_>, Vec<_>) = self.jobs.into_iter().partition(is_missing);
        missing.sort_by_key(|job| job.asked_by.item.origin);
        let skipped = missing.split_off(missing.len().min(1));
        jobs.extend(missing);

        let run = |Job { asked_by, file, work, .. }: Job<'a, T>| {
            let mut notes = Notes { files: file.iter().cloned().collect(), warnings: Vec::new() };
            let result = work(&mut notes);
            (asked_by, file, notes, result)
        };
        let outcomes: Vec<_> = jobs.into_par_iter().with_max_len(1).map(run).collect();
        let mut results = Vec::new();
        let mut failures = Vec::new();
        let mut all = Notes::default();
        for (asked_by, file, notes, result) in outcomes {
            all.files.extend(notes.files);
            all.warnings.extend(notes.warnings);
            match result {
                Ok(result) => results.push(result),
                Err(error) => failures.push((asked_by, file, error)),
            }
        }
        all.files.extend(skipped.into_iter().filter_map(|job| job.file));
        let first = failures.into_iter().min_by_key(|(asked_by, ..)| asked_by.item.origin);
        let failure = first.map(|(asked_by, file, error)| {
            (asked_by, file.and_then(|file| undeclared(asked_by, &file, declared)).unwrap_or(error))
        });
        Done { results, failure, notes: all }
    }
}

/// Where there is no such file, `name` may be a slip for a declared name.
fn undeclared(name: Place, file: &Path, declared: &[&str]) -> Option<Error> {
    let written = name.text().ok()?;
    let is_path = ["file", "faces"].contains(&name.key);
    (!is_path && file.extension().is_none() && !file.exists()).then(|| {
        Error::new(format!("`{written}` is neither declared in the scene nor a file"))
            .help(suggest(written, declared.iter().copied()))
    })
}
