//! Hard input of every kind: files as people save them, and small files that ask for too much.

mod limits;
mod models;
mod saved;
mod sizes;

use std::fs;
use std::path::{Path, PathBuf};

use goldraster::{Image, Import, Result, Scene};

/// A temporary folder.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a copy of one of the folders of `tests/data`, under its own name.
    fn with(data: &str) -> Self {
        let folder = Self::new();
        for file in files_in(&Path::new("tests/data").join(data)) {
            folder.write(file.strip_prefix("tests/data").unwrap(), fs::read(&file).unwrap());
        }
        folder
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    fn text(&self, name: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(name)).unwrap().replace("\r\n", "\n")
    }

    fn render(&self, scene: &str) -> Result<Image> {
        Scene::open(self.write("scene.toml", format!("output.size = [2, 2]\n{scene}")))?.render()
    }

    fn import(&self, file: &str) -> Result<goldraster::Imported> {
        Import::new(self.path(file)).write(self.path("out"))
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// The texts for the numbers from 0 to `count`, joined.
fn numbered(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// A PNG that says it has 16384×16384 pixels, and has none.
fn hollow_png() -> Vec<u8> {
    let mut file = Vec::new();
    drop(png::Encoder::new(&mut file, 16_384, 16_384).write_header().unwrap());
    file
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T>, expected: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(expected), "`{expected}` is not in:\n{error}");
}
