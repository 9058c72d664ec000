//! A list of draws, and the order of the work that runs them.

use std::fmt;

use glam::Vec4;
use rayon::prelude::*;

use super::draw::Draw;
use super::store::{Layout, Tile};
use super::{
    Closures, Colors, Fragment, Inputs, Outputs, Pixel, Primitives, State, Target, Trace, Varyings,
    bins, read, tile, trace, vertices,
};
use crate::lanes::{Vec4s, vectorize};
use crate::{Image, Result};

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
    pub fn draw<T: Sync + 'a, V: Varyings, C: Colors<Vec4s>>(
        &mut self,
        primitives: impl Into<Primitives<'a, T>>,
        state: State,
        vertex: impl Fn(&T) -> (Vec4, V) + Send + Sync + 'a,
        fragment: impl Fn(&Fragment<V>) -> C + Send + Sync + 'a,
    ) {
        let primitives = primitives.into();
        let vertices = primitives.vertices;
        self.draws.push(self.wide(primitives, state, move |at| vertex(&vertices[at]), fragment));
    }

    /// Like [`draw`](Self::draw), once for each of `instances` in order. `vertex` gets both a
    /// vertex and an instance. All of them together may have 2³² vertices.
    pub fn draw_instanced<T: Sync + 'a, I: Sync, V: Varyings, C: Colors<Vec4s>>(
        &mut self,
        primitives: impl Into<Primitives<'a, T>>,
        instances: &'a [I],
        state: State,
        vertex: impl Fn(&T, &I) -> (Vec4, V) + Send + Sync + 'a,
        fragment: impl Fn(&Fragment<V>) -> C + Send + Sync + 'a,
    ) {
        let primitives = primitives.into();
        let vertices = primitives.vertices;
        let vertex = move |at: usize| {
            vertex(&vertices[at % vertices.len()], &instances[at / vertices.len()])
        };
        let draw = self.wide(primitives, state, vertex, fragment);
        self.draws.push(Draw { instances: instances.len(), ..draw });
    }

    /// The next draw, with `fragment` compiled for each instruction set.
    fn wide<T, V: Varyings, C: Colors<Vec4s>>(
        &self,
        primitives: Primitives<'a, T>,
        state: State,
        vertex: impl Fn(usize) -> (Vec4, V) + Send + Sync + 'a,
        fragment: impl Fn(&Fragment<V>) -> C + Send + Sync + 'a,
    ) -> Draw<'a> {
        let shade = move |inputs: &Inputs, outputs: &mut Outputs| {
            vectorize(
                #[inline(always)]
                || Fragment::shade(inputs, outputs, &fragment),
            )
        };
        Draw::new(self.draws.len(), primitives, state, vertex, (shade, C::COUNT))
    }

    /// Records a draw whose fragment closure colours one pixel in plain glam, with ordinary `if`
    /// and loops. It is easier than [`draw`](Self::draw), and several times slower.
    pub fn draw_per_pixel<T: Sync + 'a, V: Varyings, C: Colors<Vec4>>(
        &mut self,
        primitives: impl Into<Primitives<'a, T>>,
        state: State,
        vertex: impl Fn(&T) -> (Vec4, V) + Send + Sync + 'a,
        fragment: impl Fn(&Pixel<V>) -> C + Send + Sync + 'a,
    ) {
        let primitives = primitives.into();
        let (vertices, number) = (primitives.vertices, self.draws.len());
        let vertex = move |at: usize| vertex(&vertices[at]);
        let shade =
            move |inputs: &Inputs, outputs: &mut _| Pixel::shade(inputs, outputs, &fragment);
        self.draws.push(Draw::new(number, primitives, state, vertex, (shade, C::COUNT)));
    }

    /// Records a draw whose closures pass `words` numbers, a count known only at run time.
    pub fn draw_untyped<T: 'a>(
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
    /// A bad index or state leaves the target untouched. A closure that discards, sets depth or
    /// takes derivatives against its [`State`] leaves it partly drawn.
    pub fn render(&self, target: &mut Target) -> Result<()> {
        self.render_all(&mut [target])
    }

    /// Runs the draws on up to four targets at once. Each gets one of the colours that a closure
    /// returns, and a target past the last colour is left as it is. Depth and stencil are the
    /// first's, and the first colour's alpha is the one that is tested.
    ///
    /// # Errors
    /// Those of [`render`](Self::render), and targets that differ in size or samples.
    pub fn render_all(&self, targets: &mut [&mut Target]) -> Result<()> {
        let layouts = Layout::of_all(targets.iter().map(|target| &**target))?;
        let chunks = vertices::run(&self.draws, &layouts, |state| state)?;
        let bins = bins::gather(&chunks, &layouts[0]);
        let mut stacks: Vec<Vec<&mut Tile>> = bins.iter().map(|_| Vec::new()).collect();
        for target in targets {
            stacks.iter_mut().zip(&mut target.tiles).for_each(|(stack, tile)| stack.push(tile));
        }
        (stacks.into_par_iter().zip(bins).with_max_len(1))
            .map(|(mut tiles, bin)| tile::draw(&mut tiles, &bin, &layouts))
            .reduce(|| Ok(()), Result::and)?;
        self.outcome()
    }

    /// The picture that [`render`](Self::render) and then [`Target::to_image`] would give, but
    /// `target` is left as it is. This is faster and takes less memory, because no more than a
    /// tile of colour and depth is ever kept. If `spare` is an earlier picture of that size that
    /// has no clones, its memory is used again.
    ///
    /// # Errors
    /// Those of `render`.
    pub fn render_image(&self, target: &Target, spare: Option<Image>) -> Result<Image> {
        self.render_picture(target, false, spare)
    }

    /// Like [`render_image`](Self::render_image), and perhaps with full alpha.
    pub fn render_picture(
        &self,
        target: &Target,
        is_opaque: bool,
        spare: Option<Image>,
    ) -> Result<Image> {
        let layouts = [target.layout];
        let chunks = vertices::run(&self.draws, &layouts, |state| state)?;
        let bins = bins::gather(&chunks, &target.layout);
        let picture = read::picture(&target.layout, is_opaque, spare, &|number, read| {
            let mut tile = target.tiles[number].clone();
            tile::draw(&mut [&mut tile], &bins[number], &layouts).map(|()| read(&tile))
        })?;
        self.outcome().map(|()| picture)
    }

    /// What [`render`](Self::render) would do to one pixel of `target`, fragment by fragment.
    ///
    /// # Errors
    /// Those of `render`, and a pixel outside the target.
    pub fn trace(&self, target: &Target, x: u32, y: u32) -> Result<Trace> {
        Ok(self.trace_all(&[target], x, y)?.swap_remove(0))
    }

    /// What [`render_all`](Self::render_all) would do to one pixel of each of `targets`.
    ///
    /// # Errors
    /// Those of `render_all`, and a pixel outside the targets.
    pub fn trace_all(&self, targets: &[&Target], x: u32, y: u32) -> Result<Vec<Trace>> {
        let traces = trace::run(&self.draws, targets, x, y)?;
        self.outcome().map(|()| traces)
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
