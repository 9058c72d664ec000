//! Keeps the JSON Schema in step with the reader. Each table and each choice in the schema is given
//! a word that it cannot have, and the reader's error lists the words that it can.

use std::collections::BTreeSet;

use goldraster::Overrides;
use serde_json::{Value, json};

use super::Sketch;

/// Near to no real word, so that the reader lists them all.
const NONSENSE: &str = "qqqqqqqqqqqq";

/// Puts a value in its place in a whole scene.
type Place<'a> = &'a dyn Fn(Value) -> Value;

struct Walk {
    schema: Value,
    sketch: Sketch,
    visited: BTreeSet<String>,
}

#[test]
fn the_schema_has_exactly_the_keys_and_choices_that_the_reader_takes() {
    let text = std::fs::read_to_string("schema/scene.schema.json").unwrap();
    let (schema, sketch): (Value, _) = (serde_json::from_str(&text).unwrap(), Sketch::new(""));
    sketch.write("a.fsh", "uniform vec4 a; void main() { gl_FragColor = a; }");
    let mut walk = Walk { schema: schema.clone(), sketch, visited: BTreeSet::new() };
    // The reader knows `play` at the top, where a variant puts it. A file cannot have it there.
    let mut root = schema.clone();
    root["properties"]["play"] = json!({ "description": "" });
    walk.visit(&root, &|scene| scene);
    let defined: BTreeSet<_> = schema["definitions"].as_object().unwrap().keys().cloned().collect();
    assert_eq!(walk.visited, defined);
}

impl Walk {
    fn visit(&mut self, rule: &Value, place: Place) {
        if let Some(pointer) = rule["$ref"].as_str() {
            let target = self.schema.pointer(&pointer[1..]).expect(pointer).clone();
            if self.visited.insert(pointer.replace("#/definitions/", "")) {
                self.visit(&target, place);
            }
        }
        for choice in rule["anyOf"].as_array().into_iter().flatten() {
            self.visit(choice, place);
        }
        if let Some(words) = rule["enum"].as_array().filter(|words| words[0].is_string()) {
            let words = words.iter().filter_map(Value::as_str);
            self.compare(words.collect(), &|word| place(word.into()));
        }
        if rule["items"].is_object() {
            let count = rule["minItems"].as_u64().unwrap_or(1) as usize;
            self.visit(&rule["items"], &|item| place(vec![item; count].into()));
        }
        if rule["additionalProperties"].is_object() {
            self.visit(&rule["additionalProperties"], &|entry| place(json!({ "a": entry })));
        }
        let Some(properties) = rule["properties"].as_object() else { return };
        if rule["additionalProperties"] == false {
            let keys = properties.keys().map(String::as_str);
            self.compare(keys.collect(), &|key| place(json!({ key: 0 })));
        }
        for (key, rule) in properties {
            assert!(rule["description"].is_string(), "`{key}` has no description");
            self.visit(rule, &|value| place(table_with(key, value)));
        }
    }

    fn compare(&self, expected: BTreeSet<&str>, scene_with: &dyn Fn(&str) -> Value) {
        let error = self.error(&scene_with(NONSENSE));
        let (_, help) = error.split_once("\nhelp: use ").unwrap_or_else(|| panic!("{error}"));
        let listed: BTreeSet<_> = help.split('`').skip(1).step_by(2).collect();
        let unknown: Vec<_> = listed.difference(&expected).collect();
        assert!(unknown.is_empty(), "add {unknown:?} to schema/scene.schema.json\n{error}");
        // A long list ends in "one of 5 more".
        for word in expected.difference(&listed) {
            let error = self.error(&scene_with(word));
            let refusals = [format!("has no key `{word}`"), format!("cannot be `{word}`")];
            assert!(!refusals.iter().any(|refusal| error.contains(refusal)), "{error}");
        }
        let more =
            help.strip_suffix(" more").and_then(|help| help.rsplit(' ').next()?.parse().ok());
        let count = listed.len() + more.unwrap_or(0);
        assert_eq!(expected.len(), count, "schema/scene.schema.json lacks a word of\n{error}");
    }

    fn error(&self, scene: &Value) -> String {
        self.sketch.write("scene.toml", &entries(scene).join("\n"));
        let variant = scene.get("variants").map(|_| "a");
        let overrides = variant.into_iter().fold(Overrides::new(), Overrides::variant);
        self.sketch.open_with(&overrides).err().map(|error| error.to_string()).unwrap_or_default()
    }
}

/// A table with this key, and with those that the reader needs before it looks at that one.
fn table_with(key: &str, value: Value) -> Value {
    let mut table = match key {
        "layout" | "topology" => json!({ "file": "a.vbuff", "layout": ["position"] }),
        "uniforms" | "unset_uniforms" | "fog" => json!({ "shader": "glsl", "fragment": "a.fsh" }),
        _ => json!({}),
    };
    table[key] = value;
    table
}

fn entries(table: &Value) -> Vec<String> {
    let entries = table.as_object().into_iter().flatten();
    entries.map(|(key, value)| format!("{key} = {}", toml(value))).collect()
}

fn toml(value: &Value) -> String {
    match value {
        Value::Object(_) => format!("{{ {} }}", entries(value).join(", ")),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(toml).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}
