//! What each short operation means, for the interpreter, the folding of constants and native code.

use goldraster_core::lanes::LANES;

use super::op::Op;
use super::primitives::Binary::*;
use super::primitives::Comparison::*;
use super::primitives::Unary::*;
use super::primitives::Words;
use super::words::NAN;

/// Lanes in one of the interpreter's vectors.
pub const STRIP: usize = 16;

const _: () = assert!(LANES == 4 * STRIP);

/// The most operands that an [`Op`] has.
pub const OP_OPERANDS: usize = 6;

/// The number of a row or of a mask.
pub type Register = u16;

/// One for each number that a step can name, so that none is checked as it runs.
pub const REGISTERS: usize = 1 << Register::BITS;

/// An operation on registers. Operands that it lacks are 0.
#[derive(Clone, Copy)]
pub struct Operation {
    pub op: Op,
    pub out: Register,
    pub operands: [Register; OP_OPERANDS],
}

/// Registers, each in as many as four strips.
pub trait Machine {
    type Words: Words;

    const STRIPS: usize;

    fn get(&self, row: Register, strip: usize) -> Self::Words;

    fn set(&mut self, row: Register, strip: usize, words: Self::Words);

    /// Gives a mask the truth values of each strip.
    fn set_mask(&mut self, mask: Register, strips: impl Fn(&Self, usize) -> Truths<Self>);
}

pub type Truths<M> = <<M as Machine>::Words as Words>::Truths;

/// Runs `$body` for each `$strip`. A loop would not always be unrolled.
#[cfg(not(debug_assertions))]
macro_rules! for_strips {
    ($strip:ident => $body:block) => {
        for_strips!($strip in 0 1 2 3 => $body)
    };
    ($strip:ident in $($number:literal)* => $body:block) => {{
        $({ let $strip: usize = $number; $body })*
    }};
}

/// Without optimization, each copy of a kernel would take stack of its own: 700 KiB in all.
#[cfg(debug_assertions)]
macro_rules! for_strips {
    ($strip:ident => $body:block) => {{
        #[allow(clippy::needless_range_loop)]
        for $strip in 0..goldraster_core::LANES / $crate::ir::meaning::STRIP $body
    }};
}

pub(crate) use for_strips;

macro_rules! meanings {
    (
        rows { $($row:ident($($a:ident),*) = $words:expr;)* }
        masks { $($mask:ident($($b:ident),*) = $truths:expr;)* }
    ) => {
        /// Whether [`perform`] has this operation.
        #[cfg(target_arch = "x86_64")]
        pub fn is_short(op: Op) -> bool {
            matches!(op, $(Op::$row)|* | $(Op::$mask)|*)
        }

        /// Does a short operation.
        #[inline(always)]
        pub fn perform<M: Machine>(machine: &mut M, operation: &Operation) {
            match operation.op {
                $(Op::$row => {
                    let [$($a,)* ..] = operation.operands;
                    for_strips!(strip => {
                        if strip < M::STRIPS {
                            $(let $a = machine.get($a, strip);)*
                            machine.set(operation.out, strip, $words);
                        }
                    })
                })*
                $(Op::$mask => {
                    let [$($b,)* ..] = operation.operands;
                    machine.set_mask(operation.out, #[inline(always)] |machine, strip| {
                        $(let $b = machine.get($b, strip);)*
                        $truths
                    })
                })*
                _ => unreachable!("each machine has its own way to do the others"),
            }
        }
    };
}

meanings! {
    rows {
        Add(a, b) = a + b;
        Subtract(a, b) = a - b;
        Multiply(a, b) = a * b;
        Divide(a, b) = a / b;
        MultiplyAdd(a, b, c) = a * b + c;
        Dot2(a, b, c, d) = a * b + c * d;
        Dot3(a, b, c, d, e, f) = a * b + c * d + e * f;
        Length3(a, b, c) = length(a, b, c);
        Distance3(a, b, c, d, e, f) = length(a - b, c - d, e - f);
        Mix(a, b, c) = a + (b - a) * c;
        Negate(a) = a.binary(Xor, a.constant(SIGN));
        Abs(a) = a.binary(And, a.constant(!SIGN));
        Floor(a) = a.unary(Floor);
        Ceil(a) = a.unary(Ceil);
        Trunc(a) = a.unary(Trunc);
        Round(a) = a.unary(Round);
        Canonical(a) = a.if_nan(a.constant(NAN), a);
        Fract(a) = a - a.unary(Floor);
        Sqrt(a) = a.unary(Sqrt);
        Min(a, b) = min(a, b);
        Max(a, b) = max(a, b);
        Clamp(a, b, c) = min(max(a, b), c);
        IntAdd(a, b) = a.binary(IntAdd, b);
        IntSubtract(a, b) = a.binary(IntSubtract, b);
        IntMultiply(a, b) = a.binary(IntMultiply, b);
        Offset(a, b, c, d) = stepped(a, b.binary(IntMax, b.constant(0)).binary(IntMin, c), d);
        Index(a, b, c, d) = stepped(a, b.binary(UintMin, c), d);
        IntMin(a, b) = a.binary(IntMin, b);
        IntMax(a, b) = a.binary(IntMax, b);
        UintMin(a, b) = a.binary(UintMin, b);
        UintMax(a, b) = a.binary(UintMax, b);
        And(a, b) = a.binary(And, b);
        Or(a, b) = a.binary(Or, b);
        Xor(a, b) = a.binary(Xor, b);
        ShiftLeft(a, b) = a.binary(ShiftLeft, modulo_32(b));
        IntShiftRight(a, b) = a.binary(IntShiftRight, modulo_32(b));
        UintShiftRight(a, b) = a.binary(UintShiftRight, modulo_32(b));
        ToInt(a) = a.unary(ToInt);
        ToUint(a) = a.unary(ToUint);
        ToFloat(a) = a.unary(ToFloat);
        UintToFloat(a) = a.unary(UintToFloat);
        Copy(a) = a;
    }
    masks {
        Less(a, b) = a.compare(Less, b);
        LessOrEqual(a, b) = a.compare(LessOrEqual, b);
        Equal(a, b) = a.compare(Equal, b);
        IntLess(a, b) = a.compare(IntLess, b);
        UintLess(a, b) = a.compare(UintLess, b);
        IntEqual(a, b) = a.compare(IntEqual, b);
    }
}

pub const SIGN: u32 = 1 << 31;

#[inline(always)]
fn length<W: Words>(x: W, y: W, z: W) -> W {
    (x * x + y * y + z * z).unary(Sqrt)
}

/// As [`goldraster_core::math::min`]. The instruction sets' own differ on zeros and NaN.
#[inline(always)]
fn min<W: Words>(a: W, b: W) -> W {
    b.if_nan(a, a.binary(Lesser, b))
}

#[inline(always)]
fn max<W: Words>(a: W, b: W) -> W {
    b.if_nan(a, a.binary(Greater, b))
}

#[inline(always)]
fn stepped<W: Words>(start: W, steps: W, stride: W) -> W {
    start.binary(IntAdd, steps.binary(IntMultiply, stride))
}

#[inline(always)]
fn modulo_32<W: Words>(count: W) -> W {
    count.binary(And, count.constant(31))
}
