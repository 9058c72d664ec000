//! A variant's `play`: what happens in the level before it is drawn.

use crate::scene::syntax::Value;
use crate::{Error, Level, Result};

const STEPS: &[&str] = &["fire", "destroy", "collect", "walk"];

pub fn play(level: &mut Level, steps: Value) -> Result<()> {
    for step in steps.items()? {
        let help = r#"a step is such as { fire = "switch" } or { walk = [0, -2] }"#;
        let step = step.table("a step").map_err(|error| error.help(help))?;
        let step = step.only(STEPS)?.one_of(STEPS)?;
        let player = level.player().ok_or_else(|| {
            Error::new(format!("`{}` needs a player", step.key))
                .help("name a node as the `player` in [level]")
        });
        let events = match step.key {
            "fire" => level.fire(step.text()?),
            "destroy" => level.destroy(step.text()?),
            "collect" => {
                let item = step.text()?;
                player.and_then(|player| level.collect(item, player))
            }
            _ => {
                let by = step.vec2()?;
                player.and_then(|player| level.walk(player, by))
            }
        };
        events.map_err(|error| step.blame(error))?;
    }
    Ok(())
}
