//! Variables. A node's own value comes first, then its presets', then its object's default.

use goldraster_base::suggest::suggest;
use goldraster_base::{Error, Result};

use super::node::{LevelNode, NodeKey, Written};
use super::preset::Preset;
use super::state::Level;
use super::variable::Variable;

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

    /// `value` in the type of `like`, if nothing is lost, and if any preset that it names exists.
    pub(crate) fn fitted(&self, value: &Variable, like: &Variable) -> Option<Variable> {
        value.converted(like).filter(|value| match value {
            Variable::Preset(name) => name.is_empty() || self.presets.contains_key(name),
            _ => true,
        })
    }

    fn node_holder(&self, node: usize) -> Holder<'_> {
        let LevelNode { variables, preset, object, .. } = &self.nodes[node];
        let preset = preset.as_deref();
        let object = object.as_deref();
        Holder { title: self.title(node), own: variables, preset, object }
    }

    fn preset_holder(&self, name: &str) -> Result<Holder<'_>> {
        let Preset { variables, parent, object, .. } = self.preset(name)?;
        let preset = parent.as_deref();
        let object = object.as_deref();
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
            let title = &holder.title;
            let kind = like.kind();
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
