//! A variant's `play`: what happens in the level before it is drawn.

use goldraster_base::{Error, Result};

use crate::Level;
use crate::scene::file::Place;
use crate::scene::read::PlayStep;

pub fn play(level: &mut Level, steps: &[PlayStep], list: Place) -> Result<()> {
    for (step, at) in steps.iter().zip(list.items().flat_map(Place::entries)) {
        let player = level.player().ok_or_else(|| {
            Error::new(format!("`{}` needs a player", at.key))
                .help("name a node as the `player` in [level]")
        });
        let events = match step {
            PlayStep::Fire(node) => level.fire(node.as_str()),
            PlayStep::Destroy(node) => level.destroy(node.as_str()),
            PlayStep::Collect(item) => {
                player.and_then(|player| level.collect(item.as_str(), player))
            }
            PlayStep::Walk(way) => player.and_then(|player| level.walk(player, (*way).into())),
        };
        events.map_err(|error| at.blame(error))?;
    }
    Ok(())
}
