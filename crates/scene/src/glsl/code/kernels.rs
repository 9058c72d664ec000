//! The arithmetic of each operation, in vector registers.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};

use super::{Op, REGISTERS, Step};
use crate::lanes::{Floats, LANES, each, ones, vectorize};

/// Lanes in a vector register.
const STRIP: usize = 16;

pub(super) struct Registers<'a, S> {
    pub simd: S,
    pub rows: &'a mut [Floats; REGISTERS],
    pub masks: &'a mut [u64; REGISTERS],
}

/// Runs `$body` for each `$strip`. A loop would not always be unrolled.
macro_rules! for_strips {
    ($strip:ident => $body:block) => {
        for_strips!($strip in 0 1 2 3 => $body)
    };
    ($strip:ident in $($number:literal)* => $body:block) => {{
        $({ let $strip: usize = $number; $body })*
    }};
}

impl<S: Simd> Registers<'_, S> {
    /// Runs a step if it needs nothing but registers, and says whether it did.
    #[inline(always)]
    pub fn compute(&mut self, step: &Step) -> bool {
        let out = usize::from(step.out);
        // Each names the operands, in order, and reads them as floats or as ints.
        macro_rules! row {
            ($type:ident $($name:ident)* => $value:expr) => {{
                let [$($name,)* ..] = step.operands;
                for_strips!(strip => {
                    $(let $name: $type<S> = self.get($name, strip).bitcast();)*
                    self.set(out, strip, $value.bitcast());
                })
            }};
        }
        macro_rules! mask {
            ($type:ident $($name:ident)* => $value:expr) => {{
                let ([$($name,)* ..], mut bits) = (step.operands, 0);
                for_strips!(strip => {
                    $(let $name: $type<S> = self.get($name, strip).bitcast();)*
                    bits |= $value.to_bitmask() << (strip * STRIP);
                });
                self.masks[out] = bits;
            }};
        }
        match step.op {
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
            Op::Fract => row!(f32x16 a => a - a.floor()),
            Op::Sqrt => row!(f32x16 a => a.sqrt()),
            Op::Min => row!(f32x16 a b => min(a, b)),
            Op::Max => row!(f32x16 a b => max(a, b)),
            Op::Clamp => row!(f32x16 a b c => min(max(a, b), c)),
            Op::IntAdd => row!(i32x16 a b => a + b),
            Op::IntSubtract => row!(i32x16 a b => a - b),
            Op::IntMultiply => row!(i32x16 a b => a * b),
            Op::Offset => row!(i32x16 a b c d => a + b.max(0).min(c) * d),
            Op::ToInt => row!(f32x16 a => a.to_int_precise::<i32x16<S>>()),
            Op::ToFloat => row!(i32x16 a => a.to_float::<f32x16<S>>()),
            Op::Copy | Op::Undefined => row!(f32x16 a => a),
            Op::Less => mask!(f32x16 a b => a.simd_lt(b)),
            Op::LessOrEqual => mask!(f32x16 a b => a.simd_le(b)),
            Op::Equal => mask!(f32x16 a b => a.simd_eq(b)),
            Op::IntLess => mask!(i32x16 a b => a.simd_lt(b)),
            Op::IntEqual => mask!(i32x16 a b => a.simd_eq(b)),
            Op::Choose => {
                let mask = self.mask(step, 0);
                self.masks[out] = mask & self.mask(step, 1) | !mask & self.mask(step, 2);
            }
            Op::CopyMask => self.masks[out] = self.mask(step, 0),
            Op::Splat => self.rows[out] = Floats::splat(f32::from_bits(step.immediate)),
            Op::Smoothstep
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
            | Op::IntDivide => {
                long_function(step, self.rows);
            }
            _ => return false,
        }
        true
    }

    /// Runs selections that share a mask. Only the `needed` lanes get the right value.
    #[inline(always)]
    pub fn select(&mut self, steps: &[Step], bits: u64, needed: u64) {
        // Neighbouring pixels mostly go the same way.
        if bits & needed == 0 || !bits & needed == 0 {
            let side = if bits & needed == 0 { 2 } else { 1 };
            for step in steps.iter().filter(|step| step.out != step.operands[side]) {
                for_strips!(strip => {
                    self.set(step.out.into(), strip, self.get(step.operands[side], strip));
                });
            }
            return;
        }
        let mut masks = [mask32x16::splat(self.simd, false); LANES / STRIP];
        for_strips!(strip => {
            masks[strip] = mask32x16::from_bitmask(self.simd, bits >> (strip * STRIP));
        });
        for &Step { out, operands: [_, then, otherwise, ..], .. } in steps {
            for_strips!(strip => {
                let chosen = masks[strip].select(self.get(then, strip), self.get(otherwise, strip));
                self.set(out.into(), strip, chosen);
            });
        }
    }

    #[inline(always)]
    pub fn fill(&mut self, row: usize, values: &[f32; LANES]) {
        for_strips!(strip => {
            self.set(row, strip, f32x16::from_slice(self.simd, &values[strip * STRIP..][..STRIP]));
        });
    }

    #[inline(always)]
    pub fn mask(&self, step: &Step, operand: usize) -> u64 {
        self.masks[usize::from(step.operands[operand])]
    }

    /// Offsets are in range, except in lanes that nothing reads.
    #[inline(always)]
    pub fn uniform(&mut self, step: &Step, words: &[u32]) {
        let word = |offset: f32| {
            f32::from_bits(words.get(offset.to_bits() as usize).copied().unwrap_or(0))
        };
        match self.common_word(step) {
            Some(offset) => self.rows[usize::from(step.out)] = Floats::splat(word(offset)),
            None => self.rows[usize::from(step.out)] = self.offsets(step).map(word),
        }
    }

    #[inline(always)]
    pub fn load(&mut self, step: &Step, memory: &[Floats]) {
        let row = |offset: f32| &memory[(offset.to_bits() as usize).min(memory.len() - 1)];
        self.rows[usize::from(step.out)] = match self.common_word(step) {
            Some(offset) => *row(offset),
            None => Floats(each!(lane => row(self.offsets(step).0[lane]).0[lane])),
        };
    }

    #[inline(always)]
    pub fn store(&mut self, step: &Step, memory: &mut [Floats]) {
        let (values, bits, last) = (step.operands[1], self.mask(step, 2), memory.len() - 1);
        let row = |offset: f32| (offset.to_bits() as usize).min(last);
        match self.common_word(step) {
            Some(offset) => for_strips!(strip => {
                let old = &mut memory[row(offset)].0[strip * STRIP..][..STRIP];
                let mask = mask32x16::from_bitmask(self.simd, bits >> (strip * STRIP));
                mask.select(self.get(values, strip), f32x16::from_slice(self.simd, old)).store_slice(old);
            }),
            None => {
                for lane in ones(bits) {
                    memory[row(self.offsets(step).0[lane])].0[lane] =
                        self.rows[usize::from(values)].0[lane];
                }
            }
        }
    }

    #[inline(always)]
    fn offsets(&self, step: &Step) -> &Floats {
        &self.rows[usize::from(step.operands[0])]
    }

    /// The first operand, if all lanes have the same.
    #[inline(always)]
    pub fn common_word(&self, step: &Step) -> Option<f32> {
        let first = self.offsets(step).0[0];
        let mut differences = i32x16::splat(self.simd, 0);
        for_strips!(strip => {
            differences |= self.get(step.operands[0], strip).bitcast::<i32x16<S>>() ^ first.to_bits() as i32;
        });
        differences.simd_eq(0).all_true().then_some(first)
    }

    #[inline(always)]
    fn get(&self, row: u16, strip: usize) -> f32x16<S> {
        f32x16::from_slice(self.simd, &self.rows[usize::from(row)].0[strip * STRIP..][..STRIP])
    }

    #[inline(always)]
    fn set(&mut self, row: usize, strip: usize, values: f32x16<S>) {
        values.store_slice(&mut self.rows[row].0[strip * STRIP..][..STRIP]);
    }
}

const _: () = assert!(LANES == 4 * STRIP);

#[inline(always)]
fn length<S: Simd>(x: f32x16<S>, y: f32x16<S>, z: f32x16<S>) -> f32x16<S> {
    (x * x + y * y + z * z).sqrt()
}

/// As [`crate::math::min`]. The instruction sets' own differ on zeros and NaN.
#[inline(always)]
fn min<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    (a.simd_lt(b) | b.is_nan()).select(a, b)
}

#[inline(always)]
fn max<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    (a.simd_gt(b) | b.is_nan()).select(a, b)
}

/// These are the functions that closures use, so `verify` knows their slack.
#[inline(never)]
fn long_function(step: &Step, rows: &mut [Floats]) {
    vectorize(
        #[inline(always)]
        || {
            let [a, b, c] = [0, 1, 2].map(|operand| &rows[usize::from(step.operands[operand])]);
            rows[usize::from(step.out)] = match step.op {
                Op::Smoothstep => c.smoothstep(*a, *b),
                Op::Pow => a.powf(*b),
                Op::Exp => a.exp(),
                Op::Exp2 => a.exp2(),
                Op::Log => a.ln(),
                Op::Log2 => a.log2(),
                Op::Sin => a.sin(),
                Op::Cos => a.cos(),
                Op::Tan => a.tan(),
                Op::Asin => a.asin(),
                Op::Acos => a.acos(),
                Op::Atan2 => a.atan2(*b),
                Op::Ddx => a.ddx(),
                Op::Ddy => a.ddy(),
                _ => Floats(each!(lane => quotient(a.0[lane], b.0[lane]))),
            };
        },
    );
}

/// Of the ints with these bits. Dividing by 0 gives 0.
#[inline(always)]
fn quotient(a: f32, b: f32) -> f32 {
    let (a, b) = (a.to_bits() as i32, b.to_bits() as i32);
    f32::from_bits(if b == 0 { 0 } else { a.wrapping_div(b) as u32 })
}
