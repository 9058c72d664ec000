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
        let is_taken = |path: &&PathBuf| path.symlink_metadata().is_ok();
        if let Some(taken) = [&scene].into_iter().chain(&goldens).find(is_taken) {
            let help = "init replaces nothing; name another folder";
            return Err(format!("{} is there already\nhelp: {help}", taken.display()).into());
        }
        let new: Vec<_> =
            [&scene, &schema].into_iter().chain(&goldens).filter(|path| !is_taken(path)).collect();
        // Half a project would make the next try say that it is there already.
        write(&scene, &schema, &goldens)
            .inspect_err(|_| new.iter().for_each(|path| _ = fs::remove_file(path)))?;
        let written: Vec<_> = new.iter().map(|path| path.display().to_string()).collect();
        let files: String = written.iter().map(|file| format!("wrote {file}\n")).collect();
        let place =
            self.dir.iter().map(|dir| format!(", in {}", dir.display())).collect::<String>();
        Ok(Report::new(format!("{files}\nnext{place}:\n    {NEXT}"), json!({ "files": written })))
    }
}

fn write(scene: &Path, schema: &Path, goldens: &[PathBuf]) -> Result<()> {
    for (path, text) in [(scene, STARTER), (schema, SCHEMA)] {
        if !path.exists() {
            let refusal = |why| format!("{}: cannot write the file: {why}", path.display());
            create(path, text).map_err(refusal)?;
        }
    }
    for (golden, (name, variant)) in goldens.iter().zip(GOLDENS) {
        let overrides = variant.into_iter().fold(Overrides::new(), Overrides::variant);
        let picture = Scene::open_with(scene, &overrides)?.render()?;
        Judge::new().update(true).check(name, &picture, golden)?;
    }
    Ok(())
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
