//! Reads and writes at an offset for each lane. Offsets are in range, except in lanes that nothing
//! reads, and those are held within it.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};
use goldraster_core::lanes::{Floats, LANES, ones};

use super::code::Address;
use crate::ir::kernels::Registers;
use crate::ir::meaning::{Machine, REGISTERS, Register, STRIP, for_strips};

impl<S: Simd> Registers<'_, S, REGISTERS> {
    #[inline(always)]
    pub(super) fn read_uniform(&mut self, out: Register, address: Address, uniforms: &[u32]) {
        let words = uniforms.get(address.word as usize..).unwrap_or_default();
        let word = |offset: f32| {
            f32::from_bits(words.get(offset.to_bits() as usize).copied().unwrap_or(0))
        };
        match self.common_word(address.offset) {
            Some(offset) => self.splat(out, word(offset)),
            None => self.rows[usize::from(out)] = self.row(address.offset).map(word),
        }
    }

    #[inline(always)]
    pub(super) fn load(&mut self, out: Register, address: Address, memory: &[Floats]) {
        let memory = &memory[address.word as usize..];
        let row = |offset: f32| &memory[(offset.to_bits() as usize).min(memory.len() - 1)];
        let offsets = self.row(address.offset);
        self.rows[usize::from(out)] = match self.common_word(address.offset) {
            Some(offset) => *row(offset),
            None => Floats(std::array::from_fn(|lane| row(offsets.0[lane]).0[lane])),
        };
    }

    #[inline(always)]
    pub(super) fn store(
        &self,
        address: Address,
        value: Register,
        lanes: u64,
        memory: &mut [Floats],
    ) {
        let memory = &mut memory[address.word as usize..];
        let last = memory.len() - 1;
        let row = |offset: f32| (offset.to_bits() as usize).min(last);
        match self.common_word(address.offset) {
            Some(offset) => for_strips!(strip => {
                let old = &mut memory[row(offset)].0[strip * STRIP..][..STRIP];
                let mask = mask32x16::from_bitmask(self.simd, lanes >> (strip * STRIP));
                mask.select(self.get(value, strip), f32x16::from_slice(self.simd, old)).store_slice(old);
            }),
            None => {
                for lane in ones(lanes) {
                    let offset = self.row(address.offset).0[lane];
                    memory[row(offset)].0[lane] = self.row(value).0[lane];
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn splat(&mut self, out: Register, word: f32) {
        self.rows[usize::from(out)] = Floats::splat(word);
    }

    #[inline(always)]
    pub(super) fn fill(&mut self, out: Register, words: &[f32; LANES]) {
        for_strips!(strip => {
            self.set(out, strip, f32x16::from_slice(self.simd, &words[strip * STRIP..][..STRIP]));
        });
    }

    /// What a row holds, if all lanes have the same.
    #[inline(always)]
    pub(super) fn common_word(&self, row: Register) -> Option<f32> {
        let first = self.row(row).0[0];
        let mut differences = i32x16::splat(self.simd, 0);
        for_strips!(strip => {
            differences |= self.get(row, strip).bitcast::<i32x16<S>>() ^ first.to_bits() as i32;
        });
        differences.simd_eq(0).all_true().then_some(first)
    }
}
