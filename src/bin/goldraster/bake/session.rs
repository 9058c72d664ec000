//! One run of a bake: what it resumes, what it saves on the way, and what it reports.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use goldraster::{Bake, BakedFiles};
use serde_json::{Value, json};

use super::chore::Chore;
use super::meter::Meter;
use crate::inputs::refuse_input;
use crate::report::{Report, Result, note};

/// How long the bake works between two looks at the clock.
const SLICE: Duration = Duration::from_millis(250);

/// How often progress is saved, and so about the most that a kill loses.
const SAVING: Duration = Duration::from_secs(2);

pub struct Session<'a> {
    command: &'a super::Bake,
    bake: Bake<'a>,
    start: Instant,
    progress_file: PathBuf,
    /// The share of the work that it found done.
    resumed: f64,
    previews: Chore,
}

impl<'a> Session<'a> {
    /// Takes up whatever work the folder holds.
    pub fn open(command: &'a super::Bake, mut bake: Bake<'a>, start: Instant) -> Result<Self> {
        let folder = &command.output;
        let name = command.shard.map_or("bake".into(), |[i, n]| format!("shard-{i}-of-{n}"));
        let progress_file = folder.join(format!("{name}.progress"));
        bake.check_folder(folder)?;
        refuse_input(&progress_file, std::slice::from_ref(&command.scene.scene))?;
        if command.merge {
            merge(&mut bake, folder)?;
        } else if progress_file.exists() {
            match bake.load_progress(&progress_file) {
                Ok(()) => {
                    note(format_args!("resuming at {:.0}%", (bake.progress() * 100.0).floor()))
                }
                Err(error) => note(format_args!("warning: {error}, so the bake starts again")),
            }
        }
        let resumed = bake.progress();
        Ok(Self { command, bake, start, progress_file, resumed, previews: Chore::every(SAVING) })
    }

    /// Writes a first preview, and later ones more often. Gives the scene that shows them.
    #[cfg(feature = "window")]
    pub fn show(&mut self) -> Result<PathBuf> {
        self.previews.period = SLICE;
        self.bake.run_for(SLICE)?;
        Ok(save(&self.bake, &self.command.output)?.scene)
    }

    pub fn run(&mut self, stop: &AtomicBool) -> Result<Report> {
        let (folder, is_shard) = (&self.command.output, self.command.shard.is_some());
        let (mut meter, mut saving) = (Meter::new(self.bake.progress()), Chore::every(SAVING));
        loop {
            self.bake.run_for(SLICE)?;
            if self.bake.is_done() || stop.load(Ordering::Relaxed) {
                break;
            }
            saving.if_due(|| self.bake.save_progress(&self.progress_file)).transpose()?;
            if !is_shard {
                let preview = || {
                    meter.wipe();
                    save(&self.bake, folder)
                };
                self.previews.if_due(preview).transpose()?;
            }
            meter.show(self.bake.progress());
        }
        meter.wipe();
        let is_whole = self.bake.is_done() && !is_shard;
        if !is_whole || self.command.keep_progress {
            self.bake.save_progress(&self.progress_file)?;
        }
        if !is_whole {
            return Ok(self.report(&self.progress_file, json!({})));
        }
        let files = save(&self.bake, folder)?;
        if !self.command.keep_progress {
            _ = fs::remove_file(&self.progress_file);
        }
        Ok(self.report(&files.scene, json!({ "lightmap_range": files.range })))
    }

    fn report(&self, written: &Path, mut json: Value) -> Report {
        let (views, texels) = (self.bake.views(), self.bake.texels());
        let (path, seconds) = (written.display().to_string(), self.start.elapsed().as_secs_f64());
        let text = format!("wrote {path} ({texels} texels, {views} views, {seconds:.2} s)");
        (json["output"], json["seconds"]) = (path.into(), seconds.into());
        (json["views"], json["texels"]) = (views.into(), texels.into());
        (json["resumed"], json["done"]) = (self.resumed.into(), self.bake.is_done().into());
        Report::new(text, json)
    }
}

fn save(bake: &Bake, folder: &Path) -> Result<BakedFiles> {
    let files = bake.save(folder)?;
    if let Some(copy) = &files.painted {
        let (png, copy) = (files.png.display(), copy.display());
        note(format_args!("{png} had been painted on, and is kept as {copy}"));
    }
    Ok(files)
}

/// Loads every shard in the folder. Together they must be the whole bake.
fn merge(bake: &mut Bake, folder: &Path) -> Result<()> {
    let shard = |name: &str| {
        let (shard, shards) =
            name.strip_prefix("shard-")?.strip_suffix(".progress")?.split_once("-of-")?;
        Some([shard.parse::<u32>().ok()?, shards.parse().ok()?])
    };
    let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let mut shards: Vec<_> =
        names.filter_map(|name| Some((shard(name.to_str()?)?, name))).collect();
    shards.sort();
    let Some(&([_, count], _)) = shards.first() else {
        let help = "run the bake with --shard I/N first, and gather their files there";
        return Err(format!("there are no shards in {}\nhelp: {help}", folder.display()).into());
    };
    for (_, name) in &shards {
        let help =
            "merge with the scene and the flags of the shards, and remove those of other bakes";
        bake.load_progress(folder.join(name)).map_err(|error| format!("{error}\nhelp: {help}"))?;
    }
    if bake.is_done() {
        return Ok(());
    }
    let missing =
        (1..=count).find(|&number| shards.iter().all(|(shard, _)| *shard != [number, count]));
    let help = match missing {
        Some(number) => format!("shard {number}/{count} is missing"),
        None => "run each shard again, with these --passes; it carries on where it stopped".into(),
    };
    Err(format!(
        "the shards hold only {:.0}% of the bake\nhelp: {help}",
        (bake.progress() * 100.0).floor()
    )
    .into())
}
