//! What the program passes in.

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_void};
use std::ops::Deref;
use std::slice;

use ash::vk::{self, TaggedStructure};

/// A structure of the program's, whose own pointers are valid too.
#[repr(transparent)]
pub struct Given<T>(T);

impl<T> Deref for Given<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: TaggedStructure> Given<T> {
    /// The structure of type `Next` in its `pNext` chain.
    pub fn next<Next: TaggedStructure>(&self) -> Option<&Given<Next>> {
        // SAFETY: a tagged structure of the program's starts a valid chain, and the link that has
        // `Next`'s tag is a `Next`.
        unsafe {
            find_link((&raw const self.0).cast(), Next::STRUCTURE_TYPE)
                .cast::<Given<Next>>()
                .as_ref()
        }
    }
}

/// The link with `tag`, or null.
///
/// # Safety
/// `link` must be null or start a valid chain.
pub(super) unsafe fn find_link(
    mut link: *const vk::BaseInStructure,
    tag: vk::StructureType,
) -> *const vk::BaseInStructure {
    // SAFETY: the caller's promise, for each link in turn.
    unsafe {
        while !link.is_null() && (*link).s_type != tag {
            link = (*link).p_next;
        }
    }
    link
}

/// The length of each array in the same signature that has the same `PAIR`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Count<const PAIR: u8 = 0, Number = u32>(Number);

impl<const PAIR: u8, Number: TryInto<usize>> Count<PAIR, Number> {
    pub fn get(self) -> usize {
        self.0.try_into().unwrap_or(0)
    }
}

/// An array whose length is another argument.
#[repr(transparent)]
pub struct Array<T, const PAIR: u8 = 0>(*const T);

impl<T, const PAIR: u8> Array<T, PAIR> {
    pub fn of(&self, count: Count<PAIR, impl TryInto<usize>>) -> &[T] {
        // SAFETY: the signature pairs this array with this count, as the specification does.
        unsafe { items(self.0, count.get()) }
    }
}

/// A slice, which is empty if there is no pointer. Without a count, the pointer may be anything.
///
/// # Safety
/// Otherwise `first` must point to `count` values that outlive `'a`.
pub unsafe fn items<'a, T>(first: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if first.is_null() || count == 0 { &[] } else { unsafe { slice::from_raw_parts(first, count) } }
}

/// A string that ends in a zero, or null.
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub fn get(&self) -> Option<Cow<'_, str>> {
        // SAFETY: it is the program's, and so ends in a zero.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) }.to_string_lossy())
    }
}

/// Descriptors, laid out as the template in the same call says.
#[repr(transparent)]
pub struct TemplateData(*const u8);

impl TemplateData {
    /// The elements of one of that template's entries, as the structure that its type has.
    pub fn elements<T: Copy>(
        &self,
        entry: &vk::DescriptorUpdateTemplateEntry,
    ) -> impl Iterator<Item = T> {
        let places =
            (0..entry.descriptor_count as usize).map(|at| entry.offset + at * entry.stride);
        // SAFETY: the program has put such a structure at each place.
        places.map(|place| unsafe { self.0.add(place).cast::<T>().read_unaligned() })
    }
}

/// A pointer that is never followed, such as the program's allocator, which a driver need not use.
#[repr(transparent)]
pub struct Ignored(*const c_void);
