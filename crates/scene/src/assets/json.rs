//! JSON as programs write it: with trailing commas, and with whole numbers such as `3.0`.

use std::path::Path;

use goldraster_base::{Error, Result};
use serde::de::DeserializeOwned;

/// Reads the `text` of a file, which should be `what`: "valid glTF 2.0".
pub(super) fn parse<T: DeserializeOwned>(path: &Path, text: &str, what: &str) -> Result<T> {
    if text.trim_start().is_empty() {
        return Err(Error::new("the file is empty").in_file(path));
    }
    serde_json::from_slice(&strict(text)).map_err(|fault| {
        let lines = text.split_inclusive('\n').take(fault.line().saturating_sub(1));
        let at = lines.map(str::len).sum::<usize>() + fault.column().saturating_sub(1);
        let fault = fault.to_string();
        let cause = fault.rsplit_once(" at line ").map_or(&*fault, |(cause, _)| cause);
        Error::new(format!("this is not {what}: {cause}")).at(path, text, at..at + 1)
    })
}

/// The text with spaces for those commas and zeros, so that every place in it stays the same.
fn strict(text: &str) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    let mut comma = None;
    let mut in_string = false;
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate() {
        if in_string {
            (in_string, is_escaped) = (is_escaped || byte != b'"', !is_escaped && byte == b'\\');
        } else if !byte.is_ascii_whitespace() {
            match (comma, byte) {
                (Some(comma), b'}' | b']') => bytes[comma] = b' ',
                (_, b'.') => blank_zeros(&mut bytes[at..]),
                _ => {}
            }
            comma = (byte == b',').then_some(at);
            in_string = byte == b'"';
        }
    }
    bytes
}

/// Blanks the point that `rest` starts with, if only zeros follow it in its number.
fn blank_zeros(rest: &mut [u8]) {
    let end = 1 + rest[1..].iter().take_while(|&&digit| digit == b'0').count();
    if !rest.get(end).is_some_and(u8::is_ascii_alphanumeric) {
        rest[..end].fill(b' ');
    }
}
