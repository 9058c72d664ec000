//! Text as editors and spreadsheets save it.

use std::ops::Range;
use std::path::Path;

use glam::Vec4;

use super::whole::read_bytes_up_to;
use crate::{Error, Result, limits};

/// A text file in UTF-8, UTF-16 or Latin-1, without its byte-order mark and with `\n` line ends.
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    read_text_up_to(path.as_ref(), limits::FILE_BYTES)
}

/// Like [`read_text`], for a kind of file that has a lower limit.
pub fn read_text_up_to(path: &Path, most: u64) -> Result<String> {
    decode_text(read_bytes_up_to(path, most)?).map_err(|error| error.in_file(path))
}

/// The text that [`read_text`] would find in a file of these bytes.
pub fn decode_text(bytes: Vec<u8>) -> Result<String> {
    let mut text = match bytes.as_slice() {
        [0xff, 0xfe, ..] | [1..=255, 0, _, 0, ..] => from_utf16(&bytes, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, ..] => from_utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| with_latin1(error.as_bytes())),
    };
    // DOS programs end a file with Ctrl-Z, and GameMaker's `buffer_string` with a zero.
    text.truncate(text.trim_end_matches(['\x1a', '\0']).len());
    if let Some(at) = text.find('\0') {
        let line = text[..at].matches('\n').count() + 1;
        return Err(Error::new(format!("this is not a text file: line {line} has a zero byte")));
    }
    if text.contains('\r') {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    Ok(text)
}

/// `text` in the encoding of the file `model`, with its byte-order mark and its line ends.
pub fn encode_like(model: &[u8], text: &str) -> Vec<u8> {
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

/// No-break spaces come with text that is copied from a web page.
pub fn with_plain_spaces(text: String) -> String {
    if text.contains('\u{a0}') { text.replace('\u{a0}', " ") } else { text }
}

/// Where `part`, a slice of `text`, lies in it.
pub fn span_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// A finite number, written with a decimal point or a decimal comma.
pub fn parse_number(word: &str) -> Option<f32> {
    let number = word.parse().or_else(|_| word.replace(',', ".").replace('−', "-").parse());
    number.ok().filter(|number: &f32| number.is_finite())
}

/// `#rrggbb` or `#rrggbbaa`.
pub fn parse_color(text: &str) -> Option<Vec4> {
    let digits = text.strip_prefix('#').filter(|digits| !digits.starts_with('+'))?;
    let number = u32::from_str_radix(digits, 16).ok()?;
    let rgba = match digits.len() {
        6 => number << 8 | 0xff,
        8 => number,
        _ => return None,
    };
    Some(Vec4::from(rgba.to_be_bytes().map(|byte| f32::from(byte) / 255.0)))
}
