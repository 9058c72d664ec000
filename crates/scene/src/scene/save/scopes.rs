//! A scene's keys with and without its overrides, to tell where in the file a change belongs.

use std::rc::Rc;

use goldraster_base::{Error, Result};

use crate::scene::file::{Document, Item, Origin, presets};
use crate::scene::resolve::resolve;

/// Where in a file a change can be written.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Base,
    /// The variant that the scene was opened with.
    Variant,
}

/// Each has its presets filled in.
pub struct Scopes {
    base: Rc<Item>,
    varied: Rc<Item>,
    /// With the settings too.
    loaded: Rc<Item>,
}

impl Scopes {
    pub fn new(loaded: &Document) -> Result<Self> {
        let root = |document: &Document| -> Result<_> {
            let mut tree = resolve(document)?;
            // A file may lack a preset that only its overrides declare.
            let _ = presets::expand(&mut tree);
            Ok(Rc::new(tree.root))
        };
        let unset = Document { settings: Vec::new(), ..loaded.clone() };
        let base = root(&Document { variant: None, ..unset.clone() })?;
        let varied = if loaded.variant.is_some() { root(&unset)? } else { base.clone() };
        let loaded = if loaded.settings.is_empty() { varied.clone() } else { root(loaded)? };
        Ok(Self { base, varied, loaded })
    }

    pub fn get(&self, scope: Scope, path: &[&str]) -> Option<&Item> {
        if scope == Scope::Base { self.base.find(path) } else { self.varied.find(path) }
    }

    /// Whether the variant gives this key its value, by itself or through a preset.
    pub fn is_varied(&self, path: &[&str]) -> bool {
        origins(self.base.find(path)) != origins(self.varied.find(path))
    }

    /// Refuses a node, or the list of them, that is not the one which the file has there.
    pub fn check_own(&self, path: &[&str]) -> Result<()> {
        let origin = |root: &Item| root.find(path).map(|item| item.origin);
        if origin(&self.base) == origin(&self.loaded) {
            return Ok(());
        }
        let message = "the level cannot be saved, since an override has replaced the file's nodes";
        Err(Error::new(message).help("open the scene without it"))
    }
}

/// Those of a value and its items.
fn origins(item: Option<&Item>) -> Vec<Origin> {
    let items = item.and_then(Item::as_list).into_iter().flatten();
    item.into_iter().chain(items).map(|item| item.origin).collect()
}
