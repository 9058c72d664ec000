//! goldraster's judge of pictures.
//!
//! | to | start from |
//! |---|---|
//! | measure how two pictures differ | [`Comparison`], [`heat_map`] |
//! | hold a picture against its golden, and report on it | [`check_golden`], [`Judge`], [`TestCase`] |
//! | ask whether a GPU could have drawn it | [`Verifier`] |
//! | follow one of its pixels | [`Explanation`] |
//!
//! The last two draw a frame again, and know of it only that it is [`Replayable`].

#[macro_use]
extern crate goldraster_base;

mod cases;
mod comparison;
mod difference;
mod evidence;
mod explain;
mod flip;
mod golden;
mod heat_map;
mod judge;
mod junit;
mod label;
mod pairs;
pub mod paths;
mod replayable;
mod report;
mod require;
mod retouch;
mod suspect;
mod tolerance;
mod traced_pass;
mod verdict;
mod verify;
pub mod words;

pub use cases::{OpenedCase, TestCase};
pub use comparison::Comparison;
pub use difference::{dimensions, levels_apart};
pub use explain::{ExplainedFragment, Explanation};
pub use golden::{PIXEL_REVISION, as_bytes};
pub use heat_map::heat_map;
pub use judge::Judge;
pub use junit::write_junit;
pub use label::NodeLabel;
pub use pairs::{Pair, Pairs};
pub use replayable::Replayable;
pub use require::check_golden;
pub use suspect::{Redraw, Suspect, offsets};
pub use tolerance::Tolerance;
pub use traced_pass::{DrawLabel, TracedPass};
pub use verdict::{TestOutcome, Verdict};
pub use verify::{Hint, Profile, Readback, Verification, Verifier};
