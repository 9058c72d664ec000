//! Text as editors and spreadsheets save it.

use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use glam::Vec4;

use super::whole::read_bytes_up_to;
use crate::{Error, Result, limits};

/// The byte-order mark.
const MARK: char = '\u{feff}';

/// A text file, as [`decode_text`] gives it.
pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
    read_text_up_to(path.as_ref(), limits::FILE_BYTES)
}

/// Like [`read_text`], for a kind of file that has a lower limit.
pub fn read_text_up_to(path: &Path, most: u64) -> Result<String> {
    decode_text(read_bytes_up_to(path, most)?).map_err(|error| error.in_file(path))
}

/// UTF-8, or the UTF-16 that a byte-order mark announces, with `\n` line ends. Bytes that are neither
/// become U+FFFD, which does no harm in a comment and which an [`Error`] explains.
pub fn decode_text(bytes: Vec<u8>) -> Result<String> {
    let (text, ..) = UTF_8.decode(&bytes);
    // DOS programs end a file with Ctrl-Z, and GameMaker's `buffer_string` with a zero.
    let text = text.trim_start_matches(MARK).trim_end_matches(['\x1a', '\0']);
    if let Some(at) = text.find('\0') {
        let line = text[..at].matches('\n').count() + 1;
        let error = Error::new(format!("this is not a text file: line {line} has a zero byte"));
        return Err(error.help("if it is UTF-16 with no byte-order mark, save it as UTF-8"));
    }
    if text.contains('\r') {
        return Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"));
    }
    Ok(text.into())
}

/// `text` in the encoding of the file `model`, with its byte-order mark and its line ends.
///
/// # Errors
/// `model` does not decode exactly, so text that came from it has lost some of its letters.
pub fn encode_like(model: &[u8], text: &str) -> Result<Vec<u8>> {
    let (old, encoding, has_lost_bytes) = UTF_8.decode(model);
    if has_lost_bytes {
        let line = old.split(char::REPLACEMENT_CHARACTER).next().unwrap_or("").split('\n').count();
        let message =
            format!("line {line} is not valid {}, so saving would damage it", encoding.name());
        return Err(
            Error::new(message).help("save the file as UTF-8 in an editor, and open it again")
        );
    }
    let mut text = if old.contains("\r\n") { text.replace('\n', "\r\n") } else { text.into() };
    if Encoding::for_bom(model).is_some() {
        text.insert(0, MARK);
    }
    // The crate has no encoders for UTF-16.
    Ok(if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.into()
    })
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
