//! `[level]`, `[objects.NAME]`, and a variant's `play`.

use goldraster_base::Result;

use super::values::{choice, direction, map, numbers, string};
use crate::description::{Level, Object, Variable};
use crate::scene::file::{Keys, Place};

/// What happens in a level before it is drawn.
pub enum PlayStep {
    Fire(String),
    Destroy(String),
    Collect(String),
    Walk([f32; 2]),
}

pub fn level(at: Place) -> Result<Level> {
    Keys::read(at, "`level`", |keys| Level {
        up: keys.get("up", direction),
        player: keys.get("player", string),
    })
}

pub fn object(at: Place) -> Result<Object> {
    Keys::read(at, "an object", |keys| Object {
        variables: keys.get("variables", |at| map(at, variable)).unwrap_or_default(),
    })
}

fn variable(at: Place) -> Result<Variable> {
    expect_table(at, r#"declare it as { type = "real", default = 1.5 }"#)?;
    Keys::read(at, "a variable", |keys| Variable {
        kind: keys.need("type", choice),
        default: keys.get("default", |at| Ok(at.item.to_value())),
    })
}

pub fn step(at: Place) -> Result<PlayStep> {
    expect_table(at, r#"a step is such as { fire = "switch" } or { walk = [0, -2] }"#)?;
    Keys::read(at, "a step", |keys| match keys.one_of(&["fire", "destroy", "collect", "walk"]) {
        "fire" => PlayStep::Fire(keys.need("fire", string)),
        "destroy" => PlayStep::Destroy(keys.need("destroy", string)),
        "collect" => PlayStep::Collect(keys.need("collect", string)),
        _ => PlayStep::Walk(keys.need("walk", numbers)),
    })
}

fn expect_table(at: Place, cure: &str) -> Result<()> {
    at.item.as_table().map(drop).ok_or_else(|| at.mismatch("a table").help(cure))
}
