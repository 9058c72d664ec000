//! `goldraster bench`: how long a frame takes.

use std::hint::black_box;
use std::time::{Duration, Instant};

use clap::Args;
use goldraster::{Targets, Workers};
use serde_json::json;

use crate::report::{Report, Result, note};
use crate::scene_args::SceneArgs;

/// How often a long run says how far it has come.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    scene: SceneArgs,
    /// How many frames to draw
    #[arg(long, value_name = "N", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
}

impl Bench {
    pub fn run(&self, workers: &Workers) -> Result<Report> {
        let start = Instant::now();
        let scene = self.scene.open()?;
        let load = milliseconds(start);

        let (frames, mut targets, mut times) = (self.frames, Targets::new(), Vec::new());
        let mut last_note = Instant::now();
        for frame in 1..=frames {
            let start = Instant::now();
            black_box(scene.render_on(&mut targets)?.to_rgba8());
            times.push(milliseconds(start));
            if last_note.elapsed() > PROGRESS_INTERVAL {
                note(format_args!("frame {frame} of {frames}"));
                last_note = Instant::now();
            }
        }
        times.sort_by(f64::total_cmp);

        let (min, max) = (times[0], times[times.len() - 1]);
        let median = times[(times.len() - 1) / 2].midpoint(times[times.len() / 2]);
        let ([width, height], simd, threads) = (scene.size(), workers.simd(), workers.threads());
        let text = format!(
            "median {median:.2} ms a frame (min {min:.2}, max {max:.2})\n\
             size {width}x{height}, frames {frames}, simd {simd}, threads {threads}, loading {load:.1} ms"
        );
        let json = json!({
            "min_ms": min, "median_ms": median, "max_ms": max, "load_ms": load, "frames": frames,
            "width": width, "height": height, "simd": simd.to_string(), "threads": threads,
        });
        Ok(Report::new(text, json))
    }
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1000.0
}
