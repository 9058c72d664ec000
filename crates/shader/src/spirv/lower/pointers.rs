//! Variables of one invocation, and pointers to the parts of any variable.

use std::rc::Rc;

use goldraster_base::limits;
use goldraster_core::Result;

use super::item::{ELEMENT, Item, OFFSET, Place, Space};
use super::state::Lowering;
use crate::ir::{Op, Value};
use crate::spirv::instruction::{Id, first, malformed, too_large, unsupported};
use crate::spirv::types::{Kind, Sequence, Type};

/// An array of more words is kept in memory, where an index costs the same whatever its size.
const LARGE_ARRAY: usize = 32;

/// A word beyond the end of everything. A few such still add up within 32 bits.
pub const BEYOND: usize = 1 << 28;

impl Lowering<'_> {
    pub(super) fn initial_value(
        &mut self,
        ty: &Type,
        initializer: Option<Id>,
    ) -> Result<Vec<Value>> {
        let Some(initializer) = initializer else { return self.zeros(ty) };
        self.unfold(ty)?;
        let words = self.item(initializer)?.words.clone();
        if words.len() == ty.words {
            Ok(words)
        } else {
            Err(malformed("an initializer has the wrong type"))
        }
    }

    pub(super) fn private_variable(
        &mut self,
        ty: &Rc<Type>,
        initializer: Option<Id>,
    ) -> Result<Item> {
        let pointee = ty.pointee()?;
        if matches!(pointee.innermost().kind, Kind::Image(_) | Kind::Sampler | Kind::Pointer(..)) {
            return Err(unsupported("a variable that holds an image, a sampler or a pointer"));
        }
        let initial = self.initial_value(pointee, initializer)?;
        if !has_large_array(pointee) {
            return Ok(Item::handle(ty, Space::Slots, self.slots.push(&initial).start));
        }
        let start = self.memory;
        self.memory += initial.len();
        self.most_memory = self.most_memory.max(self.memory);
        if self.memory > limits::SHADER_NUMBERS {
            return Err(too_large("numbers in its arrays", limits::SHADER_NUMBERS));
        }
        for (word, value) in (start..).zip(initial) {
            let value = self.as_stored(value);
            self.builder.store(word, Value::ZERO, value, Value::TRUE);
        }
        Ok(Item::handle(ty, Space::Memory { end: self.memory }, start))
    }

    pub(super) fn access_chain(&mut self, result: &Rc<Type>, operands: &[u32]) -> Result<Item> {
        let base = self.item(first::<1>(operands)?[0])?;
        let mut place = base.place()?.clone();
        let mut words = base.words.clone();
        let mut ty = base.ty.pointee()?;
        for &index in &operands[1..] {
            if let Kind::Struct(members) = &ty.kind {
                let member = members.get(self.constant(index)? as usize);
                let member = member.ok_or_else(|| malformed("a struct has no such member"))?;
                place.advance(if place.space.has_layout() { member.offset() } else { member.word });
                place.layout = member.layout();
                ty = &member.ty;
                continue;
            }
            let all = ty.sequence().ok_or_else(|| malformed("a scalar is indexed"))?;
            let index = self.number(index)?;
            match place.space {
                Space::Opaque(descriptor) | Space::Buffers(descriptor) => {
                    let length = Value::Word(all.length as u32);
                    let outer = self.builder.op(Op::IntMultiply, &[words[ELEMENT], length]);
                    words[ELEMENT] = self.builder.op(Op::IntAdd, &[outer, index]);
                    if let (Space::Buffers(_), Kind::Struct(_)) = (place.space, &all.element.kind) {
                        place.space = Space::Buffer(descriptor);
                    }
                }
                space => {
                    let stride = if space.has_layout() {
                        ty.stride(place.layout)
                    } else {
                        all.element.words
                    };
                    self.index(&mut place, &mut words[OFFSET], index, all, stride)?;
                }
            }
            ty = &all.element;
        }
        if result.pointee()?.words != ty.words {
            return Err(malformed("an access chain has the wrong type"));
        }
        Ok(Item { ty: result.clone(), words, place: Some(place) })
    }

    fn index(
        &mut self,
        place: &mut Place,
        offset: &mut Value,
        index: Value,
        all: &Sequence,
        stride: usize,
    ) -> Result<()> {
        let length = all.length;
        if let Value::Word(index) = index {
            let is_inside = (index as usize) < length || place.space.has_layout();
            place.advance(if is_inside { stride.saturating_mul(index as usize) } else { BEYOND });
            return Ok(());
        }
        let is_scalar = matches!(all.element.kind, Kind::Scalar(_));
        let stride = stride.clamp(1, BEYOND);
        let [most, step] = [BEYOND.div_ceil(stride), stride].map(|it| Value::Word(it as u32));
        *offset = match (*offset, stride) {
            // Nothing more is added to it, so it cannot wrap round.
            (Value::ZERO, 1) if is_scalar => index,
            _ => self.builder.op(Op::Index, &[*offset, index, most, step]),
        };
        if let Space::Slots = place.space {
            self.spend(place.choices.len().saturating_mul(length))?;
            let spread = |&first: &usize| (0..length).map(move |element| first + element * stride);
            place.choices = place.choices.iter().flat_map(spread).collect();
        }
        Ok(())
    }
}

impl Place {
    fn advance(&mut self, words: usize) {
        self.word = self.word.saturating_add(words).min(BEYOND);
    }
}

fn has_large_array(ty: &Type) -> bool {
    ty.words > LARGE_ARRAY
        && match &ty.kind {
            Kind::Struct(members) => members.iter().any(|member| has_large_array(&member.ty)),
            _ => true,
        }
}
