//! What a blended surface does to the light behind it, and how much of its own it shows.

use goldraster_core::{Factor, State};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Share {
    Nothing,
    Alpha,
    All,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Blending {
    hides: Share,
    shows: Share,
}

impl Blending {
    /// `None` for a surface that is opaque. `has_alpha` says whether its alpha is below 1 anywhere.
    pub fn of(state: &State, has_alpha: impl FnOnce() -> bool) -> Option<Self> {
        let equation = state.blend.color;
        let (hides, shows) = match (equation.source, equation.destination) {
            _ if state.alpha_to_coverage => (Share::Alpha, Share::Alpha),
            (Factor::One, Factor::Zero) => return None,
            (Factor::One, Factor::One) => (Share::Nothing, Share::All),
            (_, Factor::One) => (Share::Nothing, Share::Alpha),
            (Factor::One, _) => (Share::Alpha, Share::All),
            _ => (Share::Alpha, Share::Alpha),
        };
        (hides == Share::Nothing || has_alpha()).then_some(Self { hides, shows })
    }

    /// The share of the light that it stops.
    pub fn opacity(self, alpha: f32) -> f32 {
        self.hides.at(alpha)
    }

    /// The share of its emission that leaves it.
    pub fn glow(self, alpha: f32) -> f32 {
        self.shows.at(alpha)
    }
}

impl Share {
    fn at(self, alpha: f32) -> f32 {
        match self {
            Self::Nothing => 0.0,
            Self::Alpha => alpha.clamp(0.0, 1.0),
            Self::All => 1.0,
        }
    }
}
