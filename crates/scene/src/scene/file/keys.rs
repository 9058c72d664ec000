//! Reading a table key by key. The keys that are asked for are the only ones that it may have.

use goldraster_base::suggest::{listed, suggest};
use goldraster_base::{Error, Result};

use super::advice;
use super::place::Place;

/// A table that is being read. After a mistake the reading goes on, since a misspelt key is the
/// best mistake to report, and it shows only once all of the right keys are known.
#[derive(Default)]
pub struct Keys<'a> {
    /// `None` while the keys of a kind are listed.
    table: Option<Place<'a>>,
    /// What messages call it: "a material".
    what: &'static str,
    known: Vec<&'static str>,
    mistake: Option<Error>,
    /// Told last, since another mistake may explain it.
    lack: Option<Error>,
}

/// The kinds of a table whose keys depend on one of them, as a camera's do on its `kind`.
pub struct Kinds<T: 'static> {
    /// The key that picks the kind.
    pub selector: &'static str,
    /// The name of each, and how its own keys are read. The first is the default.
    pub kinds: &'static [(&'static str, Reader<T>)],
}

type Reader<T> = fn(&mut Keys) -> T;

impl<T> Kinds<T> {
    /// The keys that the kind of this name reads.
    pub fn keys_of(&self, kind: &str) -> Vec<&'static str> {
        let mut keys = Keys::default();
        self.kinds
            .iter()
            .filter(|(name, _)| *name == kind)
            .for_each(|(_, read)| _ = read(&mut keys));
        keys.known
    }
}

impl<'a> Keys<'a> {
    pub fn read<T>(
        table: Place<'a>,
        what: &'static str,
        read: impl FnOnce(&mut Self) -> T,
    ) -> Result<T> {
        let (value, mistake) = Self::read_leniently(table, what, read)?;
        mistake.map_or(Ok(value), Err)
    }

    /// Fails only for an unknown key. A key whose value is wrong is left out, and the first such
    /// mistake comes with the result.
    pub fn read_leniently<T>(
        table: Place<'a>,
        what: &'static str,
        read: impl FnOnce(&mut Self) -> T,
    ) -> Result<(T, Option<Error>)> {
        table.item.as_table().ok_or_else(|| table.mismatch("a table"))?;
        let mut keys = Self { table: Some(table), what, ..Self::default() };
        let value = read(&mut keys);
        let Some(unknown) = table.entries().find(|entry| !keys.known.contains(&entry.key)) else {
            return Ok((value, keys.mistake.or(keys.lack)));
        };
        let mut known = Vec::new();
        keys.known.iter().for_each(|key| known.extend((!known.contains(key)).then_some(*key)));
        let advice = advice::for_key(unknown.key).map(String::from);
        let error = unknown.key_error(format!("{what} has no key `{}`", unknown.key));
        Err(error.help(advice.unwrap_or_else(|| suggest(unknown.key, known))))
    }

    pub fn has(&mut self, key: &'static str) -> bool {
        self.get(key, Ok).is_some()
    }

    /// Reads a key that may be left out.
    pub fn get<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Place<'a>) -> Result<T>,
    ) -> Option<T> {
        self.known.push(key);
        read(self.table?.get(key)?).map_err(|error| self.mistake.get_or_insert(error)).ok()
    }

    /// Reads a key that has no default.
    pub fn need<T: Default>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(Place<'a>) -> Result<T>,
    ) -> T {
        if let Some(table) = self.table.filter(|table| table.get(key).is_none()) {
            self.lack.get_or_insert_with(|| table.lacks(self.what, key));
        }
        self.get(key, read).unwrap_or_default()
    }

    /// Tests how the keys that have been read go together, unless one of them is wrong already.
    pub fn check(&mut self, test: impl FnOnce(Place<'a>) -> Result<()>) {
        if let (Some(table), None, None) = (self.table, &self.mistake, &self.lack) {
            self.mistake = test(table).err();
        }
    }

    /// Refuses two keys whose values do not go together, and says `why` after their names.
    pub fn refuse(&mut self, is_wrong: bool, keys: &[&str; 2], why: &str) {
        let message = || format!("`{}` and `{}` {why}", keys[0], keys[1]);
        self.check(|at| if is_wrong { Err(at.error_in(keys, &message())) } else { Ok(()) });
    }

    /// Refuses any of `keys`, and says `why` after its name.
    pub fn forbid(&mut self, keys: &[&'static str], why: &str) {
        self.known.extend(keys);
        if let (Some(table), None) = (self.table, &self.mistake) {
            self.mistake = table.forbid(keys, why).err();
        }
    }

    /// The one of `keys` that the table has; the first of them, after a mistake.
    pub fn one_of(&mut self, keys: &[&'static str]) -> &'a str {
        self.known.extend(keys);
        let Some(table) = self.table else { return keys[0] };
        let needed = || format!("{} needs one of {}", self.what, listed(keys));
        let mut present = table.entries().filter(|entry| keys.contains(&entry.key));
        let Some(first) = present.next() else {
            self.lack.get_or_insert_with(|| table.error(needed()));
            return keys[0];
        };
        if let Some(second) = present.next() {
            let message = format!("`{}` cannot go with `{}`", second.key, first.key);
            self.mistake.get_or_insert_with(|| second.key_error(message).help(needed()));
        }
        first.key
    }

    /// Reads the keys of the kind that the table picks, and refuses those of the other kinds.
    pub fn kind<T>(&mut self, kinds: &Kinds<T>) -> T {
        let selector = kinds.selector;
        let chosen = self.get(selector, |name| name.choice(kinds.kinds));
        let (kind, read) = chosen.unwrap_or(kinds.kinds[0]);
        let all: Vec<_> =
            kinds.kinds.iter().map(|&(name, _)| (name, kinds.keys_of(name))).collect();
        for entry in self.table.into_iter().flat_map(Place::entries) {
            let owners = all.iter().filter(|(_, keys)| keys.contains(&entry.key));
            let owners: Vec<_> = owners.map(|&(name, _)| name).collect();
            if !owners.is_empty() && !owners.contains(&kind) && self.mistake.is_none() {
                let table = format!("{} whose {selector} is `{kind}`", self.what);
                let message = format!("`{}` does not apply to {table}", entry.key);
                let cure = format!("remove it, or set `{selector}` to {}", listed(&owners));
                self.mistake = Some(entry.key_error(message).help(cure));
            }
        }
        let value = read(self);
        self.known.extend(all.into_iter().flat_map(|(_, keys)| keys));
        value
    }
}
