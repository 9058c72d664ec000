//! A list of draws, and the order of the work that runs them.

use std::fmt;

use glam::Vec4;
use rayon::prelude::*;

use super::draw::{Closures, Draw};
use super::{
    Fragment, Pixel, Primitives, State, Target, Trace, Varyings, bins, tile, trace, vertices,
};
use crate::Result;
use crate::lanes::{Vec4s, vectorize};

/// Draws that are recorded now and run later, any number of times.
///
/// Uniforms are whatever the closures borrow. The closures must be pure: they run on many threads,
/// more than once for some vertices, and not at all for hidden fragments.
#[derive(Default)]
pub struct Pass<'a> {
    draws: Vec<Draw<'a>>,
}

impl<'a> Pass<'a> {
    /// A pass with no draws.
    pub fn new() -> Self {
        Self::default()
    }

    /// Records a draw whose fragment closure colours a whole batch of fragments at once.
    ///
    /// `vertex` gives a position in clip space (x right, y up, 0 ≤ z ≤ w) and the [`Varyings`].
    /// Mark `fragment`, and any function that it calls, `#[inline(always)]`: that lets its
    /// arithmetic use the CPU's widest instructions. The picture is the same without.
    pub fn draw<T: Sync + 'a, V: Varyings>(
        &mut self,
        primitives: impl Into<Primitives<'a, T>>,
        state: State,
        vertex: impl Fn(&T) -> (Vec4, V) + Send + Sync + 'a,
        fragment: impl Fn(&Fragment<V>) -> Vec4s + Send + Sync + 'a,
    ) {
        let draw = Draw::new(
            self.draws.len(),
            primitives.into(),
            state,
            vertex,
            move |inputs, outputs| {
                vectorize(
                    #[inline(always)]
                    || Fragment::shade(inputs, outputs, &fragment),
                )
            },
        );
        self.draws.push(draw);
    }

    /// Records a draw whose fragment closure colours one pixel in plain glam, with ordinary `if`
    /// and loops. It is easier than [`draw`](Self::draw), and several times slower.
    pub fn draw_per_pixel<T: Sync + 'a, V: Varyings>(
        &mut self,
        primitives: impl Into<Primitives<'a, T>>,
        state: State,
        vertex: impl Fn(&T) -> (Vec4, V) + Send + Sync + 'a,
        fragment: impl Fn(&Pixel<V>) -> Vec4 + Send + Sync + 'a,
    ) {
        let draw = Draw::new(
            self.draws.len(),
            primitives.into(),
            state,
            vertex,
            move |inputs, outputs| Pixel::shade(inputs, outputs, &fragment),
        );
        self.draws.push(draw);
    }

    /// Records a draw whose closures pass `words` numbers, a count known only at run time.
    #[expect(dead_code, reason = "for GLSL shaders")]
    pub(crate) fn draw_untyped<T: 'a>(
        &mut self,
        primitives: impl Into<Primitives<'a, T>>,
        state: State,
        words: usize,
        closures: Box<dyn Closures + Send + Sync + 'a>,
    ) {
        self.draws.push(Draw::untyped(self.draws.len(), primitives.into(), state, words, closures));
    }

    /// Runs the draws in order, over what `target` holds.
    ///
    /// # Errors
    /// A bad index or state leaves the target untouched. A closure that discards or takes
    /// derivatives against its [`State`] leaves it partly drawn.
    pub fn render(&self, target: &mut Target) -> Result<()> {
        let layout = target.layout;
        let chunks = vertices::run(&self.draws, &layout, |state| state)?;
        let bins = bins::gather(&chunks, &layout);
        let tiles = target.tiles.par_iter_mut().zip(bins).with_max_len(1);
        tiles.map(|(tile, bin)| tile::draw(tile, &bin, &layout)).reduce(|| Ok(()), Result::and)?;
        self.outcome()
    }

    /// What [`render`](Self::render) would do to one pixel of `target`, fragment by fragment.
    ///
    /// # Errors
    /// Those of `render`, and a pixel outside the target.
    pub fn trace(&self, target: &Target, x: u32, y: u32) -> Result<Trace> {
        let trace = trace::run(&self.draws, target, x, y)?;
        self.outcome().map(|()| trace)
    }

    fn outcome(&self) -> Result<()> {
        self.draws.iter().try_for_each(|draw| draw.closures.outcome())
    }
}

impl fmt::Debug for Pass<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pass({} draws)", self.draws.len())
    }
}
