//! A change to one key, and parsing one from `KEY=VALUE`.

use goldraster_base::{Error, Result};
use toml::de::DeValue;

use super::item::{Data, Item, Origin};

const QUOTES: [char; 2] = ['"', '\''];

/// More keys than any path of the format has.
const LONGEST_PATH: usize = 16;

/// One key's new value.
#[derive(Clone)]
pub struct Setting {
    pub path: Vec<Key>,
    /// `None` only makes sure that there is a table.
    pub value: Option<Item>,
}

#[derive(Clone)]
pub struct Key {
    pub text: String,
    pub origin: Origin,
}

impl Setting {
    /// What `text` asks for. Every part of it comes from `origin`.
    pub fn parse(text: &str, origin: Origin) -> Result<Self> {
        // A quoted key may hold an equals sign of its own.
        let mut splits = text.match_indices('=').map(|(at, _)| (&text[..at], &text[at + 1..]));
        let Some((path, value)) = splits.find_map(|(key, value)| Some((path(key)?, value))) else {
            let error = Error::new("a setting must be KEY=VALUE");
            return Err(error.help("for example, camera.fov=45"));
        };
        Self::new(path, value.trim(), origin)
    }

    /// `value` is TOML, or a bare word.
    pub fn new(path: Vec<String>, value: &str, origin: Origin) -> Result<Self> {
        let value = match DeValue::parse(value) {
            Ok(parsed) if !parsed.get_ref().is_datetime() => Item::parsed(parsed, &|_| origin),
            Err(fault) if value.starts_with(QUOTES) || value.starts_with(['[', '{']) => {
                let error = Error::new(format!("the value is not valid TOML: {}", fault.message()));
                let cure =
                    "text inside a list or table needs quotes, and the shell must not eat them";
                return Err(error.help(cure));
            }
            _ => Item::new(Data::Text(value.into()), origin),
        };
        let path = path.into_iter().map(|text| Key { text, origin }).collect();
        Ok(Self { path, value: Some(value) })
    }
}

/// The parts of a dotted key. Without quotes, a part may hold anything but a dot.
fn path(key: &str) -> Option<Vec<String>> {
    if !key.contains(QUOTES) {
        let parts: Vec<String> = key.split('.').map(|part| part.trim().into()).collect();
        return (parts.len() <= LONGEST_PATH && !parts.contains(&String::new())).then_some(parts);
    }
    let root = Item::parse(&format!("{key} = 0")).ok()?;
    let steps = std::iter::successors(root.entries().next(), |(_, item)| item.entries().next());
    Some(steps.map(|(key, _)| key.into()).collect())
}
