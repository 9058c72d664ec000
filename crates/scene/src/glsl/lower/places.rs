//! Where values are kept, and reading and writing parts of them.

use super::Lowering;
use crate::Result;
use crate::glsl::code::{Op, Value};
use crate::glsl::tree::{Expression, Form, Variable};
use crate::glsl::types::{Scalar, Type};

/// An array of more words is kept in memory, where an index costs the same whatever its size.
const LARGE_ARRAY: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Slots,
    Memory,
    Uniforms,
}

#[derive(Clone)]
pub struct Place {
    pub space: Space,
    pub word: usize,
    /// What indices that are not constant add to `word`.
    offset: Value,
    /// Every value that `offset` can have, for slots.
    choices: Vec<usize>,
    swizzle: Option<Vec<usize>>,
    /// Where one of its indices is out of range, if that is tracked.
    is_out_of_range: Value,
}

impl Place {
    pub fn at(space: Space, word: usize) -> Self {
        Self {
            space,
            word,
            offset: Value::ZERO,
            choices: vec![0],
            swizzle: None,
            is_out_of_range: Value::FALSE,
        }
    }

    fn component(&self, index: usize) -> usize {
        self.word + self.swizzle.as_ref().map_or(index, |picked| picked[index])
    }
}

pub fn zeros(ty: &Type) -> Vec<Value> {
    let zero = |scalar| if scalar == Scalar::Bool { Value::FALSE } else { Value::ZERO };
    ty.scalars().into_iter().map(zero).collect()
}

impl Lowering<'_> {
    /// Gives a variable a home. Without a value, it starts at zero.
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
            self.homes[variable] = Place::at(Space::Memory, self.memory);
            for word in value {
                let word = self.as_stored(word);
                self.code.store(self.memory, Value::ZERO, word, Value::TRUE);
                self.memory += 1;
            }
            self.most_memory = self.most_memory.max(self.memory);
            return self.within_numbers(self.memory, *span, "arrays");
        }
        self.homes[variable] = Place::at(Space::Slots, self.push(&value));
        Ok(())
    }

    /// Where an expression's value is. One that is no variable gets slots until the block ends.
    pub(super) fn place(&mut self, expression: &Expression) -> Result<Place> {
        if let Form::Variable(variable) = expression.form {
            self.is_used[variable] = true;
            return Ok(self.homes[variable].clone());
        }
        if !expression.is_part() {
            let value = self.value(expression)?;
            return Ok(Place::at(Space::Slots, self.push(&value)));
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
                let (index, stride) =
                    (self.value(&expression.operands[1])?[0], expression.ty.words());
                self.index(&mut place, index, whole.ty.words() / stride, stride);
            }
        }
        Ok(place)
    }

    /// An index that is out of range picks the nearest element.
    fn index(&mut self, place: &mut Place, mut index: Value, mut length: usize, stride: usize) {
        let int = |number: usize| Value::int(number as i32);
        let is_out_of_range = self.is_out_of_range(index, length);
        place.is_out_of_range = self.code.or(place.is_out_of_range, is_out_of_range);
        if let Some(index) = index.as_int() {
            place.word = place.component(index.clamp(0, length as i32 - 1) as usize * stride);
            place.swizzle = None;
            return;
        }
        if let Some(picked) = place.swizzle.take() {
            let asked = std::mem::replace(&mut index, int(picked[0]));
            for (before, &component) in picked[1..].iter().enumerate() {
                let is_later = self.code.op(Op::IntLess, &[int(before), asked]);
                index = self.code.select(is_later, int(component), index);
            }
            length = picked.into_iter().max().unwrap_or(0) + 1;
        }
        place.offset =
            self.code.op(Op::Offset, &[place.offset, index, int(length - 1), int(stride)]);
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
                Space::Uniforms => self.code.uniform(word, place.offset),
                Space::Memory => self.code.load(word, place.offset),
                Space::Slots => {
                    return place.choices[1..].iter().fold(self.slots[word], |others, &choice| {
                        let is_chosen = self.is_chosen(place, choice);
                        self.code.select(is_chosen, self.slots[word + choice], others)
                    });
                }
            };
            self.as_scalar(stored, scalar)
        };
        let words = ty.scalars().into_iter().enumerate().map(read).collect();
        Ok(self.mark(words, &[place.is_out_of_range], "a read at an index out of range"))
    }

    pub(super) fn write(&mut self, place: &Place, value: &[Value]) -> Result<()> {
        self.spend(value.len() * place.choices.len())?;
        self.mark_everything(place.is_out_of_range, "a write at an index out of range");
        for (index, &new) in value.iter().enumerate() {
            let word = place.component(index);
            if place.space == Space::Memory {
                let new = self.as_stored(new);
                self.code.store(word, place.offset, new, self.mask());
                continue;
            }
            for &choice in &place.choices {
                let is_chosen = self.is_chosen(place, choice);
                let merged = self.code.select(is_chosen, new, self.slots[word + choice]);
                self.set(word + choice, merged);
            }
        }
        Ok(())
    }

    fn is_chosen(&mut self, place: &Place, choice: usize) -> Value {
        match place.choices.len() {
            1 => Value::TRUE,
            _ => self.code.op(Op::IntEqual, &[place.offset, Value::int(choice as i32)]),
        }
    }

    fn as_stored(&mut self, word: Value) -> Value {
        if self.code.is_mask(word) {
            self.code.select(word, Value::int(1), Value::ZERO)
        } else {
            word
        }
    }
}
