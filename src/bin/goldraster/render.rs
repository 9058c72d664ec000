//! `goldraster render`: a scene to a picture file.

use std::path::{Path, PathBuf, is_separator};

use clap::Args;
use goldraster::{Image, Show};
use goldraster_base::files::{Seal, encode_picture, extension, is_taken, write_whole};
use serde_json::json;

use crate::backend::{Backend, Renderer};
use crate::force::Force;
use crate::input::Input;
use crate::progress;
use crate::report::{Report, Result, warn};
use crate::scene_args::SceneArgs;

/// A legend is cut to this many lines. The JSON has them all.
const LEGEND_LINES: usize = 40;

#[derive(Args)]
pub struct RenderArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// The picture to write: a .png, or an .exr for floats [default: the scene's name, here]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Draw a diagnostic view: depth, normals, uv, overdraw, wireframe, nodes, light or texels
    #[arg(long, value_name = "MODE")]
    show: Option<Show>,
    /// Write this surface, not the output
    #[arg(long, value_name = "NAME")]
    surface: Option<String>,
    /// Stop a capture after this draw, and write what it draws on
    #[arg(long, value_name = "N")]
    draw: Option<usize>,
    /// What draws the scene: goldraster itself, or this machine's OpenGL driver
    #[arg(long, value_enum, default_value_t)]
    pub backend: Backend,
    #[command(flatten)]
    force: Force,
}

impl RenderArgs {
    pub fn run(&self) -> Result<Report> {
        if self.show.is_some() && self.backend != Backend::Cpu {
            return Err("only goldraster itself draws --show\nhelp: leave out --backend".into());
        }
        let mut input = Input::open(&self.scene)?;
        input.select(self.surface.as_deref(), self.draw)?;
        let path = self.path();
        self.force.guard().reading(input.files(&self.scene.scene)).allow_named(&path)?;
        let Renderer { driver, mut draw } = self.backend.open(&input)?;
        let (picture, legend) = match (&input, self.show) {
            (Input::Scene(scene), Some(show)) => {
                scene.show(show).map(|diagram| (diagram.picture, diagram.legend))?
            }
            (Input::Scene(_), None) => (draw()?, Vec::new()),
            (Input::Capture(capture), None) => {
                let (picture, warning) = capture.render_checked()?;
                warning.iter().for_each(warn);
                (picture, Vec::new())
            }
            (Input::Capture(_), Some(_)) => {
                let help = "--surface shows its depth and its other images, which `goldraster check` lists";
                return Err(format!("only a scene has --show\nhelp: {help}").into());
            }
        };
        progress::begin("saving");
        self.save(&picture, &path, &input)?;
        let path = path.display().to_string();
        let [width, height] = [picture.width(), picture.height()];
        let mut json =
            json!({ "output": path, "width": width, "height": height, "driver": driver });
        if self.show.is_some() {
            let entry = |(color, meaning): &(_, _)| json!({ "color": color, "meaning": meaning });
            json["legend"] = legend.iter().map(entry).collect();
        }
        let by = driver.map(|driver| format!(", drawn by {driver}")).unwrap_or_default();
        Ok(Report::new(format!("wrote {path} ({width}x{height}){by}{}", lines(&legend)), json))
    }

    /// A file that the user did not name is replaced only if it is an unedited picture from `render`,
    /// which no variant of the scene reads.
    fn save(&self, picture: &Image, path: &Path, input: &Input) -> Result<()> {
        let bytes = encode_picture(picture, path, &[])?;
        if self.output.as_deref() != Some(path) && !self.force.is_given && is_taken(path) {
            let is_ours = |old: &[u8]| Seal::Render.is_on(old) || old == bytes;
            let inputs = if let Input::Scene(scene) = input { scene.inputs() } else { Vec::new() };
            self.force.guard().reading(inputs).allow(path, is_ours)?;
        }
        // Only a PNG can have the default name.
        let is_png = extension(path) == "png";
        Ok(write_whole(path, if is_png { Seal::Render.apply(bytes) } else { bytes })?)
    }

    /// The file to write. An output that is a folder gets the default name inside it.
    fn path(&self) -> PathBuf {
        let mut name = self.scene.scene.file_stem().unwrap_or_default().to_owned();
        let show = self.show.map(|show| show.to_string());
        let draw = self.draw.map(|draw| format!("draw{draw}"));
        let variant = &self.scene.changes.variant;
        for (mark, part) in [('@', variant), ('.', &self.surface), ('.', &draw), ('.', &show)] {
            if let Some(part) = part {
                name.push(format!("{mark}{}", part.replace(is_separator, "_")));
            }
        }
        name.push(".png");
        match &self.output {
            Some(folder) if folder.is_dir() || folder.to_string_lossy().ends_with(is_separator) => {
                folder.join(name)
            }
            Some(file) => file.clone(),
            None => name.into(),
        }
    }
}

fn lines(legend: &[([u8; 3], String)]) -> String {
    let line =
        |([r, g, b], meaning): &([u8; 3], String)| format!("\n  #{r:02x}{g:02x}{b:02x}  {meaning}");
    let more = (legend.len() > LEGEND_LINES)
        .then(|| format!("\n  and {} more", legend.len() - LEGEND_LINES));
    legend.iter().take(LEGEND_LINES).map(line).chain(more).collect()
}
