//! `goldraster completions` and `goldraster schema`: what shells and editors need to know.

use clap::{Args, Command};
use clap_complete::Shell;
use serde_json::json;

use crate::report::{Report, Result};

pub const SCHEMA: &str = include_str!("../../../schema/scene.schema.json");

#[derive(Args)]
pub struct CompletionsArgs {
    /// The shell to write the script for
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(&self, mut program: Command) -> Result<Report> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, env!("CARGO_BIN_NAME"), &mut script);
        let script = String::from_utf8(script)?;
        Ok(Report::new(&script, json!({ "script": script })))
    }
}

pub fn schema() -> Result<Report> {
    Ok(Report::new(SCHEMA, serde_json::from_str(SCHEMA)?))
}
