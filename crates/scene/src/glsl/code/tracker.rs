//! Follows undefined values through the registers, as a memory sanitizer does, for `verify`.
//!
//! Whatever is computed from an undefined value is undefined: it may be NaN, which not even a
//! product with 0 or a clamp need remove. Only a selection that does not pick it leaves it behind.

use super::op::Class;
use super::{Bound, Op, Step};
use crate::lanes::{Floats, LANES, each, ones};
use crate::pipeline::whole_quads;

/// For each lane, the number of the site that made its value undefined, or 0 if it is defined.
#[derive(Clone, Copy)]
pub struct Taint(pub [u16; LANES]);

impl Taint {
    const NONE: Self = Self([0; LANES]);

    /// The lanes whose value is undefined.
    pub fn lanes(&self) -> u64 {
        self.0.iter().rev().fold(0, |bits, &site| bits << 1 | u64::from(site != 0))
    }

    /// Where both have a site, this one's is kept.
    fn or(self, other: Self) -> Self {
        Self(each!(lane => if self.0[lane] == 0 { other.0[lane] } else { self.0[lane] }))
    }

    fn only(self, lanes: u64) -> Self {
        Self(each!(lane => if lanes >> lane & 1 == 1 { self.0[lane] } else { 0 }))
    }

    /// A derivative is undefined if any lane of its quad is.
    fn across_quads(self) -> Self {
        let quads = self.0.as_chunks::<4>().0;
        Self(each!(lane => quads[lane / 4].into_iter().max().unwrap_or(0)))
    }
}

/// A taint for each register of one kind.
#[derive(Default)]
struct Shadow(Vec<Taint>);

impl Shadow {
    fn get(&self, register: impl Into<usize>) -> Taint {
        self.0.get(register.into()).copied().unwrap_or(Taint::NONE)
    }

    fn set(&mut self, register: impl Into<usize>, taint: Taint) {
        let register = register.into();
        self.0.resize(self.0.len().max(register + 1), Taint::NONE);
        self.0[register] = taint;
    }
}

pub(super) struct Tracker {
    rows: Shadow,
    masks: Shadow,
    memory: Shadow,
    /// The lanes that may have done anything, since a loop, a store or a discard hung on an
    /// undefined value.
    pub lost: Taint,
}

/// The machine, just before a step.
pub(super) struct Snapshot<'a> {
    pub rows: &'a [Floats],
    pub masks: &'a mut [u64],
    pub textures: &'a [Bound<'a>],
    /// The lanes that have been discarded.
    pub discarded: u64,
}

impl Tracker {
    pub fn new() -> Self {
        let empty = Shadow::default;
        Self { rows: empty(), masks: empty(), memory: empty(), lost: Taint::NONE }
    }

    /// Starts a batch. Its inputs, and what the prologue left, are defined.
    pub fn start(&mut self) {
        self.rows.0.clear();
        self.masks.0.clear();
        self.lost = Taint::NONE;
    }

    pub fn output(&self, row: usize) -> Taint {
        self.rows.get(row).or(self.lost)
    }

    /// Notes what the first of `steps` is about to do.
    #[inline(never)]
    pub fn follow(&mut self, steps: &[Step], machine: Snapshot) {
        let Some((step, later)) = steps.split_first() else { return };
        let [a, b, c, ..] = step.operands.map(usize::from);
        let out = usize::from(step.out);
        match step.op {
            Op::Undefined => {
                let own = Taint([step.immediate as u16; LANES]).only(machine.masks[b]);
                self.rows.set(out, self.rows.get(a).or(own));
            }
            Op::PartedQuads => {
                machine.masks[out] = whole_quads(!machine.masks[a] | machine.discarded);
                self.masks.set(out, Taint::NONE);
            }
            Op::HasMipmaps => {
                machine.masks[out] = machine.mipmapped(a);
                self.masks.set(out, Taint::NONE);
            }
            Op::Select => {
                let differing = machine.differing(b, c);
                let sides = [self.rows.get(b), self.rows.get(c)];
                self.rows.set(out, self.choice(a, &machine, sides, differing));
            }
            Op::Choose => {
                let differing = machine.masks[b] ^ machine.masks[c];
                let sides = [self.masks.get(b), self.masks.get(c)];
                self.masks.set(out, self.choice(a, &machine, sides, differing));
            }
            Op::CopyMask => self.masks.set(out, self.masks.get(a)),
            // A lane that is in doubt runs both sides of a branch, but no loop, and is kept.
            Op::Skip => machine.masks[a] |= self.masks.get(a).lanes(),
            Op::Loop | Op::Repeat | Op::Discard => {
                machine.masks[a] &= !self.masks.get(a).lanes();
                self.lost = self.lost.or(self.masks.get(a));
            }
            Op::Load => {
                let cell = |lane| self.memory.get(machine.address(step, lane)).0[lane];
                self.rows.set(out, self.rows.get(a).or(Taint(each!(lane => cell(lane)))));
            }
            Op::Store => self.store(step, &machine),
            Op::Sample => {
                let own = self.of_operands(step);
                let quads = if step.lookup().is_implicit() { machine.mipmapped(a) } else { 0 };
                let taint = own.or(own.across_quads().only(quads));
                for channel in later.iter().take_while(|step| step.op == Op::Channel) {
                    self.rows.set(channel.out, taint);
                }
            }
            Op::Ddx | Op::Ddy => self.rows.set(out, self.rows.get(a).across_quads()),
            op => match op.class() {
                Class::Row => self.rows.set(out, self.of_operands(step)),
                Class::Mask => self.masks.set(out, self.of_operands(step)),
                Class::Nowhere => {}
            },
        }
    }

    /// Operands that a step lacks name row 0, which is never tainted.
    fn of_operands(&self, step: &Step) -> Taint {
        step.operands.iter().fold(Taint::NONE, |all, &row| all.or(self.rows.get(row)))
    }

    /// A choice by an undefined mask is undefined, unless its two sides agree.
    fn choice(&self, mask: usize, machine: &Snapshot, sides: [Taint; 2], differing: u64) -> Taint {
        let [then, otherwise] = sides;
        let bits = machine.masks[mask];
        let in_doubt = self.masks.get(mask).only(differing | then.lanes() | otherwise.lanes());
        in_doubt.or(then.only(bits)).or(otherwise.only(!bits))
    }

    fn store(&mut self, step: &Step, machine: &Snapshot) {
        let [offset, value, mask, ..] = step.operands;
        let doubt = self.masks.get(mask);
        let storing = machine.masks[usize::from(mask)] | doubt.lanes();
        self.lost = self.lost.or(self.rows.get(offset).only(storing));
        let taint = doubt.or(self.rows.get(value));
        for lane in ones(storing) {
            let address = machine.address(step, lane);
            let mut cell = self.memory.get(address);
            cell.0[lane] = taint.0[lane];
            self.memory.set(address, cell);
        }
    }
}

impl Snapshot<'_> {
    fn word(&self, row: usize, lane: usize) -> usize {
        self.rows[row].0[lane].to_bits() as usize
    }

    fn lanes_where(&self, holds: impl Fn(usize) -> bool) -> u64 {
        (0..LANES).fold(0, |bits, lane| bits | u64::from(holds(lane)) << lane)
    }

    fn differing(&self, a: usize, b: usize) -> u64 {
        self.lanes_where(|lane| self.word(a, lane) != self.word(b, lane))
    }

    /// The lanes whose sampler, in this row, reads a texture that has mipmaps.
    fn mipmapped(&self, samplers: usize) -> u64 {
        let texture = |lane| self.textures.get(self.word(samplers, lane));
        self.lanes_where(|lane| texture(lane).is_some_and(Bound::takes_derivatives))
    }

    /// Where a load or store goes. Lanes that nothing reads may hold any offset.
    fn address(&self, step: &Step, lane: usize) -> usize {
        let offset = self.word(step.operands[0].into(), lane);
        step.immediate as usize + offset.min(crate::limits::SHADER_NUMBERS)
    }
}
