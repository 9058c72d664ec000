//! Variables. A node's own value comes first, then its presets', then its object's default.

use std::collections::{BTreeMap, BTreeSet};

use super::{Level, LevelNode, NodeKey, Variable};
use crate::suggest::suggest;
use crate::{Error, Result};

/// Values as the file has them, whatever their objects now declare. `None` fits no type.
pub(crate) type Written = BTreeMap<String, Option<Variable>>;

/// A record that nodes share.
#[derive(Clone)]
pub(crate) struct Preset {
    pub parent: Option<String>,
    pub object: Option<String>,
    pub variables: Written,
    /// The variables that have been set since it was loaded.
    pub edited: BTreeSet<String>,
    /// The node that it makes, or why it is too little for one.
    pub model: Result<LevelNode>,
}

/// What has variables: a node or a preset.
struct Holder<'a> {
    title: String,
    own: &'a Written,
    preset: Option<&'a str>,
    object: Option<&'a str>,
}

impl Level {
    /// The value of a node's variable, in the type that its object declares.
    pub fn variable<'k>(&self, node: impl Into<NodeKey<'k>>, name: &str) -> Result<Variable> {
        self.value(&self.node_holder(self.find(node)?), name)
    }

    /// Gives a node a value of its own.
    pub fn set_variable<'k>(
        &mut self,
        node: impl Into<NodeKey<'k>>,
        name: &str,
        value: Variable,
    ) -> Result<()> {
        let node = self.find(node)?;
        let value = self.accept(&self.node_holder(node), name, value)?;
        self.change(node).variables.insert(name.into(), Some(value));
        Ok(())
    }

    /// The value of a preset's variable. If the preset has no `object`, it is as written.
    pub fn preset_variable(&self, preset: &str, name: &str) -> Result<Variable> {
        self.value(&self.preset_holder(preset)?, name)
    }

    /// Changes a preset's variable, and so that of every node and preset that inherits it.
    pub fn set_preset_variable(&mut self, preset: &str, name: &str, value: Variable) -> Result<()> {
        let value = self.accept(&self.preset_holder(preset)?, name, value)?;
        if let Some(preset) = self.presets.get_mut(preset) {
            preset.variables.insert(name.into(), Some(value));
            preset.edited.insert(name.into());
        }
        Ok(())
    }

    /// Sets how many of a preset an instance carries.
    pub fn set_inventory<'k>(
        &mut self,
        node: impl Into<NodeKey<'k>>,
        preset: &str,
        count: u32,
    ) -> Result<()> {
        let node = self.instance(node)?;
        self.item(preset)?;
        let inventory = &mut self.change(node).inventory;
        inventory.insert(preset.into(), count);
        inventory.retain(|_, count| *count > 0);
        Ok(())
    }

    pub(crate) fn preset(&self, name: &str) -> Result<&Preset> {
        self.presets.get(name).ok_or_else(|| {
            Error::new(format!("no preset is named `{name}`"))
                .help(suggest(name, self.presets.keys().map(String::as_str)))
        })
    }

    /// The node that an inventory's item is spilled as.
    pub(crate) fn item(&self, preset: &str) -> Result<&LevelNode> {
        match self.preset(preset)?.model.as_ref().map_err(Error::clone)? {
            model if model.is_static => Err(Error::new(format!("the preset `{preset}` is static"))
                .help("only an instance can be collected")),
            model => Ok(model),
        }
    }

    /// `value` in the type of `like`, if nothing is lost, and if any preset that it names exists.
    pub(crate) fn fitted(&self, value: &Variable, like: &Variable) -> Option<Variable> {
        value.converted(like).filter(|value| match value {
            Variable::Preset(name) => name.is_empty() || self.presets.contains_key(name),
            _ => true,
        })
    }

    fn node_holder(&self, node: usize) -> Holder<'_> {
        let LevelNode { variables, preset, object, .. } = &self.nodes[node];
        let (preset, object) = (preset.as_deref(), object.as_deref());
        Holder { title: self.title(node), own: variables, preset, object }
    }

    fn preset_holder(&self, name: &str) -> Result<Holder<'_>> {
        let Preset { variables, parent, object, .. } = self.preset(name)?;
        let (preset, object) = (parent.as_deref(), object.as_deref());
        Ok(Holder { title: format!("the preset `{name}`"), own: variables, preset, object })
    }

    fn value(&self, holder: &Holder, name: &str) -> Result<Variable> {
        let preset = |name: Option<&str>| self.presets.get(name?);
        let presets = std::iter::successors(preset(holder.preset), |p| preset(p.parent.as_deref()));
        let mut records = [holder.own].into_iter().chain(presets.map(|preset| &preset.variables));
        let written = records.find_map(|record| record.get(name)).and_then(Option::as_ref);
        match self.default(holder, name)? {
            Some(default) => {
                Ok(written.and_then(|value| self.fitted(value, default)).unwrap_or(default.clone()))
            }
            None => written.cloned().ok_or_else(|| no_variable(holder, name)),
        }
    }

    fn accept(&self, holder: &Holder, name: &str, value: Variable) -> Result<Variable> {
        let like = self.default(holder, name)?.unwrap_or(&value);
        self.fitted(&value, like).ok_or_else(|| {
            let (title, kind) = (&holder.title, like.kind());
            Error::new(format!("`{name}` of {title} has the type {kind}, which {value:?} is not"))
        })
    }

    /// `None` if nothing declares the holder's variables.
    fn default(&self, holder: &Holder, name: &str) -> Result<Option<&Variable>> {
        let Some(object) = holder.object.and_then(|object| self.objects.get(object)) else {
            return Ok(None);
        };
        let help = || suggest(name, object.defaults.keys().map(String::as_str));
        object.defaults.get(name).map(Some).ok_or_else(|| no_variable(holder, name).help(help()))
    }
}

fn no_variable(holder: &Holder, name: &str) -> Error {
    Error::new(format!("{} has no variable `{name}`", holder.title))
}
