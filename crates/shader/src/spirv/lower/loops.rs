//! Loops. Short ones of a known length are unrolled, which makes their indices constant.

use std::rc::Rc;

use goldraster_base::limits;
use goldraster_core::Result;

use super::flow::Arrivals;
use super::item::{Item, Space};
use super::state::{DEMOTED, KILLED, Lowering};
use crate::ir::{PhiUpdate, Value};
use crate::source::Span;
use crate::spirv::analysis::Loop;
use crate::spirv::instruction::{Id, malformed};
use crate::spirv::module::Block;

/// A loop is unrolled if it has at most this many rounds, and all together about this size.
const UNROLLED_ROUNDS: usize = 32;
const UNROLLED_SIZE: usize = 4000;

impl<'a> Lowering<'a> {
    pub(super) fn repetition(
        &mut self,
        header: &'a Block<'a>,
        merge: Id,
        continuing: Id,
    ) -> Result<Option<Id>> {
        let arrivals = self.until(merge, |this| {
            if this.unroll(header, continuing)? { Ok(()) } else { this.repeat(header, continuing) }
        })?;
        self.rejoin(merge, arrivals)
    }

    /// Tells which lanes come back to the header.
    fn round(&mut self, header: &'a Block<'a>, continuing: Id) -> Result<Arrivals> {
        let body = |this: &mut Self| this.contents(header).and_then(|next| this.flow_on(next));
        self.until(header.label, |this| {
            if continuing == header.label {
                return body(this);
            }
            let next = this.construct(continuing, body)?;
            this.flow_on(next)
        })
    }

    /// Tries, and says whether all lanes left together and soon.
    fn unroll(&mut self, header: &'a Block<'a>, continuing: Id) -> Result<bool> {
        if self.rolled.contains(&header.label) {
            return Ok(false);
        }
        self.spend(self.slots.len() / 8)?;
        let checkpoint = self.builder.checkpoint();
        let slots = self.slots.snapshot();
        let jump = self.outermost_jump;
        let start = self.builder.len();
        let room = if start < limits::SPIRV_OPERATIONS / 16 { UNROLLED_SIZE } else { 0 };
        for _ in 0..=UNROLLED_ROUNDS {
            let back = self.round(header, continuing)?;
            if back.flag == Value::FALSE {
                return Ok(true);
            }
            if back.is_partial || self.builder.len() - start > room {
                break;
            }
        }
        self.builder.roll_back(checkpoint);
        // A malformed module may use one of them where it is not defined again.
        self.spend(self.items.len() / 8)?;
        self.items.retain(|_, item| item.words.iter().all(|word| word.node() < Some(start)));
        self.slots.restore(slots);
        self.outermost_jump = jump;
        self.rolled.insert(header.label);
        Ok(false)
    }

    fn repeat(&mut self, header: &'a Block<'a>, continuing: Id) -> Result<()> {
        let analysis = self.frame().analysis.clone();
        let facts =
            analysis.loops.get(&header.label).ok_or_else(|| malformed("a loop has no way in"))?;
        let carried = self.carried_slots(facts)?;
        let initial: Vec<_> = carried.iter().map(|&slot| self.slots[slot]).collect();
        let phis: Vec<_> = initial.iter().map(|&value| self.builder.phi(value)).collect();
        self.slots.set_all(carried.iter().copied(), &phis);
        let running = self.builder.phi(self.slots.mask());
        let number = self.loop_functions.len() as u32;
        self.loop_functions.push(self.module.name(self.frame().function.id));
        self.builder.begin_loop(running, Span { start: number, end: number });
        self.slots.enter(running);
        self.open_loops += 1;

        let killed = self.slots[KILLED];
        let back = self.round(header, continuing)?;
        let mut staying = self.builder.within(running, back.flag);
        if self.slots[KILLED] != killed {
            staying = self.builder.and_not(staying, self.slots[KILLED]);
        }
        let finals: Vec<_> = carried.iter().map(|&slot| self.slots[slot]).collect();
        let update = |(&phi, &value)| PhiUpdate { phi, mask: running, value };
        let mut updates: Vec<_> = phis.iter().zip(&finals).map(update).collect();
        updates.push(PhiUpdate { phi: running, mask: Value::TRUE, value: staying });
        self.open_loops -= 1;
        self.slots.leave();
        self.builder.update_phis(updates);
        self.builder.end_loop(running);

        for at in (0..carried.len()).filter(|&at| finals[at] == phis[at]) {
            self.slots.set(carried[at], initial[at]);
        }
        facts.outliving.iter().for_each(|&id| self.read_back(id));
        Ok(())
    }

    /// Makes an id stand for what it was when each lane left.
    fn read_back(&mut self, id: Id) {
        let (Some(item), Some(slots)) = (self.items.get(&id), self.frame().kept.get(&id)) else {
            return;
        };
        let mut item = Item::clone(item);
        for (word, &kept) in item.words.iter_mut().zip(&self.slots[slots.clone()]) {
            if !self.builder.is_uniform(*word) {
                *word = kept;
            }
        }
        self.items.insert(id, Rc::new(item));
    }

    /// Those that outlive a round, and may change in it.
    fn carried_slots(&mut self, facts: &Loop) -> Result<Vec<usize>> {
        let frame = self.frame();
        let mut slots = vec![KILLED, DEMOTED];
        slots.extend(self.targets[frame.exit..].iter().map(|target| target.flag));
        slots.extend(frame.result.clone());
        for id in &facts.changed {
            if let Some(kept) = frame.kept.get(id) {
                slots.extend(kept.clone());
            } else if let Some(Item { ty, place: Some(place), .. }) =
                self.items.get(id).map(Rc::as_ref)
                && let Space::Slots = place.space
            {
                let reach = place.choices.iter().max().unwrap_or(&0) + ty.pointee()?.words;
                slots.extend((place.word..self.slots.len()).take(reach));
            }
        }
        self.spend(slots.len())?;
        slots.sort_unstable();
        slots.dedup();
        Ok(slots)
    }
}
