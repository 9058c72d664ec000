//! The `goldraster` program: its arguments, and one file a command.

mod backend;
mod bake;
mod bench;
mod check;
mod compare;
mod driver;
mod examples;
mod explain;
mod force;
mod import;
mod init;
mod input;
mod judging;
mod numbers;
mod progress;
mod render;
mod report;
mod run;
mod scene_args;
mod test;
mod tooling;
mod verify;
#[cfg(feature = "window")]
mod view;

use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use goldraster::{Simd, Workers};

use backend::Backend;
use report::{Report, Result};

const SHARED: &str = "For every command";

/// A reference renderer: Direct3D 11's rules on the CPU, with the same bits on every machine.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result, or the error, as one JSON object
    #[arg(long, global = true, help_heading = SHARED)]
    json: bool,
    /// How many threads draw [default: one for each core]
    #[arg(long, global = true, value_name = "N", help_heading = SHARED)]
    threads: Option<usize>,
    /// The instruction set: auto, baseline, sse4, avx2, avx512 or neon. All draw the same bits [default: auto]
    #[arg(long, global = true, value_name = "LEVEL", help_heading = SHARED)]
    simd: Option<Simd>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a program with goldraster as its only Vulkan device
    Run(run::RunArgs),
    /// Write a starter scene with its goldens
    Init(init::InitArgs),
    /// Draw a scene or a capture to a PNG or EXR file
    Render(render::RenderArgs),
    /// Draw a folder of scenes or captures and compare each with its golden
    Test(test::TestArgs),
    /// Compare two pictures, or two folders of them
    Compare(compare::CompareArgs),
    /// Say whether a conforming GPU could have drawn a picture of a scene or a capture
    Verify(verify::VerifyArgs),
    /// Show how one pixel of a scene or a capture got its colour
    Explain(explain::ExplainArgs),
    /// Look at a scene, a capture or two pictures, in a window
    #[cfg(feature = "window")]
    View(view::ViewArgs),
    /// Bake a scene's light into a lightmap and probes
    Bake(bake::BakeArgs),
    /// Find mistakes in scenes, shaders and captures, without drawing them
    Check(check::CheckArgs),
    /// Write a model or a GameMaker room as a scene to edit
    Import(import::ImportArgs),
    /// Time the frames of a scene or a capture
    Bench(bench::BenchArgs),
    /// Write the Vulkan driver as files, to select it without `run`
    Driver(driver::DriverArgs),
    /// Print the script with which a shell completes commands and flags
    Completions(tooling::CompletionsArgs),
    /// Print the JSON Schema with which an editor completes scene files
    Schema,
}

impl Command {
    fn backend(&self) -> Option<Backend> {
        match self {
            Self::Render(render) => Some(render.backend),
            Self::Verify(verify) => verify.backend,
            Self::Bench(bench) => Some(bench.backend),
            _ => None,
        }
    }

    /// What it does first. `None` for one that is quick, or has a window to show.
    fn task(&self) -> Option<&'static str> {
        Some(match self {
            Self::Init(_) => "writing",
            Self::Test(_) => "testing",
            Self::Compare(_) => "comparing",
            Self::Check(_) => "checking",
            Self::Import(_) => "importing",
            Self::Render(_) | Self::Verify(_) | Self::Explain(_) => "loading",
            Self::Bake(_) | Self::Bench(_) => "loading",
            _ => return None,
        })
    }
}

fn main() -> ExitCode {
    #[cfg(unix)]
    survive_size_limits();
    let parsed = examples::add_to(Cli::command()).try_get_matches_from(wild::args_os());
    match parsed.and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches))) {
        Ok((cli, matches)) => {
            if let Some(backend) = cli.command.backend() {
                // SAFETY: the program has started no thread yet.
                #[allow(unsafe_code)]
                unsafe {
                    backend.limit_threads(cli.threads);
                }
            }
            report::finish(run(&cli, &matches), cli.json)
        }
        Err(usage) => report::finish_usage(&usage),
    }
}

/// Past `ulimit -f`, a write then fails as it does on a full disk, and does not kill the program.
#[cfg(unix)]
fn survive_size_limits() {
    static UNHEEDED: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, &UNHEEDED);
}

fn run(cli: &Cli, matches: &ArgMatches) -> Result<Report> {
    if let Command::Run(run) = &cli.command {
        // A command's status need not be one of ours, or fit in a byte.
        std::process::exit(run.run(cli.threads, cli.simd)?);
    }
    let workers = Workers::new(cli.threads.unwrap_or(0), cli.simd.unwrap_or_else(Simd::best))?;
    cli.command.task().into_iter().for_each(progress::begin);
    progress::watch(&workers, || dispatch(cli, matches, &workers))
}

fn dispatch(cli: &Cli, matches: &ArgMatches, workers: &Workers) -> Result<Report> {
    match &cli.command {
        Command::Init(init) => workers.run(|| init.run()),
        Command::Render(render) => workers.run(|| render.run()),
        Command::Test(test) => workers.run(|| test.run(matches)),
        Command::Compare(compare) => workers.run(|| compare.run()),
        Command::Verify(verify) => workers.run(|| verify.run(cli.json)),
        Command::Explain(explain) => workers.run(|| explain.run()),
        // A window must stay on the main thread.
        #[cfg(feature = "window")]
        Command::View(view) => view.run(workers, cli.json),
        Command::Import(import) => workers.run(|| import.run()),
        Command::Bake(bake) => bake.run(workers),
        Command::Check(check) => workers.run(|| check.run()),
        Command::Bench(bench) => workers.run(|| bench.run(workers)),
        Command::Driver(driver) => driver.run(),
        Command::Run(_) => unreachable!("it needs no workers"),
        Command::Completions(completions) => completions.run(Cli::command()),
        Command::Schema => tooling::schema(),
    }
}
