//! The file in which a run saves its work. Work that this run does not take over is never lost.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use goldraster::Bake;
use goldraster_base::files::{Guard, Lock, first_free, is_taken, paths::names_in, set_aside};

use crate::report::{Result, note, warn};

pub struct ProgressFile {
    path: PathBuf,
    /// Whether the file stays when the bake is complete.
    pub is_kept: bool,
    holds: Holds,
    _claim: Lock,
}

/// What the file has in it.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    /// Nothing, or this bake's own work.
    OwnWork,
    /// What must outlive this run: the work of another bake, or what an earlier one chose to keep.
    OtherWork,
}

impl ProgressFile {
    /// Refuses the file if another process is at work on it.
    pub fn claim(path: PathBuf, is_kept: bool, guard: &Guard) -> Result<Self> {
        guard.allow(&path, |_| true)?;
        let Some(claim) = Lock::try_on_file(&path)? else {
            let folder = path.parent().unwrap_or(&path).display();
            let help = "wait for it, or choose another folder; --shard divides one bake";
            return Err(format!("another bake is writing to {folder}\nhelp: {help}").into());
        };
        let holds = if is_taken(&path) { Holds::OtherWork } else { Holds::OwnWork };
        Ok(Self { path, is_kept, holds, _claim: claim })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Takes up the work in this file, and in those that were set aside, wherever it fits the bake.
    pub fn resume(&mut self, bake: &mut Bake) {
        let before = bake.progress();
        let loaded = is_taken(&self.path).then(|| bake.resume(&self.path));
        self.set_aside_before().for_each(|path| _ = bake.load_progress(path));
        let has_resumed = bake.progress() > before;
        match loaded {
            Some(Ok(earlier)) if self.is_kept || earlier.was_interrupted => {
                self.holds = Holds::OwnWork;
            }
            Some(Err(error)) if !has_resumed && !bake.is_done() => {
                warn(format_args!("{error}, so the bake starts again; that file is kept"));
            }
            _ => {}
        }
        if has_resumed {
            note(format_args!("resuming at {:.0}%", (bake.progress() * 100.0).floor()));
        }
    }

    pub fn save(&mut self, bake: &Bake) -> Result<()> {
        if self.holds == Holds::OtherWork && is_taken(&self.path) {
            let refuge = first_free(|number| self.refuge(number));
            set_aside(&self.path, &refuge)?;
            note(format_args!(
                "the earlier {} is kept as {}",
                self.path.display(),
                refuge.display()
            ));
        }
        self.holds = Holds::OwnWork;
        Ok(bake.save_progress(&self.path)?)
    }

    /// Deletes what only served to resume a bake that is now written.
    pub fn finish(&self) {
        if !self.is_kept && self.holds == Holds::OwnWork {
            _ = fs::remove_file(&self.path);
        }
    }

    fn refuge(&self, number: u64) -> PathBuf {
        self.path.with_extension(format!("kept-{number}.progress"))
    }

    fn set_aside_before(&self) -> impl Iterator<Item = PathBuf> {
        let number = |name: String| {
            name.strip_suffix(".progress")?.rsplit_once(".kept-")?.1.parse::<u64>().ok()
        };
        let names = names_in(self.path.parent().unwrap_or(&self.path));
        let numbers: BTreeSet<_> = names.into_iter().filter_map(number).collect();
        numbers.into_iter().map(|number| self.refuge(number))
    }
}
