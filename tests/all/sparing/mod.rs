//! No command loses a file: one that it reads, one that it did not write, or one edited since.

mod bake;
mod folders;
mod goldens;
mod render;
mod reports;
mod stored;

use std::fs;

use goldraster::Image;
use serde_json::Value;

use crate::program::{Printed, Project};

const MINE: &[u8] = b"# mine\n";

impl Project {
    /// Runs a call whose words have no spaces in them.
    #[track_caller]
    fn call(&self, status: i32, call: &str) -> Printed {
        self.run(status, &call.split(' ').collect::<Vec<_>>())
    }

    #[track_caller]
    fn call_json(&self, status: i32, call: &str) -> Value {
        self.json(status, &call.split(' ').collect::<Vec<_>>())
    }

    /// The call must fail with this in its message, and change no file.
    #[track_caller]
    fn assert_refuses(&self, call: &str, reason: &str) {
        let before = self.files("");
        let said = self.call(2, call).stderr;
        assert!(said.contains(reason), "{call}: {said}");
        assert!(self.files("") == before, "{call} changed a file");
    }

    fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// Adds a byte to a file, and gives what it then holds.
    fn edit(&self, name: &str) -> Vec<u8> {
        let edited = [self.read(name), b"\n".into()].concat();
        self.write(name, &edited);
        edited
    }

    fn remove(&self, name: &str) {
        fs::remove_file(self.path(name)).unwrap();
    }

    /// Saves a picture as a user's own program would, and gives its bytes.
    fn paint(&self, name: &str, color: [u8; 4]) -> Vec<u8> {
        Image::from_rgba8(2, 2, color.repeat(4)).unwrap().save(self.path(name)).unwrap();
        self.read(name)
    }
}

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// A scene of 2x2 pixels of one colour.
fn plain(color: &str) -> String {
    format!("output = {{ size = [2, 2], clear = '{color}' }}\n")
}

/// A scene that reads this picture.
fn textured(file: &str) -> String {
    plain("#00ff00") + &format!("textures.a.file = '{file}'\n")
}
