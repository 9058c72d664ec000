//! A glTF file's JSON and the bytes of its buffers.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use goldraster_base::files::{identity, locate, read_bytes};
use goldraster_base::{Error, Result};
use percent_encoding::percent_decode_str;

use super::extensions;
use super::schema::{Asset, Buffer, Header, Root};
use crate::assets::json;
use crate::assets::model::Encoded;

/// A document with the bytes of its buffers.
pub(in crate::assets) struct File<'a> {
    pub(super) document: Root,
    /// Each file once, however many buffers name it.
    pub(super) contents: Vec<Cow<'a, [u8]>>,
    /// Each buffer's place among those.
    pub(super) buffers: Vec<usize>,
}

/// A GLB is a 12-byte header, a chunk of JSON, and perhaps a chunk of data.
pub(in crate::assets) fn chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize| bytes.get(at + 8..)?.get(..word(at)?);
    if let Some(version) = word(4).filter(|&version| version != 2) {
        return Err(unsupported_version(version));
    }
    let json = chunk(12).filter(|_| word(8) <= Some(bytes.len()));
    let json =
        json.ok_or_else(|| Error::new("the file is cut short").help("export or copy it again"))?;
    Ok((json, chunk(20 + json.len())))
}

impl<'a> File<'a> {
    /// `data` is the second chunk of a GLB. What is compressed stays so until `unpack`.
    pub fn open(
        path: &Path,
        json: &str,
        data: Option<&'a [u8]>,
        files: &mut Vec<PathBuf>,
    ) -> Result<Self> {
        let mut document: Root = json::parse(path, json, "valid glTF 2.0").or_else(|error| {
            // The first version has tables where the second has lists.
            let header = json::parse::<Header>(path, json, "");
            header.map_or(Ok(()), |header| check_version(&header.asset))?;
            Err(error)
        })?;
        check_version(&document.asset)?;
        extensions::check_geometry(&document)?;
        for mesh in &mut document.meshes {
            mesh.primitives.retain(|primitive| primitive.attributes.contains_key("POSITION"));
        }
        let mut contents = vec![Cow::from(data.unwrap_or_default())];
        let mut known = HashMap::new();
        let mut load = |buffer: &Buffer| {
            if buffer.extensions.meshopt.as_ref().is_some_and(|it| it.fallback) {
                contents.push(Cow::default());
                return Ok(contents.len() - 1);
            }
            match buffer.uri.as_deref().map(|uri| follow(uri, path)).transpose()? {
                None => return Ok(0),
                Some(Encoded::Bytes(bytes)) => contents.push(bytes),
                Some(Encoded::File(file)) => match known.entry(identity(&file)) {
                    Entry::Occupied(place) => return Ok(*place.get()),
                    Entry::Vacant(place) => {
                        place.insert(contents.len());
                        files.push(file.clone());
                        contents.push(read_bytes(file)?.into());
                    }
                },
            }
            Ok(contents.len() - 1)
        };
        let buffers = document.buffers.iter().map(&mut load).collect::<Result<_>>()?;
        Ok(Self { document, contents, buffers })
    }
}

fn check_version(asset: &Asset) -> Result<()> {
    asset.version.starts_with('2').then_some(()).ok_or_else(|| unsupported_version(&asset.version))
}

fn unsupported_version(version: impl std::fmt::Display) -> Error {
    Error::new(format!("glTF version {version} is not supported")).help("export it as glTF 2.0")
}

/// What a URI in the file at `path` leads to.
pub(super) fn follow(uri: &str, path: &Path) -> Result<Encoded<'static>> {
    let Some(data) = uri.strip_prefix("data:") else {
        // Some exporters do not escape a name that has a percent sign in it.
        let decoded = percent_decode_str(uri).decode_utf8_lossy();
        let [decoded, written] = [&*decoded, uri].map(|name| locate(&path.with_file_name(name)));
        return Ok(Encoded::File(if !decoded.exists() && written.exists() {
            written
        } else {
            decoded
        }));
    };
    let bytes = match data.split_once(";base64,") {
        Some((_, digits)) => STANDARD_NO_PAD
            .decode(digits.trim_end_matches('='))
            .map_err(|error| Error::new(format!("a data URI is not valid base64: {error}")))?,
        None => percent_decode_str(data.split_once(',').unwrap_or_default().1).collect(),
    };
    Ok(Encoded::Bytes(bytes.into()))
}

/// The item of one of the document's lists that another part of it refers to.
pub(super) fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    let length = list.len();
    let missing = || Error::new(format!("it refers to {kind} {index}, but has only {length}"));
    list.get(index).ok_or_else(missing)
}
