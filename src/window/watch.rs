//! Notices when files change.
//!
//! It looks them up by name a few times a second. Unlike the system's notifications, that survives
//! an editor that saves by renaming or deleting, and works on network drives.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

pub(super) const PERIOD: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Watch {
    files: Vec<(PathBuf, Option<Stamp>)>,
    next_look: Duration,
    is_changing: bool,
}

#[derive(PartialEq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// Catches a copy that keeps its original's length and date.
    touched: (i64, i64),
}

impl Watch {
    /// Watches these files from now on. One that was watched before keeps its last known state,
    /// so a save while they were being read is not missed.
    pub fn follow(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        let mut known: BTreeMap<_, _> = self.files.drain(..).collect();
        for file in files.into_iter().collect::<BTreeSet<_>>() {
            let state = known.remove(&file).unwrap_or_else(|| stamp(&file));
            self.files.push((file, state));
        }
    }

    /// True once after a change, as soon as the files have held still for one look, which lets an
    /// editor finish saving.
    pub fn has_changed(&mut self, now: Duration) -> bool {
        if now < self.next_look {
            return false;
        }
        let was_changing = std::mem::take(&mut self.is_changing);
        for (file, known) in &mut self.files {
            let state = stamp(file);
            self.is_changing |= state != *known;
            *known = state;
        }
        self.next_look = now + if self.is_changing { PERIOD / 4 } else { PERIOD };
        was_changing && !self.is_changing
    }
}

fn stamp(file: &Path) -> Option<Stamp> {
    let facts = fs::metadata(file).ok()?;
    #[cfg(unix)]
    let touched = {
        use std::os::unix::fs::MetadataExt;
        (facts.ctime(), facts.ctime_nsec())
    };
    #[cfg(not(unix))]
    let touched = (0, 0);
    Some(Stamp { length: facts.len(), modified: facts.modified().ok(), touched })
}
