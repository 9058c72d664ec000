//! `--merge`: a bake from its shards.

use std::path::Path;

use goldraster::Bake;
use goldraster_base::files::paths::names_in;

use crate::numbers::Shard;
use crate::report::Result;

pub fn file_name(shard: Shard) -> String {
    format!("shard-{}-of-{}.progress", shard.number, shard.count)
}

fn shard_named(name: &str) -> Option<Shard> {
    let numbers = name.strip_prefix("shard-")?.strip_suffix(".progress")?;
    let (number, count) = numbers.split_once("-of-")?;
    Some(Shard { number: number.parse().ok()?, count: count.parse().ok()? })
}

/// Loads every shard in the folder. Together they must be the whole bake.
pub fn load_shards(bake: &mut Bake, folder: &Path) -> Result<()> {
    let mut shards = Vec::new();
    for name in names_in(folder) {
        let Some(shard) = shard_named(&name) else { continue };
        let help =
            "merge with the scene and the flags of the shards, and remove those of other bakes";
        bake.load_progress(folder.join(name)).map_err(|error| error.help(help))?;
        shards.push(shard);
    }
    let Some(&Shard { count, .. }) = shards.first() else {
        let help = "run the bake with --shard I/N first, and gather their files there";
        return Err(format!("there are no shards in {}\nhelp: {help}", folder.display()).into());
    };
    if bake.is_done() {
        return Ok(());
    }
    let help = match (1..=count).find(|&number| !shards.contains(&Shard { number, count })) {
        Some(number) => format!("shard {number}/{count} is missing"),
        None => "run each shard again, with these --passes; it carries on where it stopped".into(),
    };
    let percent = (bake.progress() * 100.0).floor();
    Err(format!("the shards hold only {percent:.0}% of the bake\nhelp: {help}").into())
}
