//! The folder that an import fills. It replaces only what an earlier import wrote and nobody has
//! edited since, which it knows from a list of fingerprints.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::assets::{read_bytes, read_text, resolved, write_whole};
use crate::{Error, Result};

const LIST: &str = ".imported";
const LIST_TITLE: &str = "goldraster import 1";

pub(super) struct Folder {
    path: PathBuf,
    /// In the order that they are written, so that a scene never comes before its files.
    files: Vec<(String, Vec<u8>)>,
    spared: Vec<PathBuf>,
}

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), files: Vec::new(), spared: Vec::new() }
    }

    /// Gives the path that the file will have.
    pub fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> PathBuf {
        let name = name.into();
        let path = self.path.join(&name);
        self.files.push((name, bytes.into()));
        path
    }

    /// Refuses to write this file, or anything in this folder, even by force.
    pub fn spare(&mut self, input: &Path) {
        self.spared.push(resolved(input));
    }

    pub fn write(self, force: bool) -> Result<()> {
        if self.path.exists() && !self.path.is_dir() {
            return Err(Error::new("this is a file, not a folder").in_file(&self.path));
        }
        let mut list = self.read_list();
        for (name, bytes) in &self.files {
            let path = self.path.join(name);
            self.refuse_input(&path)?;
            let is_ours =
                |old: Vec<u8>| old == *bytes || list.get(name) == Some(&fingerprint(&old));
            if !force && path.exists() && !read_bytes(&path).is_ok_and(is_ours) {
                let error = Error::new("this file was edited, or no import wrote it").in_file(path);
                return Err(error.help("choose another folder, or use --force to replace it"));
            }
        }
        self.refuse_input(&self.path.join(LIST))?;
        for (name, bytes) in &self.files {
            write_whole(self.path.join(name), bytes)?;
            list.insert(name.clone(), fingerprint(bytes));
        }
        let lines: String = list.iter().map(|(name, print)| format!("{print} {name}\n")).collect();
        write_whole(self.path.join(LIST), format!("{LIST_TITLE}\n{lines}"))
    }

    fn refuse_input(&self, path: &Path) -> Result<()> {
        let real = resolved(path);
        let Some(input) = self.spared.iter().find(|input| real.starts_with(input)) else {
            return Ok(());
        };
        let error =
            Error::new(format!("an import changes nothing in {}, which it reads", input.display()));
        Err(error.in_file(path).help("choose a folder outside it, such as -o ../scenes"))
    }

    /// Empty if there is none that this version can read.
    fn read_list(&self) -> BTreeMap<String, String> {
        let text = read_text(self.path.join(LIST)).unwrap_or_default();
        let lines = text.strip_prefix(LIST_TITLE).unwrap_or_default().lines();
        lines
            .filter_map(|line| line.split_once(' '))
            .map(|(print, name)| (name.into(), print.into()))
            .collect()
    }
}

/// FNV-1a.
fn fingerprint(bytes: &[u8]) -> String {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, step))
}
