//! The warnings about a level, which may have a million nodes with the same mistake.

use std::collections::BTreeSet;

use goldraster_base::Error;

/// Finding a warning's line takes a pass over the file, so only this many get one.
const MOST: usize = 100;

#[derive(Default)]
pub struct Warnings {
    all: Vec<Error>,
    /// A topic and a name.
    told: BTreeSet<[String; 2]>,
}

impl Warnings {
    /// Warns once of each topic and name.
    pub fn add(&mut self, topic: &str, name: &str, warning: impl FnOnce() -> Error) {
        let count = self.all.len();
        if count <= MOST && self.told.insert([topic, name].map(String::from)) {
            self.all.push(match count {
                MOST => Error::new("further warnings about the level are left out"),
                _ => warning(),
            });
        }
    }

    pub fn finish(self) -> Vec<Error> {
        self.all
    }
}
