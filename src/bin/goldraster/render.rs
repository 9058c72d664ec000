//! `goldraster render`: a scene to a picture file.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use crate::report::{Report, Result};
use crate::scene_args::SceneArgs;

#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    scene: SceneArgs,
    /// The picture to write: a .png, or an .exr for floats [default: the scene's name, here]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Render {
    pub fn run(&self) -> Result<Report> {
        let scene = self.scene.open()?;
        let path = self.path();
        refuse_input(&path, scene.files())?;
        let picture = scene.render()?;
        picture.save(&path)?;
        let (path, width, height) = (path.display().to_string(), picture.width(), picture.height());
        let json = json!({ "output": path, "width": width, "height": height });
        Ok(Report::new(format!("wrote {path} ({width}x{height})"), json))
    }

    /// The file to write. An output that is a folder gets the default name inside it.
    fn path(&self) -> PathBuf {
        let mut name = self.scene.scene.file_stem().unwrap_or_default().to_owned();
        if let Some(variant) = &self.scene.changes.variant {
            name.push(format!("@{variant}"));
        }
        name.push(".png");
        match &self.output {
            Some(folder) if folder.is_dir() => folder.join(name),
            Some(file) => file.clone(),
            None => name.into(),
        }
    }
}

pub fn refuse_input(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Ok(written) = output.canonicalize() else { return Ok(()) };
    if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == written)) {
        let output = output.display();
        return Err(
            format!("{output} is one of the inputs\nhelp: choose another name to write").into()
        );
    }
    Ok(())
}
