//! The colours that are legal at each pixel.
//!
//! Errors of shading are gradual, so they give one range round the exact colour. Errors of coverage
//! are jumps to another primitive's colour, so they give a second range, and nothing between.

use std::array::from_fn;

use rayon::prelude::*;

use super::lines::Lines;
use super::range::{Color, Range, around, colors, largest};
use super::replay::has_met;
use super::slack::Slack;
use crate::lanes::{Fault, Rarity, Variation, vectorize};
use crate::{Image, Result};

/// Pixels that a thread takes at a time.
const BAND: usize = 8192;

/// Pixels that are passed over together: if all of them are exact, and if all are within range.
const STRETCH: usize = 256;
const RUN: usize = 16;

/// A range grows by a level at each end for so many that it spans, which spares the tight ones.
const LEVELS_PER_MARGIN: u8 = 17;

pub(super) type Draw<'a> = dyn FnMut(Variation) -> Result<Image> + 'a;

pub(super) struct Legal {
    pub exact: Image,
    /// How many levels shading may take each pixel below and above its exact colour.
    below: Vec<Color>,
    above: Vec<Color>,
    /// For each band, its pixels that may jump, in order, and where to.
    jumps: Vec<Vec<(usize, Range)>>,
    lines: Lines,
}

impl Legal {
    /// `exact` is the frame as `draw` gives it under `base`.
    pub fn new(
        exact: Image,
        slack: Slack,
        base: Variation,
        is_multisampled: bool,
        draw: &mut Draw,
    ) -> Result<Self> {
        let count = colors(&exact).len();
        // Storing a colour may round the other way, and so may resolving it.
        let rounding = [1 + u8::from(is_multisampled); 4];
        let mut legal = Self {
            exact,
            below: vec![rounding; count],
            above: vec![rounding; count],
            jumps: vec![Vec::new(); count.div_ceil(BAND)],
            lines: Lines::default(),
        };
        legal.add_shading(slack.places(base), draw)?;
        // Jumps are found before the errors of values are added, since those come on top of them.
        if !slack.is_direct3d && base.fault.is_none() && has_met(Rarity::Lines) {
            let bare = draw(Variation { fault: Some(Fault::NoLines), ..base })?;
            legal.add_jumps(&bare);
            legal.lines = Lines::new(&legal.exact, bare);
        }
        for variation in slack.coverage(base) {
            let replay = draw(variation)?;
            legal.add_jumps(&replay);
            legal.lines.keep_shown_in(&replay);
        }
        for group in slack.values(base) {
            legal.add_shading(group, draw)?;
        }
        if has_met(Rarity::Anisotropy) {
            legal.add_shading(Slack::anisotropies(base), draw)?;
        }
        legal.widen_unseen();
        legal.settle_jumps(is_multisampled);
        Ok(legal)
    }

    /// Errors of different kinds add up, so each group widens the range by as far as it strays.
    fn add_shading(&mut self, [a, b, c, d]: [Variation; 4], draw: &mut Draw) -> Result<()> {
        let group = [draw(a)?, draw(b)?, draw(c)?, draw(d)?];
        let bands = self.below.par_chunks_mut(BAND).zip(self.above.par_chunks_mut(BAND));
        bands.enumerate().for_each(|(band, (below, above))| {
            let (below, above) = (below.as_flattened_mut(), above.as_flattened_mut());
            let length = below.len();
            let part = |picture| &colors(picture)[band * BAND..].as_flattened()[..length];
            let (exact, [a, b, c, d]) = (part(&self.exact), group.each_ref().map(part));
            if [a, b, c, d] == [exact; 4] {
                return;
            }
            vectorize(
                #[inline(always)]
                move || {
                    for (i, (below, above)) in below.iter_mut().zip(above).enumerate() {
                        let low = a[i].min(b[i]).min(c[i].min(d[i]));
                        let high = a[i].max(b[i]).max(c[i].max(d[i]));
                        *below = below.saturating_add(exact[i].saturating_sub(low));
                        *above = above.saturating_add(high.saturating_sub(exact[i]));
                    }
                },
            );
        });
        Ok(())
    }

    /// Adds what the replays cannot show. They only sample a range, so a wide one ends a little
    /// beyond them. And a channel that is clamped to full hides errors that only together bring it
    /// down, so it gets the slack that the pixel's other channels show.
    fn widen_unseen(&mut self) {
        let bands = self.below.par_chunks_mut(BAND).zip(self.above.par_chunks_mut(BAND));
        bands.zip(colors(&self.exact).par_chunks(BAND)).for_each(|((below, above), exact)| {
            for (below, above) in below.as_flattened_mut().iter_mut().zip(above.as_flattened_mut())
            {
                let margin = below.saturating_add(*above) / LEVELS_PER_MARGIN;
                (*below, *above) = (below.saturating_add(margin), above.saturating_add(margin));
            }
            for (below, exact) in below.iter_mut().zip(exact) {
                let most = below[0].max(below[1]).max(below[2]);
                *below = from_fn(|i| if i < 3 && exact[i] == u8::MAX { most } else { below[i] });
            }
        });
    }

    fn add_jumps(&mut self, replay: &Image) {
        let mut jumps = std::mem::take(&mut self.jumps);
        jumps.par_iter_mut().enumerate().for_each(|(band, jumps)| {
            self.for_each_stray(band, replay, |pixel, color| jumps.push((pixel, Range::of(color))));
        });
        self.jumps = jumps;
    }

    /// Visits the pixels of a band at which `picture` is outside the range of shading.
    fn for_each_stray(&self, band: usize, picture: &Image, mut visit: impl FnMut(usize, Color)) {
        let span = band * BAND..self.below.len().min((band + 1) * BAND);
        let lists = [colors(picture), colors(&self.exact), &self.below, &self.above];
        let mut gaps = [0; STRETCH * 4];
        for start in span.clone().step_by(STRETCH) {
            let stretch = start..span.end.min(start + STRETCH);
            let [seen, exact, below, above] = lists.map(|it| it[stretch.clone()].as_flattened());
            if seen == exact {
                continue;
            }
            let gaps = &mut gaps[..seen.len()];
            vectorize(
                #[inline(always)]
                || {
                    let pairs = seen.iter().zip(exact).zip(below.iter().zip(above));
                    for (gap, ((&seen, &exact), (&below, &above))) in gaps.iter_mut().zip(pairs) {
                        *gap = exact.saturating_sub(seen).saturating_sub(below)
                            | seen.saturating_sub(exact).saturating_sub(above);
                    }
                },
            );
            for (first, run) in stretch.step_by(RUN).zip(gaps.chunks(RUN * 4)) {
                if run.first_chunk() != Some(&[0; RUN * 4]) {
                    let strays =
                        (first..).zip(run.as_chunks().0).filter(|(_, gap)| **gap != [0; 4]);
                    strays.for_each(|(pixel, _)| visit(pixel, lists[0][pixel]));
                }
            }
        }
    }

    /// Leaves one range for each pixel that may jump.
    fn settle_jumps(&mut self, is_multisampled: bool) {
        let mut jumps = std::mem::take(&mut self.jumps);
        jumps.par_iter_mut().for_each(|jumps| {
            jumps.sort_unstable_by_key(|&(pixel, _)| pixel);
            let settled = jumps.chunk_by(|a, b| a.0 == b.0).map(|seen| {
                let (pixel, first) = seen[0];
                let seen = seen.iter().fold(first, |all, one| all.join(one.1));
                (pixel, self.settle(pixel, seen, is_multisampled))
            });
            *jumps = settled.collect();
        });
        self.jumps = jumps;
    }

    /// The primitive that a pixel jumps to has errors of shading too. They are as large as where
    /// it is seen next door; no colour is taken from there.
    fn settle(&self, pixel: usize, seen: Range, is_multisampled: bool) -> Range {
        let slack = self.slack_around(pixel);
        // Three or more sides, or samples that jump one by one, can mix in ways not replayed.
        let is_mixed = is_multisampled || seen.width() > largest(slack).saturating_mul(2);
        if is_mixed { seen.join(self.shading(pixel)) } else { seen }.widen(slack, slack)
    }

    /// The most that shading may change a pixel or its neighbours.
    pub fn slack_around(&self, pixel: usize) -> Color {
        around(&self.exact, pixel, 1).fold([0; 4], |most: Color, near| {
            from_fn(|i| most[i].max(self.below[near][i]).max(self.above[near][i]))
        })
    }

    /// Whether a colour that is outside could be one that the replays happened to miss: it is no
    /// farther out than the slack that was found there.
    pub fn is_near_miss(&self, pixel: usize, levels: u8) -> bool {
        let jumps = self.jump(pixel).map_or(0, Range::width);
        levels <= largest(self.slack_around(pixel)).max(jumps)
    }

    /// The colours that the exact frame's primitives may give a pixel.
    #[inline(always)]
    pub fn shading(&self, pixel: usize) -> Range {
        Range::of(colors(&self.exact)[pixel]).widen(self.below[pixel], self.above[pixel])
    }

    /// The colours that other primitives may give it.
    pub fn jump(&self, pixel: usize) -> Option<Range> {
        let jumps = &self.jumps[pixel / BAND];
        jumps.binary_search_by_key(&pixel, |&(pixel, _)| pixel).ok().map(|at| jumps[at].1)
    }

    /// For each pixel, how many levels `shot` lies outside what is legal.
    pub fn excess(&self, shot: &Image) -> Vec<u8> {
        let mut excess = vec![0; self.below.len()];
        excess.par_chunks_mut(BAND).enumerate().for_each(|(band, excess)| {
            self.for_each_stray(band, shot, |pixel, color| {
                let jumped = self.jump(pixel).map_or(u8::MAX, |range| range.excess(color));
                excess[pixel % BAND] = self.shading(pixel).excess(color).min(jumped);
            });
        });
        for pixel in self.lines.missing_from(shot) {
            excess[pixel] = self.shading(pixel).excess(colors(shot)[pixel]);
        }
        excess
    }

    /// For each pixel, how many levels its legal colours span.
    pub fn widths(&self) -> Vec<u8> {
        let mut widths = vec![0; self.below.len()];
        widths.par_chunks_mut(BAND).enumerate().for_each(|(band, widths)| {
            let lists = [colors(&self.exact), &self.below, &self.above];
            let [exact, below, above] = lists.map(|list| &list[band * BAND..][..widths.len()]);
            vectorize(
                #[inline(always)]
                || {
                    for (i, width) in widths.iter_mut().enumerate() {
                        *width = Range::of(exact[i]).widen(below[i], above[i]).width();
                    }
                },
            );
            for &(pixel, range) in &self.jumps[band] {
                widths[pixel % BAND] = range.join(self.shading(pixel)).width();
            }
        });
        widths
    }
}
