//! Runs a graphics program's code for the pipeline.

use std::cell::{OnceCell, RefCell};
use std::sync::OnceLock;

use glam::Vec4;

use goldraster_core::lanes::{Floats, LANES, Mask, Vec4s};
use goldraster_core::pipeline::{FragmentShader, Inputs, Inspection, Outputs, VertexShader};
use goldraster_core::{Device, Error, Result, Varying};
use rustc_hash::FxHashMap;

use super::compiled::{Bound, Compiled};
use super::graphics::GraphicsProgram;
use super::names;
use crate::ir::Access;
use crate::ir::shader::{DrawIndex, Input};
use crate::machine::{self, Batch, Binding, DrawState, PrologueId, Results};

/// Where a draw's vertices come from. They go by the pipeline's numbers.
pub trait VertexFetch: Send + Sync {
    /// Fills a lane for each of up to 64 `vertices`. Components that the format lacks are 0, 0, 0 and
    /// 1, and integers are bits in the floats.
    fn attribute(&self, device: &Device, location: u32, vertices: &[u32], values: &mut Vec4s);

    /// One of a vertex's indices.
    fn index(&self, which: DrawIndex, vertex: u32) -> u32;
}

/// The vertex and fragment closures of one draw.
pub struct DrawShaders<'a, F> {
    program: &'a GraphicsProgram,
    bound: Bound<'a>,
    fetch: F,
    samples: u32,
    /// For positions, varyings, colours and point sizes.
    prologues: [PrologueId; 4],
    takes_derivatives: bool,
    /// The position, varyings and point size of each vertex, if the shader has side effects.
    kept: FxHashMap<u32, Vec<f32>>,
    /// Once a loop has not ended, nothing more is run.
    failure: OnceLock<Error>,
}

impl<'a, F: VertexFetch> DrawShaders<'a, F> {
    /// For the current device, and attachments with so many `samples`.
    /// Buffers are read only when the draw runs.
    pub fn new(program: &'a GraphicsProgram, bound: Bound<'a>, fetch: F, samples: u32) -> Self {
        let takes_derivatives = program.colors.as_ref().is_some_and(|colors| {
            let binding = |slot| colors.bindings(&bound).get(usize::from(slot));
            let has_lod = |access| {
                matches!(access, Access::LookUp(it) if it.lod.takes_derivatives()
                    && matches!((binding(it.texture), binding(it.sampler)),
                        (Some(Binding::Texture(view)), Some(Binding::Sampler(sampler)))
                            if Device::with_current(|device| view.has_lod(device, sampler))))
            };
            colors.code.takes_derivatives(false) || colors.code.accesses().any(has_lod)
        });
        Self {
            prologues: std::array::from_fn(|_| PrologueId::unique()),
            kept: FxHashMap::default(),
            failure: OnceLock::new(),
            program,
            bound,
            fetch,
            samples,
            takes_derivatives,
        }
    }

    /// Whether its lanes must be quads, with the samplers that are bound.
    pub fn takes_derivatives(&self) -> bool {
        self.takes_derivatives
    }

    /// Runs a vertex shader that has side effects, once for each of `vertices` and in their order.
    /// Drawing then uses these results. It does nothing for any other shader.
    ///
    /// # Errors
    /// A loop that does not end.
    pub fn run_vertices(&mut self, device: &Device, vertices: &[u32]) -> Result<()> {
        if let Some(whole) = &self.program.whole_vertex {
            let count = 5 + self.program.varyings().len();
            let words = self.run_on_vertices(device, whole, PrologueId::unique(), vertices, count);
            self.kept.extend(vertices.iter().copied().zip(words.chunks(count).map(Vec::from)));
        }
        self.outcome()
    }

    /// So many words of each kept vertex, from the word `first`.
    fn kept_words(&self, vertices: &[u32], first: usize, count: usize) -> Vec<f32> {
        let word = |vertex, word: usize| self.kept.get(vertex).map_or(0.0, |words| words[word]);
        vertices
            .iter()
            .flat_map(|vertex| (first..first + count).map(move |at| word(vertex, at)))
            .collect()
    }

    /// Runs vertex code that has `count` outputs, and gives those of each vertex in turn.
    fn run_on_vertices(
        &self,
        device: &Device,
        compiled: &Compiled,
        prologue: PrologueId,
        vertices: &[u32],
        count: usize,
    ) -> Vec<f32> {
        let state = compiled.state(device, &self.bound, prologue);
        let mut words = vec![0.0; vertices.len() * count];
        // The attribute that was fetched last, which the next word is likely to be of.
        let fetched = RefCell::new((None, Vec4s::from(0.0)));
        for (vertices, words) in vertices.chunks(LANES).zip(words.chunks_mut(LANES * count.max(1)))
        {
            fetched.borrow_mut().0 = None;
            let input = |word: usize, row: &mut Floats| match compiled.inputs[word] {
                Input::Component(component, _) => {
                    let (location, values) = &mut *fetched.borrow_mut();
                    if location.replace(component.location) != Some(component.location) {
                        self.fetch.attribute(device, component.location, vertices, values);
                    }
                    row.0 = values.lists()[component.axis];
                }
                Input::Index(which) => {
                    for (value, &vertex) in row.0.iter_mut().zip(vertices) {
                        *value = f32::from_bits(self.fetch.index(which, vertex));
                    }
                }
                _ => {}
            };
            self.run(compiled, &state, !0 >> (LANES - vertices.len()), &input, |results| {
                for output in 0..count {
                    let places = words[output..].iter_mut().step_by(count);
                    places.zip(&results.output(output).0).for_each(|(word, value)| *word = *value);
                }
            });
        }
        words
    }

    #[inline(always)]
    fn run(
        &self,
        compiled: &Compiled,
        state: &DrawState,
        lanes: u64,
        input: &dyn Fn(usize, &mut Floats),
        finish: impl FnOnce(Results),
    ) {
        let batch = Batch { lanes, input, textures: &Vec::new() };
        if self.failure.get().is_none()
            && let Err(endless) = machine::run(&compiled.code, state, &batch, finish)
        {
            self.failure.get_or_init(|| compiled.endless(endless));
        }
    }

    fn copy_outputs(&self, device: &Device, results: &Results, outputs: &mut Outputs) {
        let traits = self.program.fragment();
        device.vectorize(
            #[inline(always)]
            || {
                let output = |number| {
                    if results.lanes == 0 { &Floats([0.0; LANES]) } else { results.output(number) }
                };
                let rows = outputs.colors[..traits.colors].iter_mut().flat_map(Vec4s::lists_mut);
                for (number, row) in rows.enumerate() {
                    *row = output(number).0;
                }
                let after = 4 * traits.colors;
                if traits.sets_depth {
                    outputs.depth = Some(*output(after));
                }
                if self.program.sets_sample_mask {
                    outputs.sample_mask =
                        Some(bytemuck::cast(*output(after + usize::from(traits.sets_depth))));
                }
            },
        );
    }
}

impl<F: VertexFetch> VertexShader for DrawShaders<'_, F> {
    fn positions(&self, device: &Device, vertices: &[u32]) -> Vec<Vec4> {
        let words = match self.program.whole_vertex {
            Some(_) => self.kept_words(vertices, 0, 4),
            None => self.run_on_vertices(
                device,
                &self.program.positions,
                self.prologues[0],
                vertices,
                4,
            ),
        };
        words.chunks(4).map(Vec4::from_slice).collect()
    }

    fn point_sizes(&self, device: &Device, vertices: &[u32]) -> Option<Vec<f32>> {
        let compiled = self.program.point_sizes.as_ref()?;
        Some(match self.program.whole_vertex {
            Some(_) => self.kept_words(vertices, 4 + self.program.varyings().len(), 1),
            None => self.run_on_vertices(device, compiled, self.prologues[3], vertices, 1),
        })
    }

    fn varyings(&self, device: &Device, vertices: &[u32]) -> Vec<f32> {
        let count = self.program.varyings().len();
        match self.program.whole_vertex {
            Some(_) => self.kept_words(vertices, 4, count),
            None => self.run_on_vertices(
                device,
                &self.program.varying_code,
                self.prologues[1],
                vertices,
                count,
            ),
        }
    }
}

impl<F: VertexFetch> FragmentShader for DrawShaders<'_, F> {
    fn shade(&self, inputs: &Inputs, outputs: &mut Outputs) {
        let device = inputs.device();
        let distances = inputs.varyings[self.program.clip_distances.clone()].iter();
        let lanes = distances
            .fold(inputs.covered(), |lanes, row| lanes & !row.floats().cmplt(0.0).to_bits());
        outputs.discarded = inputs.covered() & !lanes;
        let Some(compiled) = &self.program.colors else { return };

        let positions = OnceCell::new();
        let input = |word: usize, row: &mut Floats| {
            let at = || positions.get_or_init(|| inputs.positions());
            let truths = |lanes| Mask::from_bits(lanes).select(Floats::splat(1.0), 0.0);
            device.vectorize(
                #[inline(always)]
                || match compiled.inputs[word] {
                    Input::FragCoord { axis: axis @ (0 | 1) } => *row = inputs.place(axis),
                    Input::FragCoord { axis } => {
                        *row = [&at().x, &at().y, &at().depth, &at().inverse_w][axis].floats();
                    }
                    Input::SamplePosition { axis } => {
                        *row = [&at().x, &at().y][axis].floats().fract_gl()
                    }
                    Input::PointCoord { axis } => *row = at().barycentrics[axis].floats(),
                    Input::FrontFacing => *row = truths(inputs.front()),
                    Input::IsHelper => *row = truths(!lanes),
                    Input::SampleId => {
                        *row = Floats::splat(f32::from_bits(inputs.sample_index() as u32))
                    }
                    Input::SampleMask => {
                        *row = bytemuck::cast(
                            inputs.sample_mask() & ((1_i64 << self.samples) - 1) as i32,
                        );
                    }
                    _ => *row = inputs.varyings[self.program.feeds[word]].floats(),
                },
            );
        };
        let mut state = compiled.state(device, &self.bound, self.prologues[2]);
        state.has_helpers = self.takes_derivatives;
        self.run(compiled, &state, lanes, &input, |results| {
            outputs.discarded |= lanes & !results.lanes;
            self.copy_outputs(device, &results, outputs);
        });
    }

    fn describe(&self, inputs: &Inputs, lane: usize) -> Vec<Varying> {
        let Some(compiled) = &self.program.colors else { return Vec::new() };
        names::describe(&compiled.input_names, |wanted| {
            let is_wanted = |input| matches!(input, Input::Component(it, _) if it == wanted);
            let (word, _) = compiled.live_inputs().find(|&(_, input)| is_wanted(input))?;
            Some(inputs.varyings[self.program.feeds[word]].lane(lane))
        })
    }

    fn inspect(&self, inputs: &Inputs, outputs: &mut Outputs, lane: usize) -> Inspection {
        let Some(compiled) = &self.program.colors else { return Inspection::default() };
        let mut reads = machine::reads_of(lane, || self.shade(inputs, outputs));
        reads.iter_mut().for_each(|read| read.resource += compiled.resources.start);
        let outputs = names::describe(&compiled.output_names, |it| {
            Some(outputs.colors.get(it.location as usize)?.lane(lane)[it.axis])
        });
        Inspection { outputs, reads }
    }

    fn outcome(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }
}
