//! Keeps a tape's values in vector registers. When those run out, the value that is needed last goes
//! back to its home.

use super::encode::{Encoder, Operand};
use super::tape::{Opcode, Place, Tape, Value};

pub fn emit(tape: &Tape, encoder: &mut Encoder) {
    let values = tape.values.as_slice();
    let mut last_uses: Vec<_> = (0..values.len()).collect();
    for (place, value) in values.iter().enumerate() {
        value.operands().iter().for_each(|&operand| last_uses[operand] = place);
    }
    let mut allocator = Allocator {
        holders: vec![None; encoder.registers()],
        is_at_home: values.iter().map(|value| value.opcode.is_none()).collect(),
        values,
        last_uses,
        encoder,
    };
    for (place, value) in values.iter().enumerate() {
        if let Some(opcode) = value.opcode {
            allocator.define(place, opcode);
        }
    }
}

struct Allocator<'a> {
    values: &'a [Value],
    last_uses: Vec<usize>,
    /// The value in each register.
    holders: Vec<Option<usize>>,
    is_at_home: Vec<bool>,
    encoder: &'a mut Encoder,
}

impl Allocator<'_> {
    fn define(&mut self, place: usize, opcode: Opcode) {
        let value = &self.values[place];
        let (&last, others) = value.operands().split_last().expect("each opcode has an operand");
        let mut firsts = [0; 2];
        for (register, &operand) in firsts.iter_mut().zip(others) {
            *register = self.fetch(operand, place);
        }
        let is_read_once = self.register_of(last).is_none() && self.last_uses[last] == place;
        let last = match self.values[last].home.filter(|_| is_read_once && opcode != Opcode::Select)
        {
            None | Some(Place::Mask(_)) => Operand::Register(self.fetch(last, place)),
            Some(home) => Operand::Memory(home),
        };
        let spare = self.release(place);
        let out = spare.unwrap_or_else(|| self.free_register(place));
        self.encoder.instruction(opcode, out, &firsts[..others.len()], last);
        self.holders[out] = Some(place);
        if value.is_stored {
            self.send_home(out);
        }
        self.release(place);
    }

    /// Frees the registers whose values nothing after `place` reads, and gives one of them.
    fn release(&mut self, place: usize) -> Option<usize> {
        let mut freed = None;
        for (register, holder) in self.holders.iter_mut().enumerate() {
            if holder.take_if(|value| self.last_uses[*value] <= place).is_some() {
                freed = Some(register);
            }
        }
        freed
    }

    fn register_of(&self, value: usize) -> Option<usize> {
        self.holders.iter().position(|&holder| holder == Some(value))
    }

    /// The register of an operand of the instruction at `place`.
    fn fetch(&mut self, value: usize, place: usize) -> usize {
        self.register_of(value).unwrap_or_else(|| {
            let register = self.free_register(place);
            self.encoder.load(register, self.values[value].home.expect("it was sent home"));
            self.holders[register] = Some(value);
            register
        })
    }

    fn free_register(&mut self, place: usize) -> usize {
        if let Some(free) = self.holders.iter().position(Option::is_none) {
            return free;
        }
        let wait = |register: &usize| {
            let value = self.holders[*register].filter(|&it| self.values[it].home.is_some())?;
            self.values[place..].iter().position(|later| later.operands().contains(&value))
        };
        // An operation's operands and inner values are far fewer than the registers.
        let register = (0..self.holders.len()).max_by_key(wait).expect("there are registers");
        self.send_home(register);
        self.holders[register] = None;
        register
    }

    fn send_home(&mut self, register: usize) {
        let value = self.holders[register].expect("the register is in use");
        if !std::mem::replace(&mut self.is_at_home[value], true) {
            self.encoder.store(self.values[value].home.expect("it has a home"), register);
        }
    }
}
