//! What a fragment closure is given: a batch of fragments, or one pixel.

use std::cell::{Cell, OnceCell};
use std::ops::Deref;

use glam::Vec4;

use super::inputs::{Inputs, Positions};
use super::outputs::{Colors, Outputs};
use crate::device::{Device, note_derivative};
use crate::lanes::{Floats, Ints, Mask, Vec4s, ones};
use crate::limits;
use crate::pipeline::varyings::Varyings;

/// A batch of fragments of one draw. It dereferences to their varyings, so `f.0` or `f.uv` reads
/// one, and `**f` all of them.
pub struct Fragment<'a, V: Varyings> {
    varyings: &'a V::Lanes,
    inputs: &'a Inputs<'a>,
    discarded: Cell<u64>,
    depth: &'a Cell<Option<Floats>>,
    sample_mask: &'a Cell<Option<Ints>>,
}

impl<V: Varyings> Fragment<'_, V> {
    /// The pixel's centre, or the sample that is shaded, from the target's top-left corner; its
    /// depth; and 1 / w.
    #[inline(always)]
    pub fn position(&self) -> Vec4s {
        let Positions { x, y, depth, inverse_w, .. } = &self.inputs.positions();
        Vec4s::new(x.floats(), y.floats(), depth.floats(), inverse_w.floats())
    }

    /// Whether the primitive shows its front. Lines and points always do.
    #[inline(always)]
    pub fn is_front(&self) -> Mask {
        Mask::from_bits(self.inputs.front())
    }

    /// The device that is drawing.
    #[inline(always)]
    pub fn device(&self) -> &Device {
        self.inputs.device()
    }

    /// The number of the sample that is shaded, under [`State::sample_shading`](crate::State).
    #[inline(always)]
    pub fn sample_index(&self) -> usize {
        self.inputs.sample_index()
    }

    /// A bit for each sample that a fragment covers, whether or not it passes the depth test.
    #[inline(always)]
    pub fn sample_mask(&self) -> Ints {
        self.inputs.sample_mask()
    }

    /// Keeps only the samples that have a bit in `mask`. The draw's [`State`](crate::State) must
    /// have `discards` set.
    #[inline(always)]
    pub fn set_sample_mask(&self, mask: impl Into<Ints>) {
        self.sample_mask.set(Some(mask.into()));
    }

    /// Drops the fragments where `mask` is true. The draw's [`State`](crate::State) must have
    /// `discards` set.
    #[inline(always)]
    pub fn discard(&self, mask: Mask) {
        self.discarded.set(self.discarded.get() | mask.to_bits());
    }

    /// Replaces the fragments' depth, which is held within the depth range and serves all of a
    /// pixel's samples. The draw's [`State`](crate::State) must have `sets_depth` set.
    #[inline(always)]
    pub fn set_depth(&self, depth: impl Into<Floats>) {
        self.depth.set(Some(depth.into()));
    }

    #[inline(always)]
    pub(in crate::pipeline) fn shade<C: Colors<Vec4s>>(
        inputs: &Inputs,
        outputs: &mut Outputs,
        closure: &impl Fn(&Fragment<V>) -> C,
    ) {
        let varyings = &*inputs.lanes::<V>();
        let depth = Cell::from_mut(&mut outputs.depth);
        let sample_mask = Cell::from_mut(&mut outputs.sample_mask);
        let fragment = Fragment { varyings, inputs, discarded: Cell::new(0), depth, sample_mask };
        (*closure)(&fragment).store(&mut outputs.colors);
        outputs.discarded = fragment.discarded.get();
    }
}

impl<V: Varyings> Deref for Fragment<'_, V> {
    type Target = V::Lanes;

    #[inline(always)]
    fn deref(&self) -> &V::Lanes {
        self.varyings
    }
}

/// One fragment, for closures written in plain glam. It dereferences to its varyings.
pub struct Pixel<'a, V> {
    varyings: V,
    inputs: &'a Inputs<'a>,
    positions: &'a OnceCell<Positions>,
    lane: usize,
    discarded: Cell<bool>,
    depth: Cell<Option<f32>>,
    sample_mask: Cell<Option<u32>>,
}

impl<V: Varyings> Pixel<'_, V> {
    /// The pixel's centre, or the sample that is shaded, from the target's top-left corner; its
    /// depth; and 1 / w.
    pub fn position(&self) -> Vec4 {
        let Positions { x, y, depth, inverse_w, .. } =
            self.positions.get_or_init(|| self.inputs.positions());
        Vec4::from_array([x, y, depth, inverse_w].map(|row| row.lane(self.lane)))
    }

    /// Whether the primitive shows its front. Lines and points always do.
    pub fn is_front(&self) -> bool {
        self.inputs.front() >> self.lane & 1 == 1
    }

    /// As [`Fragment::sample_index`].
    pub fn sample_index(&self) -> usize {
        self.inputs.sample_index()
    }

    /// As [`Fragment::sample_mask`].
    pub fn sample_mask(&self) -> u32 {
        self.inputs.sample_mask().0[self.lane] as u32
    }

    /// As [`Fragment::set_sample_mask`].
    pub fn set_sample_mask(&self, mask: u32) {
        self.sample_mask.set(Some(mask));
    }

    /// Drops the fragment. The draw's [`State`](crate::State) must have `discards` set.
    pub fn discard(&self) {
        self.discarded.set(true);
    }

    /// Replaces the fragment's depth, as [`Fragment::set_depth`] does.
    pub fn set_depth(&self, depth: f32) {
        self.depth.set(Some(depth));
    }

    /// The varyings' change from the left pixel to the right one of the 2×2 quad.
    pub fn ddx(&self) -> V {
        self.difference_across(1)
    }

    /// The varyings' change from the upper pixel to the lower one of the 2×2 quad.
    pub fn ddy(&self) -> V {
        self.difference_across(2)
    }

    fn difference_across(&self, step: usize) -> V {
        note_derivative();
        let own = [self.lane | step, self.lane & !step];
        let [to, from] =
            self.inputs.device().model().map_or(own, |gpu| gpu.derivative_lanes(self.lane, step));
        self.inputs.load(|word, row| match V::FLAT >> word & 1 {
            0 => row.lane(to) - row.lane(from),
            _ => 0.0,
        })
    }

    pub(in crate::pipeline) fn shade<C: Colors<Vec4>>(
        inputs: &Inputs,
        outputs: &mut Outputs,
        closure: &impl Fn(&Pixel<V>) -> C,
    ) {
        let positions = &OnceCell::new();
        let mut colors = [Vec4::ZERO; limits::COLOR_TARGETS];
        for lane in ones(inputs.covered()) {
            let varyings = inputs.load(|_, row| row.lane(lane));
            let (discarded, depth, sample_mask) = Default::default();
            let pixel = Pixel { varyings, inputs, positions, lane, discarded, depth, sample_mask };
            closure(&pixel).store(&mut colors);
            for (Vec4s { x, y, z, w }, color) in outputs.colors.iter_mut().zip(&colors[..C::COUNT])
            {
                [x.0[lane], y.0[lane], z.0[lane], w.0[lane]] = color.to_array();
            }
            outputs.discarded |= u64::from(pixel.discarded.get()) << lane;
            if let Some(depth) = pixel.depth.get() {
                outputs.depth.get_or_insert_with(|| inputs.positions().depth.floats()).0[lane] =
                    depth;
            }
            if let Some(mask) = pixel.sample_mask.get() {
                outputs.sample_mask.get_or_insert(Ints::splat(-1)).0[lane] = mask as i32;
            }
        }
    }
}

impl<V> Deref for Pixel<'_, V> {
    type Target = V;

    fn deref(&self) -> &V {
        &self.varyings
    }
}
