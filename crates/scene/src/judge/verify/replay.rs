//! Draws a frame again and again, as other GPUs might.

use crate::judge::golden::as_bytes;
use crate::lanes::{Rarity, Variation, variation};
use crate::{Image, Result, Scene, Targets, Workers};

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

/// Whether any replay so far has had it.
pub(super) fn has_met(rarity: Rarity) -> bool {
    rayon::broadcast(|_| rarity.is_noted()).contains(&true)
}

/// Draws a scene again and again in the same memory.
pub(super) fn frame_of(scene: &Scene) -> impl FnMut() -> Result<Image> + Send {
    let (mut targets, mut is_mirrored) = (Targets::new(), false);
    move || {
        // A target keeps the sample pattern that it was made with.
        if is_mirrored != variation().mirrors_samples {
            (targets, is_mirrored) = (Targets::new(), !is_mirrored);
        }
        scene.render_on(&mut targets)
    }
}

pub(super) fn in_bytes(picture: Image) -> Image {
    if picture.is_float() { as_bytes(&picture) } else { picture }
}
