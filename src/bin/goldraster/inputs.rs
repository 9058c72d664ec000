//! Keeps a command from writing over what it reads.

use std::path::{Path, PathBuf};

use crate::report::Result;

pub fn refuse_input(output: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Ok(written) = output.canonicalize() else { return Ok(()) };
    if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == written)) {
        let output = output.display();
        return Err(
            format!("{output} is one of the inputs\nhelp: choose another name to write").into()
        );
    }
    Ok(())
}
