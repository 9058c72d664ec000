//! Loops. Short ones of a known length are unrolled, which makes their indices constant.

use super::effects::Effects;
use super::places::Space;
use super::{DISCARDED, Frame, Lowering};
use crate::Result;
use crate::glsl::code::Value;
use crate::glsl::tree::Loop;
use crate::limits;

/// A loop is unrolled if it has at most this many rounds, and all together about this size.
const UNROLLED_ROUNDS: usize = 16;
const UNROLLED_SIZE: usize = 2000;

impl Lowering<'_> {
    pub(super) fn repetition(&mut self, repetition: &Loop) -> Result<()> {
        let effects = self.effects_of_loop(repetition)?;
        let (outer, stopped) = (self.frame, self.push(&[Value::FALSE; 2]));
        let returned = self.slots[outer.returned];
        self.frame = Frame { stopped, skipping: stopped + 1, ..outer };
        let branches = self.branches.len();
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
                self.set(flag, self.slots[outer.returned]);
            }
        }
        Ok(())
    }

    /// The body, the step and the condition. It may leave a branch open, of the lanes that stay.
    fn round(&mut self, repetition: &Loop) -> Result<Value> {
        let stopped = self.slots[self.frame.stopped];
        self.set(self.frame.skipping, Value::FALSE);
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
        let is_roomy = self.code.len() < limits::SHADER_OPERATIONS / 8;
        let most =
            if is_roomy { UNROLLED_ROUNDS.min(UNROLLED_SIZE / effects.size.max(1)) } else { 0 };
        let mut rounds = 0;
        self.code.open_branch(Value::FALSE);
        self.enter(Value::FALSE);
        while goes_on == Value::TRUE && rounds < most && repetition.condition.is_simple {
            goes_on = self.step(repetition)?;
            rounds += 1;
        }
        self.leave();
        self.code.close_branch();
        Ok(if goes_on == Value::FALSE { rounds } else { 0 })
    }

    fn repeat(&mut self, repetition: &Loop, goes_on: Value, effects: &Effects) -> Result<()> {
        let changing = self.changing_slots(repetition, effects);
        for &(slot, _) in &changing {
            let variable = self.code.variable(self.slots[slot]);
            self.set(slot, variable);
        }
        self.set(self.frame.stopped, Value::FALSE);
        let first = self.code.and(self.mask(), goes_on);
        let running = self.code.variable(first);
        self.code.open_loop(running, repetition.span);
        self.enter(running);

        let (branches, slots) = (self.branches.len(), self.slots.len());
        let goes_on = self.round(repetition)?;
        let mut staying = self.code.and(self.mask(), goes_on);
        if self.branches.len() > branches {
            // The condition was inside the branch that the round left open.
            staying = self.mask();
            self.slots.truncate(slots);
            self.set(self.frame.skipping, goes_on);
            self.close_to(branches)?;
            staying = self.code.and(staying, self.slots[self.frame.skipping]);
        }
        if effects.discards {
            staying = self.code.and_not(staying, self.slots[DISCARDED]);
        }
        // Lanes that have left never see the loop's own variables again. If those go on counting,
        // all lanes keep the same index, which is quicker to look up.
        let change = |&(slot, is_own): &(usize, bool)| {
            (slot, if is_own { Value::TRUE } else { running }, self.slots[slot])
        };
        let changes: Vec<_> = changing.iter().map(change).collect();
        self.leave();
        let mut changes: Vec<_> =
            changes.into_iter().map(|(slot, mask, new)| [self.slots[slot], mask, new]).collect();
        changes.push([running, Value::TRUE, staying]);
        self.code.carry(changes);
        self.code.close_loop(running);
        Ok(())
    }

    /// The slots that outlive a round and may change in it, and whether each is the loop's own.
    fn changing_slots(&self, repetition: &Loop, effects: &Effects) -> Vec<(usize, bool)> {
        let mut slots = Vec::new();
        for &variable in
            effects.writes.iter().filter(|&&variable| self.homes[variable].space == Space::Slots)
        {
            let (first, words) =
                (self.homes[variable].word, self.unit.variables[variable].ty.words());
            slots.extend(
                (first..first + words).map(|slot| (slot, repetition.own.contains(&variable))),
            );
        }
        let Frame { returned, result_words, .. } = self.frame;
        slots.extend(
            (returned..=returned + result_words)
                .filter(|_| effects.returns)
                .map(|slot| (slot, false)),
        );
        slots.extend(effects.discards.then_some((DISCARDED, false)));
        slots
    }
}
