//! Reading and writing files.

mod files;
mod formats;
pub mod gltf;
mod images;
mod obj;
mod positions;
mod vertex_buffers;

use std::path::PathBuf;

use goldraster::Result;

/// A temporary folder.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }
}

/// Checks that the error, as printed, has `expected` in it, and gives its line.
#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T>, expected: &str) -> Option<usize> {
    let error = result.unwrap_err();
    assert!(error.to_string().contains(expected), "{error}");
    error.line()
}

fn floats(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}
