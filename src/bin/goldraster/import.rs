//! `goldraster import`: another program's level to a scene.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use crate::report::{Report, Result, note};

#[derive(Args)]
pub struct Import {
    /// A .glb, .gltf or .obj model
    #[arg(value_name = "FILE")]
    source: PathBuf,
    /// The folder to write the scene and its files in
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Replace files even if they were edited since the last import
    #[arg(long)]
    force: bool,
}

impl Import {
    pub fn run(&self) -> Result<Report> {
        let imported =
            goldraster::Import::new(&self.source).force(self.force).write(&self.output)?;
        let warnings: Vec<_> = imported.warnings.iter().map(ToString::to_string).collect();
        warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
        let scenes: Vec<_> =
            imported.scenes.iter().map(|path| path.display().to_string()).collect();
        let text: String = scenes.iter().map(|scene| format!("wrote {scene}\n")).collect();
        Ok(Report::new(text, json!({ "scenes": scenes, "warnings": warnings })))
    }
}
