//! The folder that gets the pictures of failures, and the pages that show them.

use std::fs;
use std::path::{Path, PathBuf};

use goldraster_base::files::paths::names_in;
use goldraster_base::files::{Guard, Lock, Seal, first_free, is_taken, write_whole};
use goldraster_base::{Image, Result};

use crate::paths::name_of;
use crate::verdict::Verdict;
use crate::{golden, report};

/// A picture of a failure.
#[derive(Clone, Copy)]
pub(crate) enum Exhibit {
    Expected,
    Actual,
    Difference,
}

pub(crate) struct Evidence<'a> {
    pub folder: &'a Path,
    pub guard: &'a Guard,
}

impl Evidence<'_> {
    /// Saves a picture of the test `name`: floats as an EXR, and bytes as a PNG.
    pub fn keep(&self, name: &str, exhibit: Exhibit, picture: &Image) -> Result<PathBuf> {
        let path = self.exhibit_path(name, exhibit, if picture.is_float() { "exr" } else { "png" });
        self.guard.allow(&path, |bytes| is_exhibit(bytes, &path))?;
        self.write(&path, Seal::Report.apply(golden::encode(picture, &path)?))?;
        Ok(path)
    }

    /// Removes an earlier run's pictures of the test `name`, which would now mislead.
    pub fn forget(&self, name: &str) {
        for exhibit in [Exhibit::Expected, Exhibit::Actual, Exhibit::Difference] {
            for path in ["png", "exr"].map(|kind| self.exhibit_path(name, exhibit, kind)) {
                if self.guard.may_delete(&path, |bytes| is_exhibit(bytes, &path)) {
                    _ = fs::remove_file(path);
                }
            }
        }
    }

    /// Saves a copy of a golden that is about to be replaced. No run deletes it.
    pub fn keep_replaced(&self, name: &str, extension: &str, bytes: Vec<u8>) -> Result<PathBuf> {
        let path = first_free(|number| self.path(name, &format!(".replaced-{number}.{extension}")));
        self.write(&path, bytes).map(|()| path)
    }

    /// Writes the page of a run's failures, if it has any, and removes the pages that the run
    /// outdates. A page with a failure that it did not judge again, such as another shard's, stays,
    /// and this one then takes the next number.
    pub fn publish(
        &self,
        name: &str,
        title: &str,
        verdicts: &[Verdict],
    ) -> Result<Option<PathBuf>> {
        let is_outdated = |page: &[u8]| report::is_outdated_by(page, title, verdicts);
        if !verdicts.iter().any(|verdict| verdict.outcome.is_failure()) {
            self.remove_pages(name, is_outdated);
            return Ok(None);
        }
        let page = report::page(title, verdicts);
        self.make_folder()?;
        let _lock = Lock::on_folder(self.folder)?;
        self.remove_pages(name, is_outdated);
        let path = first_free(|number| self.page_path(name, number));
        self.write(&path, page).map(|()| Some(path))
    }

    /// Removes those of the numbered pages that `is_done_with` picks by their bytes.
    pub fn remove_pages(&self, name: &str, is_done_with: impl Fn(&[u8]) -> bool) {
        let first = self.page_path(name, 1);
        let stem = first.file_stem().unwrap_or_default().to_string_lossy();
        let number = |file: &String| {
            file.strip_prefix(&*stem)?.strip_prefix('-')?.strip_suffix(".html")?.parse().ok()
        };
        let files = names_in(first.parent().unwrap_or(self.folder));
        for number in files.iter().filter_map(number).chain([1]) {
            let path = self.page_path(name, number);
            if self.guard.may_delete(&path, &is_done_with) {
                _ = fs::remove_file(path);
            }
        }
    }

    fn page_path(&self, name: &str, number: u64) -> PathBuf {
        match number {
            1 => self.path(name, ".html"),
            _ => self.path(name, &format!("-{number}.html")),
        }
    }

    fn exhibit_path(&self, name: &str, exhibit: Exhibit, extension: &str) -> PathBuf {
        let word = match exhibit {
            Exhibit::Expected => "expected",
            Exhibit::Actual => "actual",
            Exhibit::Difference => "diff",
        };
        self.path(name, &format!(".{word}.{extension}"))
    }

    fn path(&self, name: &str, suffix: &str) -> PathBuf {
        self.folder.join(name_of(name.as_ref()) + suffix)
    }

    fn write(&self, path: &Path, bytes: Vec<u8>) -> Result<()> {
        self.make_folder().and_then(|()| write_whole(path, bytes))
    }

    /// A folder that is made for evidence keeps itself out of git.
    fn make_folder(&self) -> Result<()> {
        if is_taken(self.folder) {
            return Ok(());
        }
        write_whole(self.folder.join(".gitignore"), b"*\n")
    }
}

/// At pixel revision 1, evidence had no seal and was written as goldens are.
fn is_exhibit(bytes: &[u8], path: &Path) -> bool {
    Seal::Report.is_on(bytes)
        || (golden::revision(bytes) == Some(1) && golden::is_untouched(bytes, path))
}
