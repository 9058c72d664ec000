//! `[objects.NAME]`, and the values that nodes and presets give to their variables.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec4;
use goldraster_base::Result;
use goldraster_base::suggest::suggest;

use super::warnings::Warnings;
use crate::description::{self, Description, Value, VariableType};
use crate::level::{Level, LevelNode, NodeData, Object, Preset, Variable, Written};
use crate::scene::file::Place;
use crate::scene::load::nodes::{self, Cast, Member};

/// More choices than this are not searched for a slip.
const MOST_SUGGESTED: usize = 100;

/// The file's objects, with those `from_rust` laid over them.
pub fn objects(
    description: &Description,
    top: Place,
    from_rust: &BTreeMap<String, Object>,
    level: &Level,
) -> Result<BTreeMap<String, Object>> {
    let mut objects = from_rust.clone();
    for (name, object) in &description.objects {
        let defaults = &mut objects.entry(name.clone()).or_default().defaults;
        let places = top.at("objects").at(name).at("variables").entries();
        for (variable, at) in object.variables.values().zip(places) {
            defaults.entry(at.key.into()).or_insert(default(variable, at, level)?);
        }
    }
    Ok(objects)
}

fn default(variable: &description::Variable, at: Place, level: &Level) -> Result<Variable> {
    let usual = match variable.kind {
        VariableType::Real => Variable::Real(0.0),
        VariableType::Integer => Variable::Integer(0),
        VariableType::Ratio => Variable::Ratio(0.0),
        VariableType::Boolean => Variable::Boolean(false),
        VariableType::Text => Variable::Text(String::new()),
        VariableType::Color => Variable::Color(Vec4::ONE),
        VariableType::Preset => Variable::Preset(String::new()),
    };
    let Some(given) = &variable.default else { return Ok(usual) };
    let fitted = untyped(given).and_then(|value| level.fitted(&value, &usual));
    fitted.ok_or_else(|| at.at("default").must_be(wanted(variable.kind)))
}

fn wanted(kind: VariableType) -> &'static str {
    match kind {
        VariableType::Real => "a number",
        VariableType::Integer => "a whole number",
        VariableType::Ratio => "a number from 0 to 1",
        VariableType::Boolean => "true or false",
        VariableType::Text => "text",
        VariableType::Color => "a colour",
        VariableType::Preset => "the name of a preset",
    }
}

/// A preset as a record. Its model comes later.
pub fn record(preset: &nodes::PresetKeys) -> Preset {
    Preset {
        parent: preset.keys.preset.clone(),
        object: preset.keys.object.clone(),
        variables: written(preset.keys),
        edited: BTreeSet::new(),
        model: Ok(LevelNode::default()),
    }
}

pub fn written(keys: &description::Node) -> Written {
    keys.variables.iter().flatten().map(|(name, value)| (name.clone(), untyped(value))).collect()
}

/// A value in the type that its spelling suggests.
fn untyped(value: &Value) -> Option<Variable> {
    let channel = |value: &Value| value.as_float().or(value.as_integer().map(|it| it as f64));
    match value {
        Value::String(text) => Some(Variable::Text(text.clone())),
        Value::Boolean(flag) => Some(Variable::Boolean(*flag)),
        Value::Integer(whole) => Some(Variable::Integer(*whole)),
        Value::Float(number) => Some(Variable::Real(*number)),
        Value::Array(channels) if (3..=4).contains(&channels.len()) => {
            let mut color = Vec4::ONE;
            for (index, value) in channels.iter().enumerate() {
                color[index] = channel(value)? as f32;
            }
            color.is_finite().then_some(Variable::Color(color))
        }
        Value::Array(_) | Value::Datetime(_) | Value::Table(_) => None,
    }
}

/// Holds the variables of nodes and their presets against their objects.
pub struct Checker<'a> {
    presets: BTreeMap<&'a str, &'a nodes::PresetKeys<'a>>,
    /// A preset and an object.
    checked: BTreeSet<[String; 2]>,
}

impl<'a> Checker<'a> {
    pub fn new(cast: &'a Cast) -> Self {
        let presets = cast.presets.iter().map(|preset| (preset.at.key, preset)).collect();
        Self { presets, checked: BTreeSet::new() }
    }

    /// Warns of whatever a node's object no longer takes, and loads its `data`.
    pub fn check(
        &mut self,
        node: &Member,
        level: &Level,
        warnings: &mut Warnings,
    ) -> Option<NodeData> {
        let name = node.keys.object.as_ref()?;
        let Some(object) = level.objects.get(name) else {
            warnings.add("object", name, || {
                let message =
                    format!("no object is named `{name}`, so its variables have no types");
                let known = level.objects.keys().take(MOST_SUGGESTED).map(String::as_str);
                node.at.at("object").key_error(message).help(suggest(name, known))
            });
            return None;
        };
        let text = node.keys.data.as_deref();
        let data = object.load.as_ref().map(|load| load(text.unwrap_or_default()));
        if let (Some(Err(why)), Some(_)) = (&data, text) {
            warnings.add(&format!("data {name}"), why, || {
                node.at
                    .at("data")
                    .key_error(format!("the object `{name}` cannot load `data`: {why}"))
            });
        }
        let mut owner = Some((node.keys, node.at));
        while let Some((keys, at)) = owner {
            for (value, at) in
                keys.variables.iter().flat_map(|it| it.values()).zip(at.at("variables").entries())
            {
                check_variable(value, at, name, level, warnings);
            }
            let parent =
                keys.preset.as_ref().filter(|&it| self.checked.insert([it.clone(), name.clone()]));
            owner = parent.and_then(|it| self.presets.get(it.as_str())).map(|it| (it.keys, it.at));
        }
        data?.ok()
    }
}

fn check_variable(value: &Value, at: Place, object: &str, level: &Level, warnings: &mut Warnings) {
    let defaults = &level.objects[object].defaults;
    let name = at.key;
    let topic = format!("variable {object}");
    let Some(default) = defaults.get(name) else {
        return warnings.add(&topic, name, || {
            let message = format!("the object `{object}` has no variable `{name}`");
            let known = defaults.keys().take(MOST_SUGGESTED).map(String::as_str);
            at.error(message + "; it is kept, but not used").help(suggest(name, known))
        });
    };
    if untyped(value).and_then(|value| level.fitted(&value, default)).is_none() {
        warnings.add(&topic, name, || {
            let message =
                format!("the variable `{name}` of `{object}` must be {}", wanted(default.kind()));
            at.error(message + ", so it has its default").help("saving keeps this value")
        });
    }
}
