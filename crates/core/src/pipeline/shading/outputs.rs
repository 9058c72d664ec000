//! What a fragment closure gives.

use glam::Vec4;

use crate::lanes::{Floats, Ints, Vec4s};
use crate::limits;
use crate::pipeline::blocks::Samples;
use crate::pipeline::geometry::chunk::Chunk;

/// What a fragment closure may return: a colour, or an array of up to eight, one for each target of
/// the pass. `C` is [`Vec4s`], or `Vec4` for one pixel. A single colour may also be a plain `Vec4`,
/// [`Floats`], which fill all four channels, or four [`Ints`] for a target of integers. `()` is no
/// colour, for a draw of depth alone.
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
    fn store(self, colors: &mut [C]);
}

impl Colors<Vec4s> for Vec4s {
    #[inline(always)]
    fn store(self, colors: &mut [Self]) {
        colors[0] = self;
    }
}

impl Colors<Vec4s> for Floats {
    #[inline(always)]
    fn store(self, colors: &mut [Vec4s]) {
        colors[0] = self.into();
    }
}

impl<C: From<Vec4>> Colors<C> for Vec4 {
    #[inline(always)]
    fn store(self, colors: &mut [C]) {
        colors[0] = self.into();
    }
}

impl Colors<Vec4s> for [Ints; 4] {
    #[inline(always)]
    fn store(self, colors: &mut [Vec4s]) {
        let [x, y, z, w] = self.map(Floats::from_bits);
        colors[0] = Vec4s::new(x, y, z, w);
    }
}

impl<C> Colors<C> for () {
    const COUNT: usize = 0;

    #[inline(always)]
    fn store(self, _: &mut [C]) {}
}

impl<C: Copy, const N: usize> Colors<C> for [C; N] {
    const COUNT: usize = {
        assert!(0 < N && N <= limits::COLOR_TARGETS, "a closure returns one to eight colours");
        N
    };

    #[inline(always)]
    fn store(self, colors: &mut [C]) {
        colors[..N].copy_from_slice(&self);
    }
}

/// What a fragment shader made of a batch.
pub struct Outputs {
    /// One for each target.
    pub colors: Vec<Vec4s>,
    /// Set by a shader that has depths of its own.
    pub depth: Option<Floats>,
    /// A bit for each lane.
    pub discarded: u64,
    /// Set by a shader that keeps only some samples: a bit for each.
    pub sample_mask: Option<Ints>,
}

impl Outputs {
    pub(in crate::pipeline) fn new() -> Self {
        Self { colors: Vec::new(), depth: None, discarded: 0, sample_mask: None }
    }

    /// What discarding, the alpha test, alpha to coverage and the shader's mask leave of `samples`.
    #[inline(always)]
    pub(in crate::pipeline) fn kept(&self, samples: Samples, chunk: &Chunk) -> Samples {
        let state = &chunk.draw.state;
        let alpha = self.colors[..chunk.draw.interface.colors].first().map(|color| &color.w);
        let mut lanes = !self.discarded;
        if let Some((reference, alpha)) = state.alpha_test.zip(alpha) {
            lanes &= alpha.cmpgt(reference).to_bits();
        }
        let mut samples = samples.of_lanes(lanes);
        if state.alpha_to_coverage || self.sample_mask.is_some() {
            self.thin_out(&mut samples, alpha.filter(|_| state.alpha_to_coverage), chunk);
        }
        samples
    }

    #[inline(never)]
    fn thin_out(&self, samples: &mut Samples, alpha: Option<&Floats>, chunk: &Chunk) {
        let device = chunk.layout.device;
        let count = chunk.layout.samples.len();
        let turn = device.model().map_or(0, |gpu| gpu.coverage_turn);
        let shift = device.model().map_or(0.0, |gpu| gpu.coverage_shift);
        device.vectorize(
            #[inline(always)]
            || {
                for (sample, lanes) in samples.0.iter_mut().enumerate().take(count) {
                    if let Some(&alpha) = alpha {
                        let threshold = ((sample + turn) % count) as f32 + 0.5 + shift;
                        *lanes &= (alpha * count as f32).cmpgt(threshold).to_bits();
                    }
                    if let Some(mask) = self.sample_mask {
                        *lanes &= (mask & (1_i32 << sample)).cmpne(0).to_bits();
                    }
                }
            },
        );
    }
}
