//! What a batch has computed, and the forms in which the pipeline takes it.

use std::ops::Range;

use glam::Vec4;
use goldraster_core::Device;
use goldraster_core::lanes::{Floats, Vec4s};
use goldraster_core::pipeline::Vertices;

use super::tracker::{Taint, Tracker};
use crate::ir::meaning::{REGISTERS, Register};

/// A vertex's outputs are its position, its varyings from this one on, and then any point size.
pub const FIRST_VARYING: usize = 4;

pub struct Results<'a> {
    pub(super) rows: &'a [Floats; REGISTERS],
    pub(super) outputs: &'a [Register],
    pub(super) tracker: &'a Tracker,
    /// The batch's lanes that were not discarded. If there is none, the outputs are not computed.
    pub lanes: u64,
}

impl Results<'_> {
    /// Zeros if it is not computed.
    #[inline(always)]
    pub fn output(&self, number: usize) -> &Floats {
        if self.lanes == 0 {
            &Floats([0.0; _])
        } else {
            &self.rows[usize::from(self.outputs[number])]
        }
    }

    /// Fills `colors` from the first outputs.
    pub fn copy_colors(&self, device: &Device, colors: &mut [Vec4s]) {
        device.vectorize(
            #[inline(always)]
            || {
                let rows: &mut [Floats] = bytemuck::cast_slice_mut(colors);
                for (number, row) in rows.iter_mut().enumerate() {
                    *row = *self.output(number);
                }
            },
        );
    }

    /// Adds these `outputs` of the first `count` lanes to `words`, a lane at a time.
    pub fn append(&self, outputs: Range<usize>, count: usize, words: &mut Vec<f32>) {
        let start = words.len();
        let stride = outputs.len();
        words.resize(start + count * stride, 0.0);
        for (place, output) in (start..).zip(outputs) {
            for (lane, &value) in self.output(output).0[..count].iter().enumerate() {
                words[place + lane * stride] = value;
            }
        }
    }

    /// Where an output of tracked code is undefined.
    pub fn taint(&self, number: usize) -> Taint {
        self.tracker.output(self.outputs[number])
    }

    /// The lanes in which tracked code may have done anything, a discard included.
    pub fn lost(&self) -> u64 {
        self.tracker.lost.lanes()
    }

    fn positions(&self, count: usize) -> impl Iterator<Item = Vec4> {
        let [x, y, z, w] = [0, 1, 2, 3].map(|output| &self.output(output).0[..count]);
        (0..count).map(|lane| Vec4::new(x[lane], y[lane], z[lane], w[lane]))
    }
}

/// Takes the results of a batch of vertices, and how many lanes it has.
pub type TakeBatch<'a> = &'a mut dyn FnMut(&Results, usize);

/// So many vertices, with `words` of varyings each, from the batches that `run` hands over.
pub fn collect_vertices(
    count: usize,
    words: usize,
    has_point_sizes: bool,
    run: impl FnOnce(TakeBatch),
) -> Vertices {
    let size = FIRST_VARYING + words;
    let mut positions = Vec::with_capacity(count);
    let mut varyings = Vec::with_capacity(count * words);
    let mut point_sizes = has_point_sizes.then(Vec::new);
    run(&mut |results, lanes| {
        positions.extend(results.positions(lanes));
        results.append(FIRST_VARYING..size, lanes, &mut varyings);
        if let Some(sizes) = &mut point_sizes {
            results.append(size..size + 1, lanes, sizes);
        }
    });
    // After a failure, the rest are never seen.
    positions.resize(count, Vec4::ZERO);
    varyings.resize(count * words, 0.0);
    point_sizes.iter_mut().for_each(|sizes| sizes.resize(count, 0.0));
    Vertices { positions, varyings: Some(varyings), point_sizes }
}
