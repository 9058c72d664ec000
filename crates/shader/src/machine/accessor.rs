//! What an access has at hand.

use std::sync::atomic::AtomicU32;

use goldraster_core::lanes::{Floats, LANES};
use goldraster_core::{Device, Vec4s};

use super::bindings::Binding;
use super::code::AccessStep;
use super::journal::Journal;
use crate::ir::Slot;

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
    /// Room for results, which may be given the registers of operands.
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

    /// Gives all lanes the same results.
    #[inline(always)]
    pub fn give_all(&mut self, words: [u32; 4]) {
        for (channel, word) in words.into_iter().enumerate() {
            if let Some(out) = self.channel(channel) {
                *out = [word; LANES];
            }
        }
    }

    /// Gives what is in `texel`.
    pub fn give_texel(&mut self) {
        self.device.vectorize(
            #[inline(always)]
            || {
                for (out, channel) in self.step.channels.iter().zip(self.texel.lists()) {
                    if let Some(out) = *out {
                        self.rows[usize::from(out)].0 = *channel;
                    }
                }
            },
        );
    }
}
