//! Draws a frame again and again, as other GPUs might.

use crate::judge::golden::as_bytes;
use crate::lanes::Variation;
use crate::{Image, Result, Workers};

/// Draws a whole frame on the present threads.
pub(super) type Frame<'a> = dyn FnMut() -> Result<Image> + Send + 'a;

/// Threads of its own, so that no variation reaches the program's other work.
pub(super) struct Replayer(Workers);

impl Replayer {
    pub fn new() -> Result<Self> {
        Workers::like_present().map(Self)
    }

    /// The frame under `variation`, as bytes.
    pub fn draw(&self, frame: &mut Frame, variation: Variation) -> Result<Image> {
        self.0.on_each(|| variation.adopt());
        self.0.run(frame).map(in_bytes)
    }

    /// Runs other work on the same threads, which spares handing each step across.
    pub fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        self.0.run(work)
    }

    /// Ends the last variation.
    pub fn reset(&self) {
        self.0.on_each(|| Variation::default().adopt());
    }
}

pub(super) fn in_bytes(picture: Image) -> Image {
    if picture.is_float() { as_bytes(&picture) } else { picture }
}
