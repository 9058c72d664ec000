//! `goldraster check`: finds mistakes in scenes and shaders, drawing nothing.

use std::path::{Path, PathBuf};

use clap::Args;
use goldraster::{Error, GlslProgram, Scene};
use serde_json::json;

use crate::report::{Report, Result, Status, note, warn};
use crate::scene_args::Changes;

#[derive(Args)]
pub struct CheckArgs {
    /// Scenes, and .vsh or .fsh shaders. A scene is loaded with all of its files, as it is and in each of its variants
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    changes: Changes,
}

impl CheckArgs {
    /// Goes on past a broken file, so that one run shows them all.
    pub fn run(&self) -> Result<Report> {
        let mut files = Vec::new();
        let mut errors = Vec::new();
        for path in &self.files {
            let mut warnings = Vec::new();
            let error = self.check(path, &mut warnings).err();
            warnings.iter().for_each(warn);
            let line = error.as_ref().and_then(Error::line);
            let error = error.map(|error| error.to_string());
            error.iter().for_each(|error| note(format_args!("error: {error}\n")));
            let file = path.display().to_string();
            files.push(json!({ "file": file, "error": error, "line": line, "warnings": warnings }));
            errors.extend(error);
        }
        let failed = errors.len();
        let passed = files.len() - failed;
        let json = json!({ "passed": passed, "failed": failed, "files": files });
        let mut report = Report::new(format!("{passed} valid, {failed} with errors"), json);
        if failed > 0 {
            report.json["error"] = errors.join("\n\n").into();
            report.status = Status::BadInput;
        }
        Ok(report)
    }

    fn check(&self, path: &Path, warnings: &mut Vec<String>) -> goldraster::Result<()> {
        if GlslProgram::is_shader(path) {
            return GlslProgram::check(path);
        }
        let overrides = self.changes.overrides();
        let scene = Scene::open_with(path, &overrides)?;
        warnings.extend(scene.warnings().iter().map(Error::to_string));
        if self.changes.variant.is_none() {
            scene.check_variants(&overrides)?;
        }
        Ok(())
    }
}
