//! A whole number for each fragment.

use std::ops::{Neg, Not};

use bytemuck::{Pod, Zeroable};

use super::LANES;
use super::floats::Floats;
use super::mask::{Mask, comparisons};
use super::scalar::{in_line, operators, scalar_lanes};

/// An `i32` for each fragment of a batch. It mixes freely with plain `i32`s.
///
/// Nothing here panics, since lanes outside the primitive may hold anything: arithmetic wraps,
/// shifts count modulo 32, and division by 0 gives 0. A `u32` is kept as its bits, for which
/// `+`, `-`, `*` and `<<` are right as they are.
///
/// ```
/// # use goldraster_core::{Floats, Ints};
/// /// A number from 0 to 1 for each cell.
/// fn noise(cell: Ints) -> Floats {
///     let mixed = cell * 0x9e37_79b9_u32.cast_signed();
///     (mixed ^ mixed.unsigned_shr(15)).unsigned_shr(8).as_floats() / 16_777_216.0
/// }
/// ```
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Ints(#[doc(hidden)] pub [i32; LANES]);

scalar_lanes!(Ints, i32);
comparisons!(Ints, i32);

impl Ints {
    in_line! {
        /// The magnitude.
        abs() = i32::wrapping_abs;
        /// -1, 0 or 1.
        signum() = i32::signum;
        /// The smaller value.
        min(other) = i32::min;
        /// The larger value.
        max(other) = i32::max;
        /// The quotient that leaves [`rem_euclid`](Self::rem_euclid).
        div_euclid(divisor) = div_euclid;
        /// The remainder that is never negative.
        rem_euclid(divisor) = rem_euclid;
        /// `>>` of a `u32`: zeros come in from the left.
        unsigned_shr(count) = unsigned_shr;
        /// `<<`, with the bits that leave on the left coming in on the right.
        rotate_left(count) = rotate_left;
    }

    /// Holds the value between `low` and `high`.
    #[inline(always)]
    pub fn clamp(self, low: impl Into<Self>, high: impl Into<Self>) -> Self {
        self.max(low).min(high)
    }

    /// How many bits are 1.
    #[doc(alias = "bitCount")]
    #[inline(always)]
    pub fn count_ones(self) -> Self {
        Self(each!(i => self.0[i].count_ones().cast_signed()))
    }

    /// The nearest floats.
    #[inline(always)]
    pub fn as_floats(self) -> Floats {
        Floats(each!(i => self.0[i] as f32))
    }

    /// The nearest floats to the values read as `u32`.
    #[inline(always)]
    pub fn unsigned_as_floats(self) -> Floats {
        Floats(each!(i => self.0[i].cast_unsigned() as f32))
    }

    /// Calls `function` for each lane. Lanes outside the primitive hold values beyond the vertices'
    /// range, so index a table with [`lookup`](Self::lookup) instead.
    #[inline(always)]
    pub fn map_to_floats(self, function: impl Fn(i32) -> f32) -> Floats {
        Floats(each!(i => function(self.0[i])))
    }
}

/// Conversions to and from integers.
impl Floats {
    /// Rounds towards zero, as `as i32` does.
    #[inline(always)]
    pub fn as_ints(self) -> Ints {
        Ints(each!(i => self.0[i] as i32))
    }

    /// The bits of each value. Those of a NaN differ between CPUs.
    #[doc(alias = "floatBitsToInt")]
    #[inline(always)]
    pub fn to_bits(self) -> Ints {
        bytemuck::cast(self)
    }

    /// The floats that have these bits.
    #[doc(alias = "intBitsToFloat")]
    #[inline(always)]
    pub fn from_bits(bits: Ints) -> Self {
        bytemuck::cast(bits)
    }
}

#[inline(always)]
fn div_euclid(a: i32, b: i32) -> i32 {
    if b == 0 { 0 } else { a.wrapping_div_euclid(b) }
}

#[inline(always)]
fn rem_euclid(a: i32, b: i32) -> i32 {
    a.checked_rem_euclid(b).unwrap_or(0)
}

#[inline(always)]
fn unsigned_shr(bits: i32, count: i32) -> i32 {
    bits.cast_unsigned().wrapping_shr(count.cast_unsigned()).cast_signed()
}

#[inline(always)]
fn rotate_left(bits: i32, count: i32) -> i32 {
    bits.rotate_left(count.cast_unsigned())
}

impl Neg for Ints {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        0 - self
    }
}

impl Not for Ints {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ -1
    }
}

operators! {
    Ints, i32:
    Add add, AddAssign add_assign = |a, b| a.wrapping_add(b);
    Sub sub, SubAssign sub_assign = |a, b| a.wrapping_sub(b);
    Mul mul, MulAssign mul_assign = |a, b| a.wrapping_mul(b);
    Div div, DivAssign div_assign = |a, b| if b == 0 { 0 } else { a.wrapping_div(b) };
    Rem rem, RemAssign rem_assign = |a, b| a.checked_rem(b).unwrap_or(0);
    BitAnd bitand, BitAndAssign bitand_assign = |a, b| a & b;
    BitOr bitor, BitOrAssign bitor_assign = |a, b| a | b;
    BitXor bitxor, BitXorAssign bitxor_assign = |a, b| a ^ b;
    Shl shl, ShlAssign shl_assign = |a, b| a.wrapping_shl(b.cast_unsigned());
    Shr shr, ShrAssign shr_assign = |a, b| a.wrapping_shr(b.cast_unsigned());
}
