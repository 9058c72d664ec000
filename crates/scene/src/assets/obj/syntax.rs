//! The lines of OBJ and MTL files.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use goldraster_base::files::locate;
use goldraster_base::files::text::{decode_text, parse_number, span_in, with_plain_spaces};
use goldraster_base::{Error, Result};

/// How the statements start that name something.
const NAMING: [&str; 8] = ["usemtl", "newmtl", "mtllib", "map_", "bump", "norm", "o ", "g "];

/// How many of the `#` in a name are tried as the start of a comment.
const MOST_READINGS: usize = 8;

const CHUNK_BYTES: usize = 1 << 20;

/// The file that another names. Exporters write paths that only held on their own machine, so one
/// that is not there is also looked for beside the other, and in a `textures` folder there.
pub fn beside(other: &Path, name: &str) -> PathBuf {
    let name = name.trim_matches('"');
    let bare = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let places =
        [name, bare, &format!("textures/{bare}")].map(|n| locate(&other.with_file_name(n)));
    places.iter().find(|place| place.is_file()).unwrap_or(&places[0]).clone()
}

/// The text of an OBJ or MTL file. Names in another encoding must match from file to file, and differ
/// from each other, so a byte that is not UTF-8 keeps its number after the mark that stands for it.
pub fn decode(mut bytes: Vec<u8>) -> Result<String> {
    let is_utf16 = matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    if !is_utf16 && str::from_utf8(&bytes).is_err() {
        let mut text = String::new();
        for chunk in bytes.utf8_chunks() {
            text += chunk.valid();
            chunk.invalid().iter().for_each(|byte| _ = write!(text, "\u{fffd}{byte:x}"));
        }
        bytes = text.into();
    }
    decode_text(bytes).map(with_plain_spaces)
}

/// A backslash at the end of a line continues it, unless it is a comment. The text keeps its length.
pub fn join_continued_lines(text: &str) -> String {
    let join = |line: &str| match line.trim_end().strip_suffix('\\') {
        Some(start) if !line.contains('#') => {
            start.to_owned() + &" ".repeat(line.len() - start.len())
        }
        _ => line.into(),
    };
    text.split_inclusive('\n').map(join).collect()
}

/// The keyword of each line, and the rest of it up to any comment.
pub fn statements(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let has_comments = text.contains('#');
    text.split('\n').filter_map(move |line| {
        let end = has_comments.then(|| comment(line)).flatten();
        let code = line[..end.unwrap_or(line.len())].trim();
        let keyword = code.bytes().position(|byte| byte == b' ' || byte == b'\t');
        (!code.is_empty()).then(|| code.split_at(keyword.unwrap_or(code.len())))
    })
}

/// Where a line's comment starts. A line with a name has none, since that may hold `#`; and
/// Windows' programs write `1.#QNAN`.
fn comment(line: &str) -> Option<usize> {
    let at = line.match_indices('#').map(|(at, _)| at).find(|&at| !line[..at].ends_with('.'))?;
    let start = line[..at].trim_start().to_ascii_lowercase();
    (!NAMING.iter().any(|keyword| start.starts_with(keyword))).then_some(at)
}

/// What the rest of a line may name: all of it, or what stands before a `#` that could start a
/// comment. One that numbers, as in `Material #25`, could not.
pub fn readings(rest: &str) -> impl Iterator<Item = &str> {
    let rest = rest.trim();
    let is_numbering = |at: usize| rest[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    let cuts =
        rest.match_indices('#').map(|(at, _)| at).filter(move |&at| at > 0 && !is_numbering(at));
    let cuts: Vec<_> = cuts.take(MOST_READINGS).collect();
    std::iter::once(rest).chain(cuts.into_iter().rev().map(|at| rest[..at].trim_end()))
}

/// A name without a comment that is plainly one.
pub fn plain_name(rest: &str) -> &str {
    rest.split(" # ").next().unwrap_or(rest).trim()
}

/// A text in pieces of whole lines, each enough for a thread.
pub fn chunks(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = text.as_bytes().iter().skip(CHUNK_BYTES).position(|&byte| byte == b'\n');
        let chunk;
        (chunk, text) = text.split_at(rest.map_or(text.len(), |rest| CHUNK_BYTES + rest));
        (!chunk.is_empty()).then_some(chunk)
    })
}

#[derive(Clone, Copy)]
pub struct ObjText<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    /// The text without its continued lines.
    pub joined: &'a str,
}

impl ObjText<'_> {
    pub fn error(&self, word: &str, message: impl Into<String>) -> Error {
        Error::new(message).at(self.path, self.text, span_in(self.joined, word))
    }

    /// The libraries that are there, and whether that is all of them. The names are one file with
    /// spaces in it, or several files.
    pub fn libraries(&self, rest: &str) -> (Vec<PathBuf>, bool) {
        let find = |name: &str| Some(beside(self.path, name)).filter(|file| file.is_file());
        if let Some(file) = readings(rest).find_map(find) {
            return (vec![file], true);
        }
        let names = plain_name(rest);
        let names: Vec<_> = match names.contains('"') {
            true => names.split('"').map(str::trim).filter(|name| !name.is_empty()).collect(),
            false => names.split_ascii_whitespace().collect(),
        };
        let found: Vec<_> = names.iter().copied().filter_map(find).collect();
        let is_all = found.len() == names.len();
        (found, is_all)
    }
}

/// Up to seven numbers, and how many there were. A word that is no finite number gives NaN.
pub fn numbers(rest: &str) -> ([f32; 7], usize) {
    let mut numbers = [0.0; 7];
    let mut count = 0;
    for (number, word) in numbers.iter_mut().zip(rest.split_ascii_whitespace()) {
        *number = parse_number(word).unwrap_or(f32::NAN);
        count += 1;
    }
    (numbers, count)
}
