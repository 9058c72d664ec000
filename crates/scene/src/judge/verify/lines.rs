//! OpenGL lets a line lie a pixel off, so each of its pixels may be missing, but not all of them.

use super::range::{around, colors, distance};
use crate::Image;

/// How many levels from its background a pixel must be to count as a line's, and to prove that
/// none is there.
const CLEAR: u8 = 32;
const FAINT: u8 = 4;

/// How far a line may move, in pixels, with one more for the lengthening of its ends.
const REACH: usize = 2;

/// The pixels near which every legal picture shows a line.
#[derive(Default)]
pub(super) struct Lines {
    /// The frame with no lines, if it has any.
    bare: Option<Image>,
    owed: Vec<usize>,
}

impl Lines {
    pub fn new(exact: &Image, bare: Image) -> Self {
        if *exact == bare {
            return Self::default();
        }
        let pairs = colors(exact).iter().zip(colors(&bare)).enumerate();
        let owed = pairs.filter(|&(_, (&a, &b))| distance(a, b) > CLEAR).map(|(pixel, _)| pixel);
        Self { owed: owed.collect(), bare: Some(bare) }
    }

    /// Forgets the lines that a legal replay hides.
    pub fn keep_shown_in(&mut self, replay: &Image) {
        if let Some(bare) = &self.bare {
            self.owed.retain(|&pixel| shows_line(replay, bare, pixel, CLEAR));
        }
    }

    pub fn missing_from(&self, shot: &Image) -> impl Iterator<Item = usize> {
        self.bare.iter().flat_map(move |bare| {
            self.owed.iter().copied().filter(move |&pixel| !shows_line(shot, bare, pixel, FAINT))
        })
    }
}

fn shows_line(picture: &Image, bare: &Image, pixel: usize, levels: u8) -> bool {
    around(bare, pixel, REACH)
        .any(|near| distance(colors(picture)[near], colors(bare)[near]) > levels)
}
