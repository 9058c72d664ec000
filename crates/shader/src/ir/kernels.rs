//! The interpreter's operations, on whole rows.

use fearless_simd::{f32x16, mask32x16, prelude::*};
use goldraster_core::device::{GpuModel, vectorize};
use goldraster_core::lanes::{Floats, LANES, each, math};

use super::inexact;
use super::meaning::{self, Machine, Operation, Register, STRIP, for_strips};
use super::op::Op;
use super::words;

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
        match operation.op {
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
            | Op::CoarseDdy => long_function(self.simd, operation, self.gpu, self.rows),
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
            _ => meaning::perform(self, operation),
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
}

impl<S: Simd, const COUNT: usize> Machine for Registers<'_, S, COUNT> {
    type Words = f32x16<S>;

    const STRIPS: usize = LANES / STRIP;

    #[inline(always)]
    fn get(&self, row: Register, strip: usize) -> f32x16<S> {
        f32x16::from_slice(self.simd, &self.row(row).0[strip * STRIP..][..STRIP])
    }

    #[inline(always)]
    fn set(&mut self, row: Register, strip: usize, values: f32x16<S>) {
        values.store_slice(&mut self.rows[usize::from(row)].0[strip * STRIP..][..STRIP]);
    }

    #[inline(always)]
    fn set_mask(&mut self, mask: Register, strips: impl Fn(&Self, usize) -> mask32x16<S>) {
        let mut bits = 0;
        for_strips!(strip => { bits |= strips(self, strip).to_bitmask() << (strip * STRIP); });
        self.masks[usize::from(mask)] = bits;
    }
}

/// These are the functions that closures use, so `verify` knows their slack.
#[inline(never)]
fn long_function<S: Simd>(
    simd: S,
    operation: &Operation,
    gpu: Option<&GpuModel>,
    rows: &mut [Floats],
) {
    let derivative_lane = gpu.and_then(|gpu| gpu.derivative_lane);
    simd.vectorize(
        #[inline(always)]
        || {
            let [a, b, c, ..] = operation.operands;
            let [a, b, c] = [&rows[usize::from(a)], &rows[usize::from(b)], &rows[usize::from(c)]];
            rows[usize::from(operation.out)] = match operation.op {
                Op::Relax => inexact::relax(a, gpu),
                Op::Smoothstep => c.smoothstep(*a, *b),
                Op::Pow if gpu.is_none() => a.powf_in_line(b),
                Op::Pow => a.powf_on(b, gpu),
                Op::Exp => Floats(each!(i => math::exp(a.0[i]))),
                Op::Exp2 => Floats(each!(i => math::exp2(a.0[i]))),
                Op::Log => Floats(each!(i => math::ln(a.0[i]))),
                Op::Log2 => Floats(each!(i => math::log2(a.0[i]))),
                Op::Sin => a.sin_on(gpu),
                Op::Cos => a.cos_on(gpu),
                Op::Tan => a.sin_on(gpu) / a.cos_on(gpu),
                Op::Asin => a.asin(),
                Op::Acos => a.acos(),
                Op::Atan2 => inexact::atan2(a, b, gpu),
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
