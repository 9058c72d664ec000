//! The stencil test, a block at a time.

use super::blocks::{BLOCKS, Samples};
use crate::lanes::{LANES, ones};
use crate::texture::Compare;

/// What becomes of a sample's stencil value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StencilOp {
    /// It stays.
    #[default]
    Keep,
    /// It becomes 0.
    Zero,
    /// It becomes the reference.
    Replace,
    /// It rises by 1, up to 255.
    Increment,
    /// It falls by 1, down to 0.
    Decrement,
    /// Every bit is flipped.
    Invert,
    /// It rises by 1, and 255 becomes 0.
    IncrementWrap,
    /// It falls by 1, and 0 becomes 255.
    DecrementWrap,
}

names! {
    StencilOp, "stencil operation":
    Keep = "keep",
    Zero = "zero",
    Replace = "replace",
    Increment = "increment",
    Decrement = "decrement",
    Invert = "invert",
    IncrementWrap = "increment_wrap",
    DecrementWrap = "decrement_wrap"
}

/// A test against the 8-bit stencil value of each sample, and what is then stored there. A
/// discarded fragment stores nothing. The default always passes and keeps every value.
///
/// ```
/// # use goldraster_core as goldraster;
/// use goldraster::{Compare, State, Stencil, StencilOp};
///
/// let mark = State::new().stencil(Stencil::new().reference(1).pass(StencilOp::Replace));
/// let inside = State::new().stencil(Stencil::new().reference(1).test(Compare::Equal));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stencil {
    /// When the reference passes against the stored value.
    pub test: Compare,
    /// What is tested, and what [`StencilOp::Replace`] stores.
    pub reference: u8,
    /// The bits of both that the test sees.
    pub read_mask: u8,
    /// The bits that may change.
    pub write_mask: u8,
    /// For a sample that fails this test.
    pub fail: StencilOp,
    /// For one that passes it, but fails the depth test.
    pub depth_fail: StencilOp,
    /// For one that passes both.
    pub pass: StencilOp,
}

impl Default for Stencil {
    fn default() -> Self {
        Self {
            test: Compare::Always,
            reference: 0,
            read_mask: 255,
            write_mask: 255,
            fail: StencilOp::Keep,
            depth_fail: StencilOp::Keep,
            pass: StencilOp::Keep,
        }
    }
}

/// A tile's stencil values for one sample of each pixel.
pub(super) type Plane = [[u8; LANES]; BLOCKS];

impl Stencil {
    /// The default stencil.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        test: Compare, reference: u8, read_mask: u8, write_mask: u8, fail: StencilOp,
        depth_fail: StencilOp, pass: StencilOp
    }

    /// Those of a block's `samples` that pass.
    pub(super) fn passing(&self, planes: &[Plane], block: usize, mut samples: Samples) -> Samples {
        let reference = self.reference & self.read_mask;
        for (lanes, plane) in samples.0.iter_mut().zip(planes) {
            let (mut less, mut greater) = (0, 0);
            for (lane, stored) in plane[block].iter().enumerate() {
                less |= u64::from(reference < stored & self.read_mask) << lane;
                greater |= u64::from(reference > stored & self.read_mask) << lane;
            }
            *lanes &= self.test.passing(less, greater);
        }
        samples
    }

    /// Changes the `covered` samples, of which some `passed` this test and some of those are `drawn`.
    pub(super) fn store(&self, planes: &mut [Plane], block: usize, samples: [Samples; 3]) {
        let [covered, passed, drawn] = samples;
        let cases = [
            (self.fail, covered & !passed),
            (self.depth_fail, passed & !drawn),
            (self.pass, drawn),
        ];
        for (op, samples) in cases.into_iter().filter(|&(op, _)| op != StencilOp::Keep) {
            for (plane, lanes) in planes.iter_mut().zip(samples.0) {
                for lane in ones(lanes) {
                    let stored = &mut plane[block][lane];
                    *stored ^= (*stored ^ self.apply(op, *stored)) & self.write_mask;
                }
            }
        }
    }

    fn apply(&self, op: StencilOp, stored: u8) -> u8 {
        match op {
            StencilOp::Keep => stored,
            StencilOp::Zero => 0,
            StencilOp::Replace => self.reference,
            StencilOp::Increment => stored.saturating_add(1),
            StencilOp::Decrement => stored.saturating_sub(1),
            StencilOp::Invert => !stored,
            StencilOp::IncrementWrap => stored.wrapping_add(1),
            StencilOp::DecrementWrap => stored.wrapping_sub(1),
        }
    }
}
