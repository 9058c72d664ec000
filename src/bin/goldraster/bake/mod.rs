//! `goldraster bake`: a scene's light to a lightmap and probes.

mod chore;
mod controls;
mod meter;
mod session;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use clap::Args;
use goldraster::Workers;

use crate::numbers;
use crate::report::{Report, Result, note};
use crate::scene_args::SceneArgs;
use controls::Controls;
use session::Session;

const WORK: &str = "Dividing the work";

#[derive(Args)]
pub struct Bake {
    #[command(flatten)]
    scene: SceneArgs,
    /// The folder to write lightmap.png, lightmap.exr, scene.toml and the models to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Watch the bake converge in a window. Closing it stops the bake, and keeps its progress
    #[cfg(feature = "window")]
    #[arg(long, conflicts_with_all = ["shard", "merge"])]
    view: bool,
    #[command(flatten)]
    controls: Controls,
    /// Do only the I-th of N shares of the work, and write it to DIR/shard-I-of-N.progress
    #[arg(long, value_name = "I/N", value_parser = numbers::shard, help_heading = WORK)]
    shard: Option<[u32; 2]>,
    /// Write the bake from the shards in DIR. Give the scene and the flags that they had
    #[arg(long, conflicts_with = "shard", help_heading = WORK)]
    merge: bool,
    /// Keep DIR/bake.progress at the end, so that a later bake can add passes
    #[arg(long, help_heading = WORK)]
    keep_progress: bool,
}

impl Bake {
    pub fn run(&self, workers: &Workers) -> Result<Report> {
        let start = Instant::now();
        let scene = workers.run(|| self.scene.open())?;
        let options = self.controls.options().shard(self.shard.unwrap_or([1, 1]));
        let bake = workers.run(|| goldraster::Bake::new(&scene, &options))?;
        bake.warnings().iter().for_each(|warning| note(format_args!("warning: {warning}")));
        let mut session = workers.run(|| Session::open(self, bake, start))?;
        #[cfg(feature = "window")]
        if self.view {
            return watch(session, workers);
        }
        workers.run(|| session.run(&AtomicBool::new(false)))
    }
}

/// The window shows the scene that the bake keeps writing, as `view` would.
#[cfg(feature = "window")]
fn watch(mut session: Session, workers: &Workers) -> Result<Report> {
    use goldraster::{Overrides, Window};

    let (scene, stop) = (workers.run(|| session.show())?, AtomicBool::new(false));
    let window =
        Window::of_scene(scene, &Overrides::new(), None, workers)?.print_to(std::io::stderr());
    // Threads of its own, or the window would wait for the whole bake.
    let bakers = Workers::new(workers.threads(), workers.simd())?;
    std::thread::scope(|threads| {
        let baking = threads.spawn(|| bakers.run(|| session.run(&stop)));
        let shown = window.run();
        stop.store(true, std::sync::atomic::Ordering::Relaxed);
        let report = baking.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        shown?;
        report
    })
}
