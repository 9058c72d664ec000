//! One run of a bake: what it resumes, what it saves on the way, and what it reports.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use goldraster::{AtlasReport, Bake, BakedFiles};
use serde_json::json;

use super::chore::Chore;
use super::division::Division;
use super::merge;
use super::meter::Meter;
use super::progress_file::ProgressFile;
use crate::report::{Report, Result, note};

/// How long the bake works between two looks at the clock.
const SLICE: Duration = Duration::from_millis(250);

/// How often progress is saved, and so about the most that a kill loses.
const SAVING: Duration = Duration::from_secs(2);

pub struct Session<'a> {
    bake: Bake<'a>,
    folder: PathBuf,
    is_shard: bool,
    start: Instant,
    progress: ProgressFile,
    /// The share of the work that it found done.
    resumed: f64,
    /// `None` if it writes none.
    previews: Option<Chore>,
}

impl<'a> Session<'a> {
    /// Takes up whatever work the folder holds.
    pub fn open(
        mut bake: Bake<'a>,
        folder: &Path,
        division: &Division,
        start: Instant,
    ) -> Result<Self> {
        let is_shard = division.shard.is_some();
        if !is_shard {
            bake.check_folder(folder)?;
        }
        let name = division.shard.map_or("bake.progress".into(), merge::file_name);
        let is_kept = is_shard || division.keep_progress;
        let mut progress = ProgressFile::claim(folder.join(name), is_kept, bake.guard())?;
        if division.merge {
            merge::load_shards(&mut bake, folder)?;
        }
        progress.resume(&mut bake);
        // A complete bake is worth more than a preview of one that may never end.
        let has_previews = !is_shard && !Bake::is_complete_in(folder);
        Ok(Self {
            resumed: bake.progress(),
            previews: has_previews.then(|| Chore::every(SAVING)),
            folder: folder.into(),
            bake,
            is_shard,
            start,
            progress,
        })
    }

    /// Writes a first preview, and later ones more often. Gives the scene that shows them.
    #[cfg(feature = "window")]
    pub fn show(&mut self) -> Result<PathBuf> {
        self.previews = Some(Chore::every(SLICE));
        self.bake.run_for(SLICE)?;
        Ok(save(&self.bake, &self.folder)?.scene)
    }

    pub fn run(&mut self, stop: &AtomicBool) -> Result<Report> {
        self.work(stop)?;
        let is_whole = self.bake.is_done() && !self.is_shard;
        if !is_whole || self.progress.is_kept {
            self.progress.save(&self.bake)?;
        }
        if !is_whole {
            return Ok(self.report(self.progress.path()));
        }
        crate::progress::begin("writing the bake");
        let files = save(&self.bake, &self.folder)?;
        self.progress.finish();
        if files.shows_exr {
            note("eight bits would clip or band this light, so the scene shows lightmap.exr");
        }
        let mut report = self.report(&files.scene);
        report.json["lightmap_range"] = files.range.into();
        Ok(report)
    }

    fn work(&mut self, stop: &AtomicBool) -> Result<()> {
        crate::progress::begin("surveying the light");
        self.bake.survey();
        let mut meter = Meter::new(self.bake.progress());
        let mut saving = Chore::every(SAVING);
        loop {
            self.bake.run_for(SLICE)?;
            if self.bake.is_done() || stop.load(Ordering::Relaxed) {
                return Ok(());
            }
            saving.if_due(|| meter.suspend(|| self.progress.save(&self.bake))).transpose()?;
            if let Some(previews) = &mut self.previews {
                previews.if_due(|| meter.suspend(|| save(&self.bake, &self.folder))).transpose()?;
            }
            meter.show(self.bake.progress());
        }
    }

    fn report(&self, written: &Path) -> Report {
        let views = self.bake.views();
        let texels = self.bake.texels();
        let path = written.display().to_string();
        let seconds = self.start.elapsed().as_secs_f64();
        let AtlasReport { size, pages, texel_size, charts, coverage, .. } =
            self.bake.atlas_report();
        let json = json!({
            "output": path,
            "seconds": seconds,
            "views": views,
            "texels": texels,
            "atlas": size,
            "pages": pages,
            "texel_size": texel_size,
            "charts": charts,
            "coverage": coverage,
            "resumed": self.resumed,
            "done": self.bake.is_done(),
        });
        let [width, height] = size;
        let pages = if pages > 1 { format!("{pages} pages of ") } else { String::new() };
        let digits = (1..12).find(|&digits| texel_size * 10_u64.pow(digits) as f64 >= 100.0);
        let digits = digits.unwrap_or(12) as usize;
        let percent = coverage * 100.0;
        let text = format!(
            "wrote {path} ({texels} texels, {views} views, {seconds:.2} s)\n\
             atlas: {pages}{width}x{height}, texel size {texel_size:.digits$}, {charts} charts, \
             coverage {percent:.0}%"
        );
        Report::new(text, json)
    }
}

fn save(bake: &Bake, folder: &Path) -> Result<BakedFiles> {
    let files = bake.save(folder)?;
    if let Some(copy) = &files.painted {
        let png = files.png.display();
        note(format_args!("{png} had been painted on, and is kept as {}", copy.display()));
    }
    if files.is_outdated {
        note(format_args!(
            "the model changed during the bake, which shows it as it was; bake again to get your own file as level.glb"
        ));
    }
    if let Some(kept) = &files.kept {
        note(format_args!(
            "nothing shows whether the earlier bake was edited, so its files are kept in {}",
            kept.display()
        ));
    }
    Ok(files)
}
