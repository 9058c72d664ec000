//! The list of what a command wrote in a folder, with a checksum of each file.
//!
//! After its title, each line has a file's checksum, that of its source's name, and its path from
//! the folder. The lines of a first edition have no source, and another checksum.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use super::seal::digest;

const TITLE: &str = "goldraster record 2";
const FIRST_TITLE: &str = "goldraster import 1";

/// Stands for the source of a file that a first edition listed.
const UNKNOWN: &str = "-";

#[derive(Default)]
pub struct Record(BTreeMap<String, Entry>);

struct Entry {
    checksum: String,
    source: String,
}

impl Record {
    /// `None` if these bytes are not a record.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let mut lines = str::from_utf8(bytes).ok()?.lines();
        let title = lines.next().filter(|title| [TITLE, FIRST_TITLE].contains(title))?;
        let entry = |line: &str| {
            let (checksum, rest) = line.split_once(' ')?;
            let (source, name) =
                if title == TITLE { rest.split_once(' ')? } else { (UNKNOWN, rest) };
            // Whatever a record says, nothing outside its folder is deleted.
            let stays_inside =
                Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            let entry = Entry { checksum: checksum.into(), source: source.into() };
            stays_inside.then(|| (name.into(), entry))
        };
        Some(Self(lines.filter_map(entry).collect()))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let line = |(name, Entry { checksum, source }): (&String, &Entry)| {
            format!("{checksum} {source} {name}\n")
        };
        format!("{TITLE}\n{}", self.0.iter().map(line).collect::<String>()).into()
    }

    /// Whether the file `name` was written with these bytes.
    pub fn vouches_for(&self, name: &str, bytes: &[u8]) -> bool {
        self.0.get(name).is_some_and(|entry| {
            entry.checksum == if entry.source == UNKNOWN { fnv1a(bytes) } else { digest(bytes) }
        })
    }

    /// The files that were made from `source`.
    pub fn names_from(&self, source: &str) -> Vec<String> {
        let source = digest(source.as_bytes());
        let entries = self.0.iter().filter(|(_, entry)| entry.source == source);
        entries.map(|(name, _)| name.clone()).collect()
    }

    pub fn insert(&mut self, name: &str, bytes: &[u8], source: &str) {
        let entry = Entry { checksum: digest(bytes), source: digest(source.as_bytes()) };
        self.0.insert(name.into(), entry);
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }
}

fn fnv1a(bytes: &[u8]) -> String {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, step))
}
