//! Instruction selection: a machine whose words only put instructions on a tape.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Sub};

use super::tape::{Opcode, Place, Predicate, Rounding, Tape};
use crate::ir::Op;
use crate::ir::meaning::{self, Machine, Operation, Register, SIGN};
use crate::ir::primitives::{Binary, Comparison, Unary, Words};
use crate::machine::native::entry::Work;

const TWO_TO_THE_31: f32 = 2_147_483_648.0;

/// Adds the instructions for some work, and gives its result.
pub fn trace(tape: &RefCell<Tape>, work: Work) -> usize {
    let mut tracer = Tracer { tape, result: 0 };
    let row = |row| Traced::read(tape, Place::Row(row));
    let mask = |mask| Traced::read(tape, Place::Mask(mask));
    match work {
        Work::Channel { out, channel } => {
            tracer.write(Place::Row(out), Traced::read(tape, Place::Channel(channel)))
        }
        Work::Compute(operation @ Operation { op, out, operands: [a, b, c, ..] }) => match op {
            Op::Select => tracer.write(Place::Row(out), mask(a).select(row(b), row(c))),
            Op::Choose => tracer.write(Place::Mask(out), mask(a).select(mask(b), mask(c))),
            Op::CopyMask => tracer.write(Place::Mask(out), mask(a)),
            _ => meaning::perform(&mut tracer, &operation),
        },
    }
    tracer.result
}

struct Tracer<'t, 'a> {
    tape: &'t RefCell<Tape<'a>>,
    result: usize,
}

impl Tracer<'_, '_> {
    fn write(&mut self, place: Place, words: Traced) {
        self.result = self.tape.borrow_mut().write(place, words.value);
    }
}

impl<'t, 'a> Machine for Tracer<'t, 'a> {
    type Words = Traced<'t, 'a>;

    /// The segment's loop goes through them all.
    const STRIPS: usize = 1;

    fn get(&self, row: Register, _: usize) -> Self::Words {
        Traced::read(self.tape, Place::Row(row))
    }

    fn set(&mut self, row: Register, _: usize, words: Self::Words) {
        self.write(Place::Row(row), words);
    }

    fn set_mask(&mut self, mask: Register, strips: impl Fn(&Self, usize) -> Self::Words) {
        self.write(Place::Mask(mask), strips(self, 0));
    }
}

/// A value on a tape.
#[derive(Clone, Copy)]
struct Traced<'t, 'a> {
    tape: &'t RefCell<Tape<'a>>,
    value: usize,
}

impl<'t, 'a> Traced<'t, 'a> {
    fn read(tape: &'t RefCell<Tape<'a>>, place: Place) -> Self {
        Self { tape, value: tape.borrow_mut().read(place) }
    }

    fn push(self, opcode: Opcode, operands: &[usize]) -> Self {
        Self { value: self.tape.borrow_mut().push(opcode, operands), ..self }
    }

    fn by(self, opcode: Opcode) -> Self {
        self.push(opcode, &[self.value])
    }

    fn with(self, opcode: Opcode, other: Self) -> Self {
        self.push(opcode, &[self.value, other.value])
    }

    fn bits(self) -> Option<u32> {
        self.tape.borrow().constant(self.value)
    }

    fn float(self, number: f32) -> Self {
        self.constant(number.to_bits())
    }

    fn is_at_least(self, number: f32) -> Self {
        self.float(number).compare(Comparison::LessOrEqual, self)
    }

    fn select(self, then: Self, otherwise: Self) -> Self {
        match (self.bits(), then.bits(), otherwise.bits()) {
            (Some(0), ..) => otherwise,
            (Some(_), ..) => then,
            (_, _, Some(0)) => self.with(Opcode::And, then),
            (_, Some(0), _) => self.with(Opcode::AndNot, otherwise),
            (_, Some(u32::MAX), _) => self.with(Opcode::Or, otherwise),
            _ => self.push(Opcode::Select, &[self.value, then.value, otherwise.value]),
        }
    }

    fn to_int(self) -> Self {
        let saturated =
            self.by(Opcode::Truncate).with(Opcode::Xor, self.is_at_least(TWO_TO_THE_31));
        self.if_nan(self.constant(0), saturated)
    }

    fn to_uint(self) -> Self {
        let size = self.with(Opcode::Max, self.constant(0));
        let is_large = size.is_at_least(TWO_TO_THE_31);
        let low =
            (size - is_large.with(Opcode::And, self.float(TWO_TO_THE_31))).by(Opcode::Truncate);
        let whole = low.with(Opcode::Or, is_large.with(Opcode::And, self.constant(SIGN)));
        whole.with(Opcode::Or, size.is_at_least(2.0 * TWO_TO_THE_31))
    }

    /// Each half is exact, so only their sum rounds.
    fn uint_to_float(self) -> Self {
        let high = self.with(Opcode::UintShiftRight, self.constant(16)).by(Opcode::ToFloat);
        let low = self.with(Opcode::And, self.constant(0xffff)).by(Opcode::ToFloat);
        high * self.float(65536.0) + low
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $opcode:ident),*) => {$(
        impl $trait for Traced<'_, '_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.with(Opcode::$opcode, other)
            }
        }
    )*};
}
operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide);

impl Words for Traced<'_, '_> {
    type Truths = Self;

    fn constant(self, bits: u32) -> Self {
        Self::read(self.tape, Place::Constant(bits))
    }

    fn unary(self, op: Unary) -> Self {
        match op {
            Unary::Sqrt => self.by(Opcode::Sqrt),
            Unary::Floor => self.by(Opcode::Round(Rounding::Down)),
            Unary::Ceil => self.by(Opcode::Round(Rounding::Up)),
            Unary::Trunc => self.by(Opcode::Round(Rounding::TowardZero)),
            Unary::Round => self.by(Opcode::Round(Rounding::Nearest)),
            Unary::ToInt => self.to_int(),
            Unary::ToUint => self.to_uint(),
            Unary::ToFloat => self.by(Opcode::ToFloat),
            Unary::UintToFloat => self.uint_to_float(),
        }
    }

    fn binary(self, op: Binary, other: Self) -> Self {
        let opcode = match op {
            Binary::Lesser => Opcode::Min,
            Binary::Greater => Opcode::Max,
            Binary::IntAdd => Opcode::IntAdd,
            Binary::IntSubtract => Opcode::IntSubtract,
            Binary::IntMultiply => Opcode::IntMultiply,
            Binary::IntMin => Opcode::IntMin,
            Binary::IntMax => Opcode::IntMax,
            Binary::UintMin => Opcode::UintMin,
            Binary::UintMax => Opcode::UintMax,
            Binary::And => Opcode::And,
            Binary::Or => Opcode::Or,
            Binary::Xor => Opcode::Xor,
            Binary::ShiftLeft => Opcode::ShiftLeft,
            Binary::IntShiftRight => Opcode::IntShiftRight,
            Binary::UintShiftRight => Opcode::UintShiftRight,
        };
        match (opcode, self.bits(), other.bits()) {
            (Opcode::And, Some(a), Some(b)) => self.constant(a & b),
            (Opcode::Xor, Some(a), Some(b)) => self.constant(a ^ b),
            (Opcode::IntAdd, Some(0), _) => other,
            (Opcode::IntMultiply, _, Some(1)) => self,
            (Opcode::IntMultiply, _, Some(factor)) if factor.is_power_of_two() => {
                self.with(Opcode::ShiftLeft, self.constant(factor.ilog2()))
            }
            _ => self.with(opcode, other),
        }
    }

    fn compare(self, op: Comparison, other: Self) -> Self {
        let signed = |words: Self| words.binary(Binary::Xor, self.constant(SIGN));
        match op {
            Comparison::Less => self.with(Opcode::Compare(Predicate::Less), other),
            Comparison::LessOrEqual => self.with(Opcode::Compare(Predicate::LessOrEqual), other),
            Comparison::Equal => self.with(Opcode::Compare(Predicate::Equal), other),
            Comparison::IntLess => other.with(Opcode::IntGreater, self),
            Comparison::UintLess => signed(other).with(Opcode::IntGreater, signed(self)),
            Comparison::IntEqual => self.with(Opcode::IntEqual, other),
        }
    }

    fn if_nan(self, then: Self, otherwise: Self) -> Self {
        match self.bits().map(f32::from_bits) {
            Some(number) if number.is_nan() => then,
            Some(_) => otherwise,
            None => self.with(Opcode::Compare(Predicate::Unordered), self).select(then, otherwise),
        }
    }
}
