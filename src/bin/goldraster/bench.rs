//! `goldraster bench`: how long a frame takes.

use std::hint::black_box;
use std::time::{Duration, Instant};

use clap::Args;
use goldraster::Workers;
use serde_json::json;

use crate::backend::{Backend, Renderer};
use crate::input::Input;
use crate::report::{Report, Result, note};
use crate::scene_args::SceneArgs;

/// How often a long run says how far it has come.
const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct BenchArgs {
    #[command(flatten)]
    scene: SceneArgs,
    /// How many frames to draw
    #[arg(long, value_name = "N", default_value_t = 20)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// What draws the scene: goldraster itself, or this machine's OpenGL driver
    #[arg(long, value_enum, default_value_t)]
    pub backend: Backend,
}

impl BenchArgs {
    pub fn run(&self, workers: &Workers) -> Result<Report> {
        let start = Instant::now();
        let input = Input::open(&self.scene)?;
        let mut renderer = self.backend.open(&input)?;
        // A driver compiles its shaders during its first frame, which so counts as loading.
        if renderer.driver.is_some() {
            (renderer.draw)()?;
        }
        let load = milliseconds(start);

        let times = self.sorted_times(&mut renderer)?;
        let min = times[0];
        let max = times[times.len() - 1];
        let median = times[(times.len() - 1) / 2].midpoint(times[times.len() / 2]);
        let [width, height] = match &input {
            Input::Scene(scene) => scene.size(),
            Input::Capture(capture) => capture.summary().picture.size,
        };
        let frames = self.frames;
        let threads = workers.threads();
        let driver = renderer.driver.as_ref();
        let simd = driver.map_or_else(|| workers.simd().to_string(), |_| "driver".into());
        let drawn_by = driver.map(|driver| format!("\ndrawn by {driver}")).unwrap_or_default();
        let text = format!(
            "median {median:.2} ms a frame (min {min:.2}, max {max:.2})\n\
             size {width}x{height}, frames {frames}, simd {simd}, threads {threads}, loading {load:.1} ms{drawn_by}"
        );
        let json = json!({
            "min_ms": min, "median_ms": median, "max_ms": max, "load_ms": load, "frames": frames,
            "width": width, "height": height, "simd": simd, "threads": threads,
            "driver": renderer.driver, "peak_memory_mb": peak_megabytes(),
        });
        Ok(Report::new(text, json))
    }

    fn sorted_times(&self, renderer: &mut Renderer) -> Result<Vec<f64>> {
        let frames = self.frames;
        let mut times = Vec::new();
        let mut last_note = Instant::now();
        for frame in 1..=frames {
            let start = Instant::now();
            black_box((renderer.draw)()?.to_rgba8());
            times.push(milliseconds(start));
            if last_note.elapsed() > PROGRESS_INTERVAL {
                note(format_args!("frame {frame} of {frames}"));
                last_note = Instant::now();
            }
        }
        times.sort_by(f64::total_cmp);
        Ok(times)
    }
}

/// The most memory that this process has held, on systems that say.
fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<f64>().ok()? * 1024.0 / 1e6)
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1000.0
}
