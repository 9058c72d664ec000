//! Values that name one of a fixed set of choices.

use std::collections::BTreeMap;

use goldraster_base::Named;

use super::Value;
use crate::suggest::suggest;
use crate::{Error, Result};

impl Value<'_> {
    /// The variant of an enum that has this name.
    pub fn variant<T: Named>(self) -> Result<T> {
        self.choice(T::NAMES).map(|(_, variant)| variant)
    }

    /// The entry of `choices` that has this name.
    pub fn choice<T: Copy>(self, choices: &[(&'static str, T)]) -> Result<(&'static str, T)> {
        let word = self.text()?;
        let found = choices.iter().find(|(name, _)| *name == word);
        found.copied().ok_or_else(|| self.not_among(choices.iter().map(|&(name, _)| name)))
    }

    /// What the scene declares under this name, among `all` of one `kind`: "material".
    pub fn look_up<'m, T>(self, all: &'m BTreeMap<&str, T>, kind: &str) -> Result<&'m T> {
        let name = self.text()?;
        all.get(name).ok_or_else(|| {
            self.error(format!("no {kind} is named `{name}`"))
                .help(suggest(name, all.keys().copied()))
        })
    }

    fn not_among<'n>(self, names: impl IntoIterator<Item = &'n str>) -> Error {
        let word = self.text().unwrap_or_default();
        self.error(format!("`{}` cannot be `{word}`", self.key)).help(suggest(word, names))
    }
}
