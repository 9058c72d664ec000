//! Opening a model file, and telling its format.

use std::path::Path;

use crate::assets::text::{decode_text, with_plain_spaces};
use crate::assets::{extension, gltf, locate, read_bytes};
use crate::{Error, Result};

/// A model file, as far as it takes to tell its format.
pub(in crate::assets) enum Contents<'a> {
    Obj(&'a str),
    /// The JSON, and the data of a GLB.
    Gltf(&'a str, Option<&'a [u8]>),
}

/// Hands a file's contents to `parse`, and makes its error or its warnings name the file.
pub(in crate::assets) fn read<T>(
    path: &Path,
    parse: impl FnOnce(&Path, Contents, &mut Vec<Error>) -> Result<T>,
) -> Result<(T, Vec<Error>)> {
    let (bytes, path, mut warnings) = (read_bytes(path)?, locate(path), Vec::new());
    let parsed = with_contents(&path, bytes, |contents| parse(&path, contents, &mut warnings));
    let place = |error: Error| if error.file().is_some() { error } else { error.in_file(&path) };
    Ok((parsed.map_err(place)?, warnings.into_iter().map(place).collect()))
}

fn with_contents<T>(
    path: &Path,
    bytes: Vec<u8>,
    parse: impl FnOnce(Contents) -> Result<T>,
) -> Result<T> {
    if bytes.starts_with(b"glTF") {
        let (json, data) = gltf::chunks(&bytes)?;
        return parse(Contents::Gltf(&decode_text(json.to_vec())?, data));
    }
    if bytes.is_empty() {
        return Err(Error::new("the file is empty").help("export it again"));
    }
    match extension(path).as_str() {
        "obj" => parse(Contents::Obj(&with_plain_spaces(decode_text(bytes)?))),
        "gltf" | "glb" => match decode_text(bytes) {
            Ok(text) if text.trim_start().starts_with('{') => parse(Contents::Gltf(&text, None)),
            _ => Err(Error::new("this is neither a glTF nor a GLB file").help("export it again")),
        },
        _ => Err(Error::new("cannot tell which kind of model this is")
            .help("use a .obj, .gltf or .glb file, or give the `layout` of a vertex buffer")),
    }
}
