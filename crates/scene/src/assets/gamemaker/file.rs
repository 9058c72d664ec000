//! Opening a `.yy` or `.yyp` file, and telling its kind and age.

use std::path::Path;

use goldraster_base::files::read_text_up_to;
use goldraster_base::{Error, Result, limits};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::assets::json;

/// The keys that tell a file's age.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    model_name: Option<IgnoredAny>,
    resource_type: Option<String>,
}

/// Refuses a file that is neither a room nor a project of version 2.3 or later.
pub(super) fn check(path: &Path) -> Result<()> {
    let error = match load(path)? {
        Header { resource_type: Some(kind), .. } if kind == "GMRoom" || kind == "GMProject" => {
            return Ok(());
        }
        Header { resource_type: Some(kind), .. } => {
            Error::new(format!("this is a {kind}, not a room or a project"))
        }
        Header { model_name: Some(_), .. } => return Err(too_old().in_file(path)),
        Header { .. } => Error::new("this is not a room or a project: it has no `resourceType`"),
    };
    Err(error.in_file(path).help("give a room's .yy, which is in the folder `rooms`, or the .yyp"))
}

pub(crate) fn too_old() -> Error {
    Error::new("this project is from before GameMaker Studio 2.3, and its format is too old")
        .help("open it in GameMaker 2.3 or later, which converts it, and save it")
}

pub(super) fn load<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read_text_up_to(path, limits::SCENE_BYTES)?;
    json::parse(path, &text, "a valid GameMaker file").map_err(|error| {
        error.help(match text.contains("\n<<<<<<<") {
            true => "it has a merge conflict; resolve that",
            false => "it may be damaged; open the project in GameMaker and save it again",
        })
    })
}
