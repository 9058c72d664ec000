//! Cures for the usual ways in which a file fails to be a scene at all.

use std::path::Path;

use goldraster_base::files::extension;
use goldraster_base::{Error, Result};

/// Refuses a file whose name shows that it is something else.
pub fn check_name(path: &Path) -> Result<()> {
    let error = match extension(path).as_str() {
        "vsh" | "fsh" => Error::new("this is a shader, not a scene")
            .help("name it as the `vertex` or `fragment` of a material whose shader is `glsl`"),
        "yyp" => Error::new("this is a whole GameMaker project, not a scene")
            .help("give a room's .yy, which is in the folder `rooms`"),
        _ => return Ok(()),
    };
    Err(error.in_file(path))
}

/// The likely cause of a syntax error on this line.
pub fn for_line(line: &str) -> Option<&'static str> {
    let is_odd_space = |c: char| !c.is_ascii() && (c.is_whitespace() || c == '\u{200b}');
    if line.contains(is_odd_space) {
        Some("the line has a no-break or invisible space; type a plain one")
    } else if line.contains(['“', '”', '‘', '’']) {
        Some("the line has curly quotes; type straight ones")
    } else if line.contains('\\') {
        Some(BACKSLASH)
    } else if line.replace(' ', "").contains("=#") {
        Some(r##"a colour needs quotes, as in "#ff8800": without them, # starts a comment"##)
    } else {
        line.starts_with("```").then_some("remove this line of Markdown")
    }
}

pub const BACKSLASH: &str =
    r#"within "double quotes" a backslash is an escape; write paths with /"#;

/// The likely cause of an unknown key that is no slip of the finger.
pub fn for_key(key: &str) -> Option<&'static str> {
    match key {
        "nodes" => Some("`nodes = [...]` must come before the first [table] of the file"),
        "roughness" | "roughness_map" => Some(
            "a material takes `shininess` for a number and `gloss_map` for a texture; higher is \
             smoother",
        ),
        _ => key.contains('.').then_some("quotes make the dots part of one key; leave them out"),
    }
}
