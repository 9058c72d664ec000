//! Derivatives. Lanes come in 2×2 quads: top left, top right, bottom left, bottom right.

use super::LANES;
use super::floats::Floats;
use crate::device::{Device, note_derivative};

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
        self.difference_in_quads(
            step,
            Device::with_current(|device| device.model()?.derivative_lane),
        )
    }

    /// Along x if `step` is 1, and along y if it is 2. `lane` is a GPU model's `derivative_lane`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn difference_in_quads(self, step: usize, lane: Option<usize>) -> Self {
        if let Some(lane) = lane {
            return self.coarse_difference(lane, step);
        }
        let mut out = [0.0; LANES];
        for (out, quad) in out.as_chunks_mut::<4>().0.iter_mut().zip(self.0.as_chunks::<4>().0) {
            *out = each!(i => quad[i | step] - quad[i & !step]);
        }
        Self(out)
    }

    /// As on a GPU where the row and the column of one `lane` serve a whole quad.
    #[cold]
    fn coarse_difference(self, lane: usize, step: usize) -> Self {
        Self(each!(i => self.0[i & !3 | (lane | step) & 3] - self.0[i & !3 | lane & !step & 3]))
    }
}
