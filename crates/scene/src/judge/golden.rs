//! Golden files: pictures that say which renderer drew them.

use std::path::Path;

use super::Judge;
use super::paths::{has_extension, name_of};
use crate::texture::Pixels;
use crate::{Error, Image, Result, assets};

/// Which pictures this goldraster draws. It rises only when a release corrects a wrong picture,
/// and goldens carry it, so that a failing test can tell a changed scene from a changed renderer.
pub const PIXEL_REVISION: u32 = 1;

/// The keyword of the PNG text chunk that holds the revision.
const REVISION_KEY: &str = "goldraster pixel revision";
const UPDATE_VARIABLE: &str = "GOLDRASTER_UPDATE";
const REPORT_VARIABLE: &str = "GOLDRASTER_REPORT";

/// Checks `picture` against the file `golden`, exactly. This is the call for a `#[test]`.
///
/// The error tells how they differ, and names the actual picture, the heat map and an HTML report,
/// which go to `goldraster-report/` or the folder in `GOLDRASTER_REPORT`. A missing golden is an
/// error too. With `GOLDRASTER_UPDATE=1`, a golden that is missing or different is written.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// let picture = goldraster::Scene::open("scenes/features/sun.toml")?.render()?;
/// goldraster::check_golden(&picture, "golden/features/sun.png")?;
/// # Ok::<(), goldraster::Error>(())
/// ```
pub fn check_golden(picture: &Image, golden: impl AsRef<Path>) -> Result<()> {
    Judge::from_env()?.require(picture, golden)
}

impl Judge {
    /// The judge of [`check_golden`], set up by `GOLDRASTER_UPDATE` and `GOLDRASTER_REPORT`.
    pub fn from_env() -> Result<Self> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let update = match variable(UPDATE_VARIABLE) {
            Some(value) if value != "0" && value != "1" => {
                let error = Error::new(format!("{UPDATE_VARIABLE} is `{}`", value.display()));
                return Err(error.help("set it to 1 to write goldens, or to 0 to check them"));
            }
            value => value.is_some_and(|value| value == "1"),
        };
        let evidence = variable(REPORT_VARIABLE).unwrap_or("goldraster-report".into());
        Ok(Self { update, evidence: Some(evidence.into()), ..Self::default() })
    }

    /// [`check_golden`] with this judge's settings, such as a tolerance.
    pub fn require(&self, picture: &Image, golden: impl AsRef<Path>) -> Result<()> {
        let golden = golden.as_ref();
        let here = std::env::current_dir().unwrap_or_default();
        let name = name_of(&golden.strip_prefix(here).unwrap_or(golden).with_extension(""));
        let mut verdict = self.check(&name, picture, golden)?;
        verdict.accept = Some(match cfg!(windows) {
            true => format!("cargo test, with {UPDATE_VARIABLE}=1 in its environment"),
            false => format!("{UPDATE_VARIABLE}=1 cargo test"),
        });
        let report = self.report(&name, "goldraster", std::slice::from_ref(&verdict));
        if !verdict.outcome.is_failure() {
            return Ok(());
        }
        Err(Error::new(match report {
            Ok(Some(page)) => format!("{verdict}\n    report:     {}", page.display()),
            Ok(None) => verdict.to_string(),
            Err(error) => format!("{verdict}\n    no report:  {error}"),
        }))
    }
}

/// The picture and its pixel revision. EXRs, and PNGs from other programs, have none.
pub(super) fn read(path: &Path) -> Result<(Image, Option<u32>)> {
    let bytes = assets::read_bytes(path)?;
    let revision = assets::png_text(&bytes, REVISION_KEY).and_then(|text| text.parse().ok());
    Ok((assets::decode_image(&bytes).map_err(|error| error.in_file(path))?, revision))
}

pub(super) fn write(picture: &Image, path: &Path) -> Result<()> {
    if !has_extension(path, "png") {
        return picture.save(path);
    }
    let png = assets::encode_png(picture, &[(REVISION_KEY, &PIXEL_REVISION.to_string())])?;
    assets::write_whole(path, &png)
}

/// The picture as a PNG holds it.
pub fn as_bytes(picture: &Image) -> Image {
    let bytes = picture.to_rgba8().into_owned();
    Image::from_pixels(picture.width(), picture.height(), Pixels::Bytes(bytes))
}
