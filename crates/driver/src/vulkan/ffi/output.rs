//! Where the program wants its answers.

use std::mem::MaybeUninit;
use std::slice;

use ash::vk::{self, TaggedStructure};

use super::input::{Count, find_link};

/// A place for one answer.
pub trait Slot {
    type Value;

    fn set(&mut self, value: Self::Value);
}

/// A place for a plain value.
#[repr(transparent)]
pub struct Out<T>(MaybeUninit<T>);

impl<T> Slot for Out<T> {
    type Value = T;

    fn set(&mut self, value: T) {
        self.0.write(value);
    }
}

/// A place for a structure whose `sType` and `pNext` the program has set.
#[repr(transparent)]
pub struct Reply<T>(MaybeUninit<T>);

impl<T: TaggedStructure> Slot for Reply<T> {
    type Value = T;

    fn set(&mut self, value: T) {
        let link = self.0.as_mut_ptr().cast::<vk::BaseOutStructure>();
        // SAFETY: a tagged structure starts with a link, which the program has set.
        unsafe {
            let kept = link.read();
            link.cast::<T>().write(value);
            link.write(kept);
        }
    }
}

impl<T: TaggedStructure> Reply<T> {
    /// Answers with `value` too, if the chain asks for its type.
    pub fn set_next<Next: TaggedStructure>(&mut self, value: Next) {
        // SAFETY: it starts a valid chain of replies, and the link with `Next`'s tag is a `Next`.
        let next = unsafe {
            let link = find_link(self.0.as_mut_ptr().cast(), Next::STRUCTURE_TYPE);
            link.cast_mut().cast::<Reply<Next>>().as_mut()
        };
        if let Some(next) = next {
            next.set(value);
        }
    }
}

/// The count of a two-call enumeration: the length of its `Slots`, and then of the answer.
#[repr(transparent)]
pub struct Room<Number = u32>(MaybeUninit<Number>);

impl<Number: Default> Room<Number> {
    /// Says that the answer is empty.
    pub fn clear(&mut self) {
        self.0.write(Number::default());
    }
}

/// An array of places, whose length is another argument.
#[repr(transparent)]
pub struct Slots<S>(*mut S);

impl<S: Slot> Slots<S> {
    pub fn of(&mut self, count: Count<0, impl TryInto<usize>>) -> &mut [S] {
        // SAFETY: the signature pairs this array with this count, as the specification does.
        unsafe { self.first(count.get()) }
    }

    /// Without an array, says how many `values` there are. With one, fills it with those that fit.
    pub fn list<Number>(
        mut self,
        room: &mut Room<Number>,
        values: impl IntoIterator<Item = S::Value>,
    ) -> vk::Result
    where
        Number: Copy + Default + TryInto<usize> + TryFrom<usize>,
    {
        let values: Vec<_> = values.into_iter().collect();
        let total = values.len();
        let mut count = total;
        if !self.0.is_null() {
            // SAFETY: with an array, the program has set `room` to its length.
            let slots = unsafe { self.first(room.0.assume_init().try_into().unwrap_or(0)) };
            count = total.min(slots.len());
            slots.iter_mut().zip(values).for_each(|(slot, value)| slot.set(value));
        }
        room.0.write(count.try_into().unwrap_or_default());
        if count < total { vk::Result::INCOMPLETE } else { vk::Result::SUCCESS }
    }

    /// # Safety
    /// The array must be null or have `count` places.
    unsafe fn first(&mut self, count: usize) -> &mut [S] {
        if self.0.is_null() || count == 0 {
            return &mut [];
        }
        // SAFETY: the caller's promise. A slot may hold anything.
        unsafe { slice::from_raw_parts_mut(self.0, count) }
    }
}
