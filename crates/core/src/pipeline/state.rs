//! The fixed-function settings of a draw.

use glam::{DVec2, I64Vec2, Vec4};

use super::blend::Blend;
use super::blocks::Area;
use super::stencil::Stencil;
use super::topology::Winding;
use crate::limits::{self, COLOR_TARGETS};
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

impl Rect {
    /// The part of it that any target could hold.
    pub(super) fn area(self) -> Area {
        let min = I64Vec2::new(self.x.into(), self.y.into());
        let max = min + I64Vec2::new(self.width.into(), self.height.into());
        let held = |at: I64Vec2| at.clamp(I64Vec2::ZERO, I64Vec2::splat(limits::IMAGE_SIDE.into()));
        Area { min: held(min).as_ivec2(), max: held(max).as_ivec2() }
    }
}

/// Where clip space lies, in pixels that need not be whole. A negative height turns it upside down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// Where x = -1 and y = 1 lie, from the target's top-left corner.
    pub corner: DVec2,
    /// The way from there to x = 1 and y = -1.
    pub size: DVec2,
}

impl Viewport {
    /// The pixels whose centres it holds.
    pub(super) fn area(self) -> Area {
        let far = self.corner + self.size;
        let held = |at: DVec2| {
            (at - 0.5).ceil().clamp(DVec2::ZERO, DVec2::splat(limits::IMAGE_SIDE.into())).as_ivec2()
        };
        Area { min: held(self.corner.min(far)), max: held(self.corner.max(far)) }
    }
}

impl From<Rect> for Viewport {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        Self {
            corner: DVec2::new(x.into(), y.into()),
            size: DVec2::new(width.into(), height.into()),
        }
    }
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
    /// For each target of a pass, a blend in place of that one.
    pub blends: [Option<Blend>; COLOR_TARGETS],
    /// What [`Factor::Constant`](crate::Factor::Constant) stands for; all zeros by default.
    pub blend_constant: Vec4,
    /// The side that is not drawn. Lines and points have no back.
    pub cull: Cull,
    /// How a front is wound in the picture.
    pub front: Winding,
    /// When a fragment passes against the stored depth.
    pub depth_test: Compare,
    /// Whether a fragment that passes stores its depth.
    pub depth_write: bool,
    /// `[a, b]` adds `a·r + b·max(|dz/dx|, |dz/dy|)` to a triangle's depth. `r` is the least step of
    /// the depth's format at the triangle's greatest depth: 2⁻²⁴ for a float from 0.5 up to 1.
    pub depth_bias: [f32; 2],
    /// The most that the bias may add, or if it is negative take away; 0 is no limit.
    pub depth_bias_clamp: f32,
    /// The depths of the near plane and the far plane, each from 0 to 1. Every depth is held
    /// between them.
    pub depth_range: [f32; 2],
    /// Whether what lies beyond the near or the far plane is drawn at that plane's depth, and not
    /// clipped.
    pub depth_clamp: bool,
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
    /// For each target of a pass, a mask in place of that one.
    pub color_masks: [Option<[bool; 4]>; COLOR_TARGETS],
    /// A bit for each sample of a pixel that may be drawn.
    pub sample_mask: u32,
    /// Whether the fragment closure runs for each sample, with its position and varyings taken
    /// there, and not once for the pixel.
    pub sample_shading: bool,
    /// The pixels that clip space maps to; `None` is the whole target.
    pub viewport: Option<Rect>,
    /// A viewport in place of that one, for fractions of a pixel or a picture upside down.
    pub exact_viewport: Option<Viewport>,
    /// Whether a multisampled line is one pixel wide, as in Vulkan, and not 1.4.
    pub narrow_lines: bool,
    /// Whether flat varyings come from a primitive's last vertex, as in OpenGL, and not its first.
    pub flat_from_last: bool,
    /// The only pixels that may be drawn; `None` is the whole target.
    pub scissor: Option<Rect>,
    /// Whether the fragment closure may discard, or set its sample mask. Depth is otherwise tested
    /// before it runs, so doing either without this is an error.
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
            blends: [None; _],
            blend_constant: Vec4::ZERO,
            cull: Cull::None,
            front: Winding::CounterClockwise,
            depth_test: Compare::LessEqual,
            depth_write: true,
            depth_bias: [0.0; 2],
            depth_bias_clamp: 0.0,
            depth_range: [0.0, 1.0],
            depth_clamp: false,
            stencil: None,
            back_stencil: None,
            alpha_test: None,
            alpha_to_coverage: false,
            color_mask: [true; 4],
            color_masks: [None; _],
            sample_mask: u32::MAX,
            sample_shading: false,
            viewport: None,
            exact_viewport: None,
            narrow_lines: false,
            flat_from_last: false,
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
        alpha_to_coverage: bool, sets_depth: bool, blend_constant: Vec4, depth_bias_clamp: f32,
        depth_range: [f32; 2], depth_clamp: bool, sample_mask: u32, sample_shading: bool,
        exact_viewport: Viewport, narrow_lines: bool, flat_from_last: bool
    }

    /// Gives each of the first targets a blend of its own.
    #[must_use]
    pub fn blends<const N: usize>(self, blends: [Blend; N]) -> Self {
        Self { blends: for_targets(blends), ..self }
    }

    /// Gives each of the first targets a colour mask of its own.
    #[must_use]
    pub fn color_masks<const N: usize>(self, masks: [[bool; 4]; N]) -> Self {
        Self { color_masks: for_targets(masks), ..self }
    }

    /// The blend of one of a pass's targets.
    #[inline]
    pub fn blend_of(&self, target: usize) -> Blend {
        self.blends.get(target).copied().flatten().unwrap_or(self.blend)
    }

    /// The colour mask of one of a pass's targets.
    #[inline]
    pub fn color_mask_of(&self, target: usize) -> [bool; 4] {
        self.color_masks.get(target).copied().flatten().unwrap_or(self.color_mask)
    }

    /// The viewport that counts, unless that is the whole target.
    pub(super) fn own_viewport(&self) -> Option<Viewport> {
        self.exact_viewport.or(self.viewport.map(Viewport::from))
    }

    /// The stencil for one side.
    pub fn stencil_of(&self, is_front: bool) -> Option<Stencil> {
        if is_front { self.stencil } else { self.back_stencil.or(self.stencil) }
    }

    /// Whether either side has a stencil.
    pub fn uses_stencil(&self) -> bool {
        self.stencil_of(false).is_some()
    }

    /// Whether it tests or writes depth.
    pub fn uses_depth(&self) -> bool {
        self.depth_write || self.depth_test != Compare::Always
    }
}

fn for_targets<T: Copy, const N: usize>(values: [T; N]) -> [Option<T>; COLOR_TARGETS] {
    const { assert!(N <= COLOR_TARGETS, "a pass has at most eight targets") };
    std::array::from_fn(|target| values.get(target).copied())
}
