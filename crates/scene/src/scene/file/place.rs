//! A place in a scene's tree: what is there, and the errors that point at it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use goldraster_base::files::locate;
use goldraster_base::suggest::suggest;
use goldraster_base::{Error, Result};

use super::advice;
use super::document::Document;
use super::item::{Data, Item, Origin};

/// A document's keys.
#[derive(Clone)]
pub struct Tree<'a> {
    pub document: &'a Document,
    pub root: Item,
}

/// A value, with the key that it belongs to.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub tree: &'a Tree<'a>,
    pub key: &'a str,
    pub item: &'a Item,
}

/// A text that names something, and where it does so.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub text: &'a str,
    pub at: Place<'a>,
}

impl Tree<'_> {
    pub fn top(&self) -> Place<'_> {
        Place { tree: self, key: "", item: &self.root }
    }
}

impl<'a> Place<'a> {
    pub fn get(self, key: &str) -> Option<Self> {
        let (key, item) = self.item.as_table()?.get_key_value(key)?;
        Some(Self { key, item, ..self })
    }

    /// The value of a key, or this table if it lacks the key.
    pub fn at(self, key: &str) -> Self {
        self.get(key).unwrap_or(self)
    }

    /// An item of this list, or this value if it stands for a list.
    pub fn nth(self, index: usize) -> Self {
        let item = self.item.as_list().and_then(|items| items.get(index));
        Self { item: item.unwrap_or(self.item), ..self }
    }

    /// A table's values in order, each with its key.
    pub fn entries(self) -> impl Iterator<Item = Self> {
        self.item.entries().map(move |(key, item)| Self { key, item, ..self })
    }

    /// A list's items; none for any other value.
    pub fn items(self) -> impl ExactSizeIterator<Item = Self> {
        self.item.as_list().unwrap_or_default().iter().map(move |item| Self { item, ..self })
    }

    pub fn text(self) -> Result<&'a str> {
        self.item.as_text().ok_or_else(|| self.mismatch("text in quotes"))
    }

    /// The entry of `choices` that this text names.
    pub fn choice<T: Copy>(self, choices: &[(&'static str, T)]) -> Result<(&'static str, T)> {
        let word = self.text()?;
        choices.iter().copied().find(|(name, _)| *name == word).ok_or_else(|| {
            let error = self.error(format!("`{}` cannot be `{word}`", self.key));
            error.help(suggest(word, choices.iter().map(|&(name, _)| name)))
        })
    }

    /// The `text` of one of this table's keys.
    pub fn name(self, key: &str, text: &'a str) -> Name<'a> {
        Name { text, at: self.at(key) }
    }

    /// Like [`name`](Self::name), for a key that may be left out.
    pub fn name_if(self, key: &str, text: &'a Option<String>) -> Option<Name<'a>> {
        text.as_deref().map(|text| self.name(key, text))
    }

    /// Like [`name`](Self::name), for a list.
    pub fn names(self, key: &str, texts: &'a [String]) -> impl Iterator<Item = Name<'a>> + use<'a> {
        let list = self.at(key);
        texts.iter().enumerate().map(move |(index, text)| Name { text, at: list.nth(index) })
    }

    /// Names this value as the cause of `error`.
    pub fn blame(self, error: Error) -> Error {
        self.blame_from(self.item.origin, error)
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        self.blame(Error::new(message))
    }

    /// An error that points at this value's key.
    pub fn key_error(self, message: impl Into<String>) -> Error {
        self.blame_from(self.item.key_origin, Error::new(message))
    }

    /// An error in how `keys` go together. It points at the latest, which may be an override.
    pub fn error_in(self, keys: &[&str], message: &str) -> Error {
        let values = keys.iter().filter_map(|key| self.get(key));
        values.max_by_key(|value| value.item.origin).unwrap_or(self).error(message)
    }

    /// Refuses any of `keys` in this table, and says `why` after its name.
    pub fn forbid(self, keys: &[&str], why: &str) -> Result<()> {
        let Some(found) = keys.iter().find_map(|key| self.get(key)) else { return Ok(()) };
        Err(found.key_error(format!("`{}` {why}", found.key)))
    }

    /// The error of a table that lacks a key. `what` names the table: "a light".
    pub fn lacks(self, what: &str, key: &str) -> Error {
        self.error(format!("{what} needs `{key}`"))
    }

    /// An error that says what the value must be.
    pub fn must_be(self, wanted: &str) -> Error {
        self.error(format!("`{}` must be {wanted}", self.key))
    }

    /// An error that says what the value must be, and what it is.
    pub fn mismatch(self, wanted: &str) -> Error {
        let found = match &self.item.data {
            Data::Flag(flag) => flag.to_string(),
            Data::Integer(whole) => whole.to_string(),
            Data::Real(number, single) if f64::from(*single) == *number => format!("{single:?}"),
            Data::Real(number, _) => format!("{number:?}"),
            Data::Text(_) => "text".into(),
            Data::Time(_) => "a date or time".into(),
            Data::List(_) | Data::Row(_) => format!("a list of {}", self.items().len()),
            Data::Table(_) => "a table".into(),
        };
        self.error(format!("`{}` needs {wanted} here, not {found}", self.key))
    }

    /// A description has no lines, so the way to the value takes their place.
    fn blame_from(self, origin: Origin, error: Error) -> Error {
        let Tree { document, root } = self.tree;
        match (origin, &document.file) {
            (Origin::Built, None) => {
                way(root, self.item).iter().fold(error, |error, way| error.asked_by(way))
            }
            _ => document.blame(error, origin),
        }
    }
}

/// The dotted keys that lead `from` one item `to` another within it.
fn way(from: &Item, to: &Item) -> Option<String> {
    let numbered = from.as_list().into_iter().flatten().enumerate();
    let numbered = numbered.map(|(index, item)| (index.to_string(), item));
    let mut steps = numbered.chain(from.entries().map(|(key, item)| (key.into(), item)));
    steps.find_map(|(key, item)| match std::ptr::eq(item, to) {
        true => Some(key),
        false => way(item, to).map(|rest| format!("{key}.{rest}")),
    })
}

impl Name<'_> {
    /// The file of this name, from the scene's folder. Scenes written on Windows work everywhere.
    pub fn path(self) -> Result<PathBuf> {
        if self.text.contains(char::is_control) {
            let error = self.at.must_be("a path without control characters");
            return Err(error.help(advice::BACKSLASH));
        }
        Ok(locate(&self.at.tree.document.folder.join(self.text)))
    }

    /// What the scene declares under this name, among `all` of one `kind`: "material".
    pub fn look_up<'m, T>(self, all: &'m BTreeMap<&str, T>, kind: &str) -> Result<&'m T> {
        all.get(self.text).ok_or_else(|| {
            let error = self.at.error(format!("no {kind} is named `{}`", self.text));
            error.help(suggest(self.text, all.keys().copied()))
        })
    }
}
