//! OpenGL lets a line lie a pixel off, so each of its pixels may be missing, but not all of them.

use super::channel::Channel;
use super::interval::distance;
use super::picture::Picture;

/// How many levels from its background a pixel must be to count as a line's, and to prove that
/// none is there.
const CLEAR: u8 = 32;
const FAINT: u8 = 4;

/// How far a line may move, in pixels, with one more for the lengthening of its ends.
pub(super) const REACH: usize = 2;

/// The pixels near which every legal picture shows a line.
pub(super) struct Lines<C> {
    /// The frame with no lines.
    bare: Picture<C>,
    owed: Vec<usize>,
}

impl<C: Channel> Lines<C> {
    pub fn new(exact: &Picture<C>, bare: Picture<C>) -> Self {
        let pairs = exact.colors().iter().zip(bare.colors()).enumerate();
        let owed = pairs.filter(|&(_, (&a, &b))| distance(b, a) > CLEAR).map(|(pixel, _)| pixel);
        Self { owed: owed.collect(), bare }
    }

    /// Forgets the lines that a legal replay hides.
    pub fn keep_shown_in(&mut self, replay: &Picture<C>) {
        self.owed.retain(|&pixel| shows_line(replay, &self.bare, pixel, CLEAR));
    }

    pub fn missing_from(&self, shot: &Picture<C>) -> impl Iterator<Item = usize> {
        self.owed.iter().copied().filter(move |&pixel| !shows_line(shot, &self.bare, pixel, FAINT))
    }
}

fn shows_line<C: Channel>(
    picture: &Picture<C>,
    bare: &Picture<C>,
    pixel: usize,
    levels: u8,
) -> bool {
    let mut near = bare.grid().around(pixel, REACH);
    near.any(|near| distance(bare.colors()[near], picture.colors()[near]) > levels)
}
