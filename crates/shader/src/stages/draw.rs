//! Runs a graphics program's code for the pipeline.

use std::cell::{OnceCell, RefCell};
use std::sync::OnceLock;

use goldraster_core::lanes::prefetch::prefetch_start;
use goldraster_core::lanes::{Floats, LANES, Mask, Vec4s};
use goldraster_core::pipeline::{
    FragmentShader, Inputs, Inspection, Outputs, Positions, VertexShader, Vertices,
};
use goldraster_core::{Device, Error, Result, Varying};

use super::compiled::{Bound, Compiled};
use super::graphics::GraphicsProgram;
use super::names;
use crate::ir::Access;
use crate::ir::shader::{DrawIndex, Input};
use crate::machine::{self, Batch, Binding, DrawState, PrologueId, Results, TakeBatch};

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
    vertex_prologue: PrologueId,
    fragment_prologue: PrologueId,
    takes_derivatives: bool,
    /// All of the draw's, if the shader has side effects.
    kept: Option<Vertices>,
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
            vertex_prologue: PrologueId::unique(),
            fragment_prologue: PrologueId::unique(),
            kept: None,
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

    /// Runs a vertex shader that has side effects, for the first `count` vertices in order. Drawing
    /// then uses these results. It does nothing for any other shader.
    ///
    /// # Errors
    /// A loop that does not end.
    pub fn run_vertices(&mut self, device: &Device, count: u32) -> Result<()> {
        if self.program.vertex_has_side_effects() {
            self.kept = Some(self.shade_vertices(device, &Vec::from_iter(0..count)));
        }
        self.outcome()
    }

    fn shade_vertices(&self, device: &Device, vertices: &[u32]) -> Vertices {
        let words = self.program.varyings().len();
        machine::collect_vertices(vertices.len(), words, self.program.has_point_sizes, |take| {
            self.run_on_vertices(device, vertices, take)
        })
    }

    fn run_on_vertices(&self, device: &Device, vertices: &[u32], take: TakeBatch) {
        let compiled = &self.program.vertex;
        let state = compiled.state(device, &self.bound, self.vertex_prologue);
        // The attribute that was fetched last, which the next word is likely to be of.
        let fetched = RefCell::new((None, Vec4s::from(0.0)));
        for vertices in vertices.chunks(LANES) {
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
            let lanes = !0 >> (LANES - vertices.len());
            self.run_batch(
                compiled,
                &state,
                lanes,
                &input as &dyn Fn(usize, &mut Floats),
                |results| take(&results, vertices.len()),
            );
        }
    }

    #[inline(always)]
    fn run_batch(
        &self,
        compiled: &Compiled,
        state: &DrawState,
        lanes: u64,
        input: impl Fn(usize, &mut Floats),
        finish: impl FnOnce(Results),
    ) {
        let textures = Vec::new();
        let batch = Batch::new(lanes, &textures, input);
        if self.failure.get().is_none()
            && let Err(endless) = machine::run(&compiled.code, state, &batch, finish)
        {
            self.failure.get_or_init(|| compiled.endless(endless));
        }
    }

    /// One of a fragment's rarer inputs. `lanes` are those that are drawn.
    #[inline(never)]
    fn built_in(
        &self,
        input: Input,
        inputs: &Inputs,
        positions: &OnceCell<Positions>,
        lanes: u64,
        row: &mut Floats,
    ) {
        let at = || positions.get_or_init(|| inputs.positions());
        let truths = |lanes| Mask::from_bits(lanes).select(Floats::splat(1.0), 0.0);
        inputs.device().vectorize(
            #[inline(always)]
            || {
                *row = match input {
                    Input::FragCoord { axis } => {
                        [&at().x, &at().y, &at().depth, &at().inverse_w][axis].floats()
                    }
                    Input::SamplePosition { axis } => [&at().x, &at().y][axis].floats().fract_gl(),
                    Input::SamplePlaces { axis } => {
                        let places = inputs.sample_places().zip((0..).step_by(4));
                        let bits = places
                            .map(|(place, shift): (_, u32)| ((place[axis] * 16.0) as u32) << shift);
                        Floats::splat(f32::from_bits(bits.sum()))
                    }
                    Input::Centroid { axis } => inputs.centroids(axis),
                    Input::PointCoord { axis } => at().barycentrics[axis].floats(),
                    Input::FrontFacing => truths(inputs.front()),
                    Input::IsHelper => truths(!lanes),
                    Input::SampleId => Floats::splat(f32::from_bits(inputs.sample_index() as u32)),
                    Input::SampleMask => {
                        bytemuck::cast(inputs.sample_mask() & ((1_i64 << self.samples) - 1) as i32)
                    }
                    _ => Floats::splat(0.0),
                };
            },
        );
    }

    fn copy_outputs(&self, device: &Device, results: &Results, outputs: &mut Outputs) {
        let traits = self.program.fragment();
        results.copy_colors(device, &mut outputs.colors[..traits.colors]);
        let after = 4 * traits.colors;
        if traits.sets_depth {
            outputs.depth = Some(*results.output(after));
        }
        if self.program.sets_sample_mask {
            let mask = results.output(after + usize::from(traits.sets_depth));
            outputs.sample_mask = Some(bytemuck::cast(*mask));
        }
    }
}

impl<F: VertexFetch> VertexShader for DrawShaders<'_, F> {
    fn run(&self, device: &Device, vertices: &[u32]) -> Vertices {
        let Some(kept) = &self.kept else { return self.shade_vertices(device, vertices) };
        Vertices {
            positions: pick(&kept.positions, 1, vertices),
            varyings: kept
                .varyings
                .as_ref()
                .map(|all| pick(all, self.program.varyings().len(), vertices)),
            point_sizes: kept.point_sizes.as_ref().map(|all| pick(all, 1, vertices)),
        }
    }
}

/// The items of some `vertices`, from a list that has so many for `each`.
fn pick<T: Copy>(all: &[T], each: usize, vertices: &[u32]) -> Vec<T> {
    vertices.iter().flat_map(|&vertex| &all[vertex as usize * each..][..each]).copied().collect()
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
        let mut state = compiled.state(device, &self.bound, self.fragment_prologue);
        state.has_helpers = self.takes_derivatives;
        self.run_batch(
            compiled,
            &state,
            lanes,
            #[inline(always)]
            |word, row| match compiled.inputs[word] {
                Input::Component(..) | Input::ClipDistance { .. } => {
                    *row = inputs.varyings[self.program.feeds[word]].floats();
                }
                Input::FragCoord { axis: axis @ (0 | 1) } => *row = inputs.place(axis),
                other => self.built_in(other, inputs, &positions, lanes, row),
            },
            |results| {
                outputs.discarded |= lanes & !results.lanes;
                self.copy_outputs(device, &results, outputs);
            },
        );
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

    fn prefetch(&self) {
        for binding in self.program.colors.iter().flat_map(|colors| colors.bindings(&self.bound)) {
            prefetch_start(binding.words());
        }
    }

    fn outcome(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }
}
