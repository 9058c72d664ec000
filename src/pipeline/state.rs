//! The fixed-function settings of a draw.

use serde::Deserialize;

use super::Blend;
use crate::geometry::Winding;

/// The side of a triangle that is not drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cull {
    /// Both sides are drawn.
    #[default]
    None,
    /// Only fronts are drawn.
    Back,
    /// Only backs are drawn.
    Front,
}

impl Cull {
    #[inline]
    pub(super) fn removes(self, is_front: bool) -> bool {
        self == if is_front { Self::Front } else { Self::Back }
    }
}

/// When a fragment's value passes against the stored one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Compare {
    /// It never passes.
    Never,
    /// `new < stored`
    Less,
    /// `new == stored`
    Equal,
    /// `new <= stored`
    #[default]
    LessEqual,
    /// `new > stored`
    Greater,
    /// `new != stored`
    NotEqual,
    /// `new >= stored`
    GreaterEqual,
    /// It always passes.
    Always,
}

impl Compare {
    /// The lanes that pass, from those where the new value is less and those where it is greater.
    #[inline(always)]
    pub(super) fn passing(self, less: u64, greater: u64) -> u64 {
        match self {
            Self::Never => 0,
            Self::Less => less,
            Self::Equal => !(less | greater),
            Self::LessEqual => !greater,
            Self::Greater => greater,
            Self::NotEqual => less | greater,
            Self::GreaterEqual => !less,
            Self::Always => !0,
        }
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
/// use goldraster::{Blend, Cull, State};
///
/// let glass = State::new().blend(Blend::NORMAL).cull(Cull::Back).depth_write(false);
/// assert!(!glass.depth_write);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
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
    /// A fragment whose alpha is not above this is discarded.
    pub alpha_test: Option<f32>,
    /// Which of red, green, blue and alpha are written.
    pub color_mask: [bool; 4],
    /// The pixels that clip space maps to; `None` is the whole target.
    pub viewport: Option<Rect>,
    /// The only pixels that may be drawn; `None` is the whole target.
    pub scissor: Option<Rect>,
    /// Whether the fragment closure may discard. Depth is otherwise settled before it runs, so
    /// discarding without this is an error.
    pub discards: bool,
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
            alpha_test: None,
            color_mask: [true; 4],
            viewport: None,
            scissor: None,
            discards: false,
            derivatives: true,
        }
    }
}

macro_rules! setters {
    ($($field:ident: $type:ty),*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $field(self, $field: $type) -> Self {
            Self { $field: $field.into(), ..self }
        }
    )*};
}

impl State {
    /// The default state.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        blend: Blend, cull: Cull, front: Winding, depth_test: Compare, depth_write: bool,
        depth_bias: [f32; 2], alpha_test: f32, color_mask: [bool; 4], viewport: Rect,
        scissor: Rect, discards: bool, derivatives: bool
    }

    fn may_drop_fragments(&self) -> bool {
        self.discards || self.alpha_test.is_some()
    }

    /// Whether depth cannot be stored until the closure has run.
    pub(super) fn settles_depth_late(&self) -> bool {
        self.depth_write && self.may_drop_fragments()
    }

    /// Whether a sample that passes the depth test loses all trace of its earlier colour.
    pub(super) fn is_opaque(&self) -> bool {
        self.blend == Blend::NONE && self.color_mask == [true; 4] && !self.may_drop_fragments()
    }

    pub(crate) fn uses_depth(&self) -> bool {
        self.depth_write || self.depth_test != Compare::Always
    }
}
