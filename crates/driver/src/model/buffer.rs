//! Buffers, which are ranges of memory.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use goldraster_core::{Error, Format, Result};

use super::memory::Memory;

/// A buffer, or any part of one. It always lies within its memory.
#[derive(Clone, Debug)]
pub struct Buffer {
    memory: Arc<Memory>,
    offset: u64,
    size: u64,
}

impl Buffer {
    /// As much of `size` bytes from `offset` on as `memory` has.
    pub fn new(memory: Arc<Memory>, offset: u64, size: u64) -> Self {
        let offset = offset.min(memory.size());
        let size = size.min(memory.size() - offset);
        Self { memory, offset, size }
    }

    /// As much of `size` bytes from `offset` on as it has. So `u64::MAX` is all the rest.
    #[must_use]
    pub fn slice(&self, offset: u64, size: u64) -> Self {
        let offset = offset.min(self.size);
        let size = size.min(self.size - offset);
        Self { memory: self.memory.clone(), offset: self.offset + offset, size }
    }

    /// What it is a range of.
    pub fn memory(&self) -> &Arc<Memory> {
        &self.memory
    }

    /// Where it starts in its memory.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Its length in bytes.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The whole words that it has of `size` bytes from `offset` on.
    #[inline]
    pub fn words(&self, offset: u64, size: u64) -> &[AtomicU32] {
        let offset = offset.min(self.size);
        let size = size.min(self.size - offset);
        &self.memory.words()[((self.offset + offset) / 4) as usize..][..(size / 4) as usize]
    }

    /// Fills `bytes` from `offset` on.
    pub fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<()> {
        self.memory.read(self.place(offset, bytes.len() as u64)?, bytes)
    }

    /// Stores `bytes` from `offset` on.
    pub fn write(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.memory.write(self.place(offset, bytes.len() as u64)?, bytes)
    }

    /// Where `size` bytes from `offset` on are in its memory, if it has them all.
    pub fn place(&self, offset: u64, size: u64) -> Result<u64> {
        if offset.checked_add(size).is_some_and(|end| end <= self.size) {
            return Ok(self.offset + offset);
        }
        Err(Error::new(format!("{size} bytes at {offset} do not fit in a buffer of {}", self.size)))
    }
}

/// A buffer that shaders see as a row of texels.
#[derive(Clone, Debug)]
pub struct BufferView {
    /// Its bytes.
    pub buffer: Buffer,
    /// What they mean.
    pub format: Format,
}
