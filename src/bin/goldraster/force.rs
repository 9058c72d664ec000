//! `--force`, which every command that writes files takes.

use clap::Args;
use goldraster_base::files::Guard;

#[derive(Args, Clone, Copy)]
pub struct Force {
    /// Replace files even if they were edited, or goldraster did not write them; never an input
    #[arg(long = "force", id = "force")]
    pub is_given: bool,
}

impl Force {
    pub fn guard(self) -> Guard {
        Guard::new().force(self.is_given)
    }
}
