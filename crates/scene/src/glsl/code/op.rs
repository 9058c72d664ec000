//! The operations, and what they work on.

/// One word of a value, while a shader is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// The bits of a constant `float` or `int`.
    Word(u32),
    Truth(bool),
    /// The result of an operation.
    Node(u32),
}

impl Value {
    /// Both `0` and `0.0`.
    pub const ZERO: Self = Self::Word(0);
    pub const ONE: Self = Self::float(1.0);
    pub const TRUE: Self = Self::Truth(true);
    pub const FALSE: Self = Self::Truth(false);

    pub const fn float(number: f32) -> Self {
        Self::Word(number.to_bits())
    }

    pub const fn int(number: i32) -> Self {
        Self::Word(number as u32)
    }

    pub fn as_int(self) -> Option<i32> {
        if let Self::Word(bits) = self { Some(bits as i32) } else { None }
    }
}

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
    /// The row b where the mask a is set, and c elsewhere. In a step, the immediate counts the
    /// selections by the same mask that follow.
    Select,
    /// The same for masks.
    Choose,
    Copy,
    CopyMask,

    /// The immediate.
    Splat,
    /// The word of the stage's inputs that the immediate numbers.
    Input,
    /// The word of the uniforms at the immediate + a.
    Uniform,
    /// The word of memory at the immediate + a.
    Load,
    /// Puts b there, where the mask c is set.
    Store,
    /// Reads the texture a at (b, c, d), by the [`Lookup`] that the immediate numbers. `Channel`s
    /// follow at once.
    Sample,
    /// The channel of the sample a that the immediate numbers.
    Channel,

    Discard,
    /// Jumps to the matching `Rejoin` if the mask a is empty.
    Skip,
    Rejoin,
    /// Jumps past the matching `Repeat` if the mask a is empty.
    Loop,
    /// Jumps back unless the mask a is empty.
    Repeat,

    /// Has the tracker follow the next step. It and those below are only in tracked code.
    Track,
    /// a, which is undefined where the mask b is set, by the site that the immediate numbers.
    Undefined,
    /// The quads of which some lane is not in the mask a, or has been discarded.
    PartedQuads,
    /// Where the sampler a reads a texture with mipmaps.
    HasMipmaps,
}

/// How a texture's level of detail is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lookup {
    Plain,
    /// With e added.
    Bias,
    /// It is e.
    Level,
    /// From (d, e) and (f, g).
    Gradients,
}

impl Lookup {
    pub(super) const ALL: [Self; 4] = [Self::Plain, Self::Bias, Self::Level, Self::Gradients];

    /// Whether it takes derivatives of the coordinates, if the texture has mipmaps.
    pub fn is_implicit(self) -> bool {
        matches!(self, Self::Plain | Self::Bias)
    }
}

/// Where an operation's result goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Row,
    Mask,
    Nowhere,
}

impl Op {
    pub(super) fn class(self) -> Class {
        use Op::*;
        match self {
            Less | LessOrEqual | Equal | IntLess | IntEqual | Choose | CopyMask => Class::Mask,
            PartedQuads | HasMipmaps => Class::Mask,
            Store | Sample | Discard | Skip | Rejoin | Loop | Repeat | Track => Class::Nowhere,
            _ => Class::Row,
        }
    }

    /// About how many additions take as long.
    pub(super) fn cost(self) -> usize {
        use Op::*;
        match self {
            Sample => 40,
            Pow | Sin | Cos | Tan | Asin | Acos | Atan2 | IntDivide | Load | Store => 12,
            Exp | Exp2 | Log | Log2 | Divide | Sqrt | Length3 | Distance3 | Smoothstep => 4,
            Track | Undefined => 0,
            _ => 1,
        }
    }
}
