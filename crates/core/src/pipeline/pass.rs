//! A list of draws.

use std::fmt;

use glam::Vec4;

use super::attachments::Attachments;
use super::draw::{Draw, Interface, VertexShader};
use super::frame;
use super::primitives::Primitives;
use super::program::{Closures, FragmentShader, Recorded};
use super::shading::{Colors, Fragment, Inputs, Outputs, Pixel};
use super::state::State;
use super::surfaces::Surfaces;
use super::target::Target;
use super::trace::{self, Trace};
use super::varyings::Varyings;
use crate::device::Device;
use crate::lanes::Vec4s;
use crate::{Image, Result, limits};

/// Draws that are recorded now and run later, any number of times.
///
/// Uniforms are whatever the closures borrow. The closures must be pure: they run on many threads,
/// more than once for some vertices, and not at all for hidden fragments.
#[derive(Default)]
pub struct Pass<'a> {
    draws: Vec<Recorded<'a>>,
}

/// Which vertex a vertex closure is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VertexIndex {
    /// Its place among the draw's vertices, from 0.
    pub vertex: u32,
    /// The number of the instance, from 0.
    pub instance: u32,
}

impl<'a> Pass<'a> {
    /// A pass with no draws.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many draws it has.
    pub fn draw_count(&self) -> usize {
        self.draws.len()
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
        self.record_wide(primitives, 1, state, move |at| vertex(&vertices[at]), fragment);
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
        let vertex =
            move |data: &T, index: VertexIndex| vertex(data, &instances[index.instance as usize]);
        self.draw_numbered(primitives, instances.len(), state, vertex, fragment);
    }

    /// Like [`draw_instanced`](Self::draw_instanced), for so many `instances`. `vertex` gets a
    /// vertex and its index. With [`Primitives::numbered`], the index is all that there is.
    pub fn draw_numbered<T: Sync + 'a, V: Varyings, C: Colors<Vec4s>>(
        &mut self,
        primitives: impl Into<Primitives<'a, T>>,
        instances: usize,
        state: State,
        vertex: impl Fn(&T, VertexIndex) -> (Vec4, V) + Send + Sync + 'a,
        fragment: impl Fn(&Fragment<V>) -> C + Send + Sync + 'a,
    ) {
        let primitives = primitives.into();
        let vertices = primitives.vertices;
        let vertex = move |at: usize| {
            let (instance, number) = (at / vertices.len(), at % vertices.len());
            vertex(
                &vertices[number],
                VertexIndex { vertex: number as u32, instance: instance as u32 },
            )
        };
        self.record_wide(primitives, instances, state, vertex, fragment);
    }

    /// Compiles `fragment` for each instruction set.
    fn record_wide<T, V: Varyings, C: Colors<Vec4s>>(
        &mut self,
        primitives: Primitives<'a, T>,
        instances: usize,
        state: State,
        vertex: impl Fn(usize) -> (Vec4, V) + Send + Sync + 'a,
        fragment: impl Fn(&Fragment<V>) -> C + Send + Sync + 'a,
    ) {
        let shade = move |inputs: &Inputs, outputs: &mut Outputs| {
            inputs.device().vectorize(
                #[inline(always)]
                || Fragment::shade(inputs, outputs, &fragment),
            );
        };
        self.draw_program(
            primitives,
            instances,
            state,
            interface::<V>(C::COUNT),
            Closures { vertex, shade },
        );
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
        let vertices = primitives.vertices;
        let vertex = move |at: usize| vertex(&vertices[at]);
        let shade =
            move |inputs: &Inputs, outputs: &mut Outputs| Pixel::shade(inputs, outputs, &fragment);
        self.draw_program(
            primitives,
            1,
            state,
            interface::<V>(C::COUNT),
            Closures { vertex, shade },
        );
    }

    /// Records a draw whose shaders are known only at run time, as those of a shading language are.
    pub fn draw_program<T>(
        &mut self,
        primitives: Primitives<'a, T>,
        instances: usize,
        state: State,
        interface: Interface,
        program: impl VertexShader + FragmentShader + Send + Sync + 'a,
    ) {
        let draw = Draw::new(self.draws.len(), primitives, instances, state, interface);
        self.draws.push(Recorded { draw, program: Box::new(program) });
    }

    /// Runs the draws in order, over what `target` holds, on the [current](Device::current) device.
    ///
    /// # Errors
    /// A bad index or state leaves the target untouched. A closure that discards, sets depth or
    /// takes derivatives against its [`State`] may leave it partly drawn.
    pub fn render(&self, target: &mut Target) -> Result<()> {
        self.render_all(&mut [target])
    }

    /// Runs the draws on up to eight targets at once. Each gets one of the colours that a closure
    /// returns, and a target past the last colour is left as it is. Depth and stencil are the
    /// first's, and the first colour's alpha is the one that is tested.
    ///
    /// # Errors
    /// Those of [`render`](Self::render), and targets that differ in size or samples.
    pub fn render_all(&self, targets: &mut [&mut Target]) -> Result<()> {
        Target::render(targets, &Device::current(), &self.draws)
    }

    /// Runs the draws on any `device` and any `attachments`.
    ///
    /// # Errors
    /// Those of [`render`](Self::render), and attachments that do not go together.
    pub fn render_to(&self, device: &Device, attachments: Attachments) -> Result<()> {
        self.render_surfaces(device, attachments.surfaces()?)
    }

    /// Runs the draws on any `device`, over bytes of the caller's.
    ///
    /// # Errors
    /// Those of [`render`](Self::render), and surfaces that are too small.
    pub fn render_surfaces(&self, device: &Device, surfaces: Surfaces) -> Result<()> {
        device.run(|| frame::render(&self.draws, &surfaces.bind(device)?))
    }

    /// The picture that [`render`](Self::render) and then [`Target::to_image`] would give, but
    /// `target` is left as it is. This is faster and takes less memory, because no more than a
    /// tile of colour and depth is ever kept. If `spare` is an earlier picture of that size that
    /// has no clones, its memory is used again.
    ///
    /// # Errors
    /// Those of `render`.
    pub fn render_image(&self, target: &Target, spare: Option<Image>) -> Result<Image> {
        target.picture(&Device::current(), &self.draws, false, spare)
    }

    /// [`render_image`](Self::render_image) and then [`Image::opaque`], for less work.
    ///
    /// # Errors
    /// Those of `render`.
    pub fn render_opaque_image(&self, target: &Target, spare: Option<Image>) -> Result<Image> {
        target.picture(&Device::current(), &self.draws, true, spare)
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
        let device = Device::current();
        trace::run(&self.draws, &Target::read_only(targets, &device)?, 0..targets.len(), x, y)
    }

    /// What [`render_surfaces`](Self::render_surfaces) would do to one pixel of the colour in this
    /// `slot`. If there is none, the trace has only depth and stencil.
    ///
    /// # Errors
    /// Those of `render_surfaces`, and a pixel outside the surfaces.
    pub fn trace_surfaces(
        &self,
        device: &Device,
        surfaces: Surfaces,
        slot: usize,
        [x, y]: [u32; 2],
    ) -> Result<Trace> {
        let traces = || trace::run(&self.draws, &surfaces.bind(device)?, slot..slot + 1, x, y);
        Ok(device.run(traces)?.swap_remove(0))
    }
}

fn interface<V: Varyings>(colors: usize) -> Interface {
    const { assert!(V::WORDS <= limits::VARYING_WORDS, "varyings hold at most 128 numbers") };
    Interface {
        words: V::WORDS,
        flat: V::FLAT,
        centroid: V::CENTROID,
        colors,
        ..Interface::default()
    }
}

impl fmt::Debug for Pass<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pass({} draws)", self.draws.len())
    }
}
