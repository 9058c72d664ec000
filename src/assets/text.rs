//! Text as editors and spreadsheets save it.

use std::ops::Range;
use std::path::Path;

use super::read_bytes;
use crate::{Error, Result};

/// A text file in UTF-8, UTF-16 or Latin-1, without its byte-order mark and with `\n` line ends.
pub(crate) fn read_text(path: impl AsRef<Path>) -> Result<String> {
    decode_text(read_bytes(&path)?).map_err(|error| error.in_file(path.as_ref()))
}

pub(super) fn decode_text(bytes: Vec<u8>) -> Result<String> {
    let mut text = match bytes.as_slice() {
        [0xff, 0xfe, ..] | [1..=255, 0, _, 0, ..] => from_utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, ..] => from_utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| with_latin1(error.as_bytes())),
    };
    // DOS programs end a file with Ctrl-Z, and GameMaker's `buffer_string` with a zero.
    text.truncate(text.trim_end_matches(['\x1a', '\0']).len());
    if text.contains('\0') {
        return Err(Error::new("this is not a text file"));
    }
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(text)
}

/// `text` in the encoding of the file `model`, with its byte-order mark and its line ends.
pub(crate) fn encode_like(model: &[u8], text: &str) -> Vec<u8> {
    let has_mark =
        [&b"\xff\xfe"[..], b"\xfe\xff", b"\xef\xbb\xbf"].iter().any(|m| model.starts_with(m));
    let mark = if has_mark { "\u{feff}" } else { "" };
    let pairs: [&[u8]; 2] = [b"\r\n", b"\r\0\n"];
    let is_crlf = pairs.iter().any(|&pair| model.windows(pair.len()).any(|bytes| bytes == pair));
    let text = format!("{mark}{}", text.replace('\n', if is_crlf { "\r\n" } else { "\n" }));
    let latin1 = || text.chars().map(|c| u8::try_from(c).ok()).collect::<Option<Vec<_>>>();
    match model {
        [0xff, 0xfe, ..] | [1..=255, 0, _, 0, ..] => {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        [0xfe, 0xff, ..] | [0, 1..=255, 0, ..] => {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        }
        _ if str::from_utf8(model).is_err() => latin1().unwrap_or_else(|| text.clone().into()),
        _ => text.into(),
    }
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// Takes each byte that is not part of valid UTF-8 as Latin-1.
fn with_latin1(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text
}

/// Where `part`, a slice of `text`, lies in it.
pub(super) fn span_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// A finite number, written with a decimal point or a decimal comma.
pub(super) fn parse_number(word: &str) -> Option<f32> {
    let number = word.parse().or_else(|_| word.replace(',', ".").replace('−', "-").parse());
    number.ok().filter(|number: &f32| number.is_finite())
}
