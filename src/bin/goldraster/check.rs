//! `goldraster check`: finds mistakes in scenes and shaders, drawing nothing.

use std::path::{Path, PathBuf};

use clap::Args;
use goldraster::{Capture, Error, GlslProgram, PassSummary, Scene, Summary, SurfaceSummary};
use serde_json::{Value, json};

use crate::input::open_capture;
use crate::report::{Report, Result, Status, note, warn};
use crate::scene_args::Changes;

#[derive(Args)]
pub struct CheckArgs {
    /// Scenes, .vsh or .fsh shaders, and captures, whose passes and surfaces are listed. A scene is loaded with all of its files, as it is and in each of its variants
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
        let mut text = String::new();
        for path in &self.files {
            let mut warnings = Vec::new();
            let outcome = self.check(path, &mut warnings);
            let (summary, error) = (outcome.clone().ok().flatten(), outcome.err());
            warnings.iter().for_each(warn);
            let line = error.as_ref().and_then(Error::line);
            let error = error.map(|error| error.to_string());
            error.iter().for_each(|error| note(format_args!("error: {error}\n")));
            let file = path.display().to_string();
            let mut found =
                json!({ "file": file, "error": error, "line": line, "warnings": warnings });
            if let Some(summary) = summary {
                text += &format!("{file}\n{summary}\n");
                found["capture"] = summary_json(&summary);
            }
            files.push(found);
            errors.extend(error);
        }
        let failed = errors.len();
        let passed = files.len() - failed;
        let json = json!({ "passed": passed, "failed": failed, "files": files });
        let mut report = Report::new(format!("{text}{passed} valid, {failed} with errors"), json);
        if failed > 0 {
            report.json["error"] = errors.join("\n\n").into();
            report.status = Status::BadInput;
        }
        Ok(report)
    }

    /// Gives what a capture holds.
    fn check(
        &self,
        path: &Path,
        warnings: &mut Vec<String>,
    ) -> goldraster::Result<Option<Summary>> {
        if Capture::is_capture(path) {
            return Ok(Some(open_capture(path, &self.changes)?.summary().clone()));
        }
        if GlslProgram::is_shader(path) {
            return GlslProgram::check(path).map(|()| None);
        }
        let overrides = self.changes.overrides();
        let scene = Scene::open_with(path, &overrides)?;
        warnings.extend(scene.warnings().iter().map(Error::to_string));
        if self.changes.variant.is_none() {
            scene.check_variants(&overrides)?;
        }
        Ok(None)
    }
}

fn summary_json(summary: &Summary) -> Value {
    let surface = |it: &SurfaceSummary| {
        let [width, height] = it.size;
        json!({ "name": it.name, "width": width, "height": height, "format": it.format.to_string(), "samples": it.samples })
    };
    let pass = |it: &PassSummary| json!({ "name": it.name, "first_draw": it.draws.start, "draws": it.draws.len(), "surfaces": it.surfaces });
    json!({
        "picture": surface(&summary.picture),
        "passes": summary.passes.iter().map(pass).collect::<Value>(),
        "draws": summary.draws.iter().map(|draw| draw.name.clone()).collect::<Value>(),
        "dispatches": summary.dispatches,
        "surfaces": summary.surfaces.iter().map(surface).collect::<Value>(),
    })
}
