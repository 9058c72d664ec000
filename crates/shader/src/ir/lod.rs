//! Levels of detail.

/// How a look-up's level of detail is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LodMode {
    /// From the derivatives of the coordinate.
    Implicit,
    /// Likewise, with a bias (the operand e) added.
    Bias,
    /// It is given (as the operand e).
    Explicit,
    /// From given derivatives of a 2D coordinate (the operands d and e along x, f and g along y).
    Gradients,
}

impl LodMode {
    /// Whether it takes derivatives of the coordinate, if the texture has mipmaps.
    pub fn takes_derivatives(self) -> bool {
        matches!(self, Self::Implicit | Self::Bias)
    }
}
