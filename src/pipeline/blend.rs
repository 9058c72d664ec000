//! Blending: how a fragment's colour (the source) combines with the target's (the destination).

use fearless_simd::{f32x16, prelude::*};
use serde::Deserialize;

use crate::lanes::{Colors, channels};

/// What a colour is multiplied by. For alpha, the colour factors mean the alpha channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Factor {
    /// 0
    Zero,
    /// 1
    One,
    /// The source's channel.
    SrcColor,
    /// 1 minus the source's channel.
    InvSrcColor,
    /// The source's alpha.
    SrcAlpha,
    /// 1 minus the source's alpha.
    InvSrcAlpha,
    /// The destination's channel.
    DestColor,
    /// 1 minus the destination's channel.
    InvDestColor,
    /// The destination's alpha.
    DestAlpha,
    /// 1 minus the destination's alpha.
    InvDestAlpha,
    /// The smaller of the source's alpha and 1 minus the destination's; 1 for alpha itself.
    SrcAlphaSat,
}

/// How the two multiplied colours are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BlendOp {
    /// Source plus destination.
    #[default]
    Add,
    /// Source minus destination.
    Subtract,
    /// Destination minus source.
    ReverseSubtract,
    /// The smaller of the two. The factors are ignored.
    Min,
    /// The larger of the two. The factors are ignored.
    Max,
}

/// `op(source colour · source, destination colour · destination)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Equation {
    /// The factor of the fragment's colour.
    pub source: Factor,
    /// The factor of the target's colour.
    pub destination: Factor,
    /// How the products are joined.
    pub op: BlendOp,
}

/// One equation for red, green and blue, and one for alpha. The constants are GameMaker's modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blend {
    /// For red, green and blue.
    pub color: Equation,
    /// For alpha.
    pub alpha: Equation,
}

impl Blend {
    /// The fragment replaces what is there.
    pub const NONE: Self = Self::new(Factor::One, Factor::Zero);
    /// `bm_normal`: the fragment covers what is there as far as its alpha says.
    pub const NORMAL: Self = Self::new(Factor::SrcAlpha, Factor::InvSrcAlpha);
    /// `bm_add`: the fragment brightens what is there.
    pub const ADD: Self = Self::new(Factor::SrcAlpha, Factor::One);
    /// `bm_subtract`: what is there is multiplied by 1 minus the fragment.
    pub const SUBTRACT: Self = Self::new(Factor::Zero, Factor::InvSrcColor);
    /// `bm_max`, which despite its name is a soft sum.
    pub const MAX: Self = Self::new(Factor::SrcAlpha, Factor::InvSrcColor);

    /// Adds with the same factors on all four channels.
    pub const fn new(source: Factor, destination: Factor) -> Self {
        let equation = Equation { source, destination, op: BlendOp::Add };
        Self { color: equation, alpha: equation }
    }

    /// Gives alpha its own factors.
    #[must_use]
    pub const fn with_alpha(self, source: Factor, destination: Factor) -> Self {
        Self { alpha: Equation { source, destination, ..self.alpha }, ..self }
    }

    /// Joins all four channels with `op`.
    #[must_use]
    pub const fn with_op(self, op: BlendOp) -> Self {
        Self { color: Equation { op, ..self.color }, alpha: Equation { op, ..self.alpha } }
    }

    #[inline(always)]
    pub(super) fn apply<S: Simd>(self, source: Colors<S>, destination: Colors<S>) -> Colors<S> {
        let sides = Sides { source, destination };
        let (color, alpha) = (sides.blend(self.color), sides.blend(self.alpha));
        [color[0], color[1], color[2], alpha[ALPHA]]
    }
}

const ALPHA: usize = 3;

struct Sides<S: Simd> {
    source: Colors<S>,
    destination: Colors<S>,
}

impl<S: Simd> Sides<S> {
    #[inline(always)]
    fn blend(&self, equation: Equation) -> Colors<S> {
        let (s, d) = (self.source, self.destination);
        let (new, old) = (self.scale(s, equation.source), self.scale(d, equation.destination));
        match equation.op {
            BlendOp::Add => channels!(c => new[c] + old[c]),
            BlendOp::Subtract => channels!(c => new[c] - old[c]),
            BlendOp::ReverseSubtract => channels!(c => old[c] - new[c]),
            BlendOp::Min => channels!(c => s[c].simd_lt(d[c]).select(s[c], d[c])),
            BlendOp::Max => channels!(c => s[c].simd_gt(d[c]).select(s[c], d[c])),
        }
    }

    #[inline(always)]
    fn scale(&self, color: Colors<S>, factor: Factor) -> Colors<S> {
        let (s, d) = (self.source, self.destination);
        let one = f32x16::splat(s[0].simd, 1.0);
        let factors = match factor {
            Factor::Zero => return [one - one; 4],
            Factor::One => return color,
            Factor::SrcColor => s,
            Factor::InvSrcColor => channels!(c => one - s[c]),
            Factor::SrcAlpha => [s[ALPHA]; 4],
            Factor::InvSrcAlpha => [one - s[ALPHA]; 4],
            Factor::DestColor => d,
            Factor::InvDestColor => channels!(c => one - d[c]),
            Factor::DestAlpha => [d[ALPHA]; 4],
            Factor::InvDestAlpha => [one - d[ALPHA]; 4],
            Factor::SrcAlphaSat => {
                let room = one - d[ALPHA];
                let least = s[ALPHA].simd_lt(room).select(s[ALPHA], room);
                [least, least, least, one]
            }
        };
        channels!(c => color[c] * factors[c])
    }
}
