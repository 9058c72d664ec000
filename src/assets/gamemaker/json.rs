//! The JSON of `.yy` and `.yyp` files, which has trailing commas.

use std::path::Path;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::assets::read_text;
use crate::{Error, Result, limits};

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
    let (size, most) = (path.metadata().map_or(0, |file| file.len()), limits::SCENE_BYTES);
    if size > most {
        return Err(
            Error::new(format!("the file has {size} bytes, and the limit is {most}")).in_file(path)
        );
    }
    let text = read_text(path)?;
    serde_json::from_slice(&strict(&text)).map_err(|fault| {
        let lines = text.split_inclusive('\n').take(fault.line().saturating_sub(1));
        let at = lines.map(str::len).sum::<usize>() + fault.column().saturating_sub(1);
        let cure = match text.contains("\n<<<<<<<") {
            true => "it has a merge conflict; resolve that",
            false => "it may be damaged; open the project in GameMaker and save it again",
        };
        Error::new(format!("this is not a valid GameMaker file: {fault}"))
            .at(path, &text, at..at + 1)
            .help(cure)
    })
}

/// The text with a space for each trailing comma, so that every place in it stays the same.
fn strict(text: &str) -> Vec<u8> {
    let (mut bytes, mut comma) = (text.as_bytes().to_vec(), None);
    let (mut in_string, mut is_escaped) = (false, false);
    for (at, byte) in text.bytes().enumerate() {
        if in_string {
            (in_string, is_escaped) = (is_escaped || byte != b'"', !is_escaped && byte == b'\\');
        } else if !byte.is_ascii_whitespace() {
            if let (Some(comma), b'}' | b']') = (comma, byte) {
                bytes[comma] = b' ';
            }
            (comma, in_string) = ((byte == b',').then_some(at), byte == b'"');
        }
    }
    bytes
}
