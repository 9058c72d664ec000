//! Goldens in a `#[test]`, where the environment stands in for flags.

use std::ffi::OsString;
use std::path::Path;

use goldraster_base::{Error, ErrorKind, Image, Result};

use crate::judge::Judge;
use crate::paths::name_of;

const UPDATE_VARIABLE: &str = "GOLDRASTER_UPDATE";
const REPORT_VARIABLE: &str = "GOLDRASTER_REPORT";

/// Most CI services set the first. Azure, Jenkins and TeamCity set only their own.
const CI_VARIABLES: [&str; 5] =
    ["CI", "GITHUB_ACTIONS", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION"];

/// Checks `picture` against the file `golden`, exactly. This is the call for a `#[test]`.
///
/// The error tells how they differ, and names the actual picture, the heat map and an HTML report,
/// which go to `goldraster-report/` or the folder in `GOLDRASTER_REPORT`. A missing golden is an
/// error too. With `GOLDRASTER_UPDATE=1`, a golden that is missing or different is written, except
/// in CI. Give a float picture an `.exr` golden, since a PNG guards only eight bits of it.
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
    /// The judge of [`check_golden`], set up by `GOLDRASTER_UPDATE` and `GOLDRASTER_REPORT`. In CI
    /// it never updates, or a variable that was left set would pass every picture.
    pub fn from_env() -> Result<Self> {
        let update = match variable(UPDATE_VARIABLE) {
            Some(value) if value != "0" && value != "1" => {
                let error = Error::new(format!("{UPDATE_VARIABLE} is `{}`", value.display()));
                return Err(error.help("set it to 1 to write goldens, or to 0 to check them"));
            }
            value => value.is_some_and(|value| value == "1"),
        };
        let evidence = variable(REPORT_VARIABLE).unwrap_or("goldraster-report".into());
        Ok(Self::new().update(update && ci_variable().is_none()).evidence(evidence))
    }

    /// [`check_golden`] with this judge's settings, such as a tolerance.
    pub fn require(&self, picture: &Image, golden: impl AsRef<Path>) -> Result<()> {
        let golden = golden.as_ref();
        let here = std::env::current_dir().unwrap_or_default();
        let name = name_of(&golden.strip_prefix(here).unwrap_or(golden).with_extension(""));
        let mut verdict = self.check(&name, picture, golden)?;
        verdict.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        verdict.accept = verdict.is_cured_by_update().then(how_to_accept);
        let report = self.report(&name, "goldraster", std::slice::from_ref(&verdict));
        if !verdict.outcome.is_failure() {
            return Ok(());
        }
        let message = match report {
            Ok(Some(page)) => format!("{verdict}\n    report:     {}", page.display()),
            Ok(None) => verdict.to_string(),
            Err(error) => format!("{verdict}\n    no report:  {error}"),
        };
        Err(Error::new(message).with_kind(ErrorKind::Mismatch))
    }
}

fn how_to_accept() -> String {
    let command = if cfg!(windows) {
        format!("cargo test, with {UPDATE_VARIABLE}=1 in its environment")
    } else {
        format!("{UPDATE_VARIABLE}=1 cargo test")
    };
    match ci_variable() {
        Some(name) => format!("{command}, on your own machine: it is ignored while {name} is set"),
        None => command,
    }
}

/// The variable that shows this to be a CI job, if it is one.
fn ci_variable() -> Option<&'static str> {
    let is_on = |value: OsString| value != "0" && !value.eq_ignore_ascii_case("false");
    CI_VARIABLES.into_iter().find(|name| variable(name).is_some_and(is_on))
}

fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}
