//! Blending: how a fragment's colour (the source) combines with the target's (the destination).

/// What a colour is multiplied by. For alpha, the colour factors mean the alpha channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    /// 0
    Zero,
    /// 1
    One,
    /// The source's channel.
    SrcColor,
    /// 1 minus the source's channel.
    InvSrcColor,
    /// The source's alpha.
    SrcAlpha,
    /// 1 minus the source's alpha.
    InvSrcAlpha,
    /// The destination's channel.
    DestColor,
    /// 1 minus the destination's channel.
    InvDestColor,
    /// The destination's alpha.
    DestAlpha,
    /// 1 minus the destination's alpha.
    InvDestAlpha,
    /// The smaller of the source's alpha and 1 minus the destination's; 1 for alpha itself.
    SrcAlphaSat,
    /// The channel of the state's [`blend_constant`](crate::State::blend_constant).
    Constant,
    /// 1 minus that.
    InvConstant,
    /// The blend constant's alpha.
    ConstantAlpha,
    /// 1 minus that.
    InvConstantAlpha,
}

names! {
    Factor, "blend factor":
    Zero = "zero",
    One = "one",
    SrcColor = "src_color",
    InvSrcColor = "inv_src_color",
    SrcAlpha = "src_alpha",
    InvSrcAlpha = "inv_src_alpha",
    DestColor = "dest_color",
    InvDestColor = "inv_dest_color",
    DestAlpha = "dest_alpha",
    InvDestAlpha = "inv_dest_alpha",
    SrcAlphaSat = "src_alpha_sat",
    Constant = "constant",
    InvConstant = "inv_constant",
    ConstantAlpha = "constant_alpha",
    InvConstantAlpha = "inv_constant_alpha"
}

/// How the two multiplied colours are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BlendOp {
    /// Source plus destination.
    #[default]
    Add,
    /// Source minus destination.
    Subtract,
    /// Destination minus source.
    ReverseSubtract,
    /// The smaller of the two. The factors are ignored.
    Min,
    /// The larger of the two. The factors are ignored.
    Max,
}

names! {
    BlendOp, "blend operation":
    Add = "add",
    Subtract = "subtract",
    ReverseSubtract = "reverse_subtract",
    Min = "min",
    Max = "max"
}

/// `op(source colour · source, destination colour · destination)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Equation {
    /// The factor of the fragment's colour.
    pub source: Factor,
    /// The factor of the target's colour.
    pub destination: Factor,
    /// How the products are joined.
    pub op: BlendOp,
}

/// One equation for red, green and blue, and one for alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blend {
    /// For red, green and blue.
    pub color: Equation,
    /// For alpha.
    pub alpha: Equation,
}

impl Blend {
    /// The fragment replaces what is there.
    pub const NONE: Self = Self::new(Factor::One, Factor::Zero);
    /// The fragment lies over what is there, as far as its straight alpha says. Alpha piles up, so
    /// that an opaque target stays opaque.
    pub const ALPHA: Self = Self::NORMAL.with_alpha(Factor::One, Factor::InvSrcAlpha);
    /// The same, for a fragment whose colour is multiplied by its alpha already.
    pub const PREMULTIPLIED: Self = Self::new(Factor::One, Factor::InvSrcAlpha);
    /// GameMaker's `bm_normal`: like `ALPHA`, but alpha is blended as the colours are.
    pub const NORMAL: Self = Self::new(Factor::SrcAlpha, Factor::InvSrcAlpha);
    /// GameMaker's `bm_add`: the fragment brightens what is there.
    pub const ADD: Self = Self::new(Factor::SrcAlpha, Factor::One);
    /// GameMaker's `bm_subtract`: what is there is multiplied by 1 minus the fragment.
    pub const SUBTRACT: Self = Self::new(Factor::Zero, Factor::InvSrcColor);
    /// GameMaker's `bm_max`, which despite its name is a soft sum.
    pub const MAX: Self = Self::new(Factor::SrcAlpha, Factor::InvSrcColor);

    /// Adds with the same factors on all four channels.
    pub const fn new(source: Factor, destination: Factor) -> Self {
        let equation = Equation { source, destination, op: BlendOp::Add };
        Self { color: equation, alpha: equation }
    }

    /// Gives alpha its own factors.
    #[must_use]
    pub const fn with_alpha(self, source: Factor, destination: Factor) -> Self {
        Self { alpha: Equation { source, destination, ..self.alpha }, ..self }
    }

    /// Joins all four channels with `op`.
    #[must_use]
    pub const fn with_op(self, op: BlendOp) -> Self {
        Self { color: Equation { op, ..self.color }, alpha: Equation { op, ..self.alpha } }
    }

    /// Whether a fragment whose alpha is 1 replaces what is there.
    pub(super) fn is_replacing_when_opaque(self) -> bool {
        [self.color, self.alpha].into_iter().all(|Equation { source, destination, op }| {
            op == BlendOp::Add
                && matches!(source, Factor::One | Factor::SrcAlpha)
                && matches!(destination, Factor::Zero | Factor::InvSrcAlpha)
        })
    }
}
