//! Batching: packs the visible fragments of many primitives of one draw into full lanes.

use glam::IVec2;

use crate::lanes::{LANES, each, ones};
use crate::pipeline::blocks::{CENTRE, Samples};
use crate::pipeline::geometry::chunk::Chunk;
use crate::pipeline::geometry::primitive::Primitive;
use crate::pipeline::raster::patch::Patch;

/// The lanes of a batch, from `start` up to `end`, that belong to one primitive.
pub(in crate::pipeline) struct Run<'a> {
    pub chunk: &'a Chunk<'a>,
    pub primitive: &'a Primitive,
    pub start: usize,
    pub end: usize,
}

/// Fragments that are shaded together. No sample is in it twice.
pub(in crate::pipeline) struct Batch<'a> {
    pub runs: Vec<Run<'a>>,
    /// See [`pixels`](Self::pixels). The rest is room for a patch that does not fit.
    pixels: [u16; 2 * LANES + 8],
    /// The samples to draw. A lane with none only helps with derivatives, or fills the batch.
    pub samples: Samples,
    /// Set if the lanes are simply those of one block.
    pub block: Option<usize>,
    /// Set if it is shaded at one sample, and not at the centres of its pixels.
    pub sample: Option<usize>,
    length: usize,
}

impl<'a> Batch<'a> {
    pub fn new() -> Self {
        let runs = Vec::with_capacity(LANES);
        Self {
            runs,
            pixels: [0; _],
            samples: Samples::default(),
            block: None,
            sample: None,
            length: 0,
        }
    }

    /// The chunk of its first lane. The others are of the same draw.
    #[inline(always)]
    pub fn chunk(&self) -> &'a Chunk<'a> {
        self.runs[0].chunk
    }

    /// Where in each pixel it is shaded, in subpixels.
    #[inline(always)]
    pub fn place(&self) -> IVec2 {
        self.sample.map_or(CENTRE, |sample| self.chunk().layout.samples[sample])
    }

    /// Each lane's pixel in the tile.
    #[inline(always)]
    pub fn pixels(&self) -> &[u16; LANES] {
        &self.pixels.as_chunks().0[0]
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.length == LANES
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.runs.clear();
        self.samples = Samples::default();
        self.block = None;
        self.length = 0;
    }

    /// The lanes that show a front.
    pub fn front(&self) -> u64 {
        let fronts = self.runs.iter().filter(|run| run.primitive.is_front);
        fronts.fold(0, |lanes, run| lanes | !0 >> (LANES - (run.end - run.start)) << run.start)
    }

    /// Becomes the whole of a patch's block.
    #[inline(always)]
    pub fn set_block(&mut self, patch: &Patch<'a>) {
        self.runs.clear();
        self.runs.push(Run {
            chunk: patch.chunk,
            primitive: patch.primitive,
            start: 0,
            end: LANES,
        });
        self.pixels.as_chunks_mut::<LANES>().0[0] =
            each!(lane => (patch.block * LANES + lane) as u16);
        self.samples = patch.samples;
        self.block = Some(patch.block);
        self.sample = None;
        self.length = LANES;
    }

    /// Adds as many of a patch's `lanes` as fit, and returns the rest.
    #[inline(always)]
    pub fn append(&mut self, patch: &Patch<'a>, lanes: u64, sample_count: usize) -> u64 {
        let start = self.length % LANES;
        let count = lanes.count_ones() as usize;
        let end = LANES.min(start + count);
        let first = (patch.block * LANES) as u16;
        if count <= 8 {
            for (pixel, lane) in self.pixels[start..start + 8].iter_mut().zip(ones(lanes)) {
                *pixel = first + lane as u16;
            }
        } else {
            let mut at = start;
            for (number, byte) in lanes.to_le_bytes().into_iter().enumerate() {
                let places: [u16; 8] =
                    each!(i => first + 8 * number as u16 + ONES[usize::from(byte)][i]);
                self.pixels[at % (2 * LANES)..][..8].copy_from_slice(&places);
                at += byte.count_ones() as usize;
            }
        }
        let rest = if start + count > LANES { lanes & !0 << (self.pixels[LANES] % 64) } else { 0 };
        for (packed, &covered) in self.samples.0.iter_mut().zip(&patch.samples.0).take(sample_count)
        {
            *packed |= compress(covered, lanes & !rest) << start;
        }
        match self.runs.last_mut() {
            Some(run) if std::ptr::eq(run.primitive, patch.primitive) => run.end = end,
            _ => self.runs.push(Run { chunk: patch.chunk, primitive: patch.primitive, start, end }),
        }
        self.length = end;
        rest
    }

    /// Hands over the samples to draw, as patches again.
    pub fn unpack(&self, mut take: impl FnMut(&mut Patch<'a>)) {
        let count = self.chunk().layout.samples.len();
        for &Run { chunk, primitive, mut start, end } in &self.runs {
            if let Some(block) = self.block {
                return take(&mut Patch { chunk, primitive, block, samples: self.samples });
            }
            for of_block in self.pixels[start..end].chunk_by(|a, b| a / 64 == b / 64) {
                let block = usize::from(of_block[0]) / LANES;
                let mut patch = Patch { chunk, primitive, block, samples: Samples::default() };
                for (lanes, packed) in patch.samples.0.iter_mut().zip(&self.samples.0).take(count) {
                    let bit = |(at, &pixel): (usize, &u16)| {
                        (packed >> start >> at & 1_u64) << (usize::from(pixel) % LANES)
                    };
                    *lanes = of_block.iter().enumerate().map(bit).fold(0, |lanes, bit| lanes | bit);
                }
                take(&mut patch);
                start += of_block.len();
            }
        }
    }

    /// Fills the spare lanes with repeats, so that a closure sees only values that could occur.
    #[inline(always)]
    pub fn pad(&mut self, in_quads: bool) {
        for lane in self.length..LANES {
            self.pixels[lane] = self.pixels[lane - if in_quads { 4 } else { 1 }];
        }
        if let Some(last) = self.runs.last_mut() {
            last.end = LANES;
        }
    }
}

/// For each byte, the positions of its ones.
static ONES: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut at = 0_usize;
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        if byte >> bit & 1 == 1 {
            table[byte][(byte % (1 << bit)).count_ones() as usize] = bit as u16;
        }
        at += 1;
    }
    table
};

/// The bits of `bits` at the places of `keep`, which is not 0, moved together at the low end.
#[inline(always)]
fn compress(bits: u64, keep: u64) -> u64 {
    if keep & !bits == 0 {
        return !0 >> keep.count_zeros();
    }
    ones(keep).enumerate().fold(0, |packed, (to, from)| packed | (bits >> from & 1) << to)
}
