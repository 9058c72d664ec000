//! Runs the `goldraster` program in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use walkdir::WalkDir;

/// A temporary folder to run the program in.
pub struct Project(tempfile::TempDir);

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Every file in a folder, hidden ones too, by its path from there.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let folder = self.path(folder);
        let all = WalkDir::new(&folder).into_iter().map(|entry| entry.unwrap().into_path());
        let name = |file: &PathBuf| file.strip_prefix(&folder).unwrap().to_owned();
        all.filter(|path| path.is_file())
            .map(|file| (name(&file), fs::read(file).unwrap()))
            .collect()
    }

    /// The program with these arguments, in this folder and with no display.
    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_goldraster"));
        command.current_dir(self.0.path()).args(words).env_remove("DISPLAY");
        command
    }

    /// Runs the program, which must exit with `status`.
    #[track_caller]
    pub fn run(&self, status: i32, words: &[&str]) -> Printed {
        let output = self.command(words).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert_eq!(output.status.code(), Some(status), "{words:?}\n{stdout}{stderr}");
        Printed { stdout, stderr }
    }

    /// Runs it with `--json`, and reads what it printed.
    #[track_caller]
    pub fn json(&self, status: i32, words: &[&str]) -> Value {
        serde_json::from_str(&self.run(status, &[words, &["--json"]].concat()).stdout).unwrap()
    }
}
