//! A document as the text of a scene file.

use std::fmt::Write;

use serde_json::Value;
use toml_writer::ToTomlKey;

use super::{Document, NAMED};
use crate::scene::writer::Toml;

impl Document {
    pub fn text(&self, title: &str) -> String {
        let (mut head, mut body) = (format!("# {title}\n"), String::new());
        let mut section = |header: String, table: &Value| {
            _ = writeln!(body, "\n{header}");
            pairs(table).for_each(|pair| _ = writeln!(body, "{pair}"));
        };
        for (name, value) in self.0.as_object().into_iter().flatten() {
            match value {
                Value::Object(entries) if NAMED.contains(&name.as_str()) => {
                    entries.iter().for_each(|(entry, table)| {
                        section(format!("[{name}.{}]", entry.to_toml_key()), table)
                    });
                }
                Value::Object(_) => section(format!("[{name}]"), value),
                Value::Array(tables)
                    if !tables.is_empty() && tables.iter().all(Value::is_object) =>
                {
                    tables.iter().for_each(|table| section(format!("[[{name}]]"), table));
                }
                _ => _ = writeln!(head, "{name} = {}", inline(value)),
            }
        }
        head + &body
    }
}

fn inline(value: &Value) -> String {
    match value {
        Value::Null => "nan".into(),
        Value::String(text) => text.toml(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Object(_) => format!("{{ {} }}", pairs(value).collect::<Vec<_>>().join(", ")),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

/// A table's keys and values, with its name first.
fn pairs(table: &Value) -> impl Iterator<Item = String> {
    let entries = table.as_object().into_iter().flatten();
    let named = entries.clone().filter(|(name, _)| *name == "name");
    let entries = named.chain(entries.filter(|(name, _)| *name != "name"));
    entries.map(|(name, value)| format!("{} = {}", name.to_toml_key(), inline(value)))
}
