//! Runs a program's code for the pipeline.

use std::cell::OnceCell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::Vec4;

use super::Glsl;
use super::attributes::Column;
use super::code::{self, Batch, Code, Context, Halt, Results};
use super::link::Feed;
use super::lower::Global;
use super::tracked::Tracked;
use crate::lanes::{
    Floats, LANES, Mask, Rarity, Vec4s, is_varied, ones, took_derivative, variation, vectorize,
};
use crate::pipeline::{Closures, Inputs, Outputs};
use crate::{Error, Mesh, Result, Topology, Varying, limits};

const VERTEX: usize = 0;
const FRAGMENT: usize = 1;

/// The first of a program's three codes.
const POSITIONS: u64 = 0;

pub struct Shaders<'a> {
    glsl: Glsl<'a>,
    mesh: &'a Mesh,
    columns: Vec<Column<'a>>,
    /// The first of three keys, one for each of the program's codes.
    key: u64,
    /// Whether it takes derivatives.
    pub has_helpers: bool,
    /// Whether each vertex's tile follows its varyings.
    has_tiles: bool,
    /// Once a loop has not ended, nothing more is run.
    failure: OnceLock<Error>,
}

impl<'a> Shaders<'a> {
    pub fn new(glsl: Glsl<'a>, mesh: &'a Mesh, has_helpers: bool) -> Self {
        static KEYS: AtomicU64 = AtomicU64::new(1);
        Self {
            columns: glsl.program.columns(mesh),
            key: KEYS.fetch_add(3, Ordering::Relaxed),
            has_tiles: mesh.is_tiled() && glsl.program.varying_words() + 4 <= limits::VARYING_WORDS,
            failure: OnceLock::new(),
            glsl,
            mesh,
            has_helpers,
        }
    }

    /// How many numbers a vertex hands on.
    pub fn words(&self) -> usize {
        self.glsl.program.varying_words() + if self.has_tiles { 4 } else { 0 }
    }

    /// The code that follows undefined values, if `verify` has asked for stand-ins for them.
    #[inline]
    fn tracked(&self) -> Option<&'a Tracked> {
        let is_asked = is_varied() && variation().stand_in.is_some();
        if is_asked { self.glsl.program.tracked() } else { None }
    }

    /// Puts the replay's stand-in in place of each undefined channel. One that has no alpha also
    /// discards the fragments that may have been discarded.
    #[cold]
    fn stand_in(&self, tracked: &Tracked, results: &Results, outputs: &mut Outputs) {
        let gpu = variation();
        let stand_in = gpu.stand_in.unwrap_or_default();
        let program = self.glsl.program;
        let rows = outputs.colors[..program.colors].iter_mut().flat_map(Vec4s::lists_mut);
        for (output, row) in rows.enumerate() {
            for lane in ones(tracked.report(FRAGMENT, &results.taint(output), results.lanes)) {
                row[lane] = stand_in[output % 4] * gpu.sign((output * LANES + lane) as u32);
            }
        }
        if stand_in.w < 0.0 && program.fragment_code.discards() {
            outputs.discarded |= results.lost() & results.lanes;
        }
        if !self.has_helpers {
            // Only an undefined condition leads to a derivative that the plain code lacks.
            took_derivative();
        }
    }

    #[inline(always)]
    fn run(
        &self,
        stage: usize,
        (key, code): (u64, &Code),
        batch: &Batch,
        finish: impl FnOnce(Results),
    ) {
        let context = Context {
            key: self.key + key,
            uniforms: &self.glsl.uniforms.words[stage],
            textures: &self.glsl.textures,
            has_helpers: stage == FRAGMENT && self.has_helpers,
        };
        if self.failure.get().is_none()
            && let Err(halt) = code::run(code, &context, batch, finish)
        {
            self.fail(stage, halt);
        }
    }

    #[cold]
    fn fail(&self, stage: usize, Halt(span): Halt) {
        let (most, what) =
            (limits::SHADER_LOOP_STEPS, if stage == VERTEX { "vertex" } else { "pixel" });
        let message = format!("this loop has not ended after {most} steps for one {what}");
        let error = self.glsl.program.sources[stage].error(span, message);
        self.failure
            .get_or_init(|| error.help("check its condition, and the uniforms that it depends on"));
    }

    /// Runs vertex code, and fills the first `outputs` of the `stride` words that each vertex has.
    /// Tracked code gives NaN for a word that is undefined.
    fn for_vertices(
        &self,
        code: (u64, &Code),
        vertices: &[u32],
        outputs: usize,
        stride: usize,
    ) -> Vec<f32> {
        let mut words = vec![0.0; vertices.len() * stride];
        for (vertices, words) in vertices.chunks(LANES).zip(words.chunks_mut(LANES * stride.max(1)))
        {
            let input = |word, row: &mut Floats| self.attribute(word, vertices, row);
            let batch = Batch { lanes: !0 >> (LANES - vertices.len()), input: &input, tile: None };
            self.run(VERTEX, code, &batch, |results| {
                for output in 0..outputs {
                    let places = words[output..].iter_mut().step_by(stride);
                    places.zip(&results.output(output).0).for_each(|(word, value)| *word = *value);
                    if let Some(tracked) = self.tracked() {
                        let undefined = tracked.report(VERTEX, &results.taint(output), batch.lanes);
                        ones(undefined).for_each(|lane| words[lane * stride + output] = f32::NAN);
                        if undefined != 0 && code.0 == POSITIONS {
                            Rarity::UndefinedPosition.note();
                        }
                    }
                }
            });
        }
        words
    }

    /// Spare lanes repeat the first vertex.
    fn attribute(&self, word: usize, vertices: &[u32], row: &mut Floats) {
        let attributes = &self.glsl.program.attributes;
        let index = attributes.partition_point(|attribute| attribute.words.end <= word);
        let (column, axis) = (self.columns[index], word - attributes[index].words.start);
        let tint = if matches!(column, Column::Color) { self.glsl.color[axis] } else { 1.0 };
        for (value, &vertex) in row.0.iter_mut().zip(vertices) {
            *value = column.read(self.mesh, vertex as usize)[axis] * tint;
        }
        let first = row.0[0];
        row.0[vertices.len()..].fill(first);
    }
}

impl Closures for Shaders<'_> {
    fn positions(&self, vertices: &[u32]) -> Vec<Vec4> {
        Rarity::Shader.note();
        let code = self.tracked().map_or(&self.glsl.program.position_code, |it| &it.position_code);
        let words = self.for_vertices((POSITIONS, code), vertices, 4, 4);
        words.chunks(4).map(Vec4::from_slice).collect()
    }

    fn varyings(&self, vertices: &[u32]) -> Vec<f32> {
        let (own, stride) = (self.glsl.program.varying_words(), self.words());
        let code = self.tracked().map_or(&self.glsl.program.varying_code, |it| &it.varying_code);
        let mut words = self.for_vertices((1, code), vertices, own, stride);
        if self.has_tiles {
            for (words, &vertex) in words.chunks_mut(stride).zip(vertices) {
                self.mesh.vertices()[vertex as usize].uv_bounds.write_to_slice(&mut words[own..]);
            }
        }
        words
    }

    fn shade(&self, inputs: &Inputs, outputs: &mut Outputs) {
        let (program, places) = (self.glsl.program, OnceCell::new());
        let tracked = self.tracked();
        // Only a point has a `gl_PointCoord`.
        let is_undefined = tracked.is_some() && self.mesh.topology() != Topology::Points;
        let middle = if is_undefined { f32::NAN } else { 0.5 };
        let input = |word: usize, row: &mut Floats| {
            vectorize(
                #[inline(always)]
                || match program.feeds[word] {
                    Feed::Varying(word) => *row = inputs.varyings[word].floats(),
                    Feed::Place(axis) => {
                        *row = places.get_or_init(|| inputs.places())[axis].floats()
                    }
                    Feed::Front => {
                        *row = Mask::from_bits(inputs.front()).select(Floats::splat(1.0), 0.0)
                    }
                    Feed::Half => *row = Floats::splat(middle),
                },
            );
        };
        let bounds;
        let mut batch = Batch { lanes: inputs.covered(), input: &input, tile: None };
        if self.has_tiles {
            let [x, y, z, w] =
                [0, 1, 2, 3].map(|at| inputs.varyings[program.varying_words() + at].floats());
            bounds = Vec4s::new(x, y, z, w);
            batch.tile = Some(&bounds);
        }
        outputs.discarded = 0;
        let code = tracked.map_or(&program.fragment_code, |it| &it.fragment_code);
        self.run(FRAGMENT, (2, code), &batch, |results| {
            outputs.discarded = batch.lanes & !results.lanes;
            vectorize(
                #[inline(always)]
                || {
                    let rows =
                        outputs.colors[..program.colors].iter_mut().flat_map(Vec4s::lists_mut);
                    for (output, row) in rows.enumerate() {
                        // Once all are discarded, the code stops short of its outputs.
                        *row = if results.lanes == 0 {
                            [0.0; LANES]
                        } else {
                            results.output(output).0
                        };
                    }
                },
            );
            if let Some(tracked) = tracked {
                self.stand_in(tracked, &results, outputs);
            }
        });
    }

    fn describe(&self, inputs: &Inputs, lane: usize) -> Vec<Varying> {
        let describe = |varying: &Global| {
            let rows = &inputs.varyings[varying.word..][..varying.ty.words()];
            Varying {
                name: varying.name.clone(),
                value: rows.iter().map(|row| row.lane(lane).into()).collect(),
            }
        };
        self.glsl.program.varyings.iter().map(describe).collect()
    }

    fn colors(&self) -> usize {
        self.glsl.program.colors
    }

    fn outcome(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }
}
