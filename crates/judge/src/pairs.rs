//! Pairs the pictures of two folders by their names.

use std::path::{Path, PathBuf};

use goldraster_base::files::{Extent, PictureName, Seal, contents, is_taken};
use goldraster_base::{Error, Result};

use crate::paths::{name_of, walk};

/// What two folders hold. Every file in either is in one of the two lists.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Pairs {
    /// In the order of their names.
    pub pictures: Vec<Pair>,
    /// The files that are not compared.
    pub skipped: Vec<PathBuf>,
}

/// A picture's place in both folders. One of the two may be missing.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Pair {
    /// Its path from either folder.
    pub name: String,
    /// Its path in the first.
    pub expected: PathBuf,
    /// Its path in the second.
    pub actual: PathBuf,
}

impl Pairs {
    /// Hidden pictures count, and so do those of a kind that cannot be read, unless both files have
    /// the same bytes.
    pub fn of_folders(expected: &Path, actual: &Path) -> Result<Self> {
        let is_entered = |folder: &Path| !folder.ends_with(".git");
        let mut files = walk(expected, is_entered)?;
        files.extend(walk(actual, is_entered)?);
        let mut pairs = Self::default();
        for file in files {
            let name = name_of(&file);
            let pair = Pair { name, expected: expected.join(&file), actual: actual.join(&file) };
            if pair.is_compared() {
                pairs.pictures.push(pair);
            } else {
                let sides = [pair.expected, pair.actual].into_iter();
                pairs.skipped.extend(sides.filter(|side| is_taken(side)));
            }
        }
        if pairs.pictures.is_empty() {
            let [a, b] = [expected, actual].map(Path::display);
            let error = Error::new(format!("there are no pictures in {a} or {b}"));
            return Err(error.help("PNG, EXR, BMP and JPEG are compared"));
        }
        Ok(pairs)
    }
}

impl Pair {
    fn is_compared(&self) -> bool {
        let sides = [&self.expected, &self.actual];
        // macOS keeps a file's attributes under such a name.
        let name = self.actual.file_name().unwrap_or_default();
        let is_sidecar = name.as_encoded_bytes().starts_with(b"._");
        // A report folder may lie in one of the two.
        let is_evidence = || {
            let is_sealed =
                |side: &&PathBuf| contents(side).is_some_and(|it| Seal::Report.is_on(&it));
            sides.iter().any(|side| !side.exists()) && sides.iter().any(is_sealed)
        };
        match PictureName::of(&self.actual) {
            _ if is_sidecar => false,
            Some(PictureName::Supported) => !is_evidence(),
            Some(PictureName::Unsupported) => {
                contents(&self.expected).is_none_or(|bytes| Some(bytes) != contents(&self.actual))
            }
            None => sides.iter().all(|side| Extent::of_file(side).bytes() > 0),
        }
    }
}
