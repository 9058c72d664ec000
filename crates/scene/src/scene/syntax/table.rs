//! A table of a scene file, whose keys are all known.

use toml::de::DeTable;

use super::{Value, advice};
use crate::suggest::{listed, suggest};
use crate::{Error, Result};

/// A table. `what` names it in messages: "a material".
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub value: Value<'a>,
    what: &'static str,
    entries: &'a DeTable<'a>,
}

/// The sorts of a table whose keys depend on one of them, as a camera's do on its `kind`.
pub struct Kinds {
    /// The key that picks the sort.
    pub selector: &'static str,
    /// The keys that every sort has.
    pub shared: &'static [&'static str],
    /// Each sort's name and its own keys. The first is the default.
    pub kinds: &'static [(&'static str, &'static [&'static str])],
}

impl Kinds {
    /// The keys that only some sorts have, for the sort of that name.
    pub fn keys_of(&self, kind: &str) -> &'static [&'static str] {
        self.kinds.iter().find(|(name, _)| *name == kind).map_or(&[], |(_, keys)| keys)
    }
}

impl<'a> Value<'a> {
    /// A table whose keys are yet to be checked, with `only` or `kind`.
    pub fn table(self, what: &'static str) -> Result<Table<'a>> {
        let entries = self.item.get_ref().as_table().ok_or_else(|| self.mismatch("a table"))?;
        Ok(Table { value: self, what, entries })
    }
}

impl<'a> Table<'a> {
    /// The values in file order, each with its key.
    pub fn values(self) -> impl Iterator<Item = Value<'a>> {
        let source = self.value.source;
        self.entries.iter().map(move |(key, item)| Value { source, key: key.get_ref(), item })
    }

    pub fn get(self, key: &str) -> Option<Value<'a>> {
        let (key, item) = self.entries.get_key_value(key)?;
        Some(Value { source: self.value.source, key: key.get_ref(), item })
    }

    pub fn has(self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// Reads a key that may be left out.
    pub fn read<T>(
        self,
        key: &str,
        read: impl FnOnce(Value<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Reads a key that is `false` by default.
    pub fn switch(self, key: &str) -> Result<bool> {
        Ok(self.read(key, Value::flag)?.unwrap_or(false))
    }

    /// Reads a key over the default in `slot`.
    pub fn fill<T>(
        self,
        slot: &mut T,
        key: &str,
        read: impl FnOnce(Value<'a>) -> Result<T>,
    ) -> Result<()> {
        if let Some(value) = self.read(key, read)? {
            *slot = value;
        }
        Ok(())
    }

    /// Reads a key that has no default.
    pub fn need<T>(self, key: &str, read: impl FnOnce(Value<'a>) -> Result<T>) -> Result<T> {
        let missing = || self.value.error(format!("{} needs `{key}`", self.what));
        read(self.get(key).ok_or_else(missing)?)
    }

    /// An error that points at one of the keys.
    pub fn error_at(self, key: &str, message: impl Into<String>) -> Error {
        let span = self.entries.get_key_value(key).map_or(self.value.span(), |(key, _)| key.span());
        self.value.source.blame(Error::new(message), span)
    }

    /// An error in how `keys` go together. It points at the latest, which may be an override.
    pub fn error_in(self, keys: &[&str], message: &str) -> Error {
        let values = keys.iter().filter_map(|key| self.get(key));
        values.max_by_key(|value| value.span().start).unwrap_or(self.value).error(message)
    }

    /// Refuses any of `keys`, and says `why` after its name.
    pub fn forbid(self, keys: &[&str], why: &str) -> Result<()> {
        let Some(key) = keys.iter().find(|key| self.has(key)) else { return Ok(()) };
        Err(self.error_at(key, format!("`{key}` {why}")))
    }

    /// Refuses every key but `keys`.
    pub fn only(self, keys: &[&str]) -> Result<Self> {
        match self.values().find(|value| !keys.contains(&value.key)) {
            Some(Value { key, .. }) => {
                Err(self.error_at(key, format!("{} has no key `{key}`", self.what)).help(
                    advice::for_key(key)
                        .map_or_else(|| suggest(key, keys.iter().copied()), String::from),
                ))
            }
            None => Ok(self),
        }
    }

    /// Which of `kinds` this table is. Refuses every key that this kind lacks.
    pub fn kind(self, kinds: &Kinds) -> Result<&'static str> {
        let selector = kinds.selector;
        let chosen = self.read(selector, |value| value.choice(kinds.kinds))?;
        let (kind, own) = chosen.unwrap_or(kinds.kinds[0]);
        let keys = [&[selector], kinds.shared, own].concat();
        // A misspelt key comes first: it may be the selector, which would explain the others.
        let mut all = keys.clone();
        for key in kinds.kinds.iter().flat_map(|(_, keys)| *keys) {
            all.extend((!all.contains(key)).then_some(key));
        }
        self.only(&all)?;
        let Some(Value { key, .. }) = self.values().find(|value| !keys.contains(&value.key)) else {
            return Ok(kind);
        };
        let owners = kinds.kinds.iter().filter(|(_, keys)| keys.contains(&key));
        let owners = listed(&owners.map(|&(name, _)| name).collect::<Vec<_>>());
        let message =
            format!("`{key}` does not apply to {} whose {selector} is `{kind}`", self.what);
        Err(self.error_at(key, message).help(format!("remove it, or set `{selector}` to {owners}")))
    }

    /// The one of `keys` that the table has.
    pub fn one_of(self, keys: &[&str]) -> Result<Value<'a>> {
        let mut present = self.values().filter(|value| keys.contains(&value.key));
        let needed = || format!("{} needs one of {}", self.what, listed(keys));
        let first = present.next().ok_or_else(|| self.value.error(needed()))?;
        match present.next() {
            Some(Value { key, .. }) => Err(self
                .error_at(key, format!("`{key}` cannot go with `{}`", first.key))
                .help(needed())),
            None => Ok(first),
        }
    }
}
