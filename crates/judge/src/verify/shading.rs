//! Errors of shading. They are gradual, so they give one interval round a pixel's exact colour.

use std::array::from_fn;

use goldraster_core::Device;
use rayon::prelude::*;

use super::channel::{Channel, Precision};
use super::interval::{Color, Interval};
use super::picture::Picture;

/// Pixels that a thread takes at a time.
const BAND: usize = 8192;

/// Pixels that are passed over together: if all of them are exact, and if all are within range.
const STRETCH: usize = 256;
const RUN: usize = 16;

/// An interval grows at each end by one of so many parts of its span, which spares the tight ones.
const PARTS_PER_MARGIN: u8 = 17;

pub(super) struct Shading<C> {
    device: Device,
    pub exact: Picture<C>,
    /// How far each pixel may lie below and above its exact colour.
    below: Vec<Color<C>>,
    above: Vec<Color<C>>,
}

impl<C: Channel> Shading<C> {
    /// Storing a colour may round the other way, and so may resolving it.
    pub fn new(
        device: &Device,
        exact: Picture<C>,
        precision: Precision,
        is_multisampled: bool,
    ) -> Self {
        let rounding = |value: C| match value.rounding(precision) {
            once if is_multisampled => once.plus(once),
            once => once,
        };
        let below: Vec<_> = exact.colors().iter().map(|color| color.map(rounding)).collect();
        Self { device: device.clone(), exact, above: below.clone(), below }
    }

    /// Errors of different kinds add up, so each group widens the interval by as far as it strays.
    pub fn add(&mut self, group: &[Picture<C>; 4]) {
        let bands = self.below.par_chunks_mut(BAND).zip(self.above.par_chunks_mut(BAND));
        bands.enumerate().for_each(|(band, (below, above))| {
            let pixels = band * BAND..band * BAND + below.len();
            let exact = self.exact.colors()[pixels.clone()].as_flattened();
            let [a, b, c, d] =
                group.each_ref().map(|it| it.colors()[pixels.clone()].as_flattened());
            if [a, b, c, d] == [exact; 4] {
                return;
            }
            let ends = below.as_flattened_mut().iter_mut().zip(above.as_flattened_mut());
            self.device.vectorize(
                #[inline(always)]
                move || {
                    for (i, (below, above)) in ends.enumerate() {
                        let low = a[i].least(b[i]).least(c[i].least(d[i]));
                        let high = a[i].most(b[i]).most(c[i].most(d[i]));
                        *below = below.plus(exact[i].beyond(low));
                        *above = above.plus(high.beyond(exact[i]));
                    }
                },
            );
        });
    }

    /// Adds what the replays cannot show. They only sample an interval, so a wide one ends a little
    /// beyond them. And a channel that is clamped to full hides errors that only together bring it
    /// down, so it gets the tolerance that the pixel's other channels show.
    pub fn widen_unseen(&mut self) {
        let bands = self.below.par_chunks_mut(BAND).zip(self.above.par_chunks_mut(BAND));
        bands.zip(self.exact.colors().par_chunks(BAND)).for_each(|((below, above), exact)| {
            for (below, above) in below.as_flattened_mut().iter_mut().zip(above.as_flattened_mut())
            {
                let margin = below.plus(*above).part(PARTS_PER_MARGIN);
                *below = below.plus(margin);
                *above = above.plus(margin);
            }
            for (below, exact) in below.iter_mut().zip(exact) {
                let most = below[0].most(below[1]).most(below[2]);
                *below = from_fn(|i| if i < 3 && exact[i] == C::FULL { most } else { below[i] });
            }
        });
    }

    /// The colours that the exact frame's primitives may give a pixel.
    #[inline(always)]
    pub fn interval(&self, pixel: usize) -> Interval<C> {
        Interval::of(self.exact.colors()[pixel]).widen(self.below[pixel], self.above[pixel])
    }

    /// The most that shading may change a pixel or its neighbours.
    pub fn tolerance_around(&self, pixel: usize) -> Color<C> {
        self.exact.grid().around(pixel, 1).fold([C::default(); 4], |most, near| {
            from_fn(|i| most[i].most(self.below[near][i]).most(self.above[near][i]))
        })
    }

    /// The pixels at which `picture` is outside the interval, in order.
    pub fn strays(&self, picture: &Picture<C>) -> Vec<usize> {
        let bands = (0..self.below.len().div_ceil(BAND)).into_par_iter();
        bands.flat_map_iter(|band| self.strays_in(band, picture)).collect()
    }

    fn strays_in(&self, band: usize, picture: &Picture<C>) -> Vec<usize> {
        let end = self.below.len().min((band + 1) * BAND);
        let lists = [picture.colors(), self.exact.colors(), &self.below, &self.above];
        let mut strays = Vec::new();
        let mut flags = [0; STRETCH * 4];
        for start in (band * BAND..end).step_by(STRETCH) {
            let stretch = start..end.min(start + STRETCH);
            let [seen, exact, below, above] = lists.map(|it| it[stretch.clone()].as_flattened());
            if seen == exact {
                continue;
            }
            let flags = &mut flags[..seen.len()];
            self.device.vectorize(
                #[inline(always)]
                || {
                    let pairs = seen.iter().zip(exact).zip(below.iter().zip(above));
                    for (flag, ((&seen, &exact), (&below, &above))) in flags.iter_mut().zip(pairs) {
                        *flag = u8::from((seen < exact.minus(below)) | (seen > exact.plus(above)));
                    }
                },
            );
            for (first, run) in stretch.step_by(RUN).zip(flags.chunks(RUN * 4)) {
                if run.first_chunk() != Some(&[0; RUN * 4]) {
                    let pixels = (first..).zip(run.as_chunks().0);
                    strays.extend(pixels.filter(|(_, it)| **it != [0; 4]).map(|(pixel, _)| pixel));
                }
            }
        }
        strays
    }
}
