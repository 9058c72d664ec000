//! The arithmetic of blending, for any equation.

use crate::lanes::{LANES, each, math};
use crate::pipeline::blend::{Blend, BlendOp, Equation, Factor};

const ALPHA: usize = 3;

/// A batch's values for each channel.
type Lists = [[f32; LANES]; 4];

/// What factors are made of.
pub(super) struct Operands<'a> {
    pub source: &'a Lists,
    pub destination: &'a Lists,
    pub constant: [f32; 4],
}

/// A factor, as `base + sign · values`. In this form one loop serves them all.
struct Weights<'a> {
    base: f32,
    sign: f32,
    values: &'a [f32; LANES],
}

impl Operands<'_> {
    #[inline(always)]
    pub fn blend(&self, blend: Blend, blended: &mut Lists) {
        for (channel, out) in blended.iter_mut().enumerate() {
            self.solve(if channel == ALPHA { blend.alpha } else { blend.color }, channel, out);
        }
    }

    #[inline(always)]
    fn solve(&self, equation: Equation, channel: usize, out: &mut [f32; LANES]) {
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
        let Self { source: s, destination: d, constant } = *self;
        let zeros = &[0.0; LANES];
        let fixed = |value: f32| Weights { base: scale * value, sign: 0.0, values: zeros };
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
            Factor::Constant => fixed(constant[channel]),
            Factor::InvConstant => fixed(1.0 - constant[channel]),
            Factor::ConstantAlpha => fixed(constant[ALPHA]),
            Factor::InvConstantAlpha => fixed(1.0 - constant[ALPHA]),
        }
    }
}
