//! The arithmetic of each operation, in vector registers.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};
use goldraster_core::device::{GpuModel, vectorize};
use goldraster_core::lanes::{Floats, LANES, each};

use super::inexact;
use super::op::Op;
use super::words::{self, NAN};

/// Lanes in a vector register.
pub const STRIP: usize = 16;

/// The most operands that an [`Op`] has.
pub const OP_OPERANDS: usize = 6;

/// The number of a row or of a mask.
pub type Register = u16;

/// An operation on registers. Operands that it lacks are 0.
#[derive(Clone, Copy)]
pub struct Operation {
    pub op: Op,
    pub out: Register,
    pub operands: [Register; OP_OPERANDS],
}

/// A [`Op::Select`] without its mask.
#[derive(Clone, Copy)]
pub struct Selection {
    pub out: Register,
    pub then: Register,
    pub otherwise: Register,
}

pub struct Registers<'a, S, const COUNT: usize> {
    pub simd: S,
    /// The GPU whose functions it imitates.
    pub gpu: Option<&'a GpuModel>,
    pub rows: &'a mut [Floats; COUNT],
    pub masks: &'a mut [u64; COUNT],
}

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
        for $strip in 0..LANES / STRIP $body
    }};
}

pub(crate) use for_strips;

impl<S: Simd, const COUNT: usize> Registers<'_, S, COUNT> {
    #[inline(always)]
    pub fn compute(&mut self, operation: &Operation) {
        if let Some(gpu) = self.gpu
            && gpu.changes_arithmetic()
            && inexact::is_arithmetic(operation.op)
        {
            return inexact_arithmetic(operation, gpu, self.rows);
        }
        let out = operation.out;
        // Each names the operands, in order, and reads them as floats or as ints.
        macro_rules! row {
            ($type:ident $($name:ident)* => $value:expr) => {{
                let [$($name,)* ..] = operation.operands;
                for_strips!(strip => {
                    $(let $name: $type<S> = self.get($name, strip).bitcast();)*
                    self.set(out, strip, $value.bitcast());
                })
            }};
        }
        macro_rules! mask {
            ($type:ident $($name:ident)* => $value:expr) => {{
                let [$($name,)* ..] = operation.operands;
                let mut bits = 0;
                for_strips!(strip => {
                    $(let $name: $type<S> = self.get($name, strip).bitcast();)*
                    bits |= $value.to_bitmask() << (strip * STRIP);
                });
                self.masks[usize::from(out)] = bits;
            }};
        }
        match operation.op {
            Op::Add => row!(f32x16 a b => a + b),
            Op::Subtract => row!(f32x16 a b => a - b),
            Op::Multiply => row!(f32x16 a b => a * b),
            Op::Divide => row!(f32x16 a b => a / b),
            Op::MultiplyAdd => row!(f32x16 a b c => a * b + c),
            Op::Dot2 => row!(f32x16 a b c d => a * b + c * d),
            Op::Dot3 => row!(f32x16 a b c d e f => a * b + c * d + e * f),
            Op::Length3 => row!(f32x16 a b c => length(a, b, c)),
            Op::Distance3 => row!(f32x16 a b c d e f => length(a - b, c - d, e - f)),
            Op::Mix => row!(f32x16 a b c => a + (b - a) * c),
            Op::Negate => row!(f32x16 a => -a),
            Op::Abs => row!(f32x16 a => a.abs()),
            Op::Floor => row!(f32x16 a => a.floor()),
            Op::Ceil => row!(f32x16 a => a.ceil()),
            Op::Trunc => row!(f32x16 a => a.trunc()),
            Op::Round => row!(f32x16 a => a.round_ties_even()),
            Op::Canonical => row!(f32x16 a => canonical(a)),
            Op::Fract => row!(f32x16 a => a - a.floor()),
            Op::Sqrt => row!(f32x16 a => a.sqrt()),
            Op::Min => row!(f32x16 a b => min(a, b)),
            Op::Max => row!(f32x16 a b => max(a, b)),
            Op::Clamp => row!(f32x16 a b c => min(max(a, b), c)),
            Op::IntAdd => row!(i32x16 a b => a + b),
            Op::IntSubtract => row!(i32x16 a b => a - b),
            Op::IntMultiply => row!(i32x16 a b => a * b),
            Op::Offset => row!(i32x16 a b c d => a + b.max(0).min(c) * d),
            Op::Index => row!(u32x16 a b c d => a + b.min(c) * d),
            Op::IntMin => row!(i32x16 a b => a.min(b)),
            Op::IntMax => row!(i32x16 a b => a.max(b)),
            Op::UintMin => row!(u32x16 a b => a.min(b)),
            Op::UintMax => row!(u32x16 a b => a.max(b)),
            Op::And => row!(u32x16 a b => a & b),
            Op::Or => row!(u32x16 a b => a | b),
            Op::Xor => row!(u32x16 a b => a ^ b),
            Op::ShiftLeft => row!(u32x16 a b => a << (b & 31)),
            Op::IntShiftRight => row!(i32x16 a b => a >> (b & 31)),
            Op::UintShiftRight => row!(u32x16 a b => a >> (b & 31)),
            Op::ToUint => row!(f32x16 a => a.to_int_precise::<u32x16<S>>()),
            Op::UintToFloat => row!(u32x16 a => a.to_float::<f32x16<S>>()),
            Op::ToInt => row!(f32x16 a => a.to_int_precise::<i32x16<S>>()),
            Op::ToFloat => row!(i32x16 a => a.to_float::<f32x16<S>>()),
            Op::Copy => row!(f32x16 a => a),
            Op::Less => mask!(f32x16 a b => a.simd_lt(b)),
            Op::LessOrEqual => mask!(f32x16 a b => a.simd_le(b)),
            Op::Equal => mask!(f32x16 a b => a.simd_eq(b)),
            Op::IntLess => mask!(i32x16 a b => a.simd_lt(b)),
            Op::UintLess => mask!(u32x16 a b => a.simd_lt(b)),
            Op::IntEqual => mask!(i32x16 a b => a.simd_eq(b)),
            Op::Select => {
                let [mask, then, otherwise, ..] = operation.operands;
                self.select(&[Selection { out, then, otherwise }], self.mask(mask), !0);
            }
            Op::Choose => {
                let [mask, then, otherwise, ..] = operation.operands;
                let mask = self.mask(mask);
                self.masks[usize::from(out)] =
                    mask & self.mask(then) | !mask & self.mask(otherwise);
            }
            Op::CopyMask => self.masks[usize::from(out)] = self.mask(operation.operands[0]),
            Op::FirstLane => {
                let mask = self.mask(operation.operands[0]);
                self.masks[usize::from(out)] = mask & mask.wrapping_neg();
            }
            Op::Relax
            | Op::Smoothstep
            | Op::Pow
            | Op::Exp
            | Op::Exp2
            | Op::Log
            | Op::Log2
            | Op::Sin
            | Op::Cos
            | Op::Tan
            | Op::Asin
            | Op::Acos
            | Op::Atan2
            | Op::Ddx
            | Op::Ddy
            | Op::CoarseDdx
            | Op::CoarseDdy => long_function(operation, self.gpu, self.rows),
            Op::IntDivide
            | Op::UintDivide
            | Op::IntMultiplyHigh
            | Op::UintMultiplyHigh
            | Op::CountOnes
            | Op::LeadingZeros
            | Op::ReverseBits
            | Op::ToHalf
            | Op::FromHalf
            | Op::Ldexp => word_function(operation, self.rows),
        }
    }

    /// Runs selections that share a mask. Only the `needed` lanes get the right value.
    #[inline(always)]
    pub fn select(&mut self, selections: &[Selection], bits: u64, needed: u64) {
        // Neighbouring pixels mostly go the same way.
        if bits & needed == 0 || !bits & needed == 0 {
            for &Selection { out, then, otherwise } in selections {
                let side = if bits & needed == 0 { otherwise } else { then };
                if side != out {
                    for_strips!(strip => { self.set(out, strip, self.get(side, strip)); });
                }
            }
            return;
        }
        let mut masks = [mask32x16::splat(self.simd, false); LANES / STRIP];
        for_strips!(strip => {
            masks[strip] = mask32x16::from_bitmask(self.simd, bits >> (strip * STRIP));
        });
        for &Selection { out, then, otherwise } in selections {
            for_strips!(strip => {
                let chosen = masks[strip].select(self.get(then, strip), self.get(otherwise, strip));
                self.set(out, strip, chosen);
            });
        }
    }

    #[inline(always)]
    pub fn row(&self, row: Register) -> &Floats {
        &self.rows[usize::from(row)]
    }

    #[inline(always)]
    pub fn mask(&self, mask: Register) -> u64 {
        self.masks[usize::from(mask)]
    }

    #[inline(always)]
    pub fn get(&self, row: Register, strip: usize) -> f32x16<S> {
        f32x16::from_slice(self.simd, &self.row(row).0[strip * STRIP..][..STRIP])
    }

    #[inline(always)]
    pub fn set(&mut self, row: Register, strip: usize, values: f32x16<S>) {
        values.store_slice(&mut self.rows[usize::from(row)].0[strip * STRIP..][..STRIP]);
    }
}

const _: () = assert!(LANES == 4 * STRIP);

#[inline(always)]
fn length<S: Simd>(x: f32x16<S>, y: f32x16<S>, z: f32x16<S>) -> f32x16<S> {
    (x * x + y * y + z * z).sqrt()
}

/// As [`goldraster_core::math::min`]. The instruction sets' own differ on zeros and NaN.
#[inline(always)]
fn min<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    (a.simd_lt(b) | b.is_nan()).select(a, b)
}

#[inline(always)]
fn max<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    (a.simd_gt(b) | b.is_nan()).select(a, b)
}

#[inline(always)]
fn canonical<S: Simd>(a: f32x16<S>) -> f32x16<S> {
    a.is_nan().select(f32x16::splat(a.token(), f32::from_bits(NAN)), a)
}

/// These are the functions that closures use, so `verify` knows their slack.
#[inline(never)]
fn long_function(operation: &Operation, gpu: Option<&GpuModel>, rows: &mut [Floats]) {
    let derivative_lane = gpu.and_then(|gpu| gpu.derivative_lane);
    vectorize(
        #[inline(always)]
        || {
            let [a, b, c] =
                [0, 1, 2].map(|operand| &rows[usize::from(operation.operands[operand])]);
            rows[usize::from(operation.out)] = match operation.op {
                Op::Relax => inexact::relax(a, gpu),
                Op::Smoothstep => c.smoothstep(*a, *b),
                Op::Pow => a.powf_on(b, gpu),
                Op::Exp => a.exp(),
                Op::Exp2 => a.exp2(),
                Op::Log => a.ln(),
                Op::Log2 => a.log2(),
                Op::Sin => a.sin_on(gpu),
                Op::Cos => a.cos_on(gpu),
                Op::Tan => a.sin_on(gpu) / a.cos_on(gpu),
                Op::Asin => a.asin(),
                Op::Acos => a.acos(),
                Op::Atan2 => a.atan2(*b),
                Op::Ddx => a.difference_in_quads(1, derivative_lane),
                Op::Ddy => a.difference_in_quads(2, derivative_lane),
                Op::CoarseDdx => a.difference_in_quads(1, derivative_lane.or(Some(0))),
                _ => a.difference_in_quads(2, derivative_lane.or(Some(0))),
            };
            if let Some(gpu) = gpu {
                inexact::miss(operation.op, &mut rows[usize::from(operation.out)], gpu);
            }
        },
    );
}

#[inline(never)]
fn inexact_arithmetic(operation: &Operation, gpu: &GpuModel, rows: &mut [Floats]) {
    vectorize(
        #[inline(always)]
        || {
            let operands = operation.operands.map(|row| &rows[usize::from(row)]);
            rows[usize::from(operation.out)] = inexact::arithmetic(operation.op, operands, gpu);
        },
    );
}

#[inline(never)]
fn word_function(operation: &Operation, rows: &mut [Floats]) {
    vectorize(
        #[inline(always)]
        || {
            let [a, b]: [&[u32; LANES]; 2] =
                [0, 1].map(|at| bytemuck::cast_ref(&rows[usize::from(operation.operands[at])]));
            let signed = |word: u32| word as i32;
            let result: [u32; LANES] = match operation.op {
                Op::IntDivide => {
                    each!(i => words::quotient(signed(a[i]).into(), signed(b[i]).into()))
                }
                Op::UintDivide => each!(i => words::quotient(a[i].into(), b[i].into())),
                Op::IntMultiplyHigh => {
                    each!(i => ((i64::from(signed(a[i])) * i64::from(signed(b[i]))) >> 32) as u32)
                }
                Op::UintMultiplyHigh => {
                    each!(i => ((u64::from(a[i]) * u64::from(b[i])) >> 32) as u32)
                }
                Op::CountOnes => each!(i => a[i].count_ones()),
                Op::LeadingZeros => each!(i => a[i].leading_zeros()),
                Op::ReverseBits => each!(i => a[i].reverse_bits()),
                Op::ToHalf => each!(i => words::to_half(a[i])),
                Op::FromHalf => each!(i => words::from_half(a[i])),
                _ => each!(i => words::ldexp(a[i], b[i])),
            };
            rows[usize::from(operation.out)] = bytemuck::cast(result);
        },
    );
}
