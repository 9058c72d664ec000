//! The geometry of glTF 2.0 and GLB files. Nothing in a file is trusted to agree with the rest.

mod accessor;
mod document;
mod geometry;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::model::Model;
use super::text::decode_text;
use super::{locate, read_bytes};
use crate::{Error, Result};
use document::{Buffer, Document};

/// Required extensions that are read, or that leave the geometry alone, by how their names start.
const HARMLESS_EXTENSIONS: [&str; 5] =
    ["KHR_mesh_quantization", "KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_"];

/// A document with the bytes of its buffers.
struct File<'a> {
    document: Document,
    buffers: Vec<Cow<'a, [u8]>>,
}

/// Reads a GLB: a 12-byte header, a chunk of JSON, and perhaps a chunk of data.
pub(super) fn read_binary(path: &Path, bytes: &[u8], files: &mut Vec<PathBuf>) -> Result<Model> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize| bytes.get(at + 8..)?.get(..word(at)?);
    if let Some(version) = word(4).filter(|&version| version != 2) {
        return Err(unsupported_version(version));
    }
    let json = chunk(12).filter(|_| word(8) <= Some(bytes.len()));
    let json =
        json.ok_or_else(|| Error::new("the file is cut short").help("export or copy it again"))?;
    read(path, &decode_text(json.to_vec())?, chunk(20 + json.len()), files)
}

pub(super) fn read(
    path: &Path,
    json: &str,
    binary: Option<&[u8]>,
    files: &mut Vec<PathBuf>,
) -> Result<Model> {
    let document: Document = serde_json::from_str(json).map_err(|error| {
        let lines = json.split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        Error::new(format!("this is not valid glTF 2.0: {error}")).at(path, json, at..at + 1)
    })?;
    if !document.asset.version.starts_with('2') {
        return Err(unsupported_version(&document.asset.version));
    }
    let is_harmless = |name: &str| HARMLESS_EXTENSIONS.iter().any(|start| name.starts_with(start));
    if let Some(name) = document.extensions_required.iter().find(|name| !is_harmless(name)) {
        return Err(Error::new(format!(
            "it requires the extension {name}, which is not supported"
        ))
        .help("export it again without that extension; for most, turn compression off"));
    }
    let buffers = document.buffers.iter().map(|buffer| load(buffer, path, binary, files));
    File { buffers: buffers.collect::<Result<_>>()?, document }.merge()
}

fn unsupported_version(version: impl std::fmt::Display) -> Error {
    Error::new(format!("glTF version {version} is not supported")).help("export it as glTF 2.0")
}

fn load<'a>(
    buffer: &Buffer,
    path: &Path,
    binary: Option<&'a [u8]>,
    files: &mut Vec<PathBuf>,
) -> Result<Cow<'a, [u8]>> {
    let Some(uri) = &buffer.uri else { return Ok(binary.unwrap_or_default().into()) };
    let Some(data) = uri.strip_prefix("data:") else {
        // Some exporters do not escape a name that has a percent sign in it.
        let decoded = percent_decode_str(uri).decode_utf8_lossy();
        let [decoded, written] = [&*decoded, uri].map(|name| locate(&path.with_file_name(name)));
        let file = if !decoded.exists() && written.exists() { written } else { decoded };
        files.push(file.clone());
        return Ok(read_bytes(file)?.into());
    };
    match data.split_once(";base64,") {
        Some((_, digits)) => match STANDARD_NO_PAD.decode(digits.trim_end_matches('=')) {
            Ok(bytes) => Ok(bytes.into()),
            Err(error) => Err(Error::new(format!("a buffer is not valid base64: {error}"))),
        },
        None => Ok(percent_decode_str(data.split_once(',').unwrap_or_default().1).collect()),
    }
}

/// The item of one of the document's lists that another part of it refers to.
fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    let length = list.len();
    let missing = || Error::new(format!("it refers to {kind} {index}, but has only {length}"));
    list.get(index).ok_or_else(missing)
}
