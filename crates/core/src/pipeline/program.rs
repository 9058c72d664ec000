//! A draw's shaders, with their types hidden, and the closures that are the usual ones.

use glam::Vec4;

use super::draw::{Draw, VertexShader, Vertices};
use super::inspection::Inspection;
use super::shading::{Inputs, Outputs};
use super::varyings::{Varying, Varyings};
use crate::Result;
use crate::device::{Device, took_derivative};

/// A fragment shader, called once for each batch. It must be pure, unless its
/// [`Interface`](super::Interface) says otherwise.
pub trait FragmentShader {
    /// Fills in as many colours as the draw's [`Interface`](super::Interface) says. The other
    /// outputs start empty.
    fn shade(&self, inputs: &Inputs, outputs: &mut Outputs);

    /// One lane's varyings, for a trace.
    fn describe(&self, inputs: &Inputs, lane: usize) -> Vec<Varying>;

    /// What else it knows of that lane. It may [`shade`](Self::shade) again, into these `outputs`.
    fn inspect(&self, _inputs: &Inputs, _outputs: &mut Outputs, _lane: usize) -> Inspection {
        Inspection::default()
    }

    /// Told that it will soon shade, so that it may ask for its data.
    fn prefetch(&self) {}

    /// Told of `samples` that have passed every test, if the interface asks for that.
    fn count(&self, _samples: u64) {}

    /// Asked after the pass has run: whether either shader had to give up.
    fn outcome(&self) -> Result<()> {
        Ok(())
    }
}

pub(super) trait Program: VertexShader + FragmentShader + Send + Sync {}

impl<P: VertexShader + FragmentShader + Send + Sync> Program for P {}

pub(super) struct Recorded<'a> {
    pub draw: Draw<'a>,
    pub program: Box<dyn Program + 'a>,
}

impl Recorded<'_> {
    /// Runs the fragment shader, and holds it to what the state promised.
    #[inline(always)]
    pub fn shade(&self, inputs: &Inputs, outputs: &mut Outputs) -> Result<()> {
        let Self { draw, program } = self;
        if outputs.colors.len() < draw.interface.colors {
            outputs.colors.resize(draw.interface.colors, Vec4::ZERO.into());
        }
        outputs.discarded = 0;
        outputs.depth = None;
        outputs.sample_mask = None;
        took_derivative();
        program.shade(inputs, outputs);
        if took_derivative() && !draw.state.derivatives {
            return Err(draw
                .error("takes derivatives, but its state says that it does not")
                .help("leave `State::derivatives` on; trilinear sampling needs it too"));
        }
        if (outputs.discarded != 0 || outputs.sample_mask.is_some()) && !draw.state.discards {
            return Err(draw
                .error("discards fragments, but its state does not say so")
                .help("draw it with `state.discards(true)`"));
        }
        if outputs.depth.is_some() && !draw.state.sets_depth {
            return Err(draw
                .error("sets its depth, but its state does not say so")
                .help("draw it with `state.sets_depth(true)`"));
        }
        if let Some(depths) = &mut outputs.depth
            && let Some(gpu) = inputs.device().model()
        {
            depths.0.iter_mut().for_each(|depth| *depth = gpu.own_depth(*depth));
        }
        Ok(())
    }
}

/// `vertex` takes a vertex's number.
pub(super) struct Closures<VertexFn, ShadeFn> {
    pub vertex: VertexFn,
    pub shade: ShadeFn,
}

// The vertex closure runs once for the position and, only if the vertex may be seen, again for the
// varyings. Once it is inlined, each run computes only its own half.
impl<V: Varyings, VertexFn: Fn(usize) -> (Vec4, V), ShadeFn> VertexShader
    for Closures<VertexFn, ShadeFn>
{
    fn run(&self, _: &Device, vertices: &[u32]) -> Vertices {
        let positions = vertices.iter().map(|&vertex| (self.vertex)(vertex as usize).0).collect();
        Vertices { positions, ..Vertices::default() }
    }

    fn varyings(&self, _: &Device, vertices: &[u32]) -> Vec<f32> {
        let mut words = vec![0.0; vertices.len() * V::WORDS];
        for (words, &vertex) in words.chunks_exact_mut(V::WORDS.max(1)).zip(vertices) {
            (self.vertex)(vertex as usize).1.store(words);
        }
        words
    }
}

impl<V, VertexFn, ShadeFn> FragmentShader for Closures<VertexFn, ShadeFn>
where
    V: Varyings,
    VertexFn: Fn(usize) -> (Vec4, V),
    ShadeFn: Fn(&Inputs, &mut Outputs),
{
    fn shade(&self, inputs: &Inputs, outputs: &mut Outputs) {
        (self.shade)(inputs, outputs);
    }

    fn describe(&self, inputs: &Inputs, lane: usize) -> Vec<Varying> {
        let mut list = Vec::new();
        inputs.load::<V>(|_, row| row.lane(lane)).describe("", &mut list);
        list
    }
}
