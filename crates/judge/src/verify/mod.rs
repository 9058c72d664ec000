//! Whether a conforming GPU could have drawn a picture.
//!
//! The frame is drawn again and again (`replay`) with the errors that its `tolerances` allow. That
//! gives the `legal` colours of each pixel: those of `shading`, of `coverage`, and any at all where
//! a result is `undefined`. A `trial` holds the shot against them, and weighs the `ink` of its thin
//! shapes. If it fails, the `usual_suspects` that improve a `sample` of it are put through the same
//! trial, and those that fit become `hints`.

mod channel;
mod coverage;
mod hints;
mod ink;
mod interval;
mod legal;
mod lines;
mod nodes;
mod picture;
mod profile;
mod readback;
mod replay;
mod sample;
mod shading;
mod shot;
mod strength;
mod summary;
mod tolerances;
mod trial;
mod undefined;
mod usual_suspects;
mod verification;
mod verifier;

pub use profile::Profile;
pub use readback::Readback;
pub use verification::{Hint, Verification};
pub use verifier::Verifier;
