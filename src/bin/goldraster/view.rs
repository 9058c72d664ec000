//! `goldraster view`: a window on a scene or on pictures.

use std::path::{Path, PathBuf};

use clap::Args;
use goldraster::{Capture, Window, Workers};
use serde_json::json;

use crate::input::open_capture;
use crate::report::{Report, Result};
use crate::scene_args::Changes;

#[derive(Args)]
pub struct ViewArgs {
    /// A scene, a capture or a picture
    #[arg(value_name = "SCENE|A.png")]
    file: PathBuf,
    /// A second picture, to compare with the first
    #[arg(value_name = "B.png")]
    second: Option<PathBuf>,
    /// The scene's golden, or the folder of goldens [default: golden, beside scenes]
    #[arg(long, value_name = "PATH")]
    golden: Option<PathBuf>,
    #[command(flatten)]
    changes: Changes,
}

impl ViewArgs {
    /// With `as_json`, standard output is kept for the one JSON object.
    pub fn run(&self, workers: &Workers, as_json: bool) -> Result<Report> {
        let window = if self.second.is_some() || is_picture(&self.file) {
            if self.golden.is_some() || self.changes.any() {
                let help = "leave out --golden and the flags that change a scene";
                return Err(format!("pictures are shown as they are\nhelp: {help}").into());
            }
            Window::of_pictures(&self.file, self.second.as_deref())?
        } else if Capture::is_capture(&self.file) {
            let capture = workers.run(|| open_capture(&self.file, &self.changes))?;
            Window::of_capture(&self.file, capture, self.golden.as_deref(), workers)
        } else {
            Window::of_scene(
                &self.file,
                &self.changes.overrides(),
                self.golden.as_deref(),
                workers,
            )?
        };
        if as_json { window.print_to(std::io::stderr()) } else { window }.run()?;
        Ok(Report::new("", json!({})))
    }
}

fn is_picture(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    ["png", "exr", "bmp", "jpg", "jpeg"].iter().any(|kind| extension.eq_ignore_ascii_case(kind))
}
