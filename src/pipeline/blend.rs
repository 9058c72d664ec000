//! Blending: how a fragment's colour (the source) combines with the target's (the destination).

use serde::Deserialize;

use crate::lanes::{Floats, Vec4s};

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
    pub(super) fn apply(self, source: &Vec4s, destination: &Vec4s) -> Vec4s {
        let colors = Colors { source: source.channels(), destination: destination.channels() };
        Vec4s::new(
            colors.blend(self.color, 0),
            colors.blend(self.color, 1),
            colors.blend(self.color, 2),
            colors.blend(self.alpha, ALPHA),
        )
    }
}

const ALPHA: usize = 3;

struct Colors<'a> {
    source: [&'a Floats; 4],
    destination: [&'a Floats; 4],
}

impl Colors<'_> {
    #[inline(always)]
    fn blend(&self, equation: Equation, channel: usize) -> Floats {
        let (source, destination) = (self.source[channel], self.destination[channel]);
        let source_part = self.scale(source, equation.source, channel);
        let destination_part = self.scale(destination, equation.destination, channel);
        match equation.op {
            BlendOp::Add => source_part + destination_part,
            BlendOp::Subtract => source_part - destination_part,
            BlendOp::ReverseSubtract => destination_part - source_part,
            BlendOp::Min => source.min(*destination),
            BlendOp::Max => source.max(*destination),
        }
    }

    #[inline(always)]
    fn scale(&self, &value: &Floats, factor: Factor, channel: usize) -> Floats {
        let Self { source, destination } = self;
        match factor {
            Factor::Zero => Floats::splat(0.0),
            Factor::One => value,
            Factor::SrcColor => value * *source[channel],
            Factor::InvSrcColor => value * (1.0 - *source[channel]),
            Factor::SrcAlpha => value * *source[ALPHA],
            Factor::InvSrcAlpha => value * (1.0 - *source[ALPHA]),
            Factor::DestColor => value * *destination[channel],
            Factor::InvDestColor => value * (1.0 - *destination[channel]),
            Factor::DestAlpha => value * *destination[ALPHA],
            Factor::InvDestAlpha => value * (1.0 - *destination[ALPHA]),
            Factor::SrcAlphaSat if channel == ALPHA => value,
            Factor::SrcAlphaSat => value * source[ALPHA].min(1.0 - *destination[ALPHA]),
        }
    }
}
