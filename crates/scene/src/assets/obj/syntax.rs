//! The lines of OBJ and MTL files.

use std::path::{Path, PathBuf};

use goldraster_base::files::locate;
use goldraster_base::files::text::{parse_number, span_in};
use goldraster_base::{Error, Result};

/// How the statements start that name a material or a file.
const NAMING: [&str; 4] = ["usemtl", "newmtl", "mtllib", "map_"];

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

/// A backslash at the end of a line continues it, unless it is a comment.
pub fn join_continued_lines(text: &str) -> String {
    let join =
        |line: &str| if line.contains('#') { line.into() } else { line.replace("\\\n", "  ") };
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

/// Where a line's comment starts. A name may be such as `Material #25` or `wall#2.png`.
fn comment(line: &str) -> Option<usize> {
    let has_name = || NAMING.iter().any(|keyword| line.trim_start().starts_with(keyword));
    let is_numbering = |at: usize| line[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    line.match_indices('#').map(|(at, _)| at).find(|&at| !(is_numbering(at) && has_name()))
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

    /// Up to seven numbers, and how many there were.
    pub fn numbers(&self, keyword: &str, rest: &str, least: usize) -> Result<([f32; 7], usize)> {
        let mut numbers = [0.0; 7];
        let mut count = 0;
        for (number, word) in numbers.iter_mut().zip(rest.split_ascii_whitespace()) {
            *number =
                parse_number(word).ok_or_else(|| self.error(word, "expected a finite number"))?;
            count += 1;
        }
        if count < least {
            return Err(
                self.error(keyword, format!("`{keyword}` has {count} of its {least} numbers"))
            );
        }
        Ok((numbers, count))
    }

    /// The names are one file with spaces in it, or several files.
    pub fn libraries(&self, names: &str) -> Result<Vec<PathBuf>> {
        let names = names.trim();
        let find = |name| Some(beside(self.path, name)).filter(|file| file.is_file());
        let each = || names.split_ascii_whitespace().map(find).collect();
        let found = find(names).map(|file| vec![file]).or_else(each);
        found.ok_or_else(|| self.error(names, "the material library is missing"))
    }
}
