//! One recorded draw, with its types hidden so that the stages are compiled only once.

use glam::Vec4;

use super::Topology;
use super::inputs::Inputs;
use super::outputs::Outputs;
use super::{Primitives, State, Varying, Varyings, varied};
use crate::lanes::{is_varied, took_derivative};
use crate::{Error, Result, limits};

pub(super) struct Draw<'a> {
    /// Its place in the pass, from 0.
    pub number: usize,
    pub state: State,
    pub topology: Topology,
    pub indices: Option<&'a [u32]>,
    pub vertex_count: usize,
    /// Each instance has `vertex_count` vertex numbers of its own, after those of the one before.
    pub instances: usize,
    /// How many numbers the varyings hold, and a bit for each that is flat or at the centroid.
    pub words: usize,
    pub flat: u128,
    pub centroid: u128,
    /// How many colours the fragment closure gives.
    pub colors: usize,
    pub closures: Box<dyn Closures + Send + Sync + 'a>,
}

/// A draw's closures, called once for many vertices or fragments.
pub trait Closures {
    fn positions(&self, vertices: &[u32]) -> Vec<Vec4>;
    fn varyings(&self, vertices: &[u32]) -> Vec<f32>;
    fn shade(&self, inputs: &Inputs, outputs: &mut Outputs);
    fn describe(&self, inputs: &Inputs, lane: usize) -> Vec<Varying>;

    /// How many colours `shade` gives.
    fn colors(&self) -> usize {
        1
    }

    /// Asked after the pass has run: whether a closure had to give up.
    fn outcome(&self) -> Result<()> {
        Ok(())
    }
}

impl<'a> Draw<'a> {
    /// `vertex` takes a vertex's number, and `shade` gives so many `colors`.
    pub fn new<T, V: Varyings>(
        number: usize,
        primitives: Primitives<'a, T>,
        state: State,
        vertex: impl Fn(usize) -> (Vec4, V) + Send + Sync + 'a,
        (shade, colors): (impl Fn(&Inputs, &mut Outputs) + Send + Sync + 'a, usize),
    ) -> Self {
        const { assert!(V::WORDS <= limits::VARYING_WORDS, "varyings hold at most 128 numbers") };
        let closures = Box::new(Typed { vertex, shade, colors });
        let draw = Self::untyped(number, primitives, state, V::WORDS, closures);
        Self { flat: V::FLAT, centroid: V::CENTROID, ..draw }
    }

    /// A draw whose `words` varyings, none of them flat, are known only at run time.
    pub fn untyped<T>(
        number: usize,
        Primitives { vertices, indices, topology }: Primitives<'a, T>,
        state: State,
        words: usize,
        closures: Box<dyn Closures + Send + Sync + 'a>,
    ) -> Self {
        let (vertex_count, instances, flat, centroid) = (vertices.len(), 1, 0, 0);
        Self {
            number,
            state,
            topology,
            indices,
            vertex_count,
            instances,
            words,
            flat,
            centroid,
            colors: closures.colors(),
            closures,
        }
    }

    /// Of one instance.
    pub fn primitive_count(&self) -> usize {
        self.topology.count(self.indices.map_or(self.vertex_count, <[u32]>::len))
    }

    /// Runs the fragment closure and the alpha test, holding the closure to what the state promised.
    #[inline(always)]
    pub fn shade(&self, inputs: &Inputs, outputs: &mut Outputs) -> Result<()> {
        took_derivative();
        outputs.depth = None;
        self.closures.shade(inputs, outputs);
        if took_derivative() && !self.state.derivatives {
            return Err(self
                .error("takes derivatives, but its state says that it does not")
                .help("leave `State::derivatives` on; trilinear sampling needs it too"));
        }
        if outputs.discarded != 0 && !self.state.discards {
            return Err(self
                .error("discards fragments, but its state does not say so")
                .help("draw it with `state.discards(true)`"));
        }
        if outputs.depth.is_some() && !self.state.sets_depth {
            return Err(self
                .error("sets its depth, but its state does not say so")
                .help("draw it with `state.sets_depth(true)`"));
        }
        if let Some(depths) = outputs.depth.as_mut().filter(|_| is_varied()) {
            varied::depths(depths);
        }
        if let Some(reference) = self.state.alpha_test {
            outputs.discarded |= !outputs.colors[0].w.cmpgt(reference).to_bits();
        }
        Ok(())
    }

    #[cold]
    pub fn error(&self, what: &str) -> Error {
        Error::new(format!("draw {} of the pass {what}", self.number))
    }
}

struct Typed<VertexFn, ShadeFn> {
    vertex: VertexFn,
    shade: ShadeFn,
    colors: usize,
}

// The vertex closure runs once for the position and, only if the vertex may be seen, again for the
// varyings. Once it is inlined, each run computes only its own half.
impl<V, VertexFn, ShadeFn> Closures for Typed<VertexFn, ShadeFn>
where
    V: Varyings,
    VertexFn: Fn(usize) -> (Vec4, V),
    ShadeFn: Fn(&Inputs, &mut Outputs),
{
    fn positions(&self, vertices: &[u32]) -> Vec<Vec4> {
        vertices.iter().map(|&vertex| (self.vertex)(vertex as usize).0).collect()
    }

    fn varyings(&self, vertices: &[u32]) -> Vec<f32> {
        let mut words = vec![0.0; vertices.len() * V::WORDS];
        for (words, &vertex) in words.chunks_exact_mut(V::WORDS.max(1)).zip(vertices) {
            (self.vertex)(vertex as usize).1.store(words);
        }
        words
    }

    fn shade(&self, inputs: &Inputs, outputs: &mut Outputs) {
        (self.shade)(inputs, outputs);
    }

    fn describe(&self, inputs: &Inputs, lane: usize) -> Vec<Varying> {
        let mut list = Vec::new();
        inputs.load::<V>(|_, row| row.lane(lane)).describe("", &mut list);
        list
    }

    fn colors(&self) -> usize {
        self.colors
    }
}
