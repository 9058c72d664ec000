//! `goldraster verify`: whether a conforming GPU could have drawn a picture.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::Args;
use goldraster::{Image, Judge, Profile, Rect, Verification, Verifier};
use serde_json::json;

use crate::backend::{Backend, Renderer};
use crate::force::Force;
use crate::input::Input;
use crate::report::{Report, Result, note, print_early};
use crate::scene_args::SceneArgs;
use crate::{judging, progress};

const HEADING: &str = "Judging a GPU's picture";

#[derive(Args)]
pub struct VerifyArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// The GPU's picture of that frame: a PNG, BMP or EXR of the same size
    #[arg(required_unless_present = "backend", conflicts_with = "backend")]
    shot: Option<PathBuf>,
    /// Draw the picture now, in place of SHOT
    #[arg(long, value_enum)]
    pub backend: Option<Backend>,
    /// Write a heat map of the pixels that are not legal
    #[arg(long, value_name = "OUT.png")]
    diff: Option<PathBuf>,
    /// Where the pictures of a failure and the HTML report go
    #[arg(long, value_name = "DIR", default_value = "goldraster-report")]
    report: PathBuf,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    rules: Rules,
}

/// The flags that `verify` and `test --shots` share.
#[derive(Args)]
pub struct Rules {
    /// Which GPUs count as conforming: portable, or the tighter d3d11 [default: portable]
    #[arg(long, value_name = "PROFILE", help_heading = HEADING)]
    gpu: Option<Profile>,
    /// A region that is not judged, in pixels from the top left; repeatable
    #[arg(long, value_name = "X,Y,W,H", value_parser = region, allow_hyphen_values = true, help_heading = HEADING)]
    ignore: Vec<Rect>,
    /// Turn the shot upside down first, for a capture of a WebGL page
    #[arg(long, help_heading = HEADING)]
    flip: bool,
    /// Do not look for the cause of a failure
    #[arg(long, help_heading = HEADING)]
    no_hints: bool,
}

impl Rules {
    pub fn verifier(&self) -> Verifier {
        let verifier = Verifier::new().profile(self.gpu.unwrap_or_default()).hints(!self.no_hints);
        // The program prints the warnings with the rest.
        let verifier = verifier.quiet(true).flip(self.flip);
        self.ignore.iter().copied().fold(verifier, Verifier::ignore)
    }
}

fn region(text: &str) -> std::result::Result<Rect, &'static str> {
    let parts: Vec<_> = text.split(',').map(str::trim).collect();
    let rect = || {
        let [x, y, width, height] = parts[..] else { return None };
        let (width, height) = (width.parse().ok()?, height.parse().ok()?);
        Some(Rect { x: x.parse().ok()?, y: y.parse().ok()?, width, height })
    };
    rect().ok_or("give the left, top, width and height in pixels, such as 0,0,120,16")
}

impl VerifyArgs {
    pub fn run(&self, as_json: bool) -> Result<Report> {
        let input = Input::open(&self.scene)?;
        let guard = self.force.guard().reading(input.files(&self.scene.scene)).reading(&self.shot);
        self.diff.iter().try_for_each(|path| guard.allow_named(path))?;
        let (shot, driver) = self.shot(&input)?;
        let heading = driver.iter().map(|it| format!("drawn by {it}\n")).collect::<String>();
        let printed = OnceLock::new();
        let announce = |found: &Verification| {
            let text = printed.get_or_init(|| format!("{heading}{found}"));
            // The standard output has room for only one JSON object.
            if as_json {
                note(text)
            } else {
                print_early(text)
            }
            progress::begin("looking for hints");
        };
        progress::begin("replaying the frame as other GPUs might draw it");
        let found =
            self.rules.verifier().verify_announcing(&input.into_frame(), &shot, &announce)?;
        self.diff.iter().try_for_each(|path| found.heat_map().save(path))?;

        let conforms = found.conforms;
        let judge = Judge::new().evidence(&self.report).guard(guard.reading(&self.diff));
        let source: &Path = self.shot.as_ref().unwrap_or(&self.scene.scene);
        let name = source.file_stem().unwrap_or_default().to_string_lossy();
        let mut verdict = judge.record(&name, found);
        verdict.difference = self.diff.clone().or(verdict.difference);
        let page =
            judging::write_report(&judge, "goldraster verify", std::slice::from_ref(&verdict));

        let mut text = heading + &verdict.findings();
        text.extend(verdict.difference.iter().map(|it| format!("\ndifference: {}", it.display())));
        let mut json = judging::verdict_json(&verdict);
        (json["driver"], json["report"]) = (json!(driver), judging::path_json(page.as_deref()));
        text += &judging::report_line(page.as_deref());
        let rest = printed.get().and_then(|printed| text.strip_prefix(printed)).unwrap_or(&text);
        Ok(Report::new(rest.trim_start(), json).passed(conforms))
    }

    /// The picture to judge, and the driver's name if it has just drawn it.
    fn shot(&self, input: &Input) -> Result<(Image, Option<String>)> {
        match &self.shot {
            Some(path) => Ok((Verifier::open_shot(path)?, None)),
            None => {
                let Renderer { driver, mut draw } = self.backend.unwrap_or_default().open(input)?;
                Ok((draw()?, driver))
            }
        }
    }
}
