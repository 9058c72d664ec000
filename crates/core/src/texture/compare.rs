//! The eight comparisons.

/// When a new value passes against a stored one: in the depth and stencil tests, and in
/// [`Texture::compare`](crate::Texture::compare).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Compare {
    /// It never passes.
    Never,
    /// `new < stored`
    Less,
    /// `new == stored`
    Equal,
    /// `new <= stored`
    #[default]
    LessEqual,
    /// `new > stored`
    Greater,
    /// `new != stored`
    NotEqual,
    /// `new >= stored`
    GreaterEqual,
    /// It always passes.
    Always,
}

names! {
    Compare, "comparison":
    Never = "never",
    Less = "less",
    Equal = "equal",
    LessEqual = "less_equal",
    Greater = "greater",
    NotEqual = "not_equal",
    GreaterEqual = "greater_equal",
    Always = "always"
}

impl Compare {
    /// The lanes that pass, from those where the new value is less and those where it is greater.
    #[inline(always)]
    pub fn passing(self, less: u64, greater: u64) -> u64 {
        match self {
            Self::Never => 0,
            Self::Less => less,
            Self::Equal => !(less | greater),
            Self::LessEqual => !greater,
            Self::Greater => greater,
            Self::NotEqual => less | greater,
            Self::GreaterEqual => !less,
            Self::Always => !0,
        }
    }

    /// Whether one value passes.
    #[inline(always)]
    pub fn passes<T: PartialOrd>(self, new: T, stored: T) -> bool {
        self.passing((new < stored).into(), (new > stored).into()) & 1 == 1
    }
}
