//! The operations whose results depend on their operands alone.

use super::types::Scalar;

/// Operands are called a, b, c and so on. Those that hold several steps round after each one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// a · b + c
    MultiplyAdd,
    /// a · b + c · d
    Dot2,
    Dot3,
    /// The length of (a, b, c).
    Length3,
    /// The length of (a - b, c - d, e - f).
    Distance3,
    Mix,
    Negate,
    Abs,
    Floor,
    Ceil,
    Trunc,
    /// Ties go to the even number.
    Round,
    Fract,
    Sqrt,
    Min,
    Max,
    Clamp,
    Smoothstep,
    Pow,
    Exp,
    Exp2,
    Log,
    Log2,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan2,
    Ddx,
    Ddy,
    /// In the first row of each quad.
    CoarseDdx,
    /// In its first column.
    CoarseDdy,
    /// a · 2ᵇ, where b is an int.
    Ldexp,
    /// a, unless it is a NaN, which gives the same one on every machine.
    Canonical,

    /// a, rounded to a half. Only code for a GPU that relaxes precision has it.
    Relax,
    IntAdd,
    IntSubtract,
    IntMultiply,
    /// Dividing by 0 gives 0.
    IntDivide,
    UintDivide,
    /// The upper 32 bits of the product.
    IntMultiplyHigh,
    UintMultiplyHigh,
    IntMin,
    IntMax,
    UintMin,
    UintMax,
    And,
    Or,
    Xor,
    /// Shifts count modulo 32.
    ShiftLeft,
    IntShiftRight,
    UintShiftRight,
    CountOnes,
    LeadingZeros,
    ReverseBits,
    /// a + clamp(b, 0, c) · d
    Offset,
    /// a + min(b, c) · d, without signs.
    Index,
    /// Conversions to integers saturate, and NaN gives 0.
    ToInt,
    ToUint,
    ToFloat,
    UintToFloat,
    /// The bits of the nearest 16-bit float.
    ToHalf,
    FromHalf,

    Less,
    LessOrEqual,
    Equal,
    IntLess,
    UintLess,
    IntEqual,
    /// The row b where the mask a is set, and c elsewhere.
    Select,
    /// The same for masks.
    Choose,
    Copy,
    CopyMask,
    /// The lowest lane of a mask.
    FirstLane,
}

impl Op {
    /// What it gives. `None` if it only passes on a row.
    pub fn result(self) -> Option<Scalar> {
        use Op::*;
        Some(match self {
            Select | Copy => return None,
            Less | LessOrEqual | Equal | IntLess | UintLess | IntEqual => Scalar::Bool,
            Choose | CopyMask | FirstLane => Scalar::Bool,
            IntAdd | IntSubtract | IntMultiply | IntDivide | UintDivide => Scalar::Int,
            IntMultiplyHigh | UintMultiplyHigh | IntMin | IntMax | UintMin | UintMax => Scalar::Int,
            And | Or | Xor | ShiftLeft | IntShiftRight | UintShiftRight => Scalar::Int,
            CountOnes | LeadingZeros | ReverseBits | Offset | Index => Scalar::Int,
            ToInt | ToUint | ToHalf => Scalar::Int,
            _ => Scalar::Float,
        })
    }

    /// How many operands it has.
    pub fn arity(self) -> usize {
        use Op::*;
        match self {
            Negate | Abs | Floor | Ceil | Trunc | Round | Fract | Sqrt | Canonical | Relax => 1,
            Exp | Exp2 | Log | Log2 | Sin | Cos | Tan | Asin | Acos => 1,
            Ddx | Ddy | CoarseDdx | CoarseDdy | CountOnes | LeadingZeros | ReverseBits => 1,
            ToInt | ToUint | ToFloat | UintToFloat | ToHalf | FromHalf => 1,
            Copy | CopyMask | FirstLane => 1,
            MultiplyAdd | Length3 | Mix | Clamp | Smoothstep | Select | Choose => 3,
            Dot2 | Offset | Index => 4,
            Dot3 | Distance3 => 6,
            _ => 2,
        }
    }

    pub fn gives_mask(self) -> bool {
        self.result() == Some(Scalar::Bool)
    }

    pub fn is_derivative(self) -> bool {
        matches!(self, Self::Ddx | Self::Ddy | Self::CoarseDdx | Self::CoarseDdy)
    }

    /// About how many additions take as long.
    pub fn cost(self) -> usize {
        use Op::*;
        match self {
            Pow | Sin | Cos | Tan | Asin | Acos | Atan2 | IntDivide | UintDivide => 12,
            Exp | Exp2 | Log | Log2 | Divide | Sqrt | Length3 | Distance3 | Smoothstep => 4,
            _ => 1,
        }
    }
}
