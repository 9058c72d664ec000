//! The operations whose results depend on their operands alone.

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

    IntAdd,
    IntSubtract,
    IntMultiply,
    IntDivide,
    /// a + clamp(b, 0, c) · d
    Offset,
    ToInt,
    ToFloat,

    Less,
    LessOrEqual,
    Equal,
    IntLess,
    IntEqual,
    /// The row b where the mask a is set, and c elsewhere.
    Select,
    /// The same for masks.
    Choose,
    Copy,
    CopyMask,
}

impl Op {
    pub fn gives_mask(self) -> bool {
        use Op::*;
        matches!(self, Less | LessOrEqual | Equal | IntLess | IntEqual | Choose | CopyMask)
    }

    pub fn is_derivative(self) -> bool {
        matches!(self, Self::Ddx | Self::Ddy)
    }

    /// About how many additions take as long.
    pub fn cost(self) -> usize {
        use Op::*;
        match self {
            Pow | Sin | Cos | Tan | Asin | Acos | Atan2 | IntDivide => 12,
            Exp | Exp2 | Log | Log2 | Divide | Sqrt | Length3 | Distance3 | Smoothstep => 4,
            _ => 1,
        }
    }
}
