//! Loops. Short ones of a known length are unrolled, which makes their indices constant.

use goldraster_base::limits;
use goldraster_core::Result;

use super::place::Space;
use super::state::{DISCARDED, Effects, Frame, Lowering};
use crate::glsl::tree::Loop;
use crate::ir::{PhiUpdate, Value};

/// A loop is unrolled if it has at most this many rounds, and all together about this size.
const UNROLLED_ROUNDS: usize = 16;
const UNROLLED_SIZE: usize = 2000;

/// A slot that outlives a round, and may change in it.
struct Carried {
    slot: usize,
    /// Whether its variable ends with the loop.
    is_own: bool,
}

impl Lowering<'_> {
    pub(super) fn repetition(&mut self, repetition: &Loop) -> Result<()> {
        let effects = self.effects_of_loop(repetition)?;
        let outer = self.frame;
        let stopped = self.slots.push(&[Value::FALSE; 2]).start;
        let returned = self.slots[outer.returned];
        self.frame = Frame { stopped, skipping: stopped + 1, ..outer };
        let branches = self.slots.open_branches();
        let mut goes_on = if repetition.tests_first {
            self.value(&repetition.condition)?[0]
        } else {
            Value::TRUE
        };
        for _ in 0..self.rounds_to_unroll(repetition, goes_on, &effects)? {
            if goes_on != Value::TRUE {
                break;
            }
            goes_on = self.round(repetition)?;
        }
        if goes_on != Value::FALSE {
            self.repeat(repetition, goes_on, &effects)?;
        }
        self.slots.truncate(stopped);
        self.close_to(branches)?;
        self.frame = outer;
        if self.slots[outer.returned] != returned {
            for flag in [outer.stopped, outer.skipping] {
                self.slots.set(flag, self.slots[outer.returned]);
            }
        }
        Ok(())
    }

    /// The body, the step and the condition. It may leave a branch open, of the lanes that stay.
    fn round(&mut self, repetition: &Loop) -> Result<Value> {
        let stopped = self.slots[self.frame.stopped];
        self.slots.set(self.frame.skipping, Value::FALSE);
        self.statement(&repetition.body)?;
        match self.slots[self.frame.stopped] {
            Value::TRUE => return Ok(Value::FALSE),
            flag if flag != stopped => self.open_unless(flag),
            _ => {}
        }
        self.step(repetition)
    }

    fn step(&mut self, repetition: &Loop) -> Result<Value> {
        repetition.step.iter().try_for_each(|step| self.value(step).map(drop))?;
        Ok(self.value(&repetition.condition)?[0])
    }

    /// Tries the step and the condition by themselves, on no lane.
    fn rounds_to_unroll(
        &mut self,
        repetition: &Loop,
        mut goes_on: Value,
        effects: &Effects,
    ) -> Result<usize> {
        let is_roomy = self.builder.len() < limits::SHADER_OPERATIONS / 8;
        let most =
            if is_roomy { UNROLLED_ROUNDS.min(UNROLLED_SIZE / effects.size.max(1)) } else { 0 };
        let mut rounds = 0;
        self.builder.begin_if(Value::FALSE);
        self.slots.enter(Value::FALSE);
        while goes_on == Value::TRUE && rounds < most && repetition.condition.is_simple {
            goes_on = self.step(repetition)?;
            rounds += 1;
        }
        self.slots.leave();
        self.builder.end_if();
        Ok(if goes_on == Value::FALSE { rounds } else { 0 })
    }

    fn repeat(&mut self, repetition: &Loop, goes_on: Value, effects: &Effects) -> Result<()> {
        let carried = self.carried_slots(repetition, effects);
        let mut phis = Vec::new();
        for &Carried { slot, .. } in &carried {
            let phi = self.builder.phi(self.slots[slot]);
            self.slots.set(slot, phi);
            phis.push(phi);
        }
        self.slots.set(self.frame.stopped, Value::FALSE);
        let first = self.builder.and(self.slots.mask(), goes_on);
        let running = self.builder.phi(first);
        self.builder.begin_loop(running, repetition.span);
        self.slots.enter(running);

        let branches = self.slots.open_branches();
        let slots = self.slots.len();
        let goes_on = self.round(repetition)?;
        let mut staying = self.builder.and(self.slots.mask(), goes_on);
        if self.slots.open_branches() > branches {
            // The condition was inside the branch that the round left open.
            staying = self.slots.mask();
            self.slots.truncate(slots);
            self.slots.set(self.frame.skipping, goes_on);
            self.close_to(branches)?;
            staying = self.builder.and(staying, self.slots[self.frame.skipping]);
        }
        if effects.discards {
            staying = self.builder.and_not(staying, self.slots[DISCARDED]);
        }
        // Lanes that have left never see the loop's own variables again. If those go on counting,
        // all lanes keep the same index, which is quicker to look up.
        let update = |(&Carried { slot, is_own }, phi)| {
            let mask = if is_own { Value::TRUE } else { running };
            PhiUpdate { phi, mask, value: self.slots[slot] }
        };
        let mut updates: Vec<_> = carried.iter().zip(phis).map(update).collect();
        updates.push(PhiUpdate { phi: running, mask: Value::TRUE, value: staying });
        self.slots.leave();
        self.builder.update_phis(updates);
        self.builder.end_loop(running);
        Ok(())
    }

    fn carried_slots(&self, repetition: &Loop, effects: &Effects) -> Vec<Carried> {
        let mut carried = Vec::new();
        let mut add = |first: usize, count: usize, is_own| {
            carried.extend((first..first + count).map(|slot| Carried { slot, is_own }));
        };
        for &variable in &effects.writes {
            let place = &self.places[variable];
            if place.space == Space::Slots {
                let words = self.unit.variables[variable].ty.words();
                add(place.word, words, repetition.own.contains(&variable));
            }
        }
        if effects.returns {
            add(self.frame.returned, 1 + self.frame.result_words, false);
        }
        if effects.discards {
            add(DISCARDED, 1, false);
        }
        carried
    }
}
