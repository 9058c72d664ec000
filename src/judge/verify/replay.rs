//! Draws a frame again and again, as other GPUs might.

use crate::judge::golden::as_bytes;
use crate::lanes::Variation;
use crate::{Image, Result, Workers};

/// Draws a whole frame on the present threads.
pub(super) type Frame<'a> = dyn FnMut() -> Result<Image> + Send + 'a;

/// Runs `work` on threads of its own, so that no variation reaches the program's other work.
pub(super) fn apart<R: Send>(work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
    Workers::like_present()?.run(work)
}

/// Gives `variation` to all of the present threads, which must be [`apart`].
pub(super) fn adopt_everywhere(variation: Variation) {
    rayon::broadcast(|_| variation.adopt());
}

pub(super) fn in_bytes(picture: Image) -> Image {
    if picture.is_float() { as_bytes(&picture) } else { picture }
}
