//! Changes several files together.
//!
//! Every new file is first written beside its place, which is where a disk fills up. Then all the
//! old files are renamed out, and all the new ones in. An error undoes the renames. A kill among
//! them leaves some of the old files or some of the new, and never some of each.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::files::paths::{names_in, resolved};
use crate::files::whole::{fill, rename, unwritable};

/// How the names of files in passing start and end.
const PREFIX: &str = ".goldraster-";
const NEW: &str = ".new";
const OLD: &str = ".old";

/// What becomes of one file.
pub struct FileChange<'a> {
    pub path: PathBuf,
    /// `None` deletes it.
    pub bytes: Option<&'a [u8]>,
    /// Where the old file goes, if it must outlive this.
    pub kept_as: Option<PathBuf>,
}

struct Move<'a> {
    from: PathBuf,
    to: PathBuf,
    /// The name that an error gives.
    path: &'a Path,
}

/// The last step's file is the first to go and the last to come. The caller holds the folder's lock.
pub fn swap(steps: &[FileChange]) -> Result<()> {
    let places: Vec<_> = steps.iter().map(FileChange::place).collect();
    let folders: BTreeSet<_> = places.iter().filter_map(|place| place.parent()).collect();
    // A killed run may have left some.
    folders.iter().for_each(|folder| sweep(folder));
    let outcome = stage(steps, &places).and_then(|moves| perform(&moves));
    folders.iter().for_each(|folder| sweep(folder));
    outcome
}

impl FileChange<'_> {
    /// A link is written through, but deleted or moved as itself.
    fn place(&self) -> PathBuf {
        if self.bytes.is_some() && self.kept_as.is_none() {
            return resolved(&self.path);
        }
        let folder = self.path.parent().unwrap_or(&self.path);
        resolved(folder).join(self.path.file_name().unwrap_or_default())
    }
}

/// Writes the new files, and lists the renames in their order.
fn stage<'a>(steps: &'a [FileChange], places: &[PathBuf]) -> Result<Vec<Move<'a>>> {
    let mut leaving = Vec::new();
    let mut coming = Vec::new();
    for (number, (step, place)) in steps.iter().zip(places).enumerate() {
        let path = step.path.as_path();
        let beside = |ending| place.with_file_name(format!("{PREFIX}{number}{ending}"));
        if place.symlink_metadata().is_ok() {
            let to = step.kept_as.as_deref().map_or_else(|| beside(OLD), resolved);
            leaving.push(Move { from: place.clone(), to, path });
        }
        if let Some(bytes) = step.bytes {
            let from = beside(NEW);
            let write = || fill(&make_folder_for(&from).and_then(File::create_new)?, bytes, place);
            write().map_err(|error| unwritable(path, error))?;
            coming.push(Move { from, to: place.clone(), path });
        }
    }
    Ok(leaving.into_iter().rev().chain(coming).collect())
}

fn perform(moves: &[Move]) -> Result<()> {
    for (done, Move { from, to, path }) in moves.iter().enumerate() {
        let moved = match to.symlink_metadata() {
            Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
            Err(_) => make_folder_for(to).and_then(|to| rename(from, to)),
        };
        if let Err(error) = moved {
            moves[..done].iter().rev().for_each(|undone| _ = rename(&undone.to, &undone.from));
            return Err(unwritable(path, error));
        }
    }
    Ok(())
}

fn make_folder_for(file: &Path) -> io::Result<&Path> {
    fs::create_dir_all(file.parent().unwrap_or(file)).map(|()| file)
}

fn sweep(folder: &Path) {
    let is_in_passing = |name: &String| {
        let rest = name.strip_suffix(NEW).or(name.strip_suffix(OLD));
        rest.and_then(|rest| rest.strip_prefix(PREFIX)).is_some_and(|n| n.parse::<usize>().is_ok())
    };
    for name in names_in(folder).into_iter().filter(is_in_passing) {
        _ = fs::remove_file(folder.join(name));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_that_fails_undoes_those_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let names = ["a", "b", "c", "taken"];
        names.iter().for_each(|name| fs::write(path(name), name).unwrap());
        let steps = [
            FileChange { path: path("a"), bytes: Some(b"new"), kept_as: Some(path("taken")) },
            FileChange { path: path("b"), bytes: None, kept_as: None },
            FileChange { path: path("c"), bytes: Some(b"new"), kept_as: None },
        ];
        assert_eq!(swap(&steps).unwrap_err().file(), Some(&*path("a")));
        assert_eq!(names_in(folder.path()), names);
        assert_eq!(names.map(|name| fs::read_to_string(path(name)).unwrap()), names);
    }
}
