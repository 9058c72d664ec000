//! Blending: how a fragment's colour (the source) combines with the target's (the destination).

use crate::lanes::{LANES, each, math};

/// What a colour is multiplied by. For alpha, the colour factors mean the alpha channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

names! {
    Factor, "blend factor":
    Zero = "zero",
    One = "one",
    SrcColor = "src_color",
    InvSrcColor = "inv_src_color",
    SrcAlpha = "src_alpha",
    InvSrcAlpha = "inv_src_alpha",
    DestColor = "dest_color",
    InvDestColor = "inv_dest_color",
    DestAlpha = "dest_alpha",
    InvDestAlpha = "inv_dest_alpha",
    SrcAlphaSat = "src_alpha_sat"
}

/// How the two multiplied colours are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

names! {
    BlendOp, "blend operation":
    Add = "add",
    Subtract = "subtract",
    ReverseSubtract = "reverse_subtract",
    Min = "min",
    Max = "max"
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
    pub(super) fn apply(self, source: &Lists, destination: &Lists, blended: &mut Lists) {
        let sides = Sides { source, destination };
        for (channel, out) in blended.iter_mut().enumerate() {
            sides.blend(if channel == ALPHA { self.alpha } else { self.color }, channel, out);
        }
    }
}

const ALPHA: usize = 3;

/// A batch's values for each channel.
type Lists = [[f32; LANES]; 4];

struct Sides<'a> {
    source: &'a Lists,
    destination: &'a Lists,
}

/// A factor, as `base + sign · values`. In this form one loop serves them all.
struct Weights<'a> {
    base: f32,
    sign: f32,
    values: &'a [f32; LANES],
}

impl Sides<'_> {
    #[inline(always)]
    fn blend(&self, equation: Equation, channel: usize, out: &mut [f32; LANES]) {
        let (s, d) = (&self.source[channel], &self.destination[channel]);
        let (source_sign, destination_sign) = match equation.op {
            BlendOp::Add => (1.0, 1.0),
            BlendOp::Subtract => (1.0, -1.0),
            BlendOp::ReverseSubtract => (-1.0, 1.0),
            BlendOp::Min => return *out = each!(i => math::min(s[i], d[i])),
            BlendOp::Max => return *out = each!(i => math::max(s[i], d[i])),
        };
        let room = [equation.source, equation.destination].contains(&Factor::SrcAlphaSat).then(
            || each!(i => math::min(self.source[ALPHA][i], 1.0 - self.destination[ALPHA][i])),
        );
        let room = room.as_ref().filter(|_| channel != ALPHA);
        let new = self.weights(equation.source, channel, room, source_sign);
        let old = self.weights(equation.destination, channel, room, destination_sign);
        for i in 0..LANES {
            out[i] = s[i] * (new.base + new.sign * new.values[i])
                + d[i] * (old.base + old.sign * old.values[i]);
        }
    }

    /// `factor` times `scale`.
    #[inline(always)]
    fn weights<'a>(
        &'a self,
        factor: Factor,
        channel: usize,
        room: Option<&'a [f32; LANES]>,
        scale: f32,
    ) -> Weights<'a> {
        let (s, d, zeros) = (self.source, self.destination, &[0.0; LANES]);
        let plain = |values| Weights { base: 0.0, sign: scale, values };
        let inverse = |values| Weights { base: scale, sign: -scale, values };
        match factor {
            Factor::Zero => plain(zeros),
            Factor::One => inverse(zeros),
            Factor::SrcColor => plain(&s[channel]),
            Factor::InvSrcColor => inverse(&s[channel]),
            Factor::SrcAlpha => plain(&s[ALPHA]),
            Factor::InvSrcAlpha => inverse(&s[ALPHA]),
            Factor::DestColor => plain(&d[channel]),
            Factor::InvDestColor => inverse(&d[channel]),
            Factor::DestAlpha => plain(&d[ALPHA]),
            Factor::InvDestAlpha => inverse(&d[ALPHA]),
            Factor::SrcAlphaSat => room.map_or(inverse(zeros), plain),
        }
    }
}
