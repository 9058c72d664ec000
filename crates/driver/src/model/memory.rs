//! Memory that the host maps and that shaders share. It is only ever lent as atomics, so that no
//! reference is broken by a write from either.

#![allow(unsafe_code)]

use std::fmt;
use std::sync::atomic::{AtomicU8, AtomicU32};

use goldraster_core::{Error, Result};

/// What Vulkan's `minMemoryMapAlignment` must be at least.
const ALIGNMENT: usize = 64;

/// One allocation of zeros. The system commits each page when it is first written.
pub struct Memory {
    words: Box<[AtomicU32]>,
    /// The first word that is aligned.
    first: usize,
    size: usize,
}

impl Memory {
    /// So many bytes, or an error if the system has no room.
    pub fn new(size: u64) -> Result<Self> {
        let too_large = || Error::new(format!("there is no room for {size} bytes of memory"));
        let size = usize::try_from(size).map_err(|_| too_large())?;
        let words = bytemuck::try_zeroed_slice_box::<u32>(size.div_ceil(4) + ALIGNMENT / 4);
        let words = Box::into_raw(words.map_err(|()| too_large())?);
        // SAFETY: the box is ours, and `AtomicU32` has the size, alignment and values of `u32`.
        let words = unsafe { Box::from_raw(words as *mut [AtomicU32]) };
        let first = words.as_ptr().addr().wrapping_neg() % ALIGNMENT / 4;
        Ok(Self { words, first, size })
    }

    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        self.size as u64
    }

    /// Where the host finds its first byte, at a multiple of 64.
    pub fn address(&self) -> *mut u8 {
        self.words().as_ptr().cast_mut().cast()
    }

    /// All of it, rounded up to whole words.
    #[inline]
    pub fn words(&self) -> &[AtomicU32] {
        &self.words[self.first..][..self.size.div_ceil(4)]
    }

    /// Fills `bytes` from `offset` on.
    pub fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        let source = self.place(offset, bytes.len() as u64)?;
        // SAFETY: `place` checked the range, and `bytes` cannot lie in memory that is never lent so.
        unsafe { source.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) };
        Ok(())
    }

    /// Stores `bytes` from `offset` on.
    pub fn write(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        let target = self.place(offset, bytes.len() as u64)?;
        // SAFETY: as in `read`; and atomics may be written through a shared reference.
        unsafe { target.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(())
    }

    /// Copies `size` bytes of `source`, which may be this memory, from `from` to `offset`.
    pub fn copy(&self, offset: u64, source: &Self, from: u64, size: u64) -> Result<()> {
        let source = source.place(from, size)?;
        let target = self.place(offset, size)?;
        // SAFETY: `place` checked both ranges, and this copy allows them to overlap.
        unsafe { target.copy_from(source, size as usize) };
        Ok(())
    }

    /// The address of `size` bytes, if they all lie inside.
    fn place(&self, offset: u64, size: u64) -> Result<*mut u8> {
        if offset.checked_add(size).is_some_and(|end| end <= self.size()) {
            return Ok(self.address().wrapping_add(offset as usize));
        }
        Err(Error::new(format!("{size} bytes at {offset} do not fit in {} of memory", self.size)))
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Memory({} bytes)", self.size)
    }
}

/// Memory that many threads may write.
#[derive(Clone, Copy)]
pub enum Shared<'a> {
    /// The usual kind, which is quicker.
    Words(&'a [AtomicU32]),
    /// For bytes that are not whole words.
    Bytes(&'a [AtomicU8]),
}

impl<'a> From<&'a mut [u8]> for Shared<'a> {
    fn from(bytes: &'a mut [u8]) -> Self {
        if let Ok(words) = bytemuck::try_cast_slice_mut::<u8, u32>(bytes) {
            // SAFETY: the types have one layout, and the borrow keeps all else from these bytes.
            return Self::Words(unsafe { &*(std::ptr::from_mut(words) as *const [AtomicU32]) });
        }
        // SAFETY: the same.
        Self::Bytes(unsafe { &*(std::ptr::from_mut(bytes) as *const [AtomicU8]) })
    }
}
