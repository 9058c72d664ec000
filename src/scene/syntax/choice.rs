//! Values that name one of a fixed set of choices.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned};

use super::Value;
use crate::suggest::suggest;
use crate::{Error, Result};

impl Value<'_> {
    /// The variant of an enum that has this name.
    pub fn variant<T: DeserializeOwned>(self) -> Result<T> {
        T::deserialize(StrDeserializer::new(self.text()?))
            .map_err(|Variants(names)| self.not_among(names.iter().copied()))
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

/// A serde error that keeps nothing but the names of the enum's variants.
#[derive(Debug)]
struct Variants(&'static [&'static str]);

impl de::Error for Variants {
    fn custom<T>(_: T) -> Self {
        Self(&[])
    }

    fn unknown_variant(_: &str, names: &'static [&'static str]) -> Self {
        Self(names)
    }
}

impl fmt::Display for Variants {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.join(", ").fmt(f)
    }
}

impl std::error::Error for Variants {}
