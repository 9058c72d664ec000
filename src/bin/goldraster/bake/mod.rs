//! `goldraster bake`: a scene's light to a lightmap and probes.

mod chore;
mod controls;
mod division;
mod merge;
mod meter;
mod progress_file;
mod session;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use clap::Args;
use goldraster::Workers;

use crate::force::Force;
use crate::numbers::Shard;
use crate::report::{Report, Result, warn};
use crate::scene_args::SceneArgs;
use controls::Controls;
use division::Division;
use session::Session;

#[derive(Args)]
pub struct BakeArgs {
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
    force: Force,
    #[command(flatten)]
    controls: Controls,
    #[command(flatten)]
    division: Division,
}

impl BakeArgs {
    pub fn run(&self, workers: &Workers) -> Result<Report> {
        let start = Instant::now();
        let scene = workers.run(|| self.scene.open())?;
        crate::progress::begin("preparing the bake");
        let Shard { number, count } = self.division.shard.unwrap_or(Shard::WHOLE);
        let options = self.controls.options().shard([number, count]).force(self.force.is_given);
        let bake = workers.run(|| goldraster::Bake::new(&scene, &options))?;
        bake.warnings().iter().for_each(warn);
        let mut session =
            workers.run(|| Session::open(bake, &self.output, &self.division, start))?;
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

    let scene = workers.run(|| session.show())?;
    let stop = AtomicBool::new(false);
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
