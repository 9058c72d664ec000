//! Floats that a shader allows to be halves: GLSL's `mediump`, and SPIR-V's `RelaxedPrecision`.

use super::op::Op;
use super::types::Scalar;

/// The least precision that a float may have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    /// That of a half.
    Relaxed,
    /// That of a float.
    #[default]
    Full,
}

impl Op {
    /// Whether it takes floats and gives one, all of which may be halves.
    pub(super) fn can_relax(self) -> bool {
        use Op::*;
        self.result() == Some(Scalar::Float)
            && !matches!(self, Ldexp | Canonical | Relax | ToFloat | UintToFloat | FromHalf)
    }
}
