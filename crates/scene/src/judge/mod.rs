//! Judging pictures: comparisons, golden tests and their reports.

mod cases;
mod checks;
mod comparison;
mod evidence;
mod explain;
mod flip;
mod golden;
mod heat_map;
mod junit;
mod pairs;
mod paths;
mod report;
mod require;
mod show;
mod suite;
mod tolerance;
mod verdict;
mod verify;
pub mod words;

pub use checks::Judge;
pub use comparison::Comparison;
pub use explain::{ExplainedFragment, Explanation};
pub use golden::PIXEL_REVISION;
pub use heat_map::heat_map;
pub use junit::write_junit;
pub use pairs::{Pair, Pairs};
pub use require::check_golden;
pub use show::{Diagram, Show};
pub use suite::{Case, Suite};
pub use tolerance::Tolerance;
pub use verdict::{TestOutcome, Verdict};
pub use verify::{Hint, Profile, Readback, Verification, Verifier};

pub use {comparison::dimensions, comparison::levels_apart, golden::as_bytes};
