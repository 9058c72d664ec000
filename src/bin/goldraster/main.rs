//! The `goldraster` program: its arguments, and one file a command.

mod report;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use report::{Report, Result};

/// A reference renderer: Direct3D 11's rules on the CPU, with the same bits on every machine.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Exit status: 0 success; 1 a comparison or test failed; 2 the call or an input is wrong."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result, or the error, as one JSON object
    #[arg(long, global = true, help_heading = "For every command")]
    json: bool,
}

#[derive(Subcommand)]
enum Command {}

fn main() -> ExitCode {
    match Cli::try_parse() {
        Ok(cli) => report::finish(run(&cli), cli.json),
        Err(usage) => report::finish_usage(&usage),
    }
}

fn run(cli: &Cli) -> Result<Report> {
    match cli.command {}
}
