//! Errors of coverage. They are jumps to another primitive's colour, so they give a pixel a second
//! interval, and nothing between the two.

use rayon::prelude::*;

use super::channel::Channel;
use super::interval::{Color, Interval, largest};
use super::picture::Picture;
use super::shading::Shading;

/// Where a later pass filters pixels that jump one by one, the replays show few of their
/// combinations. So the interval grows at each end by one of so many parts of its span.
const PARTS_PER_MARGIN: u8 = 2;

/// A pixel of a replay whose colour no error of shading explains.
#[derive(Clone, Copy)]
pub(super) struct Stray<C> {
    pub pixel: usize,
    /// The replay's number, if a GPU may draw the whole of it.
    pub replay: Option<u8>,
    pub color: Color<C>,
}

impl<C: Channel> Stray<C> {
    pub fn all_in(picture: &Picture<C>, replay: Option<u8>, shading: &Shading<C>) -> Vec<Self> {
        let stray = |pixel| Self { pixel, replay, color: picture.colors()[pixel] };
        shading.strays(picture).into_iter().map(stray).collect()
    }
}

/// A pixel that may jump.
pub(super) struct Jump<C> {
    pub pixel: usize,
    /// Round its exact colour and all its strays.
    pub seen: Interval<C>,
    /// The errors of shading that come on top. They are as large as where the other primitive is
    /// seen next door; no colour is taken from there.
    pub tolerance: Color<C>,
    /// Where it may jump to.
    pub legal: Interval<C>,
}

pub(super) struct Coverage<C> {
    /// Both are in the order of their pixels.
    strays: Vec<Stray<C>>,
    jumps: Vec<Jump<C>>,
}

impl<C: Channel> Coverage<C> {
    pub fn new(
        mut strays: Vec<Stray<C>>,
        shading: &Shading<C>,
        is_multisampled: bool,
        resamples: bool,
    ) -> Self {
        strays.par_sort_by_key(|stray| stray.pixel);
        let jump = |strays: &[Stray<C>]| {
            let Stray { pixel, color, .. } = strays[0];
            let others = strays.iter().map(|stray| Interval::of(stray.color));
            let others = others.fold(Interval::of(color), Interval::join);
            let tolerance = shading.tolerance_around(pixel);
            // Three or more sides, or samples that jump one by one, can mix in ways not replayed.
            let most = largest(tolerance);
            let is_mixed = is_multisampled || resamples || others.span() > most.plus(most);
            let legal = if is_mixed { others.join(shading.interval(pixel)) } else { others };
            let margin = |i: usize| legal.high[i].minus(legal.low[i]).part(PARTS_PER_MARGIN);
            let margin = if resamples { std::array::from_fn(margin) } else { Default::default() };
            let legal = legal.widen(margin, margin);
            let seen = others.join(Interval::of(shading.exact.colors()[pixel]));
            Jump { pixel, seen, tolerance, legal: legal.widen(tolerance, tolerance) }
        };
        let jumps = strays.par_chunk_by(|a, b| a.pixel == b.pixel).map(jump).collect();
        Self { strays, jumps }
    }

    pub fn at(&self, pixel: usize) -> Option<&Jump<C>> {
        self.jumps.binary_search_by_key(&pixel, |jump| jump.pixel).ok().map(|at| &self.jumps[at])
    }

    /// Each jump with its strays.
    pub fn jumps(&self) -> impl Iterator<Item = (&Jump<C>, &[Stray<C>])> {
        self.jumps.iter().zip(self.strays.chunk_by(|a, b| a.pixel == b.pixel))
    }
}
