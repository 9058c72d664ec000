//! Formulas on the bits of words: remainders, fields, packing, and the parts of a float.

use crate::ir::formulas::{ONE, ZERO, each};
use crate::ir::{Builder, Op, Value};

const fn word(bits: u32) -> [Value; 1] {
    [Value::Word(bits)]
}

const fn float(number: f32) -> [Value; 1] {
    [Value::float(number)]
}

/// Numbers from 0 or -1 to 1, each in a part of a word.
#[derive(Clone, Copy)]
pub struct Normalized {
    pub bits: u32,
    pub is_signed: bool,
}

impl Normalized {
    /// The integer that stands for 1.
    fn scale(self) -> [Value; 1] {
        float(((1_u32 << (self.bits - u32::from(self.is_signed))) - 1) as f32)
    }

    fn least(self) -> [Value; 1] {
        float(if self.is_signed { -1.0 } else { 0.0 })
    }
}

/// Since a quotient by 0 is 0, a remainder by 0 is the dividend.
impl Builder {
    pub(super) fn unsigned_remainder(&mut self, a: &[Value], b: &[Value]) -> Vec<Value> {
        let is_power = |value: &Value| matches!(value, Value::Word(bits) if bits.is_power_of_two());
        if b.iter().all(is_power) {
            return each!(self, And, a, each!(self, IntSubtract, b, word(1)));
        }
        each!(self, IntSubtract, a, each!(self, IntMultiply, each!(self, UintDivide, a, b), b))
    }

    /// With the sign of `a`.
    pub(super) fn signed_remainder(&mut self, a: &[Value], b: &[Value]) -> Vec<Value> {
        each!(self, IntSubtract, a, each!(self, IntMultiply, each!(self, IntDivide, a, b), b))
    }

    /// With the sign of `b`.
    pub(super) fn signed_modulo(&mut self, a: &[Value], b: &[Value]) -> Vec<Value> {
        let rest = self.signed_remainder(a, b);
        let differs = each!(self, IntLess, each!(self, Xor, rest, b), ZERO);
        let wraps = each!(self, Choose, each!(self, IntEqual, rest, ZERO), [Value::FALSE], differs);
        each!(self, Select, wraps, each!(self, IntAdd, rest, b), rest)
    }

    pub(super) fn insert_bits(
        &mut self,
        base: &[Value],
        new: &[Value],
        offset: &[Value],
        count: &[Value],
    ) -> Vec<Value> {
        let ones = self.extract_bits(&word(!0), ZERO, count, Op::UintShiftRight);
        let changes = each!(self, Xor, base, each!(self, ShiftLeft, new, offset));
        each!(self, Xor, base, each!(self, And, changes, each!(self, ShiftLeft, ones, offset)))
    }

    /// `shift` is to the right, and says whether the field has a sign.
    pub(super) fn extract_bits(
        &mut self,
        base: &[Value],
        offset: &[Value],
        count: &[Value],
        shift: Op,
    ) -> Vec<Value> {
        let spare = each!(self, IntSubtract, word(32), count);
        let at_top = each!(self, ShiftLeft, base, each!(self, IntSubtract, spare, offset));
        let field = self.each(shift, &[&at_top, &spare]);
        each!(self, Select, each!(self, IntEqual, count, ZERO), ZERO, field)
    }

    /// The place of the highest one, or -1.
    pub(super) fn highest_bit(&mut self, a: &[Value]) -> Vec<Value> {
        each!(self, IntSubtract, word(31), each!(self, LeadingZeros, a))
    }

    /// Puts the low `bits` of each field in one word, the first lowest.
    pub(super) fn pack(&mut self, fields: &[Value], bits: u32) -> Vec<Value> {
        (0..).zip(fields).fold(ZERO.to_vec(), |packed, (place, &field)| {
            let field = each!(self, And, [field], word((1 << bits) - 1));
            each!(self, Or, packed, each!(self, ShiftLeft, field, word(place * bits)))
        })
    }

    pub(super) fn unpack(&mut self, packed: Value, bits: u32, shift: Op) -> Vec<Value> {
        let offsets: Vec<_> = (0..32 / bits).map(|place| Value::Word(place * bits)).collect();
        self.extract_bits(&[packed], &offsets, &word(bits), shift)
    }

    pub(super) fn pack_normalized(&mut self, a: &[Value], form: Normalized) -> Vec<Value> {
        let scaled = each!(self, Multiply, each!(self, Clamp, a, form.least(), ONE), form.scale());
        let fields = each!(self, ToInt, each!(self, Floor, each!(self, Add, scaled, float(0.5))));
        self.pack(&fields, form.bits)
    }

    pub(super) fn unpack_normalized(&mut self, packed: Value, form: Normalized) -> Vec<Value> {
        let shift = if form.is_signed { Op::IntShiftRight } else { Op::UintShiftRight };
        let fields = each!(self, ToFloat, self.unpack(packed, form.bits, shift));
        let scaled = each!(self, Divide, fields, form.scale());
        if form.is_signed { each!(self, Max, scaled, form.least()) } else { scaled }
    }

    /// The fractions from ½ to 1, and then their exponents.
    pub(super) fn frexp(&mut self, a: &[Value]) -> Vec<Value> {
        let is_tiny = each!(self, Less, each!(self, Abs, a), float(f32::MIN_POSITIVE));
        let raised = each!(self, Select, is_tiny, word(32), ZERO);
        let bits = each!(self, Canonical, each!(self, Ldexp, a, raised));
        let field = self.extract_bits(&bits, &word(23), &word(8), Op::UintShiftRight);
        let exponent = each!(self, IntSubtract, field, each!(self, IntAdd, raised, word(126)));
        let fraction = each!(self, Or, each!(self, And, bits, word(0x807f_ffff)), float(0.5));
        let is_zero = each!(self, Equal, a, ZERO);
        [each!(self, Select, is_zero, a, fraction), each!(self, Select, is_zero, ZERO, exponent)]
            .concat()
    }
}
