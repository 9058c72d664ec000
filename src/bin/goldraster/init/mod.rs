//! `goldraster init`: a starter scene with its goldens.

use std::path::PathBuf;

use clap::Args;
use goldraster::{Error, Judge, Overrides, Suite};
use goldraster_base::files::{Folder, is_taken, read_bytes, write_whole};
use serde_json::json;

use crate::force::Force;
use crate::report::{Report, Result};
use crate::tooling::SCHEMA;

const STARTER: &str = include_str!("starter.toml");
const STARTER_FILE: &str = "scenes/starter.toml";
const SCHEMA_FILE: &str = "scenes/scene.schema.json";

const NEXT: &str = "\
goldraster view scenes/starter.toml    see it change as you edit it
    goldraster test                        compare it with its goldens";

#[derive(Args)]
pub struct InitArgs {
    /// The project's folder, which gets `scenes` and `golden` [default: this one]
    dir: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl InitArgs {
    /// Files that are already as it would write them stop nothing, so it can always be run again.
    pub fn run(&self) -> Result<Report> {
        let root = self.dir.clone().unwrap_or_default();
        let mut project = Folder::new(&root);
        // The project's other scenes may have brought their own.
        if self.force.is_given || !is_taken(&root.join(SCHEMA_FILE)) {
            project.add(SCHEMA_FILE, SCHEMA);
        }
        add_goldens(&mut project)?;
        project.add(STARTER_FILE, STARTER);
        let written = project.write(&self.force.guard())?.written;

        let files: Vec<_> = written.iter().map(|path| path.display().to_string()).collect();
        let mut text: String = files.iter().map(|file| format!("wrote {file}\n")).collect();
        if files.is_empty() {
            text += "the starter project is there already\n";
        }
        let place = self.dir.as_ref().map(|dir| format!(", in {}", dir.display()));
        text += &format!("\nnext{}:\n    {NEXT}", place.unwrap_or_default());
        Ok(Report::new(text, json!({ "files": files })))
    }
}

/// They are made in a scratch project, as `test --update` would make them.
fn add_goldens(project: &mut Folder) -> Result<()> {
    let scratch =
        tempfile::tempdir().map_err(|error| Error::io("write a scratch folder", error))?;
    let root = scratch.path();
    write_whole(root.join(STARTER_FILE), STARTER)?;
    for case in Suite::of_scenes(root.join("scenes"), root.join("golden"))?.cases {
        Judge::new().update(true).test(&case, &Overrides::new())?;
        project.add(format!("golden/{}.png", case.name), read_bytes(&case.golden)?);
    }
    Ok(())
}
