//! Names from other programs' files, made fit to be keys of a scene and names of files.

use std::collections::HashMap;

/// More than people type, and far less than a file system allows.
const LONGEST: usize = 56;

/// The names given out so far, in lower case, each with the last number that was added to it.
#[derive(Default)]
pub struct Names(HashMap<String, usize>);

impl Names {
    /// `wish` with `_` for all but letters, digits and `-`, and with a number if it is taken.
    /// Without dots, it needs no quotes in a setting, and cannot be mistaken for a file.
    pub fn unique(&mut self, wish: &str) -> String {
        let fit = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
        let stem: String = shortened(wish).chars().map(fit).collect();
        let stem = if stem.is_empty() { "unnamed".into() } else { stem };
        let mut name = stem.clone();
        while self.0.contains_key(&name.to_lowercase()) || is_device(&name.to_lowercase()) {
            let number = self.0.entry(stem.to_lowercase()).or_insert(1);
            *number += 1;
            name = format!("{stem}_{number}");
        }
        self.0.insert(name.to_lowercase(), 1);
        name
    }
}

/// Windows allows no file of such a name, whatever its extension.
fn is_device(name: &str) -> bool {
    let port = name.strip_suffix(|c: char| c.is_ascii_digit());
    ["con", "prn", "aux", "nul"].contains(&name) || matches!(port, Some("com" | "lpt"))
}

/// As much of a name as [`Names::unique`] keeps.
pub(super) fn shortened(name: &str) -> &str {
    name.char_indices().nth(LONGEST).map_or(name, |(end, _)| &name[..end])
}
