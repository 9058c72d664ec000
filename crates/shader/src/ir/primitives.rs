//! The few things that a machine must do by itself. [`meaning`](super::meaning) builds on them.

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};

#[derive(Clone, Copy)]
pub enum Unary {
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    /// Ties go to the even number.
    Round,
    /// Conversions to integers saturate, and NaN gives 0.
    ToInt,
    ToUint,
    ToFloat,
    UintToFloat,
}

#[derive(Clone, Copy)]
pub enum Binary {
    /// The first if it is less than the second, and otherwise the second.
    Lesser,
    Greater,
    IntAdd,
    IntSubtract,
    IntMultiply,
    IntMin,
    IntMax,
    UintMin,
    UintMax,
    And,
    Or,
    Xor,
    /// Shifts are by less than 32.
    ShiftLeft,
    IntShiftRight,
    UintShiftRight,
}

#[derive(Clone, Copy)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Equal,
    IntLess,
    UintLess,
    IntEqual,
}

/// The 32-bit words of some lanes. The operators take them as floats.
pub trait Words:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// A truth value for each lane.
    type Truths: Copy;

    /// Words of the same kind, with these bits in each lane.
    fn constant(self, bits: u32) -> Self;

    fn unary(self, op: Unary) -> Self;

    fn binary(self, op: Binary, other: Self) -> Self;

    fn compare(self, op: Comparison, other: Self) -> Self::Truths;

    /// `then` where it is NaN, and `otherwise` elsewhere.
    fn if_nan(self, then: Self, otherwise: Self) -> Self;
}

/// The interpreter's.
impl<S: Simd> Words for f32x16<S> {
    type Truths = mask32x16<S>;

    #[inline(always)]
    fn constant(self, bits: u32) -> Self {
        Self::splat(self.simd, f32::from_bits(bits))
    }

    #[inline(always)]
    fn unary(self, op: Unary) -> Self {
        match op {
            Unary::Sqrt => self.sqrt(),
            Unary::Floor => self.floor(),
            Unary::Ceil => self.ceil(),
            Unary::Trunc => self.trunc(),
            Unary::Round => self.round_ties_even(),
            Unary::ToInt => self.to_int_precise::<i32x16<S>>().bitcast(),
            Unary::ToUint => self.to_int_precise::<u32x16<S>>().bitcast(),
            Unary::ToFloat => ints(self).to_float(),
            Unary::UintToFloat => uints(self).to_float(),
        }
    }

    #[inline(always)]
    fn binary(self, op: Binary, other: Self) -> Self {
        match op {
            Binary::Lesser => self.simd_lt(other).select(self, other),
            Binary::Greater => self.simd_gt(other).select(self, other),
            Binary::IntAdd => (ints(self) + ints(other)).bitcast(),
            Binary::IntSubtract => (ints(self) - ints(other)).bitcast(),
            Binary::IntMultiply => (ints(self) * ints(other)).bitcast(),
            Binary::IntMin => ints(self).min(ints(other)).bitcast(),
            Binary::IntMax => ints(self).max(ints(other)).bitcast(),
            Binary::UintMin => uints(self).min(uints(other)).bitcast(),
            Binary::UintMax => uints(self).max(uints(other)).bitcast(),
            Binary::And => (uints(self) & uints(other)).bitcast(),
            Binary::Or => (uints(self) | uints(other)).bitcast(),
            Binary::Xor => (uints(self) ^ uints(other)).bitcast(),
            Binary::ShiftLeft => (uints(self) << uints(other)).bitcast(),
            Binary::IntShiftRight => (ints(self) >> ints(other)).bitcast(),
            Binary::UintShiftRight => (uints(self) >> uints(other)).bitcast(),
        }
    }

    #[inline(always)]
    fn compare(self, op: Comparison, other: Self) -> mask32x16<S> {
        match op {
            Comparison::Less => self.simd_lt(other),
            Comparison::LessOrEqual => self.simd_le(other),
            Comparison::Equal => self.simd_eq(other),
            Comparison::IntLess => ints(self).simd_lt(ints(other)),
            Comparison::UintLess => uints(self).simd_lt(uints(other)),
            Comparison::IntEqual => ints(self).simd_eq(ints(other)),
        }
    }

    #[inline(always)]
    fn if_nan(self, then: Self, otherwise: Self) -> Self {
        self.is_nan().select(then, otherwise)
    }
}

#[inline(always)]
fn ints<S: Simd>(words: f32x16<S>) -> i32x16<S> {
    words.bitcast()
}

#[inline(always)]
fn uints<S: Simd>(words: f32x16<S>) -> u32x16<S> {
    words.bitcast()
}
