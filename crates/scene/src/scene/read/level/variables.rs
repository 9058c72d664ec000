//! `[objects.NAME]`, and the values that nodes and presets give to their variables.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec4;
use toml::de::DeValue;

use super::LevelReader;
use crate::level::{Preset, Written};
use crate::scene::read::named_entries;
use crate::scene::syntax::{Table, Value};
use crate::suggest::suggest;
use crate::{Error, Level, LevelNode, Object, Result, Variable};

/// A value of each type, which is its default unless the file gives another.
const TYPES: [Variable; 7] = [
    Variable::Real(0.0),
    Variable::Integer(0),
    Variable::Ratio(0.0),
    Variable::Boolean(false),
    Variable::Text(String::new()),
    Variable::Color(Vec4::ONE),
    Variable::Preset(String::new()),
];

/// The file's objects, with those `from_rust` laid over them.
pub fn objects(
    root: Table,
    from_rust: &BTreeMap<String, Object>,
    level: &Level,
) -> Result<BTreeMap<String, Object>> {
    let mut objects = from_rust.clone();
    for value in named_entries(root.get("objects"))? {
        let table = value.table("an object")?.only(&["variables"])?;
        let defaults = &mut objects.entry(value.key.into()).or_default().defaults;
        for variable in entries(table)? {
            defaults.entry(variable.key.into()).or_insert(declaration(variable, level)?);
        }
    }
    Ok(objects)
}

fn declaration(value: Value, level: &Level) -> Result<Variable> {
    let help = r#"declare it as { type = "real", default = 1.5 }"#;
    let table = value.table("a variable").map_err(|error| error.help(help))?;
    let (table, types) = (table.only(&["type", "default"])?, TYPES);
    let choices = types.each_ref().map(|like| (like.type_name(), like));
    let (name, like) = table.need("type", |name| name.choice(&choices))?;
    let Some(default) = table.get("default") else { return Ok(like.clone()) };
    let fitted = untyped(default).and_then(|value| level.fitted(&value, like));
    fitted.ok_or_else(|| default.must_be(wanted(name)))
}

fn wanted(type_name: &str) -> &'static str {
    match type_name {
        "real" => "a number",
        "integer" => "a whole number",
        "ratio" => "a number from 0 to 1",
        "boolean" => "true or false",
        "color" => "a colour",
        "preset" => "the name of a preset",
        _ => "text",
    }
}

/// A preset as a record. Its model comes later.
pub fn record(table: Table) -> Result<Preset> {
    let text = |key| table.read(key, |value| value.text().map(String::from));
    Ok(Preset {
        parent: text("preset")?,
        object: text("object")?,
        variables: written(table)?,
        edited: BTreeSet::new(),
        model: Ok(LevelNode::default()),
    })
}

pub fn written(table: Table) -> Result<Written> {
    Ok(entries(table)?.map(|value| (value.key.into(), untyped(value))).collect())
}

fn entries(owner: Table<'_>) -> Result<impl Iterator<Item = Value<'_>>> {
    let variables = owner.read("variables", |variables| variables.table("`variables`"))?;
    Ok(variables.into_iter().flat_map(Table::values))
}

/// A value in the type that its spelling suggests.
fn untyped(value: Value) -> Option<Variable> {
    match value.item.get_ref() {
        DeValue::String(text) => Some(Variable::Text(text.to_string())),
        DeValue::Boolean(flag) => Some(Variable::Boolean(*flag)),
        DeValue::Integer(whole) => {
            i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(Variable::Integer)
        }
        DeValue::Float(number) => number.as_str().parse().ok().map(Variable::Real),
        DeValue::Array(_) => value.color().ok().map(Variable::Color),
        DeValue::Datetime(_) | DeValue::Table(_) => None,
    }
}

impl LevelReader<'_> {
    /// Loads a node's `data`, and warns of whatever its object no longer takes.
    pub(super) fn check_object(
        &mut self,
        table: Table,
        node: &mut LevelNode,
        root: Table,
    ) -> Result<()> {
        let data = table.read("data", Value::text)?;
        let Some(name) = &node.object else { return Ok(()) };
        let Some(object) = self.level.objects.get(name) else {
            let known: Vec<_> = self.level.objects.keys().take(100).cloned().collect();
            self.warn("object", name, || {
                let message =
                    format!("no object is named `{name}`, so its variables have no types");
                table.error_at("object", message).help(suggest(name, known.iter().map(|k| &**k)))
            });
            return Ok(());
        };
        match object.load.as_ref().map(|load| load(data.unwrap_or_default())).transpose() {
            Ok(loaded) => node.data = loaded,
            Err(_) if data.is_none() => {}
            Err(why) => self.warn(&format!("data {name}"), &why, || {
                table.error_at("data", format!("the object `{name}` cannot load `data`: {why}"))
            }),
        }
        let mut owner = table;
        loop {
            entries(owner)?.for_each(|value| self.check_variable(value, name));
            let Some(preset) = owner.read("preset", Value::text)? else { return Ok(()) };
            if !self.checked.insert([preset.into(), name.clone()]) {
                return Ok(());
            }
            owner = root.need("presets", |all| all.table("")?.need(preset, |it| it.table("")))?;
        }
    }

    fn check_variable(&mut self, value: Value, object: &str) {
        let (defaults, name) = (&self.level.objects[object].defaults, value.key);
        let topic = format!("variable {object}");
        let Some(default) = defaults.get(name) else {
            let known: Vec<_> = defaults.keys().take(100).cloned().collect();
            return self.warn(&topic, name, || {
                let message = format!("the object `{object}` has no variable `{name}`");
                let warning = value.blame(Error::new(message + "; it is kept, but not used"));
                warning.help(suggest(name, known.iter().map(String::as_str)))
            });
        };
        if untyped(value).and_then(|value| self.level.fitted(&value, default)).is_none() {
            let wanted = wanted(default.type_name());
            self.warn(&topic, name, || {
                let message = format!("the variable `{name}` of `{object}` must be {wanted}");
                value.error(message + ", so it has its default").help("saving keeps this value")
            });
        }
    }
}
