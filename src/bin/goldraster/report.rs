//! What a command found, and how that becomes output and an exit status.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use goldraster_base::printable;
use serde_json::{Value, json};

use crate::progress::make_way;

/// A command's error is any message: `?` takes the library's errors, and `.into()` takes text.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The exit status.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Success = 0,
    /// A comparison or a test failed.
    Failed = 1,
    /// The call or an input is wrong.
    BadInput = 2,
}

/// A command's result in both of its forms. One of them goes to standard output.
pub struct Report {
    pub text: String,
    pub json: Value,
    pub status: Status,
}

impl Report {
    pub fn new(text: impl Into<String>, json: Value) -> Self {
        Self { text: text.into(), json, status: Status::Success }
    }

    /// Sets exit status 1 unless `passed`.
    pub fn passed(self, passed: bool) -> Self {
        Self { status: if passed { Status::Success } else { Status::Failed }, ..self }
    }
}

/// Prints a message or progress on standard error. Nobody can be told if that fails.
pub fn note(message: impl Display) {
    let _ = make_way(|| writeln!(io::stderr(), "{}", printable(&message.to_string())));
}

/// Prints the start of a command's text at once. A failure shows when the rest is printed.
pub fn print_early(text: &str) {
    let _ = make_way(|| print(&printable(text)));
}

pub fn warn(warning: impl Display) {
    note(format_args!("warning: {warning}"));
}

/// Prints a command's result or error.
pub fn finish(result: Result<Report>, as_json: bool) -> ExitCode {
    let report = result.unwrap_or_else(|error| {
        note(format_args!("error: {error}"));
        Report {
            status: Status::BadInput,
            ..Report::new("", json!({ "error": error.to_string() }))
        }
    });
    let output = if as_json { report.json.to_string() } else { printable(&report.text) };
    exit(report.status, print(output.trim_end()))
}

/// Prints the help, the version, or what is wrong with the arguments.
pub fn finish_usage(usage: &clap::Error) -> ExitCode {
    let as_json = std::env::args_os().take_while(|word| word != "--").any(|word| word == "--json");
    if as_json && usage.use_stderr() {
        return finish(Err(usage.to_string().trim_start_matches("error: ").trim().into()), true);
    }
    exit(if usage.use_stderr() { Status::BadInput } else { Status::Success }, usage.print())
}

/// A reader that has closed its pipe wants no more, and changes no status.
fn exit(status: Status, printed: io::Result<()>) -> ExitCode {
    match printed {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            note(format_args!("error: cannot write to standard output: {error}"));
            ExitCode::from(Status::BadInput as u8)
        }
        _ => ExitCode::from(status as u8),
    }
}

fn print(output: &str) -> io::Result<()> {
    if output.is_empty() { Ok(()) } else { writeln!(io::stdout(), "{output}") }
}
