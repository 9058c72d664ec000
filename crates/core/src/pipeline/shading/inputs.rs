//! What a batch brings to a fragment closure.

use std::any::Any;
use std::cell::{RefCell, RefMut};

use fearless_simd::dispatch;
use glam::{IVec2, Vec2};

use super::barycentrics::{Barycentrics, Places};
use super::batch::Batch;
use super::samples;
use crate::device::Device;
use crate::lanes::{Floats, Ints, each};
use crate::limits;
use crate::pipeline::blocks::{SUBPIXELS, place};
use crate::pipeline::raster::depth::Depth;
use crate::pipeline::row::{PIECE, Row, held_within};
use crate::pipeline::varyings::Varyings;

/// The last batch's varyings in the closure's own type. Most are the same in the next, and copying
/// them all would take longer than many a closure does.
pub(super) type Kept = RefCell<Box<dyn Any>>;

/// A batch of fragments, as a [`FragmentShader`](crate::pipeline::FragmentShader) gets it.
pub struct Inputs<'a> {
    pub(super) batch: &'a Batch<'a>,
    pub(super) tile_origin: IVec2,
    /// A row for each word.
    pub varyings: &'a [Row],
    /// A bit for each row that may have changed since the last batch.
    pub(super) stale: u128,
    pub(super) kept: &'a Kept,
}

/// Where each fragment of a batch is.
pub struct Positions {
    /// In pixels, from the target's left.
    pub x: Row,
    /// In pixels, from the target's top.
    pub y: Row,
    /// Within the depth range, unless the draw's interface says otherwise.
    pub depth: Row,
    /// 1 / w.
    pub inverse_w: Row,
    /// Those of the primitive's second and third vertices.
    pub barycentrics: [Row; 2],
}

impl Inputs<'_> {
    /// The device that is drawing.
    #[inline(always)]
    pub fn device(&self) -> &Device {
        self.batch.chunk().layout.device
    }

    /// The number of the sample that is shaded; 0 if whole pixels are.
    #[inline(always)]
    pub fn sample_index(&self) -> usize {
        self.batch.sample.unwrap_or(0)
    }

    /// A bit for each sample that a fragment covers and the state's mask allows, seen or not. When
    /// samples are shaded, only that sample's.
    #[inline(never)]
    pub fn sample_mask(&self) -> Ints {
        let shaded = self.batch.sample.map_or(u32::MAX, |sample| 1 << sample);
        let allowed = shaded & self.batch.chunk().draw.state.sample_mask;
        Ints(samples::covered(self.batch, self.tile_origin).map(|mask| (mask & allowed) as i32))
    }

    /// Where in a pixel each sample lies, from 0 to 1.
    pub fn sample_places(&self) -> impl Iterator<Item = Vec2> {
        self.batch.chunk().layout.samples.iter().map(|place| place.as_vec2() / SUBPIXELS as f32)
    }

    /// The x (0) or y (1) of the place in each pixel that centroid varyings are taken at, from 0 to 1.
    pub fn centroids(&self, axis: usize) -> Floats {
        let mut places = [self.batch.place()[axis]; _];
        if self.batch.sample.is_none() {
            samples::centroids(self.batch, self.tile_origin)
                .for_each(|(lane, way)| places[lane] += way[axis]);
        }
        Floats(places.map(|place| place as f32 / SUBPIXELS as f32))
    }

    /// The lanes that show a front.
    #[inline(always)]
    pub fn front(&self) -> u64 {
        self.batch.front()
    }

    /// The lanes that are drawn. The others only help with derivatives, or fill the batch.
    #[inline(always)]
    pub fn covered(&self) -> u64 {
        self.batch.samples.lanes()
    }

    /// The varyings of every lane.
    #[inline(always)]
    pub(super) fn lanes<V: Varyings>(&self) -> RefMut<'_, V::Lanes> {
        let mut kept = self.kept.borrow_mut();
        if !kept.is::<V::Lanes>() {
            // Only a new draw changes the type, and then every row is stale.
            *kept = blank::<V>();
        }
        let mut lanes = RefMut::map(kept, |kept| kept.downcast_mut().expect("it has that type"));
        V::refresh(&mut lanes, &self.varyings[..V::WORDS], self.stale);
        lanes
    }

    /// One set of varyings, from the number that `pick` makes of each word's row.
    #[inline(always)]
    pub fn load<V: Varyings>(&self, pick: impl Fn(usize, &Row) -> f32) -> V {
        let mut words = [0.0; limits::VARYING_WORDS];
        for (word, row) in self.varyings[..V::WORDS].iter().enumerate() {
            words[word] = pick(word, row);
        }
        V::load(&words)
    }

    /// The x (0) or y (1) of [`positions`](Self::positions), for much less work.
    #[inline(always)]
    pub fn place(&self, axis: usize) -> Floats {
        let first =
            (self.tile_origin * SUBPIXELS + self.batch.place())[axis] as f32 / SUBPIXELS as f32;
        let pixels = self.batch.pixels();
        match axis {
            0 => Floats(each!(i => first + place(pixels[i].into())[0] as f32)),
            _ => Floats(each!(i => first + place(pixels[i].into())[1] as f32)),
        }
    }

    /// Few closures ask, so these are worked out only now.
    #[inline(never)]
    pub fn positions(&self) -> Positions {
        let zero = Row::ZERO;
        let mut found =
            Positions { x: zero, y: zero, depth: zero, inverse_w: zero, barycentrics: [zero; 2] };
        dispatch!(self.device().level(), simd => {
            let mut places = Places::ZERO;
            places.set(self.batch, self.tile_origin);
            found.x.0 = each!(i => places.0[0][i] as f32 / SUBPIXELS as f32);
            found.y.0 = each!(i => places.0[1][i] as f32 / SUBPIXELS as f32);
            for run in &self.batch.runs {
                let barycentrics = Barycentrics::of(run);
                let depth = Depth::of(run.primitive, run.chunk);
                let [least, most] = match run.chunk.draw.interface.sees_raw_depth {
                    true => [f32::MIN, f32::MAX],
                    false => [run.chunk.plan.depths.least, run.chunk.plan.depths.most],
                };
                for lane in (run.start..run.end).step_by(PIECE) {
                    let at = places.piece(simd, lane, depth.origin);
                    let [second, third] = barycentrics.at(at);
                    found.depth.set_piece(lane, held_within(at.on(&depth.plane), least, most));
                    found.inverse_w.set_piece(lane, at.on(&barycentrics.inverse_w));
                    found.barycentrics[0].set_piece(lane, second);
                    found.barycentrics[1].set_piece(lane, third);
                }
            }
        });
        found
    }
}

#[cold]
fn blank<V: Varyings>() -> Box<dyn Any> {
    Box::new(V::blank())
}
