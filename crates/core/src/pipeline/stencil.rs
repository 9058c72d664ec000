//! The settings of the stencil test.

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

impl Stencil {
    /// The default stencil.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        test: Compare, reference: u8, read_mask: u8, write_mask: u8, fail: StencilOp,
        depth_fail: StencilOp, pass: StencilOp
    }
}
