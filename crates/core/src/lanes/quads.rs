//! Derivatives. Lanes come in 2×2 quads: top left, top right, bottom left, bottom right.

use std::cell::Cell;

use super::{Floats, LANES, is_varied, varied_pair};

impl Floats {
    /// The change from the left pixel to the right one, in each row of a 2×2 quad.
    #[inline(always)]
    pub fn ddx(self) -> Self {
        self.difference_across(1)
    }

    /// The change from the upper pixel to the lower one, in each column of a 2×2 quad.
    #[inline(always)]
    pub fn ddy(self) -> Self {
        self.difference_across(2)
    }

    /// `abs(ddx) + abs(ddy)`: about how much the value changes across a pixel.
    #[inline(always)]
    pub fn fwidth(self) -> Self {
        self.ddx().abs() + self.ddy().abs()
    }

    #[inline(always)]
    fn difference_across(self, step: usize) -> Self {
        note_derivative();
        if is_varied() {
            return self.varied_difference(step);
        }
        let mut out = [0.0; LANES];
        for (out, quad) in out.as_chunks_mut::<4>().0.iter_mut().zip(self.0.as_chunks::<4>().0) {
            *out = each!(i => quad[i | step] - quad[i & !step]);
        }
        Self(out)
    }

    #[cold]
    fn varied_difference(self, step: usize) -> Self {
        let pairs = [0, 1, 2, 3].map(|lane| varied_pair(lane, step));
        Self(each!(i => self.0[i & !3 | pairs[i & 3][0]] - self.0[i & !3 | pairs[i & 3][1]]))
    }
}

thread_local! {
    static TAKEN: Cell<bool> = const { Cell::new(false) };
}

/// Records that a closure relied on its lanes being quads.
#[inline]
pub fn note_derivative() {
    TAKEN.set(true);
}

/// Whether this thread has taken a derivative since the last call.
#[inline]
pub fn took_derivative() -> bool {
    TAKEN.replace(false)
}
