//! Loads and stores, in every space. What is out of range reads as zero, and is not written.

use goldraster_core::{LANES, Result};

use super::descriptors::Use;
use super::item::{Descriptor, ELEMENT, Item, OFFSET, Place, SAMPLER_ELEMENT, Space};
use super::pointers::BEYOND;
use super::state::Lowering;
use crate::ir::shader::{Input, ResourceKind};
use crate::ir::{Access, AtomicOp, Memory, Op, Scalar, Value};
use crate::spirv::instruction::{first, malformed};
use crate::spirv::types::{Kind, Type};

/// Lowers an access to some memory, from an offset.
type Accessing<'c, 'a> = dyn FnMut(&mut Lowering<'a>, Memory, Value) -> Vec<Value> + 'c;

impl<'a> Lowering<'a> {
    pub(super) fn load(&mut self, pointer: &Item) -> Result<Item> {
        let ty = pointer.ty.pointee()?;
        let place = pointer.place()?;
        let offset = pointer.words[OFFSET];
        let places = self.places(place, ty)?;
        let stored = match place.space {
            Space::Slots => return Ok(Item::value(ty, self.load_slots(place, offset, ty)?)),
            Space::Opaque(descriptor) => {
                let space = match ty.kind {
                    Kind::Image(image) if image.has_sampler => {
                        Space::Sampled { image: descriptor, sampler: descriptor }
                    }
                    _ => place.space,
                };
                let mut handle = Item::handle(ty, space, 0);
                handle.words[ELEMENT] = pointer.words[ELEMENT];
                handle.words[SAMPLER_ELEMENT] = pointer.words[ELEMENT];
                return Ok(handle);
            }
            Space::Memory { .. } if place.word >= BEYOND => vec![Value::ZERO; ty.words],
            Space::Memory { end } => {
                let is_inside = self.is_inside(place, offset, ty, end);
                let load = |word: usize| {
                    let value = self.builder.load(word.min(end - 1), offset);
                    self.builder.select(is_inside, value, Value::ZERO)
                };
                places.into_iter().map(load).collect()
            }
            Space::PushConstants => {
                places.iter().map(|&word| self.builder.uniform(word, offset)).collect()
            }
            Space::Texel(_) => self.update(pointer, AtomicOp::Or, [Value::ZERO; 2])?,
            _ => self.load_shared(pointer, &places)?,
        };
        let words = stored.into_iter().zip(ty.scalars()).map(|(word, scalar)| match scalar {
            Scalar::Bool => self.builder.op(Op::UintLess, &[Value::ZERO, word]),
            _ => word,
        });
        Ok(Item::value(ty, words.collect()))
    }

    fn load_slots(&mut self, place: &Place, offset: Value, ty: &Type) -> Result<Vec<Value>> {
        let mut words = ty.zeros();
        for (is_chosen, first) in self.choices(place, offset, ty)? {
            for (word, slot) in words.iter_mut().zip(first..) {
                *word = self.builder.select(is_chosen, self.slots[slot], *word);
            }
        }
        Ok(words)
    }

    fn load_shared(&mut self, pointer: &Item, places: &[usize]) -> Result<Vec<Value>> {
        let descriptor =
            if let Space::Buffer(it) = pointer.place()?.space { Some(it) } else { None };
        let is_constant = descriptor.is_some_and(|it| it.is_constant);
        if descriptor.is_some_and(|it| it.is_coherent) {
            self.note_outside_read(pointer)?;
        }
        self.with_memory(pointer, false, places.len(), &mut |this, memory, offset| {
            let read = |run: &[usize]| {
                let access = Access::Read { memory, word: run[0] as u32 };
                let words = match (is_constant, this.builder.is_uniform(offset)) {
                    (true, true) => this.builder.query(access, &[Value::TRUE, offset]),
                    (true, false) => this.builder.query(access, &[this.slots.mask(), offset]),
                    (false, _) => this.builder.access(access, &[this.slots.mask(), offset]),
                };
                words.into_iter().take(run.len())
            };
            runs(places).flat_map(read).collect()
        })
    }

    /// Notes a read that is meant to see what other workgroups write.
    pub(super) fn note_outside_read(&mut self, pointer: &Item) -> Result<()> {
        let may_change = match pointer.place()?.space {
            Space::Buffer(descriptor) => !descriptor.is_constant,
            space => matches!(space, Space::Texel(_)),
        };
        self.interface.workgroup.may_wait |= may_change && self.open_loops > 0;
        Ok(())
    }

    pub(super) fn store(&mut self, pointer: &Item, value: &Item) -> Result<()> {
        let ty = pointer.ty.pointee()?;
        let place = pointer.place()?;
        let offset = pointer.words[OFFSET];
        if value.words.len() != ty.words {
            return Err(malformed("a store has the wrong type"));
        }
        let places = self.places(place, ty)?;
        if let Space::Slots = place.space {
            for (is_chosen, first) in self.choices(place, offset, ty)? {
                for (&word, slot) in value.words.iter().zip(first..) {
                    let merged = self.builder.select(is_chosen, word, self.slots[slot]);
                    self.slots.set(slot, merged);
                }
            }
            return Ok(());
        }
        let stored = value.words.iter().zip(ty.scalars()).map(|(&word, scalar)| match scalar {
            Scalar::Float => self.builder.canonical(word),
            _ => self.as_stored(word),
        });
        let stored: Vec<_> = stored.collect();
        match place.space {
            Space::Memory { end } => {
                let is_inside = self.is_inside(place, offset, ty, end);
                let mask = self.builder.and(self.slots.mask(), is_inside);
                for (word, value) in places.into_iter().zip(stored) {
                    self.builder.store(word.min(end - 1), offset, value, mask);
                }
                Ok(())
            }
            Space::Texel(_) if ty.words == 1 => {
                self.update(pointer, AtomicOp::Exchange, [stored[0], Value::ZERO]).map(drop)
            }
            _ => self.store_shared(pointer, &places, &stored),
        }
    }

    fn store_shared(&mut self, pointer: &Item, places: &[usize], stored: &[Value]) -> Result<()> {
        let written = self.with_memory(pointer, true, 0, &mut |this, memory, offset| {
            let mut values = stored.iter().copied();
            for run in runs(places) {
                let access = Access::Write { memory, word: run[0] as u32, count: run.len() as u8 };
                let operands =
                    [this.slots.mask(), offset].into_iter().chain(values.by_ref().take(run.len()));
                this.builder.write(access, &operands.collect::<Vec<_>>());
            }
            Vec::new()
        });
        written.map(drop)
    }

    /// Lowers `code`, which gives so many rows, for the memory that a pointer points into.
    pub(super) fn with_memory(
        &mut self,
        pointer: &Item,
        writes: bool,
        rows: usize,
        code: &mut Accessing<'_, 'a>,
    ) -> Result<Vec<Value>> {
        let place = pointer.place()?;
        let offset = pointer.words[OFFSET];
        let workgroup = self.interface.workgroup;
        match place.space {
            Space::Buffer(descriptor) => {
                let it = buffer(descriptor, pointer, writes);
                self.with_slot(it, rows, &mut |this, slot| {
                    Ok(code(this, Memory::Buffer(slot), offset))
                })
            }
            Space::Workgroup if workgroup.invocations() > LANES / 2 => {
                Ok(code(self, Memory::Workgroup, offset))
            }
            // The batch may hold several workgroups, each with memory after that of the one before.
            Space::Workgroup => {
                let is_inside =
                    self.is_inside(place, offset, pointer.ty.pointee()?, workgroup.words);
                let base = self.input(Input::WorkgroupMemory);
                let own = self.builder.op(Op::IntAdd, &[base, offset]);
                let offset = self.builder.select(is_inside, own, Value::Word(BEYOND as u32));
                Ok(code(self, Memory::Workgroup, offset))
            }
            _ => Err(malformed("a pointer does not allow this")),
        }
    }

    pub(super) fn array_length(&mut self, operands: &[u32]) -> Result<Value> {
        let [pointer, member] = first(operands)?;
        let pointer = self.item(pointer)?;
        let (Space::Buffer(descriptor), Kind::Struct(members)) =
            (pointer.place()?.space, &pointer.ty.pointee()?.kind)
        else {
            return Err(malformed("an array's length is asked of no buffer"));
        };
        let member =
            members.get(member as usize).ok_or_else(|| malformed("there is no such array"))?;
        let words = self.with_slot(buffer(descriptor, &pointer, false), 1, &mut |this, slot| {
            Ok(this.builder.query(Access::Length { slot }, &[]).to_vec())
        })?;
        let [start, stride] =
            [member.offset(), member.ty.stride(member.layout())].map(|it| Value::Word(it as u32));
        let end = self.builder.op(Op::UintMax, &[words[0], start]);
        let rest = self.builder.op(Op::IntSubtract, &[end, start]);
        Ok(self.builder.op(Op::UintDivide, &[rest, stride]))
    }

    /// Where each word of the pointee is, before the offset.
    fn places(&mut self, place: &Place, ty: &Type) -> Result<Vec<usize>> {
        self.unfold(ty)?;
        let mut places = Vec::new();
        match place.space {
            Space::Opaque(_) if !matches!(ty.kind, Kind::Image(_) | Kind::Sampler) => {
                return Err(malformed("an array of descriptors is loaded whole"));
            }
            space if space.has_layout() => ty.lay_out(place.word, place.layout, &mut places),
            _ => places.extend(place.word..place.word + ty.words),
        }
        Ok(places.into_iter().map(|word| word.min(BEYOND)).collect())
    }

    /// Each first slot that a pointer may name, and where it does.
    fn choices(&mut self, place: &Place, offset: Value, ty: &Type) -> Result<Vec<(Value, usize)>> {
        self.spend(place.choices.len() * ty.words)?;
        let exists = |choice: &&usize| place.word + **choice + ty.words <= self.slots.len();
        let choice = |&choice: &usize| {
            let is_chosen = match place.choices.len() {
                1 => Value::TRUE,
                _ => self.builder.op(Op::IntEqual, &[offset, Value::Word(choice as u32)]),
            };
            (is_chosen, place.word + choice)
        };
        Ok(place.choices.iter().filter(exists).map(choice).collect())
    }

    /// Where the pointee ends no later than the word `end`.
    fn is_inside(&mut self, place: &Place, offset: Value, ty: &Type, end: usize) -> Value {
        let offsets = (end + 1).saturating_sub(place.word.saturating_add(ty.words));
        if offsets == 0 {
            return Value::FALSE;
        }
        self.builder.op(Op::UintLess, &[offset, Value::Word(offsets as u32)])
    }

    /// Outside registers, a `bool` is a number.
    pub(super) fn as_stored(&mut self, word: Value) -> Value {
        if self.builder.is_mask(word) {
            self.builder.select(word, Value::int(1), Value::ZERO)
        } else {
            word
        }
    }
}

fn buffer(descriptor: Descriptor, pointer: &Item, writes: bool) -> Use {
    Use { descriptor, element: pointer.words[ELEMENT], kind: ResourceKind::Buffer, writes }
}

/// Up to four words each, which lie side by side.
fn runs(places: &[usize]) -> impl Iterator<Item = &[usize]> {
    places.chunk_by(|a, b| a + 1 == *b).flat_map(|run| run.chunks(4))
}
