//! The fixed-function settings of a draw.

use super::Winding;
use super::{Blend, Stencil};
use crate::texture::Compare;

/// The side of a triangle that is not drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cull {
    /// Both sides are drawn.
    #[default]
    None,
    /// Only fronts are drawn.
    Back,
    /// Only backs are drawn.
    Front,
}

names! {
    Cull, "culling":
    None = "none",
    Back = "back",
    Front = "front"
}

impl Cull {
    #[inline]
    pub(super) fn removes(self, is_front: bool) -> bool {
        self == if is_front { Self::Front } else { Self::Back }
    }
}

/// A rectangle of pixels, from the target's top-left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The left column.
    pub x: i32,
    /// The top row.
    pub y: i32,
    /// How many columns.
    pub width: u32,
    /// How many rows.
    pub height: u32,
}

/// Everything about a draw that is not in its closures.
///
/// The default does not blend or cull, and tests (less or equal) and writes depth.
///
/// ```
/// # use goldraster_core as goldraster;
/// use goldraster::{Blend, Cull, State};
///
/// let glass = State::new().blend(Blend::NORMAL).cull(Cull::Back).depth_write(false);
/// assert!(!glass.depth_write);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct State {
    /// How the closure's colour is combined with the target's.
    pub blend: Blend,
    /// The side that is not drawn. Lines and points have no back.
    pub cull: Cull,
    /// How a front is wound in the picture.
    pub front: Winding,
    /// When a fragment passes against the stored depth.
    pub depth_test: Compare,
    /// Whether a fragment that passes stores its depth.
    pub depth_write: bool,
    /// `[a, b]` adds `a·2⁻²⁴ + b·max(|dz/dx|, |dz/dy|)` to a triangle's depth.
    pub depth_bias: [f32; 2],
    /// The stencil test, and what it stores.
    pub stencil: Option<Stencil>,
    /// The stencil of triangles that show their back; `None` is the same as `stencil`.
    pub back_stencil: Option<Stencil>,
    /// A fragment whose alpha is not above this is discarded.
    pub alpha_test: Option<f32>,
    /// Whether alpha thins a fragment out: of `n` samples, number `i` is kept if
    /// `alpha · n > i + 0.5`.
    pub alpha_to_coverage: bool,
    /// Which of red, green, blue and alpha are written.
    pub color_mask: [bool; 4],
    /// The pixels that clip space maps to; `None` is the whole target.
    pub viewport: Option<Rect>,
    /// The only pixels that may be drawn; `None` is the whole target.
    pub scissor: Option<Rect>,
    /// Whether the fragment closure may discard. Depth is otherwise settled before it runs, so
    /// discarding without this is an error.
    pub discards: bool,
    /// Whether the fragment closure may set its depth, which is then tested after it has run.
    /// Setting it without this is an error.
    pub sets_depth: bool,
    /// Whether the fragment closure may take derivatives, as trilinear sampling does. Turning it
    /// off makes small triangles faster, changes no pixel, and makes a derivative an error.
    pub derivatives: bool,
}

impl Default for State {
    fn default() -> Self {
        Self {
            blend: Blend::NONE,
            cull: Cull::None,
            front: Winding::CounterClockwise,
            depth_test: Compare::LessEqual,
            depth_write: true,
            depth_bias: [0.0; 2],
            stencil: None,
            back_stencil: None,
            alpha_test: None,
            alpha_to_coverage: false,
            color_mask: [true; 4],
            viewport: None,
            scissor: None,
            discards: false,
            sets_depth: false,
            derivatives: true,
        }
    }
}

impl State {
    /// The default state.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        blend: Blend, cull: Cull, front: Winding, depth_test: Compare, depth_write: bool,
        depth_bias: [f32; 2], alpha_test: f32, color_mask: [bool; 4], viewport: Rect,
        scissor: Rect, discards: bool, derivatives: bool, stencil: Stencil, back_stencil: Stencil,
        alpha_to_coverage: bool, sets_depth: bool
    }

    fn may_drop_fragments(&self) -> bool {
        self.discards || self.alpha_test.is_some() || self.alpha_to_coverage
    }

    pub(super) fn timing(&self) -> Timing {
        if self.sets_depth || (self.uses_stencil() && self.may_drop_fragments()) {
            Timing::Late
        } else if self.depth_write && self.may_drop_fragments() {
            Timing::StoresLate
        } else {
            Timing::Early
        }
    }

    /// Whether a sample that passes the early tests loses all trace of its earlier colour.
    pub(super) fn is_opaque(&self) -> bool {
        let replaces = self.blend == Blend::NONE && self.color_mask == [true; 4];
        replaces && !self.may_drop_fragments() && !self.sets_depth
    }

    /// The stencil for one side.
    pub fn stencil_of(&self, is_front: bool) -> Option<Stencil> {
        if is_front { self.stencil } else { self.back_stencil.or(self.stencil) }
    }

    pub fn uses_stencil(&self) -> bool {
        self.stencil_of(false).is_some()
    }

    pub fn uses_depth(&self) -> bool {
        self.depth_write || self.depth_test != Compare::Always
    }
}

/// When a draw's stencil and depth are settled. The rules say after the closure, but earlier is
/// faster wherever no one can tell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timing {
    Early,
    /// Depth is tested before the closure, and stored for the fragments that it keeps.
    StoresLate,
    Late,
}
