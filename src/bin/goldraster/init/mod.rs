//! `goldraster init`: a starter scene with its goldens.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use goldraster::{Judge, Overrides, Scene};
use serde_json::json;

use crate::report::{Report, Result};
use crate::tooling::SCHEMA;

const STARTER: &str = include_str!("starter.toml");
const GOLDENS: [(&str, Option<&str>); 2] =
    [("starter.png", None), ("starter@dark.png", Some("dark"))];

const NEXT: &str = "\
goldraster view scenes/starter.toml    see it change as you edit it
    goldraster test                        compare it with its goldens";

#[derive(Args)]
pub struct Init {
    /// The project's folder, which gets `scenes` and `golden` [default: this one]
    dir: Option<PathBuf>,
}

impl Init {
    pub fn run(&self) -> Result<Report> {
        let root = self.dir.clone().unwrap_or_default();
        let [scene, schema] =
            ["starter.toml", "scene.schema.json"].map(|it| root.join("scenes").join(it));
        let goldens = GOLDENS.map(|(name, _)| root.join("golden").join(name));
        if let Some(taken) = [&scene].into_iter().chain(&goldens).find(|path| path.exists()) {
            let help = "init replaces nothing; name another folder";
            return Err(format!("{} is there already\nhelp: {help}", taken.display()).into());
        }
        let mut written = Vec::new();
        for (path, text) in [(&scene, STARTER), (&schema, SCHEMA)] {
            if !path.exists() {
                let name = path.display().to_string();
                create(path, text)
                    .map_err(|why| format!("{name}: cannot write the file: {why}"))?;
                written.push(name);
            }
        }
        let mut judge = Judge::default();
        judge.update = true;
        for (golden, (name, variant)) in goldens.iter().zip(GOLDENS) {
            let overrides = variant.into_iter().fold(Overrides::new(), Overrides::variant);
            judge.check(name, &Scene::open_with(&scene, &overrides)?.render()?, golden)?;
            written.push(golden.display().to_string());
        }
        let files: String = written.iter().map(|file| format!("wrote {file}\n")).collect();
        let place =
            self.dir.iter().map(|dir| format!(", in {}", dir.display())).collect::<String>();
        Ok(Report::new(format!("{files}\nnext{place}:\n    {NEXT}"), json!({ "files": written })))
    }
}

/// Writes a new file, whole or not at all.
fn create(path: &Path, text: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    file.as_file_mut().write_all(text.as_bytes())?;
    file.persist_noclobber(path)?;
    Ok(())
}
