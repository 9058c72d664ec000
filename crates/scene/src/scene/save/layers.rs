//! A scene's keys with and without its overrides, to tell where in the file a change belongs.

use std::ops::Range;
use std::rc::Rc;

use toml::Spanned;
use toml::de::DeValue;

use crate::scene::syntax::{Item, Source};
use crate::scene::{overrides, presets};
use crate::{Error, Result};

/// Where in a file a change can be written.
#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    Base,
    /// The variant that the scene was opened with.
    Variant,
}

/// Each tree has its presets filled in.
pub struct Layers<'a> {
    base: Rc<Item<'a>>,
    varied: Rc<Item<'a>>,
    /// With the settings too.
    loaded: Rc<Item<'a>>,
}

impl<'a> Layers<'a> {
    /// `unset` is `source` without its settings.
    pub fn new(source: &'a Source, unset: &'a Source, variant: Option<&str>) -> Result<Self> {
        let tree = |source: &'a Source, variant| -> Result<_> {
            let mut tree = source.parse()?;
            overrides::apply(source, &mut tree, variant)?;
            // A file may lack a preset that only its overrides declare.
            let _ = presets::expand(source, &mut tree);
            Ok(Rc::new(Spanned::new(0..0, DeValue::Table(tree))))
        };
        let base = tree(unset, None)?;
        let varied = if variant.is_some() { tree(unset, variant)? } else { base.clone() };
        let loaded =
            if source.settings.is_empty() { varied.clone() } else { tree(source, variant)? };
        Ok(Self { base, varied, loaded })
    }

    pub fn get(&self, layer: Layer, path: &[&str]) -> Option<&Item<'a>> {
        find(if layer == Layer::Base { &self.base } else { &self.varied }, path)
    }

    /// Whether the variant gives this key its value, by itself or through a preset.
    pub fn is_varied(&self, path: &[&str]) -> bool {
        spans(find(&self.base, path)) != spans(find(&self.varied, path))
    }

    /// Refuses a node, or the list of them, that is not the one which the file has there.
    pub fn check_own(&self, path: &[&str]) -> Result<()> {
        let span = |tree| find(tree, path).map(Item::span);
        if span(&self.base) == span(&self.loaded) {
            return Ok(());
        }
        let message = "the level cannot be saved, since an override has replaced the file's nodes";
        Err(Error::new(message).help("open the scene without it"))
    }
}

/// An item of a list goes by its number.
pub fn find<'i, 'a>(root: &'i Item<'a>, path: &[&str]) -> Option<&'i Item<'a>> {
    path.iter().try_fold(root, |item, key| match item.get_ref() {
        DeValue::Array(items) => items.get(key.parse::<usize>().ok()?),
        other => other.get(*key),
    })
}

/// Where a value and its items are written.
fn spans(item: Option<&Item>) -> Vec<Range<usize>> {
    let items = item.and_then(|item| item.get_ref().as_array()).into_iter().flatten();
    item.into_iter().chain(items).map(Item::span).collect()
}
