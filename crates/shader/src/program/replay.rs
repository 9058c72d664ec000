//! What a program does with undefined results when `verify` replays a frame as another GPU.

use std::ops::Range;

use glam::Vec4;
use goldraster_core::Vec4s;
use goldraster_core::device::{Device, Feature, GpuModel, took_derivative};
use goldraster_core::lanes::{LANES, ones};
use goldraster_core::pipeline::Outputs;

use super::codes::{Codes, Tracked};
use super::linked::Program;
use crate::machine::{Results, Taint};
use crate::source::Stage;

/// A replay that puts stand-ins in place of undefined results.
pub struct StandIns<'a> {
    tracked: &'a Tracked,
    device: &'a Device,
    gpu: &'a GpuModel,
    stand_in: Vec4,
}

impl<'a> StandIns<'a> {
    #[inline]
    pub fn of(program: &'a Program, device: &'a Device) -> Option<Self> {
        let gpu = device.model()?;
        let stand_in = gpu.stand_in?;
        Some(Self { tracked: program.tracked()?, device, gpu, stand_in })
    }

    pub fn codes(&self) -> &'a Codes {
        &self.tracked.codes
    }

    /// Puts NaN in place of each undefined word. Each vertex has these `outputs`.
    #[cold]
    pub fn replace_words(&self, results: &Results, outputs: Range<usize>, words: &mut [f32]) {
        for (place, output) in outputs.clone().enumerate() {
            for lane in ones(self.report(Stage::Vertex, &results.taint(output), results.lanes)) {
                words[lane * outputs.len() + place] = f32::NAN;
            }
        }
        if outputs.start == 0 && words.iter().any(|word| word.is_nan()) {
            self.device.usage().note(Feature::UndefinedPosition);
        }
    }

    /// Puts the stand-in in place of each undefined channel. One that has no alpha also discards
    /// the fragments that may have been discarded.
    #[cold]
    pub fn replace_colors(
        &self,
        program: &Program,
        results: &Results,
        has_helpers: bool,
        outputs: &mut Outputs,
    ) {
        let rows = outputs.colors[..program.colors()].iter_mut().flat_map(Vec4s::lists_mut);
        for (output, row) in rows.enumerate() {
            for lane in ones(self.report(Stage::Fragment, &results.taint(output), results.lanes)) {
                row[lane] =
                    self.stand_in[output % 4] * self.gpu.sign((output * LANES + lane) as u32);
            }
        }
        if self.stand_in.w < 0.0 && program.codes.of(Stage::Fragment).discards() {
            outputs.discarded |= results.lost() & results.lanes;
        }
        if !has_helpers {
            // Only an undefined condition leads to a derivative that the plain code lacks.
            took_derivative();
        }
    }

    /// Tells `verify` why `taint` is undefined in some `lanes`, and gives those where it is.
    fn report(&self, stage: Stage, taint: &Taint, lanes: u64) -> u64 {
        let undefined = taint.lanes() & lanes;
        let mut sites: Vec<_> = ones(undefined).map(|lane| usize::from(taint.0[lane])).collect();
        sites.dedup();
        for site in sites {
            self.device.usage().note_undefined(&self.tracked.causes.of(stage)[site - 1]);
        }
        undefined
    }
}
