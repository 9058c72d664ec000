//! What an access has at hand.

use std::sync::atomic::AtomicU32;

use goldraster_core::device::{Feature, Order};
use goldraster_core::lanes::{Floats, LANES, ones};
use goldraster_core::{Device, Vec4s};

use super::bindings::Binding;
use super::code::AccessStep;
use super::journal::Journal;
use crate::ir::{AtomicOp, Slot};

/// What the batches of a workgroup share. A draw has neither.
#[derive(Default)]
pub struct Shared<'a> {
    pub memory: &'a [AtomicU32],
    /// If they run before their turn.
    pub journal: Option<&'a mut Journal>,
}

pub(super) struct Accessor<'a> {
    pub device: &'a Device,
    pub bindings: &'a [Binding<'a>],
    pub workgroup: &'a [AtomicU32],
    pub journal: Option<&'a mut Journal>,
    pub step: &'a AccessStep,
    pub rows: &'a mut [Floats],
    /// Those that take part.
    pub lanes: u64,
    /// For the result of an access that gives a texel. Its `Channel` steps take it from there.
    pub texel: &'a mut Vec4s,
}

impl<'a> Accessor<'a> {
    #[inline(always)]
    pub fn binding(&self, slot: Slot) -> Binding<'a> {
        self.bindings.get(usize::from(slot)).copied().unwrap_or(Binding::Missing)
    }

    #[inline(always)]
    pub fn bits(&self, operand: usize) -> &[u32; LANES] {
        bytemuck::cast_ref(&self.rows[usize::from(self.step.operands[operand])])
    }

    /// Where a result goes, if anything reads it.
    #[inline(always)]
    pub fn channel(&mut self, channel: usize) -> Option<&mut [u32; LANES]> {
        Some(bytemuck::cast_mut(&mut self.rows[usize::from(self.step.channels[channel]?)]))
    }

    /// The `lanes` of an atomic, in the order of their turns.
    #[inline(always)]
    pub fn turns(&self, lanes: u64, op: AtomicOp) -> impl Iterator<Item = usize> + use<> {
        let exchanges = matches!(op, AtomicOp::Exchange | AtomicOp::CompareExchange);
        if exchanges || self.step.channels[0].is_some() {
            self.device.usage().note(Feature::Atomics);
        }
        let order = self.device.model().map_or(Order::Rising, |gpu| gpu.order);
        let lane = move |turn: usize| order.at(turn as u64, LANES as u64) as usize;
        let turns = match order {
            Order::Rising => lanes,
            _ => (0..LANES).fold(0, |turns, turn| turns | (lanes >> lane(turn) & 1) << turn),
        };
        ones(turns).map(lane)
    }

    /// Makes the texel's first channel the result.
    pub fn give_first_of_texel(&mut self) {
        if let Some(out) = self.step.channels[0] {
            self.rows[usize::from(out)] = self.texel.x;
        }
    }

    /// Gives all lanes the same results.
    #[inline(always)]
    pub fn give_all(&mut self, words: [u32; 4]) {
        for (channel, word) in words.into_iter().enumerate() {
            if let Some(out) = self.channel(channel) {
                *out = [word; LANES];
            }
        }
    }
}
