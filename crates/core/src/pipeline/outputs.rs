//! What a fragment closure gives.

use glam::Vec4;

use super::State;
use super::blocks::Samples;
use super::varied;
use crate::lanes::{Floats, Vec4s};
use crate::limits;

/// What a fragment closure may return: a colour, or an array of up to four, one for each target of
/// [`Pass::render_all`](crate::Pass::render_all). `C` is [`Vec4s`], or `Vec4` for one pixel.
/// A single colour may also be a plain `Vec4`, or [`Floats`], which fill all four channels.
///
/// The trait's items are not part of the API.
///
/// ```compile_fail,E0277
/// # use goldraster_core::{Pass, State, glam::Vec4};
/// Pass::new().draw(&[Vec4::W; 3], State::new(), |&at| (at, at.truncate()), |rgb| **rgb);
/// ```
#[diagnostic::on_unimplemented(
    message = "a fragment closure cannot return `{Self}`",
    label = "this must give red, green, blue and alpha as a `{C}`",
    note = "add alpha to three components with `.extend(1.0)`, and turn a `Mask` into a colour with `.select(a, b)`",
    note = "for several targets, return an array of `{C}`"
)]
pub trait Colors<C> {
    #[doc(hidden)]
    const COUNT: usize = 1;

    #[doc(hidden)]
    fn store(self, colors: &mut [C; limits::COLOR_TARGETS]);
}

impl Colors<Vec4s> for Vec4s {
    #[inline(always)]
    fn store(self, colors: &mut [Self; limits::COLOR_TARGETS]) {
        colors[0] = self;
    }
}

impl Colors<Vec4s> for Floats {
    #[inline(always)]
    fn store(self, colors: &mut [Vec4s; limits::COLOR_TARGETS]) {
        colors[0] = self.into();
    }
}

impl<C: From<Vec4>> Colors<C> for Vec4 {
    #[inline(always)]
    fn store(self, colors: &mut [C; limits::COLOR_TARGETS]) {
        colors[0] = self.into();
    }
}

impl<C: Copy, const N: usize> Colors<C> for [C; N] {
    const COUNT: usize = {
        assert!(0 < N && N <= limits::COLOR_TARGETS, "a closure returns one to four colours");
        N
    };

    #[inline(always)]
    fn store(self, colors: &mut [C; limits::COLOR_TARGETS]) {
        colors[..N].copy_from_slice(&self);
    }
}

/// What a fragment closure made of a batch.
pub struct Outputs {
    /// One for each target.
    pub colors: [Vec4s; limits::COLOR_TARGETS],
    /// Set by a closure that has depths of its own.
    pub depth: Option<Floats>,
    /// A bit for each lane.
    pub discarded: u64,
}

impl Outputs {
    pub fn new() -> Self {
        Self { colors: bytemuck::Zeroable::zeroed(), depth: None, discarded: 0 }
    }

    /// What discarding and alpha to coverage leave of `samples`, of which a pixel has `count`.
    #[inline(always)]
    pub(super) fn kept(&self, samples: Samples, state: &State, count: usize) -> Samples {
        let mut samples = samples.of_lanes(!self.discarded);
        if state.alpha_to_coverage {
            let covered = self.colors[0].w * count as f32;
            for (sample, lanes) in samples.0.iter_mut().enumerate().take(count) {
                *lanes &= covered.cmpgt(varied::coverage_threshold(sample, count)).to_bits();
            }
        }
        samples
    }
}
