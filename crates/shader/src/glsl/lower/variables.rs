//! Declares variables, and reads and writes their parts.

use goldraster_core::Result;

use super::place::{Place, Space, zeros};
use super::state::Lowering;
use crate::glsl::tree::{Expression, Form, Variable};
use crate::ir::{Op, Type, Value};

/// An array of more words is kept in memory, where an index costs the same whatever its size.
const LARGE_ARRAY: usize = 32;

impl Lowering<'_> {
    /// Gives a variable its place. Without a value, it starts at zero.
    pub(super) fn declare(&mut self, variable: usize, value: Option<Vec<Value>>) -> Result<()> {
        let Variable { name, ty, span, .. } = &self.unit.variables[variable];
        let value = value.unwrap_or_else(|| {
            let here = std::mem::replace(&mut self.span, *span);
            let cause = format!("`{name}`, where nothing has been written to it");
            let unwritten = self.mark(zeros(ty), &[Value::TRUE], &cause);
            self.span = here;
            unwritten
        });
        self.spend(value.len())?;
        if ty.has_array() && value.len() > LARGE_ARRAY {
            self.places[variable] = Place::at(Space::Memory, self.memory);
            for word in value {
                let word = self.as_stored(word);
                self.builder.store(self.memory, Value::ZERO, word, Value::TRUE);
                self.memory += 1;
            }
            self.most_memory = self.most_memory.max(self.memory);
            return self.within_numbers(self.memory, *span, "arrays");
        }
        self.places[variable] = Place::at(Space::Slots, self.slots.push(&value).start);
        Ok(())
    }

    /// Where an expression's value is. One that is no variable gets slots until the block ends.
    pub(super) fn place(&mut self, expression: &Expression) -> Result<Place> {
        if let Form::Variable(variable) = expression.form {
            self.is_used[variable] = true;
            return Ok(self.places[variable].clone());
        }
        if !expression.is_part() {
            let value = self.value(expression)?;
            return Ok(Place::at(Space::Slots, self.slots.push(&value).start));
        }
        let whole = &expression.operands[0];
        let mut place = self.nested(|lowering| lowering.place(whole))?;
        match &expression.form {
            Form::Field(word) => place.word += word,
            Form::Swizzle(picked) => {
                place.swizzle =
                    Some(picked.iter().map(|&at| place.component(at) - place.word).collect());
            }
            _ => {
                let index = self.value(&expression.operands[1])?[0];
                let stride = expression.ty.words();
                self.index(&mut place, index, whole.ty.words() / stride, stride);
            }
        }
        Ok(place)
    }

    /// An index that is out of range picks the nearest element.
    fn index(&mut self, place: &mut Place, mut index: Value, mut length: usize, stride: usize) {
        let int = |number: usize| Value::int(number as i32);
        let is_out_of_range = self.is_out_of_range(index, length);
        place.is_out_of_range = self.builder.or(place.is_out_of_range, is_out_of_range);
        if let Some(index) = index.as_int() {
            place.word = place.component(index.clamp(0, length as i32 - 1) as usize * stride);
            place.swizzle = None;
            return;
        }
        if let Some(picked) = place.swizzle.take() {
            let asked = std::mem::replace(&mut index, int(picked[0]));
            for (before, &component) in picked[1..].iter().enumerate() {
                let is_later = self.builder.op(Op::IntLess, &[int(before), asked]);
                index = self.builder.select(is_later, int(component), index);
            }
            length = picked.into_iter().max().unwrap_or(0) + 1;
        }
        place.offset =
            self.builder.op(Op::Offset, &[place.offset, index, int(length - 1), int(stride)]);
        if place.space == Space::Slots {
            let spread = |&first: &usize| (0..length).map(move |element| first + element * stride);
            place.choices = place.choices.iter().flat_map(spread).collect();
        }
    }

    pub(super) fn read(&mut self, place: &Place, ty: &Type) -> Result<Vec<Value>> {
        self.spend(ty.words() * place.choices.len())?;
        let read = |(index, scalar)| {
            let word = place.component(index);
            let stored = match place.space {
                Space::Uniforms => self.builder.uniform(word, place.offset),
                Space::Memory => self.builder.load(word, place.offset),
                Space::Slots => {
                    return place.choices[1..].iter().fold(self.slots[word], |others, &choice| {
                        let is_chosen = self.is_chosen(place, choice);
                        self.builder.select(is_chosen, self.slots[word + choice], others)
                    });
                }
            };
            self.as_scalar(stored, scalar)
        };
        let words = ty.scalars().into_iter().enumerate().map(read).collect();
        Ok(self.mark(words, &[place.is_out_of_range], "a read at an index out of range"))
    }

    pub(super) fn read_variable(&mut self, variable: usize) -> Result<Vec<Value>> {
        let Variable { ty, precision, .. } = &self.unit.variables[variable];
        let words = self.read(&self.places[variable].clone(), ty)?;
        Ok(self.held_at(*precision, words, ty))
    }

    pub(super) fn write(&mut self, place: &Place, value: &[Value]) -> Result<()> {
        self.spend(value.len() * place.choices.len())?;
        self.mark_everything(place.is_out_of_range, "a write at an index out of range");
        for (index, &new) in value.iter().enumerate() {
            let word = place.component(index);
            if place.space == Space::Memory {
                let new = self.as_stored(new);
                self.builder.store(word, place.offset, new, self.slots.mask());
                continue;
            }
            for &choice in &place.choices {
                let is_chosen = self.is_chosen(place, choice);
                let merged = self.builder.select(is_chosen, new, self.slots[word + choice]);
                self.slots.set(word + choice, merged);
            }
        }
        Ok(())
    }

    fn is_chosen(&mut self, place: &Place, choice: usize) -> Value {
        match place.choices.len() {
            1 => Value::TRUE,
            _ => self.builder.op(Op::IntEqual, &[place.offset, Value::int(choice as i32)]),
        }
    }

    fn as_stored(&mut self, word: Value) -> Value {
        if self.builder.is_mask(word) {
            self.builder.select(word, Value::int(1), Value::ZERO)
        } else {
            word
        }
    }
}
