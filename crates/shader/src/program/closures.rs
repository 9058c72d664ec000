//! Runs a program's code for the pipeline.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::OnceLock;

use glam::Vec4;
use goldraster_base::limits;
use goldraster_core::device::Feature;
use goldraster_core::lanes::{Floats, LANES, Mask};
use goldraster_core::pipeline::{
    FragmentShader, Inputs, Interface, Outputs, VertexShader, Vertices,
};
use goldraster_core::{Device, Error, Result, State, Topology, Varying};

use super::link::Feed;
use super::linked::Program;
use super::replay::StandIns;
use super::uniforms::Uniforms;
use crate::ir::Global;
use crate::machine::{
    self, Batch, BoundTexture, DrawState, EndlessLoop, FIRST_VARYING, PrologueId, Results,
    TakeBatch, Textures,
};
use crate::source::{PerStage, Stage};

/// The vertex and fragment closures of one draw. `F` fetches attributes.
pub struct ProgramClosures<'a, F> {
    program: &'a Program,
    uniforms: Uniforms<'a>,
    textures: Vec<BoundTexture<'a>>,
    topology: Topology,
    fetch: F,
    prologues: PerStage<PrologueId>,
    takes_derivatives: bool,
    /// Once a loop has not ended, nothing more is run.
    failure: OnceLock<Error>,
}

impl<'a, F: Fn(usize, usize) -> Vec4> ProgramClosures<'a, F> {
    pub(super) fn new(
        program: &'a Program,
        uniforms: Uniforms<'a>,
        textures: Vec<BoundTexture<'a>>,
        topology: Topology,
        fetch: F,
    ) -> Self {
        let has_mipmaps = (0..textures.len()).any(|slot| textures.takes_derivatives(slot));
        Self {
            prologues: PerStage { vertex: PrologueId::unique(), fragment: PrologueId::unique() },
            takes_derivatives: program.codes.of(Stage::Fragment).takes_derivatives(has_mipmaps),
            failure: OnceLock::new(),
            program,
            uniforms,
            textures,
            topology,
            fetch,
        }
    }

    /// `state`, with what the pipeline must know of these closures.
    pub fn fit(&self, state: State) -> State {
        let discards = self.program.codes.of(Stage::Fragment).discards();
        state.derivatives(self.takes_derivatives).discards(discards)
    }

    /// What passes between them, and out of them.
    pub fn interface(&self) -> Interface {
        let words = self.program.varying_words();
        Interface { words, colors: self.program.colors(), ..Interface::default() }
    }

    /// What its samplers read.
    pub fn textures(&self) -> &dyn Textures {
        &self.textures
    }

    /// Shades a batch with other `textures` than its own, which take no more derivatives than those.
    pub fn shade_with(&self, textures: &dyn Textures, inputs: &Inputs, outputs: &mut Outputs) {
        let device = inputs.device();
        let stand_ins = StandIns::of(self.program, device);
        // A point is one pixel, and nothing else has such a coordinate.
        let is_undefined = stand_ins.is_some() && self.topology != Topology::Points;
        let point_coord = if is_undefined { f32::NAN } else { 0.5 };
        let positions = OnceCell::new();
        let batch = Batch::new(
            inputs.covered(),
            textures,
            #[inline(always)]
            |word: usize, row: &mut Floats| match self.program.linkage.feeds[word] {
                Feed::Varying { word } => *row = inputs.varyings[word].floats(),
                Feed::FragCoord { axis: axis @ (0 | 1) } => *row = inputs.place(axis),
                Feed::FragCoord { axis } => {
                    let at = positions.get_or_init(|| inputs.positions());
                    *row = if axis == 2 { at.depth.floats() } else { at.inverse_w.floats() };
                }
                Feed::FrontFacing => {
                    *row = Mask::from_bits(inputs.front()).select(Floats::splat(1.0), 0.0)
                }
                Feed::PointCoord | Feed::Unused => *row = Floats::splat(point_coord),
            },
        );
        self.run_batch(device, Stage::Fragment, stand_ins.as_ref(), &batch, |results| {
            outputs.discarded = batch.lanes & !results.lanes;
            results.copy_colors(device, &mut outputs.colors[..self.program.colors()]);
            if let Some(stand_ins) = &stand_ins {
                stand_ins.replace_colors(self.program, &results, self.takes_derivatives, outputs);
            }
        });
    }

    fn run_on_vertices(&self, device: &Device, vertices: &[u32], take: TakeBatch) {
        let stand_ins = StandIns::of(self.program, device);
        for vertices in vertices.chunks(LANES) {
            let input: &dyn Fn(usize, &mut Floats) =
                &|word, row| self.fetch_row(word, vertices, row);
            let batch = Batch::new(!0 >> (LANES - vertices.len()), &self.textures, input);
            self.run_batch(device, Stage::Vertex, stand_ins.as_ref(), &batch, |results| {
                take(&results, vertices.len())
            });
        }
    }

    /// These `outputs` of each vertex in turn, with NaN for each that is undefined.
    fn tracked_words(&self, device: &Device, vertices: &[u32], outputs: Range<usize>) -> Vec<f32> {
        let stand_ins = StandIns::of(self.program, device);
        let mut words = Vec::new();
        self.run_on_vertices(device, vertices, &mut |results, count| {
            let start = words.len();
            results.append(outputs.clone(), count, &mut words);
            stand_ins
                .iter()
                .for_each(|it| it.replace_words(results, outputs.clone(), &mut words[start..]));
        });
        words.resize(vertices.len() * outputs.len(), 0.0);
        words
    }

    /// One word of the attributes. Spare lanes repeat the first vertex.
    fn fetch_row(&self, word: usize, vertices: &[u32], row: &mut Floats) {
        let attributes = self.program.attributes();
        let location = attributes.partition_point(|attribute| attribute.words.end <= word);
        let axis = word - attributes[location].words.start;
        for (value, &vertex) in row.0.iter_mut().zip(vertices) {
            *value = (self.fetch)(vertex as usize, location)[axis];
        }
        let first = row.0[0];
        row.0[vertices.len()..].fill(first);
    }

    #[inline(always)]
    fn run_batch(
        &self,
        device: &Device,
        stage: Stage,
        stand_ins: Option<&StandIns>,
        batch: &Batch<impl Fn(usize, &mut Floats)>,
        finish: impl FnOnce(Results),
    ) {
        let relaxed = device.model().filter(|gpu| gpu.relaxes).and_then(|_| self.program.relaxed());
        let code =
            stand_ins.map(StandIns::codes).or(relaxed).unwrap_or(&self.program.codes).of(stage);
        let draw = DrawState {
            device,
            prologue: *self.prologues.of(stage),
            uniforms: self.uniforms.words.of(stage),
            bindings: &[],
            step_limit: limits::SHADER_LOOP_STEPS as u64,
            has_helpers: stage == Stage::Fragment && self.takes_derivatives,
        };
        if self.failure.get().is_none()
            && let Err(endless) = machine::run(code, &draw, batch, finish)
        {
            self.failure.get_or_init(|| endless_loop(self.program, stage, endless));
        }
    }
}

impl<F: Fn(usize, usize) -> Vec4> VertexShader for ProgramClosures<'_, F> {
    fn run(&self, device: &Device, vertices: &[u32]) -> Vertices {
        device.usage().note(Feature::Shader);
        if self.program.allows_halves {
            device.usage().note(Feature::RelaxedPrecision);
        }
        if StandIns::of(self.program, device).is_some() {
            // What is undefined in the varyings counts only where a vertex may be seen.
            let words = self.tracked_words(device, vertices, 0..FIRST_VARYING);
            return Vertices {
                positions: words.chunks(4).map(Vec4::from_slice).collect(),
                ..Vertices::default()
            };
        }
        machine::collect_vertices(vertices.len(), self.program.varying_words(), false, |take| {
            self.run_on_vertices(device, vertices, take)
        })
    }

    fn varyings(&self, device: &Device, vertices: &[u32]) -> Vec<f32> {
        let end = FIRST_VARYING + self.program.varying_words();
        self.tracked_words(device, vertices, FIRST_VARYING..end)
    }
}

impl<F: Fn(usize, usize) -> Vec4> FragmentShader for ProgramClosures<'_, F> {
    fn shade(&self, inputs: &Inputs, outputs: &mut Outputs) {
        self.shade_with(&self.textures, inputs, outputs);
    }

    fn describe(&self, inputs: &Inputs, lane: usize) -> Vec<Varying> {
        let describe = |varying: &Global| {
            let rows = &inputs.varyings[varying.word..][..varying.ty.words()];
            let value = rows.iter().map(|row| row.lane(lane).into()).collect();
            Varying { name: varying.name.clone(), value }
        };
        self.program.linkage.varyings.iter().map(describe).collect()
    }

    fn outcome(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }
}

#[cold]
fn endless_loop(program: &Program, stage: Stage, EndlessLoop(span): EndlessLoop) -> Error {
    let most = limits::SHADER_LOOP_STEPS;
    let what = if stage == Stage::Vertex { "vertex" } else { "pixel" };
    let message = format!("this loop has not ended after {most} steps for one {what}");
    let cure = "check its condition, and the uniforms that it depends on";
    program.source(stage).error(span, message).help(cure)
}
