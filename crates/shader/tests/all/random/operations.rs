//! Instructions, each with its meaning in plain Rust.

use half::f16;

pub struct Operation {
    pub name: &'static str,
    /// A letter for the type of each operand, and then of the result: uint, float or bool.
    pub types: &'static str,
    pub meaning: fn([u32; 3]) -> u32,
}

pub const NAN: u32 = 0x7fc0_0000;

/// So many of the first are defined for all operands, so that an optimizer must keep their results.
pub const EXACT: usize = 14;

fn float(word: u32) -> f32 {
    f32::from_bits(word)
}

fn word(float: f32) -> u32 {
    if float.is_nan() { NAN } else { float.to_bits() }
}

fn int(word: u32) -> i32 {
    word as i32
}

fn remainder(a: u32, b: u32) -> i64 {
    i64::from(int(a)).checked_rem(int(b).into()).unwrap_or(int(a).into())
}

fn modulo(a: u32, b: u32) -> i64 {
    let [a, b] = [a, b].map(|word| i64::from(int(word)));
    if b == 0 { a } else { (a % b + b) % b }
}

fn highest(word: u32) -> u32 {
    word.checked_ilog2().unwrap_or(!0)
}

fn quantized(a: f32) -> f32 {
    let half = f16::from_f32(a);
    if half.to_f32().abs() < f16::MIN_POSITIVE.to_f32() {
        0.0_f32.copysign(a)
    } else {
        half.to_f32()
    }
}

fn scaled(a: f32, exponent: i32) -> f32 {
    let factor = if exponent < 0 { 0.5 } else { 2.0 };
    (0..exponent.unsigned_abs().min(400)).fold(f64::from(a), |product, _| product * factor) as f32
}

macro_rules! operations {
    ($a:ident $b:ident $c:ident: $($name:literal $types:literal $meaning:expr;)*) => {
        &[$(Operation {
            name: $name,
            types: $types,
            #[allow(unused_variables, clippy::neg_cmp_op_on_partial_ord, clippy::unnecessary_cast)]
            meaning: |[$a, $b, $c]| ($meaning) as u32,
        }),*]
    };
}

/// A name with a dot is GLSL.std.450's.
pub const OPERATIONS: &[Operation] = operations! {a b c:
    "IAdd" "uuu" a.wrapping_add(b);
    "ISub" "uuu" a.wrapping_sub(b);
    "IMul" "uuu" a.wrapping_mul(b);
    "BitwiseAnd" "uuu" a & b;
    "BitwiseOr" "uuu" a | b;
    "BitwiseXor" "uuu" a ^ b;
    "Not" "uu" !a;
    "IEqual" "uub" a == b;
    "INotEqual" "uub" a != b;
    "ULessThan" "uub" a < b;
    "SGreaterThanEqual" "uub" int(a) >= int(b);
    "LogicalAnd" "bbb" a & b & 1;
    "LogicalOr" "bbb" (a | b) & 1;
    "Select" "buuu" if a & 1 == 1 { b } else { c };

    "LogicalNot" "bb" !a & 1;
    "LogicalEqual" "bbb" a & 1 == b & 1;
    "LogicalNotEqual" "bbb" a & 1 != b & 1;
    "ULessThanEqual" "uub" a <= b;
    "UGreaterThan" "uub" a > b;
    "UGreaterThanEqual" "uub" a >= b;
    "SLessThan" "uub" int(a) < int(b);
    "SLessThanEqual" "uub" int(a) <= int(b);
    "SGreaterThan" "uub" int(a) > int(b);
    "SNegate" "uu" a.wrapping_neg();
    "UDiv" "uuu" a.checked_div(b).unwrap_or(0);
    "SDiv" "uuu" if b == 0 { 0 } else { int(a).wrapping_div(int(b)) };
    "UMod" "uuu" a.checked_rem(b).unwrap_or(a);
    "SRem" "uuu" remainder(a, b);
    "SMod" "uuu" modulo(a, b);
    "ShiftLeftLogical" "uuu" a.wrapping_shl(b);
    "ShiftRightLogical" "uuu" a.wrapping_shr(b);
    "ShiftRightArithmetic" "uuu" int(a).wrapping_shr(b);
    "BitCount" "uu" a.count_ones();
    "BitReverse" "uu" a.reverse_bits();
    ".SAbs" "uu" int(a).unsigned_abs();
    ".SSign" "uu" int(a).signum();
    ".UMin" "uuu" a.min(b);
    ".UMax" "uuu" a.max(b);
    ".SMin" "uuu" int(a).min(int(b));
    ".SMax" "uuu" int(a).max(int(b));
    ".UClamp" "uuuu" a.max(b).min(c);
    ".SClamp" "uuuu" int(a).max(int(b)).min(int(c));
    ".FindUMsb" "uu" highest(a);
    ".FindSMsb" "uu" highest(if int(a) < 0 { !a } else { a });
    ".FindILsb" "uu" if a == 0 { !0 } else { a.trailing_zeros() };

    "ConvertFToU" "fu" float(a);
    "ConvertFToS" "fu" float(a) as i32;
    "ConvertUToF" "uf" word(a as f32);
    "ConvertSToF" "uf" word(int(a) as f32);
    "QuantizeToF16" "ff" word(quantized(float(a)));
    "FAdd" "fff" word(float(a) + float(b));
    "FSub" "fff" word(float(a) - float(b));
    "FMul" "fff" word(float(a) * float(b));
    "FDiv" "fff" word(float(a) / float(b));
    "FNegate" "ff" word(-float(a));
    "FMod" "fff" word(float(a) - float(b) * (float(a) / float(b)).floor());
    "FRem" "fff" word(float(a) - float(b) * (float(a) / float(b)).trunc());
    ".Fma" "ffff" word(float(a) * float(b) + float(c));
    ".FMix" "ffff" word(float(a) * (1.0 - float(c)) + float(b) * float(c));
    ".FAbs" "ff" word(float(a).abs());
    ".Floor" "ff" word(float(a).floor());
    ".Ceil" "ff" word(float(a).ceil());
    ".Trunc" "ff" word(float(a).trunc());
    ".RoundEven" "ff" word(float(a).round_ties_even());
    ".Sqrt" "ff" word(float(a).sqrt());
    ".Ldexp" "fuf" word(scaled(float(a), int(b)));
    "IsNan" "fb" float(a).is_nan();
    "IsInf" "fb" float(a).is_infinite();
    "FOrdEqual" "ffb" float(a) == float(b);
    "FOrdNotEqual" "ffb" float(a).partial_cmp(&float(b)).is_some_and(|it| it.is_ne());
    "FOrdLessThan" "ffb" float(a) < float(b);
    "FOrdLessThanEqual" "ffb" float(a) <= float(b);
    "FOrdGreaterThan" "ffb" float(a) > float(b);
    "FOrdGreaterThanEqual" "ffb" float(a) >= float(b);
    "FUnordEqual" "ffb" float(a).partial_cmp(&float(b)).is_none_or(|it| it.is_eq());
    "FUnordNotEqual" "ffb" float(a) != float(b);
    "FUnordLessThan" "ffb" float(a).partial_cmp(&float(b)).is_none_or(|it| it.is_lt());
    "FUnordLessThanEqual" "ffb" float(a).partial_cmp(&float(b)).is_none_or(|it| it.is_le());
    "FUnordGreaterThan" "ffb" float(a).partial_cmp(&float(b)).is_none_or(|it| it.is_gt());
    "FUnordGreaterThanEqual" "ffb" float(a).partial_cmp(&float(b)).is_none_or(|it| it.is_ge());
};

/// A word as a float operand: all NaNs are one, so that it cannot matter which are only copied.
pub fn as_float(word: u32) -> u32 {
    if float(word).is_nan() { NAN } else { word }
}
