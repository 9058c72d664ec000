//! goldraster against llvmpipe, side by side: `cargo bench --bench race -- --help`.
//!
//! The contestants take turns, so that a busy spell of the machine slows them all.

mod program;
mod workloads;

use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};
use goldraster::Simd;
use walkdir::WalkDir;

use program::{Program, Timing};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const WORKLOADS: [&str; 10] = [
    "floor",
    "terrain",
    "water",
    "lights-8",
    "lights-32",
    "crowd",
    "mesh-100k",
    "mesh-1m",
    "glsl-blur",
    "glsl-march",
];

const HD: &str = "1920x1080";

#[derive(Parser)]
struct Race {
    /// The tables to print
    #[arg(value_enum, default_values = ["scenes", "frames", "process", "growth"])]
    tables: Vec<Table>,
    /// A conda environment with `mesa-llvmpipe` and `mesalib`, instead of the system's Mesa
    #[arg(long, value_name = "DIR")]
    mesa: Option<PathBuf>,
    /// The folder whose every scene is raced, at 1920x1080
    #[arg(long, value_name = "DIR", default_value = "scenes")]
    folder: PathBuf,
    /// Scenes of the workloads' names to race on, instead of generated ones
    #[arg(long, value_name = "DIR")]
    scenes: Option<PathBuf>,
    /// The workloads to race on
    #[arg(long, value_name = "NAME", value_delimiter = ',', default_values = WORKLOADS)]
    only: Vec<String>,
    /// How many turns each contestant gets; its best one counts
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Another build of the program to measure
    #[arg(long, value_name = "FILE", default_value = env!("CARGO_BIN_EXE_goldraster"))]
    program: PathBuf,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Table {
    /// The time of a frame of each scene of a folder, the worst ratio first
    Scenes,
    /// The time of a frame of each workload
    Frames,
    /// The time of `render`, from start to exit
    Process,
    /// The cost of ten times the triangles, pixels and nodes
    Growth,
}

struct SceneRow {
    name: String,
    theirs: Timing,
    ours: Timing,
    ratio: f64,
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    libm::exp(ratios.iter().map(|&ratio| libm::log(ratio)).sum::<f64>() / ratios.len() as f64)
}

fn main() -> Result<()> {
    let race = Race::parse();
    let generated = Path::new(env!("CARGO_TARGET_TMPDIR")).join("workloads");
    std::fs::create_dir_all(&generated)?;
    workloads::write_race(&generated)?;
    let program = Program { path: &race.program, mesa: race.mesa.as_deref() };
    let scenes = race.scenes.as_ref().unwrap_or(&generated);
    for table in &race.tables {
        match table {
            Table::Scenes => race.scenes(&program)?,
            Table::Frames => race.frames(&program, scenes)?,
            Table::Process => race.process(&program, scenes, &generated.join("out.png"))?,
            Table::Growth => race.growth(&program, &generated)?,
        }
        println!();
    }
    Ok(())
}

impl Race {
    fn scenes(&self, program: &Program) -> Result<()> {
        let mut rows = Vec::new();
        for entry in WalkDir::new(&self.folder).sort_by_file_name() {
            let scene = entry?.into_path();
            if scene.extension().is_none_or(|extension| extension != "toml") {
                continue;
            }
            let name = scene.strip_prefix(&self.folder)?.with_extension("").display().to_string();
            let flags: [&[&str]; 2] = [&["--size", HD, "--backend", "gl"], &["--size", HD]];
            match self.best_of(flags, |flags| program.bench(&scene, flags)) {
                Ok([theirs, ours]) => {
                    rows.push(SceneRow { name, ratio: theirs.ms / ours.ms, theirs, ours })
                }
                Err(error) => println!("not raced: {name}: {error}"),
            }
        }
        rows.sort_by(|a, b| a.ratio.total_cmp(&b.ratio));
        let peer = &rows.first().ok_or("the folder has no scene that both can draw")?.theirs;
        println!("| scene | llvmpipe, ms | {}, ms | ratio |\n|---|--:|--:|--:|", Simd::best());
        for SceneRow { name, theirs, ours, ratio } in &rows {
            println!("| {name} | {:.1} | {:.1} | {ratio:.2} |", theirs.ms, ours.ms);
        }
        let ratios: Vec<_> = rows.iter().map(|row| row.ratio).collect();
        println!("| geometric mean of {} | | | {:.2} |", rows.len(), geometric_mean(&ratios));
        println!("\n{} threads, against {}", peer.threads, peer.driver);
        Ok(())
    }

    fn frames(&self, program: &Program, folder: &Path) -> Result<()> {
        let narrow =
            if Simd::available().contains(&Simd::Avx2) { Simd::Avx2 } else { Simd::best() };
        let best = Simd::best();
        let narrow = narrow.to_string();
        println!(
            "| workload | llvmpipe, ms | {best}, ms | ratio | {narrow}, ms | ratio | gain over one thread | peak MB |"
        );
        println!("|---|--:|--:|--:|--:|--:|--:|--:|");
        let mut of_closures = Vec::new();
        let mut peer = Timing::default();
        for name in &self.only {
            let scene = folder.join(name).with_extension("toml");
            let flags: [&[&str]; 4] =
                [&["--backend", "gl"], &[], &["--simd", &narrow], &["--threads", "1"]];
            let [theirs, ours, narrower, alone] =
                self.best_of(flags, |flags| program.bench(&scene, flags))?;
            let ratios = [theirs.ms / ours.ms, theirs.ms / narrower.ms];
            println!(
                "| {name} | {:.1} | {:.1} | {:.2} | {:.1} | {:.2} | {:.2} | {:.0} |",
                theirs.ms,
                ours.ms,
                ratios[0],
                narrower.ms,
                ratios[1],
                alone.ms / ours.ms,
                ours.megabytes,
            );
            of_closures.extend((!name.starts_with("glsl")).then_some(ratios));
            peer = theirs;
        }
        if !of_closures.is_empty() {
            let [mean, narrower] = [0, 1]
                .map(|at| geometric_mean(&of_closures.iter().map(|it| it[at]).collect::<Vec<_>>()));
            println!("| geometric mean, without GLSL | | | {mean:.2} | | {narrower:.2} | | |");
        }
        println!("\n{} threads, against {}", peer.threads, peer.driver);
        Ok(())
    }

    fn process(&self, program: &Program, folder: &Path, picture: &Path) -> Result<()> {
        let scene = folder.join("lights-8.toml");
        let flags: [&[&str]; 2] = [&["--backend", "gl"], &[]];
        let [theirs, ours] = self.best_of(flags, |flags| program.render(&scene, picture, flags))?;
        let [theirs, ours] = [theirs.ms, ours.ms];
        let ratio = theirs / ours;
        println!(
            "`render` of lights-8, start to exit: llvmpipe {theirs:.0} ms, goldraster {ours:.0} ms, ratio {ratio:.2}"
        );
        Ok(())
    }

    fn growth(&self, program: &Program, folder: &Path) -> Result<()> {
        workloads::write_growth(folder)?;
        println!("| ten times the | from, ms | to, ms | ratio | from, MB | to, MB | ratio |");
        println!("|---|--:|--:|--:|--:|--:|--:|");
        for (what, pair) in [
            ("triangles, to 10 million", [("mesh-1m", HD), ("mesh-10m", HD)]),
            ("pixels, to 8K", [("lights-8", "2429x1366"), ("lights-8", "7680x4320")]),
            ("nodes, to 20,000", [("nodes-2k", HD), ("nodes-20k", HD)]),
        ] {
            let [from, to] = self.best_of(pair, |(name, size)| {
                program.bench(&folder.join(name).with_extension("toml"), &["--size", size])
            })?;
            println!(
                "| {what} | {:.1} | {:.1} | {:.1} | {:.0} | {:.0} | {:.1} |",
                from.ms,
                to.ms,
                to.ms / from.ms,
                from.megabytes,
                to.megabytes,
                to.megabytes / from.megabytes,
            );
        }
        Ok(())
    }

    /// Each contestant's fastest turn.
    fn best_of<T: Copy, const N: usize>(
        &self,
        contestants: [T; N],
        turn: impl Fn(T) -> Result<Timing>,
    ) -> Result<[Timing; N]> {
        let mut best = contestants.map(|_| Timing { ms: f64::INFINITY, ..Timing::default() });
        for _ in 0..self.rounds {
            for (best, contestant) in best.iter_mut().zip(contestants) {
                let timing = turn(contestant)?;
                if timing.ms < best.ms {
                    *best = timing;
                }
            }
        }
        Ok(best)
    }
}
