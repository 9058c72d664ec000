//! A mistake that `verify` makes on purpose, to see whether it explains a shot.

use glam::{Vec2, vec2};
use goldraster_base::{Image, Result};
use goldraster_core::device::Bug;
use goldraster_core::{Device, Rect};

use crate::retouch::Retouch;

/// Draws a whole frame on a device, and gives its picture. It must do the same on every call.
pub type Redraw<'a> = Box<dyn FnMut(&Device) -> Result<Image> + Send + 'a>;

type MakeFrame<'a> = Box<dyn Fn(Option<&[Rect]>) -> Redraw<'a> + 'a>;

/// A mistake that a program may have made: in its frame, in the pipeline, or in both.
pub struct Suspect<'a> {
    pub(crate) cause: &'static str,
    pub(crate) message: String,
    pub(crate) bug: Option<Bug>,
    /// Makes the frame that has the mistake. Few suspects need theirs at once, so it is not kept.
    pub(crate) frame: Option<MakeFrame<'a>>,
    pub(crate) retouches: Vec<Retouch>,
}

impl<'a> Suspect<'a> {
    /// A suspect that changes nothing yet. Both words go into its [`Hint`](crate::Hint).
    pub fn new(cause: &'static str, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), bug: None, frame: None, retouches: Vec::new() }
    }

    /// Has the device make a mistake.
    #[must_use]
    pub fn bug(self, bug: Bug) -> Self {
        Self { bug: Some(bug), ..self }
    }

    /// Has another frame drawn, in place of the right one.
    #[must_use]
    pub fn frame(self, frame: impl Fn() -> Redraw<'a> + 'a) -> Self {
        self.frame_in_windows(move |_| frame())
    }

    /// Like [`frame`](Self::frame), for one that is told if only some
    /// [windows](crate::Replayable::redraw_windows) of it matter.
    #[must_use]
    pub fn frame_in_windows(self, frame: impl Fn(Option<&[Rect]>) -> Redraw<'a> + 'a) -> Self {
        Self { frame: Some(Box::new(frame)), ..self }
    }

    /// Has the finished picture changed, after any earlier retouch.
    pub(crate) fn retouch(mut self, retouch: Retouch) -> Self {
        self.retouches.push(retouch);
        self
    }
}

/// The shifts by `amount` along x, y or both, each with the words that a hint has for it.
pub fn offsets(amount: f32) -> impl Iterator<Item = (Vec2, String)> {
    let ways = [Vec2::X, Vec2::Y, Vec2::ONE, vec2(1.0, -1.0)].into_iter();
    // Adding 0 turns -0 into 0.
    let shifts = ways.flat_map(|way| [way, -way]).map(move |way| way * amount + 0.0);
    shifts.map(|shift| (shift, format!("by ({}, {})", shift.x, shift.y)))
}
