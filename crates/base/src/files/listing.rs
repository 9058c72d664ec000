//! The names in a folder. A scene may ask for thousands of them in another letter case, so a folder
//! is read again only when it has changed.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// With so many remembered, all are forgotten.
const MOST_FOLDERS: usize = 1024;

/// By each folder's absolute path.
static LISTINGS: LazyLock<Mutex<HashMap<PathBuf, Arc<Listing>>>> = LazyLock::new(Mutex::default);

struct Listing {
    modified: SystemTime,
    /// Each name by its lower case; `None` where several share that.
    names: HashMap<String, Option<String>>,
}

/// In sorted order, and none if the folder cannot be read.
pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|e| e.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// The one name in `folder` that is `name` but for letter case.
pub(super) fn spelling(folder: &Path, name: &str) -> Option<String> {
    listing(folder)?.names.get(&name.to_lowercase())?.clone()
}

fn listing(folder: &Path) -> Option<Arc<Listing>> {
    let folder = std::path::absolute(Path::new(".").join(folder)).ok()?;
    let now = SystemTime::now();
    let modified = fs::metadata(&folder).and_then(|facts| facts.modified()).ok()?;
    let mut all = LISTINGS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = all.get(&folder).filter(|known| known.modified == modified) {
        return Some(known.clone());
    }
    let mut names = HashMap::new();
    for name in names_in(&folder) {
        names.entry(name.to_lowercase()).and_modify(|other| *other = None).or_insert(Some(name));
    }
    let listing = Arc::new(Listing { modified, names });
    if is_settled(modified, now) {
        if all.len() == MOST_FOLDERS {
            all.clear();
        }
        all.insert(folder, listing.clone());
    }
    Some(listing)
}

/// Whether any change after `now` would give a folder another time than it has. A file system's
/// clock moves in steps: of some milliseconds, or of up to two seconds if it keeps no fractions.
fn is_settled(modified: SystemTime, now: SystemTime) -> bool {
    let has_fraction = modified.duration_since(UNIX_EPOCH).is_ok_and(|it| it.subsec_nanos() > 0);
    let step = Duration::from_millis(if has_fraction { 20 } else { 2000 });
    now.duration_since(modified).unwrap_or_else(|ahead| ahead.duration()) > step
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_read_once_until_it_changes() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("Wall.png"), "").unwrap();
        let long_ago = UNIX_EPOCH + Duration::from_secs(1000);
        fs::File::open(folder).unwrap().set_modified(long_ago).unwrap();
        assert_eq!(spelling(folder, "WALL.PNG").as_deref(), Some("Wall.png"));
        assert_eq!(spelling(folder, "ROOF.PNG"), None);
        assert!(Arc::ptr_eq(&listing(folder).unwrap(), &listing(folder).unwrap()));

        // Changes that follow each other at once are all seen.
        for name in ["roof.png", "door.png", "gate.png"] {
            fs::write(folder.join(name), "").unwrap();
            assert_eq!(spelling(folder, &name.to_uppercase()).as_deref(), Some(name));
        }
    }
}
