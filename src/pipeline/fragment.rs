//! What a fragment closure is given: a batch of fragments, or one pixel.

use std::cell::{Cell, OnceCell};
use std::ops::Deref;

use glam::Vec4;

use super::Varyings;
use super::interpolate::{Inputs, Row};
use crate::lanes::{Mask, Vec4s, note_derivative, ones, varied_pair};

/// What a fragment closure made of a batch.
pub(crate) struct Outputs {
    pub color: Vec4s,
    /// A bit for each lane.
    pub discarded: u64,
}

/// A batch of fragments of one draw. It dereferences to their varyings, so `f.0` or `f.uv` reads
/// one, and `**f` all of them.
pub struct Fragment<'a, V: Varyings> {
    varyings: V::Lanes,
    inputs: &'a Inputs<'a>,
    discarded: Cell<u64>,
}

impl<V: Varyings> Fragment<'_, V> {
    /// The pixel's centre from the target's top-left corner, its depth, and 1 / w.
    #[inline(always)]
    pub fn position(&self) -> Vec4s {
        Vec4::widen(&self.inputs.places())
    }

    /// Whether the primitive shows its front. Lines and points always do.
    #[inline(always)]
    pub fn is_front(&self) -> Mask {
        Mask::from_bits(self.inputs.front())
    }

    /// Drops the fragments where `mask` is true. The draw's [`State`](crate::State) must have
    /// `discards` set.
    #[inline(always)]
    pub fn discard(&self, mask: Mask) {
        self.discarded.set(self.discarded.get() | mask.to_bits());
    }

    #[inline(always)]
    pub(super) fn shade(
        inputs: &Inputs,
        outputs: &mut Outputs,
        closure: &impl Fn(&Fragment<V>) -> Vec4s,
    ) {
        let varyings = V::widen(&inputs.varyings[..V::WORDS]);
        let fragment = Fragment { varyings, inputs, discarded: Cell::new(0) };
        outputs.color = (*closure)(&fragment);
        outputs.discarded = fragment.discarded.get();
    }
}

impl<V: Varyings> Deref for Fragment<'_, V> {
    type Target = V::Lanes;

    #[inline(always)]
    fn deref(&self) -> &V::Lanes {
        &self.varyings
    }
}

/// One fragment, for closures written in plain glam. It dereferences to its varyings.
pub struct Pixel<'a, V> {
    varyings: V,
    inputs: &'a Inputs<'a>,
    places: &'a OnceCell<[Row; 6]>,
    lane: usize,
    discarded: Cell<bool>,
}

impl<V: Varyings> Pixel<'_, V> {
    /// The pixel's centre from the target's top-left corner, its depth, and 1 / w.
    pub fn position(&self) -> Vec4 {
        let places = self.places.get_or_init(|| self.inputs.places());
        Vec4::from_array(std::array::from_fn(|axis| places[axis].lane(self.lane)))
    }

    /// Whether the primitive shows its front. Lines and points always do.
    pub fn is_front(&self) -> bool {
        self.inputs.front() >> self.lane & 1 == 1
    }

    /// Drops the fragment. The draw's [`State`](crate::State) must have `discards` set.
    pub fn discard(&self) {
        self.discarded.set(true);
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
        let [to, from] = varied_pair(self.lane, step);
        self.inputs.load(|word, row| match V::FLAT >> word & 1 {
            0 => row.lane(to) - row.lane(from),
            _ => 0.0,
        })
    }

    pub(super) fn shade(
        inputs: &Inputs,
        outputs: &mut Outputs,
        closure: &impl Fn(&Pixel<V>) -> Vec4,
    ) {
        let Outputs { color: Vec4s { x, y, z, w }, discarded } = outputs;
        *discarded = 0;
        let places = &OnceCell::new();
        for lane in ones(inputs.covered()) {
            let varyings = inputs.load(|_, row| row.lane(lane));
            let pixel = Pixel { varyings, inputs, places, lane, discarded: Cell::new(false) };
            [x.0[lane], y.0[lane], z.0[lane], w.0[lane]] = closure(&pixel).into();
            *discarded |= u64::from(pixel.discarded.get()) << lane;
        }
    }
}

impl<V> Deref for Pixel<'_, V> {
    type Target = V;

    fn deref(&self) -> &V {
        &self.varyings
    }
}
